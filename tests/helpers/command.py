"""How tests, drills and benchmarks start the command. It needs no package, so it works before an install."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-P", "-m", "pipeline"]
# Goes before a command, so that file permissions hold for root too.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
