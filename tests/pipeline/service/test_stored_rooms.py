"""Finished rooms in Parquet, and how the stored rows follow their players."""

import shutil
import sqlite3
import time
from contextlib import closing
from datetime import timedelta

import pandas as pd
import pyarrow as pa
import pytest

from pipeline.database import copies
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.jobs import record, results
from pipeline.jobs.audit import audit
from pipeline.jobs.games import Selection, find_games
from pipeline.jobs.lookup import find_stored_game
from pipeline.jobs.roster import Roster
from pipeline.service import erasures
from pipeline.settings import Settings
from pipeline.store.files import write_rows
from pipeline.store.reader import Reader
from pipeline.store.schemas import ROOMS, SOLOS
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.copying import copy_results
from tests.helpers.processes import wait_for
from tests.helpers.rooms import QUICK, open_room, play_out, run_out, send, take_turn
from tests.helpers.serving import DAY, KEY, act, begin

OWNER = {"Authorization": f"Bearer {KEY}"}


def copy(pond):
    with Store(pond.data).writing("test") as writer:
        return copy_results(writer, pond.settings, DAY + timedelta(1))


def id_of(pond, who):
    return pond.get("/v1/players/me", who)["player"]


def abandoned(pond, *people, **body):
    room = open_room(pond, *people, **body)
    for who in people:
        room = send(pond, who, room, "leave")
    return room


def shown(pond, room):
    return [seat["bot"] for seat in find_stored_game(pond.settings, room["id"]).seats]


def stored_text(data):
    return repr([Store(data).read(table).to_pylist() for table in (ATTEMPTS, SOLOS, ROOMS)])


@pytest.fixture
def no_batches(monkeypatch):
    monkeypatch.setattr(erasures, "GATHER_SECONDS", 3_600)


def test_rooms_of_both_games_are_copied_once_and_can_be_listed_and_replayed(start, speedfrog, monkeypatch):
    pond = start()
    people = [pond.guest("Ann"), pond.guest("greedy")]
    frogs = open_room(pond, *people, rules=QUICK)
    frogs = play_out(pond, run_out(pond, take_turn(pond, frogs, people)), people)
    contest = open_room(pond, *people, game="sudoku", rules={"players": 3}, seats=["me", "open", "medium"])
    run_out(pond, contest)
    for who in people:
        contest = send(pond, who, contest, "leave")
    open_room(pond, *people), abandoned(pond, people[0])  # one still runs, and one never began
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(copies, "mark_rooms_copied", None)
        copy(pond)
    assert (copy(pond)["rooms"], copy(pond)["rooms"]) == (2, 0)

    stored = pd.read_parquet(pond.data / "rooms")
    assert list(stored.game_id) == [frogs["id"], contest["id"]]
    assert [list(move) for move in stored.moves[0]] == frogs["moves"] and [] in frogs["moves"]
    assert [seat["awarded"] for seat in stored.seats[0]] == frogs["outcome"]["points"]
    assert list(stored.player_ids[1]) == [*(id_of(pond, who) for who in people), None]
    checked = audit(Store(pond.data))
    assert (checked.problems, checked.checked["rooms"]) == ([], 2)

    first, second = speedfrog("games", "--json").rows
    assert (first["bots"], first["places"]) == (["Ann", "greedy"], frogs["outcome"]["places"])
    assert speedfrog("games", "--rooms", "--bot", "medium", "--json").rows == [second]
    assert first["match_id"] in speedfrog("replay").stdout
    assert "End after" in speedfrog("replay", first["match_id"]).stdout
    assert "away at the end" in speedfrog("replay", contest["id"]).stdout
    assert not speedfrog("games", "--out", "-").stdout
    text = speedfrog("games", "--rooms", "--out", "-").stdout
    assert text.count("[Event ") == 2 and '"Ann"' in text and '[Termination "abandoned"]' in text
    loser = first["bots"][first["places"].index(2)]
    lost = find_games(Reader(Store(pond.data)), Selection(bot=loser, lost=True), moves=False)
    assert next(lost).row["game_id"] == frogs["id"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda room: room.update(log="[]"), "stored one in turns"),
        (lambda room: room.update(end_reason="finished"), "stop before the game is over"),
        (lambda room: room["seats"][0].update(awarded=150), "awarded"),
    ],
)
def test_audit_referees_a_room(start, change, problem):
    pond = start()
    room = take_turn(pond, open_room(pond, "al", "bo"), ["al", "bo"])
    for who in ("al", "bo"):
        send(pond, who, room, "leave")
    copy(pond)
    change(row := (store := Store(pond.data)).read(ROOMS).to_pylist()[0])
    write_rows(store.files(ROOMS)[0], ROOMS, pa.Table.from_pylist([row], ROOMS.schema))
    [found] = audit(store).problems
    assert problem in found and room["id"] in found


def test_erasing_a_player_leaves_the_others_games_whole(no_batches, pond):
    ann, bob, cyd = (pond.guest(name) for name in ("Ann Gone", "Bob", "Cyd Gone"))
    copied, theirs = abandoned(pond, ann, bob), abandoned(pond, ann, cyd)
    copy(pond)
    waiting, _ = abandoned(pond, bob, cyd), abandoned(pond, cyd, ann)
    gone = [id_of(pond, who) for who in (ann, cyd)]
    for who in (ann, cyd):
        pond.ask("DELETE", "/v1/players/me", who, status=204)
    assert "Ann Gone" in stored_text(pond.data) and shown(pond, copied) == ["(erased)", "Bob"]
    with pytest.raises(ValueError, match="there is no game"):
        shown(pond, theirs)
    copy(pond)
    assert not [word for word in ("Gone", *gone) if word in stored_text(pond.data)]
    assert (shown(pond, copied), shown(pond, waiting)) == (["(erased)", "Bob"], ["Bob", "(erased)"])
    checked = audit(Store(pond.data))
    assert (checked.problems, checked.checked["rooms"]) == ([], 2)


def test_figures_and_names_follow_the_database_at_once(no_batches, start, speedfrog):
    pond = start()
    people = ann, bob, cyd = [pond.guest(name) for name in ("Ann", "Bob", "Cyd")]
    for extra, who in enumerate(people):
        pond.solve(who, extra)
    room = abandoned(pond, ann, bob)
    act(pond, ann, begin(pond, ann), "resign")
    copy(pond)
    pond.solve(bob, 0)

    def change(who, **body):
        pond.ask("PATCH", f"/v1/admin/players/{id_of(pond, who)}", OWNER, body)

    def histogram(settings=pond.settings):
        return results.stats(settings, DAY, None)["histogram"]

    change(ann, name="Anne")
    assert shown(pond, room) == ["Anne", "Bob"]
    assert find_stored_game(pond.settings, "solo.20270327.1").row["player"] == "Anne"
    change(bob, hidden=True)
    pond.ask("DELETE", "/v1/players/me", cyd, status=204)
    assert histogram() == {15: 1}
    speedfrog("report")
    page = (pond.data / "report/puzzles.html").read_text()
    assert [cell.split("<")[0] for cell in page.split(f"{DAY}</td>")[1].split(">")[1:2]] == ["1"]
    assert Roster(Reader(Store(pond.data))).left_out >= {id_of(pond, bob)}
    change(bob, hidden=False)
    assert histogram() == {15: 2}


def test_a_restored_database_brings_back_no_erased_player_and_doubles_no_game(no_batches, start, tmp_path):
    pond = start()
    ann, bob = pond.guest("Ann Gone"), pond.guest("Bob")
    pond.solve(ann)
    game, room = begin(pond, bob), open_room(pond, bob, "cyd")

    def finish():
        act(pond, bob, game, "resign")
        for who in (bob, "cyd"):
            send(pond, who, room, "leave")
        copy(pond)

    with closing(sqlite3.connect(pond.data / "service.db")) as database:
        database.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    pond.ask("DELETE", "/v1/players/me", ann, status=204)
    finish()
    start.stop(pond)
    shutil.copy(tmp_path / "backup.db", pond.data / "service.db")
    copy(pond)
    pond = start(now=pond.now + 24 * 3600)
    pond.get("/v1/players/me", ann, "unauthorized")
    finish()
    checked = audit(Store(pond.data))
    assert (checked.problems, checked.checked["solos"], checked.checked["rooms"]) == ([], 1, 1)
    assert "Gone" not in stored_text(pond.data)


def test_the_service_erases_in_one_batch_and_no_write_waits_for_a_reader(start, monkeypatch):
    monkeypatch.setattr(erasures, "GATHER_SECONDS", 0.05)
    monkeypatch.setattr(erasures, "_REST", 0)
    pond = start()
    gone = [pond.guest(f"Gone Forever {n}") for n in range(3)]
    for who in (*gone, "al"):
        pond.solve(who)
    copy(pond)
    with closing(sqlite3.connect(pond.data / "service.db", isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM players")
        with monkeypatch.context() as patch:
            patch.setattr(pond.service.erasures, "wake", lambda: None)
            for who in gone[1:]:
                pond.ask("DELETE", "/v1/players/me", who, status=204)
        pond.ask("DELETE", "/v1/players/me", gone[0], status=204)
        began = time.monotonic()
        assert not pond.service.database.wipe_log()
        assert time.monotonic() - began < 5  # SQLite would wait for 10 seconds, and all writers with it
        pond.solve("bo")
        wait_for(lambda: "Gone" not in stored_text(pond.data), 200)
        reader.execute("COMMIT")
        wait_for(lambda: not reader.execute("SELECT 1 FROM erasures WHERE NOT applied").fetchall())
        wait_for(lambda: not (pond.data / "service.db-wal").read_bytes().count(b"Gone"))
    assert len(Store(pond.data).read(ATTEMPTS)) == 1


def test_a_machine_with_only_the_puzzles_leaves_an_erasure_to_the_real_store(no_batches, start, tmp_path):
    pond = start()
    pond.solve(gone := pond.guest("Gone"))
    copy(pond)
    pond.ask("DELETE", "/v1/players/me", gone, status=204)
    shutil.copytree(pond.data / "puzzles", (other := tmp_path / "other") / "puzzles")
    settings = Settings(data=other).with_service(database=f"sqlite:///{pond.data / 'service.db'}")
    erasures.Erasures(other, pond.service.database)._erase_from_parquet()
    record.follow_players(settings)
    Roster(Reader(Store(other)), settings).remember()
    assert [path.name for path in other.iterdir()] == ["puzzles"]
    with pond.service.database.reading() as connection:
        assert len(copies.erased_players(connection)) == 1


def test_the_first_night_takes_the_sites_private_ids_out_of_old_files(tmp_path):
    data = shutil.copytree(ROOT / "tests/cases/release-1.1/data", tmp_path / "data")
    with closing(sqlite3.connect(data / "service.db")) as database:
        private = [name for (name,) in database.execute("SELECT name FROM players") if "@" in name]
    assert any(name in stored_text(data) for name in private)
    with Store(data).writing("test") as writer:
        copy_results(writer, Settings(data=data), DAY)
    assert not any(name in stored_text(data) for name in private) and audit(Store(data)).problems == []
