"""The service while its clock or its data folder misbehaves."""

from datetime import timedelta

import pytest

from pipeline import site
from pipeline.games.speedfrog.tables import TRACKS
from pipeline.jobs import export
from pipeline.store.store import Store
from tests.helpers.known_puzzle import stock
from tests.helpers.serving import DAY, NOON, other_puzzle, solution

MIDNIGHT = NOON + 12 * 3600


def cut(file):
    file.write_bytes(file.read_bytes()[:200])


def test_a_day_never_turns_back_in_any_process(start, database):
    first, second = (start(database, now=MIDNIGHT - 30) for _ in range(2))
    assert second.solve("al")["rank"] == 1
    first.now = MIDNIGHT + 5
    assert "solution" in first.get(f"/v1/days/{DAY}")
    first.now = MIDNIGHT - 30
    for pond in (first, second, start(database, now=MIDNIGHT - 30), start(database, now=NOON - 86_400)):
        assert pond.solve("bo", day=DAY)["late"] and not pond.get(f"/v1/days/{DAY}")["open"]
        today = pond.get("/v1/days/today")
        assert (today["date"], today["next_at"]) == ("2027-03-28", "2027-03-29T00:00:00+02:00")
        assert len(pond.listed(day=DAY)) == 1


def test_a_list_stays_closed_when_only_the_export_saw_midnight(start, tmp_path, monkeypatch):
    pond = start(now=MIDNIGHT - 30)
    assert pond.solve("al")["rank"] == 1
    monkeypatch.setattr(export, "today", lambda _: DAY + timedelta(1))
    site.export(pond.data, tmp_path / "public", DAY + timedelta(1), solutions_past=True)
    assert pond.solve("bo", day=DAY)["late"] and len(pond.listed(day=DAY)) == 1


def test_a_clock_that_was_years_ahead_does_no_lasting_harm(start):
    pond = start()
    pond.now += 10**9
    assert pond.get("/health")["status"] == "degraded" and pond.get("/v1/days")["today"] > "2050"
    pond.now = NOON
    assert pond.solve("al")["rank"] == 1 and start().get("/v1/days/today")["date"] == str(DAY)


def test_damaged_sudokus_cost_no_frog_puzzle(start):
    pond = start()
    whole = (file := pond.data / "sudokus/2027.parquet").read_bytes()
    cut(file)
    for day in (pond.get("/v1/days/today"), site.day(pond.data, DAY, future=True)):
        assert (day["par"], day["sudokus"], day["damaged"]) == (15, [], ["sudokus"])
    assert pond.solve("al")["rank"] == 1 and not pond.get("/health")["store"]["ok"]
    file.write_bytes(whole)
    assert pond.get("/v1/days/today")["sudokus"]


def test_other_years_and_tracks_cost_only_their_own_days(start):
    pond = start()
    stock(pond.data, [DAY - timedelta(365), DAY + timedelta(365)])
    with Store(pond.data).writing("test") as writer:
        writer.add(TRACKS, [other_puzzle(DAY) | {"track": "easy"}])
    for file in ("puzzles/2026", "puzzles/2028", "tracks/2027"):
        cut(pond.data / f"{file}.parquet")
    assert pond.get("/v1/days")["days"] == ["2027-03-26", "2027-03-27"] and pond.solve("al")["rank"] == 1
    for path in ("/v1/days/2026-03-27", "/v1/days/today?track=easy", "/v1/days?track=easy"):
        pond.get(path, status="store_unreadable")


@pytest.mark.parametrize("part", ["", "puzzles", "puzzles/2027.parquet"])
@pytest.mark.parametrize("mount_point", [False, True])
def test_while_the_data_is_away_a_solution_gets_503(start, tmp_path, part, mount_point):
    pond = start(f"sqlite:///{tmp_path}/elsewhere.db")
    assert pond.solve("al")["rank"] == 1
    (gone := pond.data / part).rename(tmp_path / "away")
    if mount_point := mount_point and not gone.suffix:
        gone.mkdir()
    pond.post("/v1/days/today/attempts", "bo", "store_unreadable", moves=solution())
    pond.get("/v1/days", status="store_unreadable")
    health = pond.get("/health")
    assert (health["status"], health["store"]["ok"]) == ("degraded", False)
    (tmp_path / "away").rename(gone)
    assert pond.solve("bo")["rank"] == 1


def test_a_damaged_frog_puzzle_costs_no_sudoku(start):
    pond = start()
    sudokus = pond.get("/v1/days/today")["sudokus"]
    cut(pond.data / "puzzles/2027.parquet")
    assert pond.get("/v1/days/today/sudokus") == {"date": str(DAY), "sudokus": sudokus}
    pond.get("/v1/days/today", status="store_unreadable")
    pond.get("/v1/days/tomorrow/sudokus", status="no_puzzle")
