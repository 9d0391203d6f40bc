"""The nightly job, and the faults that it must come through."""

import resource
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.drills.kills import drill
from tests.drills.night import DATE, assert_readable, nightly
from tests.helpers.command import COMMAND, ROOT, UNPRIVILEGED
from tests.helpers.tables import results, table

OFF = ("--ray", "off")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    subprocess.run([*COMMAND, *nightly(folder, "data", *OFF)], check=True)
    return folder / "data"


@pytest.fixture
def data(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "data")


def status(speedfrog, tmp_path, code, day=DATE):
    return speedfrog("status", "--date", day, *nightly(tmp_path, "data")[3:], "--json", code=code).rows[0]


def test_a_second_run_changes_nothing_even_under_another_seed(speedfrog, tmp_path, data, unbroken):
    assert "0 games played, 18 stored" in speedfrog(*nightly(tmp_path, "data")).stdout
    assert results(data) == results(unbroken)
    assert list(table(data, "runs").status) == ["ok", "ok"]
    assert "drill" not in "".join(table(data, "runs").settings)
    assert status(speedfrog, tmp_path, 0)["days_ahead"]["puzzles"] == 2
    assert "running low" in status(speedfrog, tmp_path, 1, "2027-01-02")["problems"][0]
    assert speedfrog("audit", "--prove", "--json").rows[0]["checked"]["matches"] == 18
    assert "the seed differs" in speedfrog(*nightly(tmp_path, "data", "--seed", "other")).stderr
    speedfrog("puzzle", "generate", "--from", DATE, "--days", 2, "--seed", "other")
    assert results(data) == results(unbroken)


def test_missed_nights_are_caught_up(speedfrog, tmp_path, data):
    speedfrog(*nightly(tmp_path, "data", *OFF, "--date", "4.1.2027"))
    days = [DATE, *(f"2027-01-0{n}" for n in range(1, 6))]
    assert list(map(str, table(data, "puzzles").date)) == days
    assert sorted(set(map(str, table(data, "sudokus").date))) == days
    assert table(data, "ratings").groupby("date").games.max().tolist() == [12, 24]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])  # never on the same date
def test_the_machines_time_zone_does_not_matter(speedfrog, zone):
    before = datetime.now(UTC)
    day = speedfrog("status", "--json", env={"TZ": zone}, code=1).rows[0]["date"]
    assert day in {
        str(now.astimezone(ZoneInfo("Europe/Berlin")).date()) for now in (before, datetime.now(UTC))
    }


def test_a_failing_tournament_costs_no_puzzle(speedfrog, tmp_path, unbroken):
    arguments = nightly(tmp_path, "data", *OFF)
    with (tmp_path / "night-3.toml").open("a") as config:
        config.write('[[tournaments]]\nname = "broken"\nbots = ["greedy", "x=ccp:false"]\n')
    assert "tournament broken: the bot 'x' cannot start" in speedfrog(*arguments, code=1).stderr
    assert results(tmp_path / "data") == results(unbroken)
    speedfrog("tournament", "--name", "fine", "--bot", "greedy", "--openings", 1, *OFF)
    assert "cannot start" in status(speedfrog, tmp_path, 1)["problems"][0]


def test_a_day_with_no_puzzle_does_not_hold_up_the_next(speedfrog, tmp_path):
    arguments = nightly(tmp_path, "data", *OFF)
    config = tmp_path / "night-3.toml"
    thursday = "max_candidates = 100\npar = [[12, 13], [12, 13], [12, 13], [40, 40], "
    config.write_text(config.read_text().replace("par = [" + "[12, 13], " * 4, thursday))
    assert f"{DATE}: no Thursday puzzle" in speedfrog(*arguments, code=1).stderr
    assert list(map(str, table(tmp_path / "data", "puzzles").date)) == ["2027-01-01"]


@pytest.mark.parametrize("name", ["puzzles/2027", "matches/000001", "seats/000001", "runs/2026"])
def test_a_damaged_file_is_named_and_left_alone(speedfrog, tmp_path, data, name):
    file = data / f"{name}.parquet"
    file.write_bytes(torn := file.read_bytes()[:-100])
    assert str(file) in speedfrog(*nightly(tmp_path, "data", *OFF, "--date", "2027-01-01"), code=1).stderr
    assert str(file) in speedfrog("audit", "--data", data, code=1).stdout
    assert file.read_bytes() == torn
    if not name.startswith("puzzles"):
        assert len(table(data, "puzzles")) == 3


@pytest.mark.parametrize("room", [20, pytest.param(7_000, marks=pytest.mark.drill)])
def test_a_full_disk(speedfrog, tmp_path, unbroken, room):
    def fill():  # the system refuses every write beyond this size
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    arguments = nightly(tmp_path, "data", *OFF)
    full = subprocess.run([*COMMAND, *arguments], preexec_fn=fill, capture_output=True, text=True)
    assert full.returncode == 1 and "cannot write" in full.stderr and "Traceback" not in full.stderr
    assert_readable(tmp_path / "data")
    speedfrog(*arguments)
    assert results(tmp_path / "data") == results(unbroken)


def test_a_read_only_folder(tmp_path, data, unbroken):
    def run(*arguments):
        return subprocess.run([*UNPRIVILEGED, *COMMAND, *arguments], capture_output=True, text=True)

    subprocess.run(["chmod", "-R", "a-w", data], check=True)
    refused, audited = run(*nightly(tmp_path, "data", "--date", "2027-01-01")), run("audit", "--data", data)
    subprocess.run(["chmod", "-R", "u+w", data], check=True)
    assert (refused.returncode, audited.returncode) == (1, 0)
    assert f"cannot write to the data folder {data}: Permission denied" in refused.stderr
    assert results(data) == results(unbroken)


@pytest.mark.drill
@pytest.mark.parametrize("signals", ["SIGKILL", "SIGTERM SIGINT SIGHUP"])  # the three share one handler
def test_stopped_at_each_step_of_publishing(tmp_path, signals):
    command = [sys.executable, "-m", "tests.drills.each_step", tmp_path, *signals.split()]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert int(done.stderr.split()[-2]) >= 24


@pytest.mark.drill
def test_killed_at_random_moments(tmp_path):
    assert len(list(drill(tmp_path, 3, openings=20))) == 3
