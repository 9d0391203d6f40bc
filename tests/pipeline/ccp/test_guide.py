"""The bot author's guides, with their commands as the pages have them."""

import os
import re
import shlex
import subprocess

import pytest

from tests.helpers.command import COMMAND, ROOT
from tests.helpers.manual import code_block, code_blocks

pytestmark = pytest.mark.drill


def run_script(commands, folder):
    script = f'set -e\nspeedfrog() {{ {shlex.join(map(str, COMMAND))} "$@"; }}\n{commands}'
    environment = os.environ | {"SPEEDFROG_RAY": "off"}
    done = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_guides_commands_do_its_job(tmp_path):
    page = (ROOT / "docs/bot-guide.md").read_text()
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    # The guide says that its comparison exits with 1.
    commands = re.sub(r"^speedfrog compare.*", r"\g<0> || echo exit $?", commands, flags=re.MULTILINE)
    done = run_script(commands, tmp_path)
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


def test_the_commands_for_testing_a_bot_work_with_fewer_games(tmp_path):
    page = "docs/testing-bots.md"
    text, example = (ROOT / page).read_text(), (ROOT / "docs/examples/bot.py").read_text()
    (tmp_path / "bot.py").write_text(
        example.replace("id name example", "option name depth_cost type string default 1.0")
    )
    (tmp_path / "book").write_text(code_block(page, "# clan 0 starts"))
    tunings = [f"{line} --games 2" for block in code_blocks(page, "sh") for line in block.splitlines()]
    compare, counts = (re.search(rf"`({start} .*?)`", text)[1] for start in (r'compare "\$NEW"', "--counts"))
    commands = [
        'NEW="new=ccp:python3 bot.py"',
        *tunings,
        f"speedfrog {compare} --book book --name book",
        f"speedfrog compare {counts}",
        "speedfrog games --tournament book --out games.pgn",
        "speedfrog ratings --results games.pgn",
    ]
    printed = run_script("\n".join(commands), tmp_path).stdout
    assert "Ratings: results (4 games)" in printed
    tests = re.findall(r"To test the result: (.*)", printed)
    assert len(tests) == len(tunings) == 3
    run_script("\n".join(f"{test} --max-games 2" for test in tests), tmp_path)
