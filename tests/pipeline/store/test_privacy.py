"""Coming days stay private: other users cannot read them, and nobody can guess them."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from engine.errors import BadInput
from pipeline.errors import RunFailed
from pipeline.games.sudoku.daily import sudoku_seed
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.tables import table

OLD = ROOT / "tests/cases/release-1.1/data"


@pytest.mark.parametrize(
    ("before", "after"), [(None, 0o750), (0o755, 0o750), (0o2777, 0o2770), (0o700, 0o700)]
)
def test_the_folder_is_closed_to_others_and_the_groups_rights_stay(tmp_path, before, after):
    if before:
        shutil.copytree(OLD, tmp_path / "data").chmod(before)
    usual = os.umask(0o022)
    try:
        with Store(tmp_path / "data").writing("test"):
            assert (tmp_path / "data").stat().st_mode & 0o7777 == after
    finally:
        os.umask(usual)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_cannot_read_an_old_store_once_it_is_used(speedfrog):
    def reads(file):
        return not subprocess.run(
            ["cat", file], user=65534, group=65534, extra_groups=[], capture_output=True
        ).returncode

    with tempfile.TemporaryDirectory() as scratch:
        data = shutil.copytree(OLD, Path(scratch, "data"))
        subprocess.run(["chmod", "-R", "a+rX", scratch], check=True)
        assert reads(data / "puzzles/2027.parquet")
        speedfrog("accept", "losses", "--data", data)
        assert not any(reads(file) for file in data.rglob("*") if file.is_file())


def test_a_folder_that_all_users_share_is_refused_and_left_open(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(BadInput, match="a folder of its own"), Store(tmp_path).writing("test"):
        pass
    assert tmp_path.stat().st_mode & 0o7777 == 0o1777


@pytest.mark.parametrize("secret", ["there", "lost"])
@pytest.mark.parametrize("command", ["generate --from 2027-01-02", "veto 2027-01-01 --force"])
def test_a_seed_is_refused_in_a_store_with_a_secret(speedfrog, tmp_path, command, secret):
    data = shutil.copytree(OLD, tmp_path / "data")
    if secret == "lost":
        (data / "secret").unlink()
    assert "has a secret" in speedfrog("puzzle", *command.split(), "--seed", 1, code=2).stderr
    for name in ("puzzles", "runs"):
        assert table(data, name).equals(table(OLD, name))


def test_a_night_with_a_seed_takes_its_puzzles_from_the_secret_and_fails(nights):
    nights.run()
    secret = nights.store.secret_file.read_text().strip()
    with pytest.raises(RunFailed, match="has a secret"):
        nights.run(ahead=1, seed="1")
    assert nights.run(ahead=2, seed=secret).new_days["sudokus"]  # the secret itself is no guess
    rows = table(nights.data, "sudokus").to_dict("records")
    assert len({row["date"] for row in rows}) == 6
    assert all(row["seed"] == sudoku_seed(secret, row["date"], row["size"], row["level"]) for row in rows)
