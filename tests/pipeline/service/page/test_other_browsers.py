import shutil
import subprocess
import sys

import pytest

from tests.helpers.command import ROOT


@pytest.mark.drill
@pytest.mark.parametrize(("name", "program"), [("firefox", "firefox-esr"), ("webkit", "WebKitWebDriver")])
def test_a_puzzle_and_a_room_can_be_played(name, program):
    if not shutil.which(program):
        pytest.skip("needs Debian's firefox-esr, webkit2gtk-driver, xvfb and iproute2")
    command = ["unshare", "-rn", sys.executable, "-m", "tests.drills.other_browsers", name]
    subprocess.run(command, cwd=ROOT, check=True, timeout=1800)
