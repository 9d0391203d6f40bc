"""The operator's and the editor's guides work as they are written."""

import shlex
import subprocess

import pytest

from tests.drills import server
from tests.helpers import postgres
from tests.helpers.command import COMMAND
from tests.helpers.manual import code_blocks
from tests.helpers.processes import system_program
from tests.helpers.tables import table

pytestmark = pytest.mark.drill


def run_script(script, folder):
    script = f'speedfrog() {{ {shlex.join(COMMAND)} "$@"; }}\n{script}'
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_the_editors_guide(tmp_path):
    run_script("".join(code_blocks("docs/editor-guide.md", "sh")), tmp_path)
    assert list(table(tmp_path / "data", "edits").kind) == ["veto", "set"]
    assert table(tmp_path / "data", "puzzles").title[3] == "The long way home"
    assert (tmp_path / "booklet.html").read_text().count('class="puzzle"') == 4


def test_the_operators_guide(tmp_path):
    script = "".join(code_blocks("docs/operator-guide.md", "sh")).replace(
        "timezone = ", f"{server.BRIEF}timezone = "
    )
    done = run_script(script, tmp_path)
    assert done.stdout.splitlines().count("OK") == 2 and "status has noticed" in done.stdout
    assert len(table(tmp_path / "data", "matches")) == 2 and len(list(tmp_path.glob("public/2*.json"))) == 1


@pytest.mark.skipif(
    not (postgres.INITDB and all(map(system_program, ("nginx", "rclone", "curl")))),
    reason="needs PostgreSQL, nginx, rclone and curl",
)
def test_from_a_bare_server_to_a_running_site(tmp_path):
    with postgres.cluster() as cluster:
        printed = server.drill(tmp_path, cluster)
    assert printed.count('"status":"ok"') == 2 and "PROBLEM" not in printed
    assert "Restored the database postgresql:" in printed
    assert (
        list(tmp_path.glob("vault/speedfrog/*/service.dump"))
        and (tmp_path / "srv/speedfrog/public/index.json").exists()
    )
    assert not list(tmp_path.rglob("service.db"))  # every unit had the settings
