"""Outside bots for tests, as users name them."""

import shlex
import sys

from tests.helpers.command import ROOT

EXAMPLE = ROOT / "docs/examples/bot.py"


def script(name, file, *words):
    return f"{name}=ccp:{shlex.join([sys.executable, '-S', '-B', str(file), *map(str, words)])}"


def outside(habit, *more):
    """See `misbehaving.py`."""
    return script(habit, ROOT / "tests/pipeline/ccp/misbehaving.py", habit, *more)
