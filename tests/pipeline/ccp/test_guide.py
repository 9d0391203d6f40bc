"""The bot author's guide, with its commands exactly as the page has them."""

import os
import re
import shlex
import subprocess

import pytest

from tests.helpers.command import COMMAND, ROOT


@pytest.mark.drill
def test_the_guides_commands_do_its_job(tmp_path):
    page = (ROOT / "docs/bot-guide.md").read_text()
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    # The guide says that its comparison exits with 1.
    commands = re.sub(r"^speedfrog compare.*", r"\g<0> || echo exit $?", commands, flags=re.MULTILINE)
    script = f'set -e\nspeedfrog() {{ {shlex.join(map(str, COMMAND))} "$@"; }}\n{commands}'
    environment = os.environ | {"SPEEDFROG_RAY": "off"}
    done = subprocess.run(
        ["bash", "-c", script], cwd=tmp_path, env=environment, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("ok     ") == 6
    shown = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    for text in [
        *shown,
        "exit 1\n",
        "\nforward-0 ",
        "To test the result: speedfrog compare",
        "Tournament place",
    ]:
        assert text in done.stdout
