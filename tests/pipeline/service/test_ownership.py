"""A store and its database know each other, and the night and `status` tell when the database is amiss."""

import re
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import timedelta

import pytest

from pipeline.database.connection import Database, DatabaseAway
from pipeline.database.ownership import OtherDatabase, open_database, remember_database
from pipeline.errors import RunFailed
from pipeline.health import judge_health
from pipeline.jobs import nightly
from pipeline.jobs.accept import accept_other_database
from pipeline.play.moderation import erase_player
from pipeline.report.pages import Report
from pipeline.settings import NightlySettings, Settings
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.serving import DAY, NOON, Pond, begin, finish, served

BRIEF = {
    "ray": "off",
    "seed": "1",
    "tournaments": (),
    "bank": {"count": 0},
    "nightly": NightlySettings(days=1, low_days=0),
}


def settings(data, database=None):
    return Settings(data=data, **BRIEF).with_service(database=database)


def link(data, database=None):
    """As `serve` does when it starts."""
    with closing(open_database(settings(data, database))) as opened:
        remember_database(settings(data, database), opened, follow=True)


def problems(data, days=0):
    """What a plain `status --date` says about the database."""
    day = DAY + timedelta(days)
    health = judge_health(Store(data), settings(data), day, age_by_date=True, thorough=True)
    return "\n".join(line for line in health.problems if not line.startswith(("the last ", "no night")))


@pytest.fixture
def night(monkeypatch):
    monkeypatch.setattr(nightly, "write_report", lambda *_: Report(None, []))
    monkeypatch.setattr(nightly, "refresh_health", lambda *_, **__: None)
    monkeypatch.setattr(nightly, "precompile", lambda *_: None)

    def run(data, database=None):
        with suppress(RunFailed):
            nightly.run_nightly(settings(data, database), done := nightly.Night(DAY + timedelta(1)))
        return done

    return run


@pytest.fixture
def outside(database, tmp_path):
    """A database that is not the file in the data folder."""
    return database or f"sqlite:///{tmp_path}/50%25 of it/pond.db"


def test_a_service_and_a_night_without_the_setting_use_the_stores_own(data, outside, night):
    link(data, outside)
    with Pond(data, outside) as pond:
        guest = pond.guest("Al")
    with Pond(data) as pond:
        pond.solve(guest)
    assert problems(data, 2) == "" and "overdue: 1 attempt and 0 games" in problems(data, 3)
    assert (done := night(data)).copied["attempts"] == 1 and done.failures == [] and problems(data, 3) == ""
    assert not (data / "service.db").exists()
    assert not [file for file in data.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()]


def test_status_sees_a_game_and_an_erasure_that_never_reached_the_store(data, night):
    link(data)
    with Pond(data) as pond:
        finish(pond, "al", begin(pond, "al"))
        gone = pond.get("/v1/players/me", pond.guest("Bo"))["player"]
    with closing(open_database(settings(data))) as database, database.writing() as connection:
        erase_player(connection, gone, round(1000 * NOON), DAY)
    assert problems(data, 1) == ""
    assert "0 attempts and 1 game" in problems(data, 3) and "1 erased player" in problems(data, 3)
    assert night(data).failures == [] and "overdue" not in problems(data, 3)


def test_another_database_is_refused_and_left_alone_until_it_is_accepted(data, outside, night, tmp_path):
    link(data)
    with pytest.raises(OtherDatabase, match=r"that one is .*service.db.*accept database"):
        open_database(settings(data, outside))
    assert "not the one that belongs" in night(data, outside).failures[0]
    assert not (tmp_path / "50% of it").exists()
    with closing(Database(outside, upgrade=False)) as other:
        assert other.format is None
    accept_other_database(settings(data, outside))
    assert night(data).failures == [] and problems(data) == ""
    with pytest.raises(OtherDatabase):
        open_database(settings(data, f"sqlite:///{data}/service.db"))


def test_another_store_cannot_take_the_results(data, stocked, outside, night, tmp_path):
    link(data, outside)
    with Pond(data) as pond:
        pond.solve("al")
    other, copy = shutil.copytree(stocked, tmp_path / "other"), shutil.copytree(data, tmp_path / "copy")
    assert "belongs to another store" in night(other, outside).failures[0]
    assert "was copied or moved" in night(copy).failures[0]
    shutil.copytree(data / "puzzles", tmp_path / "second machine/puzzles")
    link(tmp_path / "second machine", outside)
    assert night(data).copied["attempts"] == 1


def test_a_moved_file_is_still_the_stores_own_but_a_copy_is_not(data, tmp_path, night):
    link(data)
    url = f"sqlite:///{shutil.copy(data / 'service.db', tmp_path / 'moved.db')}"
    with pytest.raises(OtherDatabase):
        link(data, url)
    (data / "service.db").unlink()
    link(data, url)
    assert night(data).failures == []


def spoil_an_index(file):
    with closing(sqlite3.connect(file)) as connection:
        (page,) = connection.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'entries_in_order'"
        ).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with file.open("r+b") as stream:
        stream.seek((page - 1) * size)
        stream.write(b"\xff" * size)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda file: file.unlink(), "is missing"),
        (lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]), "malformed"),
        (lambda file: file.write_bytes(b""), "replaced, emptied"),
        (spoil_an_index, "damaged|malformed"),
        (lambda file: file.with_name("database.json").write_text("{"), "does not know its database"),
    ],
    ids=["gone", "cut", "emptied", "a page", "the link"],
)
def test_a_harmed_database_is_named_and_costs_no_puzzle(nights, harm, cause):
    nights.run()
    link(nights.data)
    assert nights.problems(thorough=True) == ""
    harm(file := nights.data / "service.db")
    before = file.read_bytes() if file.exists() else None
    assert re.search(cause, nights.problems(thorough=True))
    with pytest.raises(RunFailed, match=cause):
        nights.run(ahead=1)
    assert nights.health().days_ahead["sudokus"] == 5 and file.exists() == (before is not None)
    file.unlink(missing_ok=True)
    accept_other_database(nights.settings)
    nights.run(ahead=1)
    assert nights.problems(thorough=True) == ""


def test_status_sees_a_read_only_server_and_a_full_disk(data, cluster, monkeypatch):
    link(data, url := cluster.new_database())
    with closing(Database(url)) as database, database.writing() as connection:
        connection.exec_driver_sql(
            f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only = on"
        )
    assert "is read-only" in problems(data)
    full = shutil.disk_usage(data)._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert "is full" in problems(data)


def test_an_old_store_with_results_gets_no_empty_database(tmp_path):
    data = shutil.copytree(ROOT / "tests/cases/release-1.1/data", tmp_path / "data")
    (data / "service.db").unlink()  # as if it had been PostgreSQL
    with pytest.raises(DatabaseAway, match="has players' results"):
        link(data)
    assert not (data / "service.db").exists()


@pytest.mark.drill
def test_the_real_service_links_and_closes_the_store(speedfrog, data, tmp_path):
    data.chmod(0o755)
    with served(data, "--database", f"sqlite:///{tmp_path}/pond.db"):
        assert data.stat().st_mode & 0o777 == 0o750
    (tmp_path / "pond.db").unlink()
    assert "pond.db is missing" in speedfrog("serve", "--port", 0, code=1).stderr
    assert "pond.db is missing" in speedfrog("status", code=1).stdout
    assert speedfrog("accept", "database", "--json").rows == [{"database": f"{tmp_path}/pond.db"}]
