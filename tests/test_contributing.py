"""The contributor's guide, on a copy of the sources. Its first step is what CI runs."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.helpers.command import ROOT


@pytest.mark.drill
def test_the_guides_commands_add_a_game(tmp_path):
    for folder in ("engine", "pipeline", "tests/helpers"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/contributing.md").read_text(), re.DOTALL)
    command = f"{shlex.quote(sys.executable)} -m pipeline"  # this takes the copy in the working folder
    script = "".join(blocks[1:]).replace(".venv/bin/speedfrog", command).replace("/tmp/pebbles", "store")
    said = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, text=True)
    assert "pebbles 2 players" in said and "takes 3" in said
