"""The owner's commands, beside a running service."""

import sqlite3

import pytest

from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.store.store import Store
from tests.helpers.copying import copy_results
from tests.helpers.rooms import look, open_room
from tests.helpers.serving import DAY, act, begin, finish

STANDINGS = "Our club\r\n\r\nID;Name;Points;Games;Wins;Fastest\r\n"
STANDINGS += 'al;Imported;1.200;10;7;31\r\nu2;"Ölf; Jr.";50;1;0;\r\n'


def night(pond):
    with Store(pond.data).writing("test") as writer:
        copy_results(writer, pond.settings, DAY.replace(day=28))


@pytest.mark.drill
def test_the_owner_lists_renames_hides_and_erases_while_the_service_runs(start, speedfrog):
    assert speedfrog("players", "list").stdout == "There are no players yet.\n"
    assert "no database" in speedfrog("players", "hide", "abc", code=2).stderr
    pond = start()
    rude = pond.guest("Rude Word")
    pond.solve(rude)
    pond.solve("al", 1)
    won, room = finish(pond, rude, begin(pond, rude)), open_room(pond, rude, "al")
    night(pond)
    [line] = speedfrog("players", "list", "--name", "RUDE", "--json").rows
    assert line == {
        "player": pond.get("/v1/players/me", rude)["player"],
        "name": "Rude Word",
        "hidden": False,
    }
    assert "players list" in speedfrog("players", "hide", "Rude Word", code=2).stderr

    speedfrog("players", "rename", line["player"], "Polite")
    [best] = speedfrog("play", "--best", "--json").rows
    assert (best["player"], best["match_id"], best["against"]) == ("Polite", "solo.20270327.1", ["greedy"])
    assert best["moves"] == won["outcome"]["own_moves"][won["seat"]] and pond.listed()[0] == (1, "Polite", 15)
    assert speedfrog("players", "stats", "--json").rows == [
        {"date": str(DAY), "players": 2, "new": 2, "returning": 0}
    ]
    speedfrog("report", "--date", DAY)
    assert "New and returning players" in (pond.data / "report/index.html").read_text()

    assert speedfrog("players", "hide", line["player"], "--json").rows[0]["hidden"]
    assert pond.listed() == [(1, "al", 17)] and speedfrog("play", "--leaderboard", "--json").rows == []
    speedfrog("players", "show", line["player"])
    assert [entry["name"] for entry in pond.get("/v1/leaderboards/fastest")["entries"]] == ["Polite"]

    speedfrog("players", "erase", line["player"])
    assert Store(pond.data).read(ATTEMPTS)["player"].to_pylist() == ["al"] and pond.listed() == [
        (1, "al", 17)
    ]
    assert look(pond, room)["seats"][0]["away"] and pond.get("/v1/leaderboards/points")["players"] == 0


def test_an_import_is_whole_or_nothing_and_adds_nothing_twice(start, speedfrog, tmp_path):
    pond, file = start(), tmp_path / "standings.csv"
    finish(pond, "al", begin(pond, "al"))
    file.write_text(STANDINGS + "u3;Cy;many;1;0;\r\n", encoding="utf-8-sig", newline="")
    assert "line 6" in speedfrog("players", "import", file, code=2).stderr
    assert pond.get("/v1/leaderboards/points")["players"] == 1

    file.write_text(STANDINGS, encoding="utf-8-sig", newline="")
    for new, changed in [(1, 1), (0, 0)]:
        assert speedfrog("players", "import", file, "--json").rows == [
            {"rows": 2, "new": new, "changed": changed}
        ]
        entries = pond.get("/v1/leaderboards/points")["entries"]
        assert [[one[key] for key in ("name", "points", "games", "wins")] for one in entries] == [
            ["al", 1350, 11, 8],
            ["Ölf; Jr.", 50, 1, 0],
        ]
    assert [(one["moves"], one["date"]) for one in pond.get("/v1/leaderboards/fastest")["entries"]] == [
        (31, None)
    ]
    assert [one["points"] for one in pond.get("/v1/leaderboards/points?since=-7")["entries"]] == [150]
    assert pond.get("/v1/players/me", "u2")["name"] == "Ölf; Jr."


def test_an_imported_player_without_a_fast_win_plays_on(start, speedfrog, tmp_path):
    pond, file = start(), tmp_path / "standings.csv"
    for fastest in (3, 0):  # the second file corrects a slip
        file.write_text(f"id,points,games,wins,fastest\nben,150,1,1,{fastest}\n")
        speedfrog("players", "import", file)
    assert pond.get("/v1/leaderboards/fastest")["entries"] == []
    act(pond, "ben", begin(pond, "ben"), "resign")
    export = pond.get("/v1/players/me/export", "ben")
    assert [export["statistics"][key] for key in ("games", "points", "fastest_win")] == [2, 150, None]
    assert {(row["date"], row["against"]) for row in export["totals"]} == {(None, None), (str(DAY), "greedy")}


def test_a_player_stays_erased_when_an_older_database_is_restored(start, tmp_path):
    pond = start()
    gone = pond.guest("Gone")
    pond.solve(gone)
    sqlite3.connect(pond.data / "service.db").backup(older := sqlite3.connect(":memory:"))
    pond.ask("DELETE", "/v1/players/me", gone, status=204)
    night(pond)
    start.stop(pond)
    older.backup(sqlite3.connect(pond.data / "service.db"))
    pond = start()
    assert pond.listed() == [] and pond.get("/v1/players/me", gone, "unauthorized")
