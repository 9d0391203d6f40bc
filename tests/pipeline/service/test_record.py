"""From the database to Parquet, and what reads it there."""

import re
import socket
import subprocess
import sys
from datetime import timedelta

import pytest

from pipeline.database import copies
from pipeline.errors import RunFailed
from pipeline.games.speedfrog.calendar import calendar_page
from pipeline.games.speedfrog.tables import ATTEMPTS, PUZZLES
from pipeline.jobs import record, results
from pipeline.jobs.audit import audit
from pipeline.jobs.nightly import Night, run_nightly
from pipeline.report.games import pick_games
from pipeline.settings import BankSettings, NightlySettings
from pipeline.store.reader import Reader
from pipeline.store.schemas import RUNS, SOLOS
from pipeline.store.store import Store, Writer
from tests.helpers.copying import copy_results
from tests.helpers.serving import DAY, act, begin

TOMORROW = DAY + timedelta(1)


def copy(pond, today=TOMORROW):
    with Store(pond.data).writing("test") as writer:
        return copy_results(writer, pond.settings, today)


def players(pond, table):
    return Store(pond.data).read(table)["player"].to_pylist()


def test_finished_days_and_games_are_copied_exactly_once(pond, monkeypatch):
    for who, extra in [("al", 1), ("bo", 1), ("al", 0)]:
        pond.solve(who, extra)
    begin(pond, "al")
    act(pond, "bo", begin(pond, "bo"), "resign")
    live = pond.get("/v1/days/today/stats")
    assert (live["players"], live["over_par"]) == (2, 1)

    def stats():
        found = results.stats(pond.settings, DAY, None)
        return {key: found[key] for key in live} | {
            "date": str(found["date"]),
            "histogram": {str(k): n for k, n in found["histogram"].items()},
        }

    for step_that_dies in ("mark_attempts_copied", "mark_rooms_copied"):
        assert stats() == live
        with monkeypatch.context() as patch, pytest.raises(TypeError):
            patch.setattr(copies, step_that_dies, None)
            copy(pond)
    pond.solve("cy")
    assert copy(pond, DAY) == {"attempts": 0, "solos": 1, "rooms": 0}
    pond.now += 24 * 3600
    pond.solve("late", day=DAY)
    assert [list(copy(pond).values()) for _ in range(2)] == [[2, 0, 0], [0, 0, 0]]
    assert (players(pond, ATTEMPTS), players(pond, SOLOS)) == (["al", "bo", "al", "cy", "late"], ["bo"])
    assert stats() == pond.get(f"/v1/days/{DAY}/stats") and stats()["players"] == 3
    checked = audit(Store(pond.data))
    assert (checked.problems, checked.checked["attempts"], checked.checked["solos"]) == ([], 5, 1)


def test_the_audit_referees_attempts_and_the_report_shows_them(start):
    pond = start()
    for who, extra in [("al", 0), ("bo", 1), ("cy", 1), ("di", 2)]:
        pond.solve(who, extra)
    copy(pond)
    with Store(pond.data).writing("test") as writer:
        writer.replace(
            PUZZLES, [writer.rows(PUZZLES, DAY, DAY)[0] | {"win_rate": 0.6, "difficulty": 3.5}], ["date"]
        )
        page = calendar_page(Reader(writer), TOMORROW, TOMORROW).body
        assert re.findall(r"<td.*?>(.*?)<", page) == ["2027-03-27", "4", "25%", "60%", "2.0", "3.5", "25%"]
        writer.replace(ATTEMPTS, [writer.rows(ATTEMPTS, DAY, DAY)[1] | {"moves": 15}], ATTEMPTS.key)
    assert any("has 17 moves, not 15" in problem for problem in audit(Store(pond.data)).problems)


def test_an_erased_player_leaves_no_trace(pond, monkeypatch):
    gone, racing = pond.guest("Gone Forever"), pond.guest("Gone Meanwhile")
    for who, extra in [(gone, 0), ("al", 1)]:
        pond.solve(who, extra)
        act(pond, who, begin(pond, who), "resign")
    contest = pond.post("/v1/sudoku/contests", gone, 201)
    copy(pond)
    assert pick_games(Reader(Store(pond.data)), [], {}) == []
    pond.ask("DELETE", "/v1/players/me", gone, status=204)
    record.follow_players(pond.settings)
    assert players(pond, ATTEMPTS) == players(pond, SOLOS) == ["al"]
    pond.get("/v1/players/me", gone, "unauthorized")
    pond.get(f"/v1/sudoku/contests/{contest['id']}", None, "not_found")

    pond.solve(racing)
    add = Writer.add

    def add_after_erasing(writer, table, rows):
        if table is ATTEMPTS:
            pond.ask("DELETE", "/v1/players/me", racing, status=204)
            pond.solve("bo", 2)  # this attempt may get the erased one's number
        add(writer, table, rows)

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "add", add_after_erasing)
        copy(pond)
    assert players(pond, ATTEMPTS) == ["al"]
    copy(pond)
    assert players(pond, ATTEMPTS) == ["al", "bo"] and audit(Store(pond.data)).problems == []
    assert (
        pond.listed() == [(1, "al", 17), (2, "bo", 19)] and pond.get("/v1/days/today/stats")["players"] == 2
    )
    assert [entry["name"] for entry in pond.get("/v1/leaderboards/points")["entries"]] == ["al"]
    assert [file for file in pond.data.rglob("*") if file.is_file() and b"Gone " in file.read_bytes()] == []


def test_the_night_copies_once_the_database_is_back(start, caplog):
    pond = start()
    pond.solve("al")
    brief = {
        "ray": "off",
        "seed": "1",
        "tournaments": (),
        "bank": BankSettings(count=0),
        "nightly": NightlySettings(days=1, low_days=0),
    }
    settings = pond.settings.model_copy(update=brief)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        away = settings.with_service(
            database=f"postgresql://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/pond"
        )
        with pytest.raises(RunFailed, match="cannot use the database"):
            run_nightly(away, night := Night(TOMORROW))
    assert (len(night.failures), night.copied) == (1, {}) and night.report
    assert "hunter2" not in f"{caplog.text}{Store(pond.data).read(RUNS).to_pylist()}"
    run_nightly(settings, night := Night(TOMORROW))
    assert night.copied == {"attempts": 1, "solos": 0, "rooms": 0}
    assert "Real results" in (pond.data / "report/puzzles.html").read_text()


def test_no_other_command_loads_the_services_packages():
    code = "import sys, pipeline.cli, pipeline.jobs.nightly, pipeline.jobs.results; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"fastapi", "uvicorn", "sqlalchemy", "alembic", "psycopg", "pipeline.service"}
