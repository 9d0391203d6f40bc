"""What players can do with their own account."""

import json
import sqlite3
from datetime import timedelta

from pipeline.games.speedfrog.tables import PUZZLES, TRACKS
from pipeline.store.store import Store
from tests.helpers.rooms import open_room, send
from tests.helpers.serving import DAY, KEY, LONG_WAY, act, begin, other_puzzle, solution

HOURS = 3600
SITE = {"Authorization": f"Bearer {KEY}"}


def bearer(answer):
    return {"Authorization": f"Bearer {answer['token']}"}


def easy_days(pond):
    with Store(pond.data).writing("test") as writer:
        writer.add(TRACKS, [other_puzzle(DAY + timedelta(n)) | {"track": "easy"} for n in range(-1, 4)])


def easy(pond, route, who, moves, day="today", status=200):
    return pond.post(f"/v1/days/{day}/{route}?track=easy", who, status, moves=moves)


def test_a_sites_id_is_on_no_list_and_a_guest_needs_no_name(pond):
    guest = pond.post("/v1/players", None, 201)
    for who in ("ann@example.org", bearer(guest)):
        pond.post("/v1/days/today/attempts", who, moves=solution())
        act(pond, who, pond.post("/v1/games", who, 201, bots=["greedy"]), "resign")
    room = open_room(pond, "ann@example.org", public=True)
    me = pond.get("/v1/players/me", "ann@example.org")
    public = [pond.get(path) for path in ("/v1/days/today/ranking", "/v1/leaderboards/points", "/v1/rooms")]
    assert "ann@" not in json.dumps([*public, me, room]) and me["player"] not in json.dumps(public)
    assert [name for _, name, _ in pond.listed()] == [me["name"], guest["name"]] and not me["named"]
    for path in ("/v1/days/today/ranking", "/v1/leaderboards/points"):
        assert {one["player"] for one in pond.get(path, SITE)["entries"]} == {me["player"], guest["player"]}


def test_a_recovery_code_gives_a_second_device_its_own_token(start, database):
    pond = start(database)
    phone = pond.guest("Al")
    pond.solve(phone, 1)
    old, code = (pond.post("/v1/players/me/recovery", phone)["code"] for _ in range(2))
    pond.post("/v1/players/recover", None, "unauthorized", code=old)
    copied_by_hand = f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} "
    laptop = bearer(pond.post("/v1/players/recover", code=copied_by_hand))
    assert laptop != phone and pond.get("/v1/players/me", laptop) == pond.get("/v1/players/me", phone)
    assert pond.solve(laptop)["rank"] == 1 and pond.listed() == [(1, "Al", 15)]
    if not database:
        dump = "".join(sqlite3.connect(pond.data / "service.db").iterdump())
        assert code[:5] + code[6:11] not in dump.replace("-", "") and laptop["Authorization"][7:] not in dump
    for _ in range(8):
        pond.post("/v1/players/recover", None, "unauthorized", code="AAAAA-AAAAA-AAAAA-AAAAA")
    pond.post("/v1/players/recover", None, "rate_limited", code=code)
    pond.post("/v1/players/recover", "the site's back end", code=code)
    pond.now += 60
    pond.ask("DELETE", "/v1/players/me", laptop, status=204)
    pond.get("/v1/players/me", phone, "unauthorized")
    pond.post("/v1/players/recover", None, "unauthorized", code=code)


def test_help_on_the_open_day_cannot_be_hidden_under_a_second_name(start, database):
    pond = start(database)
    easy_days(pond)
    guest = pond.guest("Al")
    for route in ("hint", "review"):
        easy(pond, route, guest, "", status="day_open")
        easy(pond, route, guest, "", DAY - timedelta(1))
    assert easy(pond, "attempts", guest, "14-6")["rank"] == 1

    easy(pond, "hint", "bo", "")
    pond.ask("DELETE", "/v1/players/me", "bo", status=204)
    pond.client.portal.call(pond.service.timekeeper.expire)
    assert [easy(pond, "attempts", "bo", "14-6")[key] for key in ("assisted", "rank")] == [True, None]
    pond.ask("DELETE", "/v1/players/me", "bo", status=204)
    pond.now += 24 * HOURS
    pond.client.portal.call(pond.service.timekeeper.expire)
    assert pond.get("/v1/players/me/export", "bo")["assisted_days"] == []

    lenient = start(database, guest_hints=True, now=pond.now)
    easy(lenient, "hint", guest, "")
    assert easy(lenient, "attempts", guest, "14-6")["assisted"]


def test_a_streak_counts_days_solved_while_open_and_a_tie_does_not_beat_the_computer(pond):
    easy_days(pond)

    def figures():
        statistics = pond.get("/v1/players/me", "al")["statistics"]
        return [statistics[key] for key in ("streak", "best_streak", "beat_computer", "puzzles_solved")]

    pond.solve("al", day=DAY - timedelta(1))
    assert figures() == [0, 0, 0, 1]
    assert pond.solve("al", 1)["moves"] == pond.get("/v1/days/today")["computer_moves"]
    assert figures() == [1, 1, 0, 2] and pond.get("/v1/days/today/stats")["beat_computer"] == 0
    pond.solve("al")
    pond.now += 24 * HOURS
    assert figures() == [1, 1, 1, 2]
    easy(pond, "hint", "al", "")
    easy(pond, "attempts", "al", LONG_WAY)
    assert figures() == [2, 2, 1, 3]
    pond.now += 48 * HOURS
    assert figures() == [0, 2, 1, 3]
    assert pond.get("/v1/days", "al")["solved"] == {"2027-03-26": 15, "2027-03-27": 15}
    assert pond.get("/v1/days?track=easy", "al")["solved"] == {"2027-03-28": 2}
    with Store(pond.data).writing("test") as writer:
        writer.replace(PUZZLES, [other_puzzle(DAY)], ["date"])
    assert (pond.get("/v1/days", "al")["solved"], pond.get("/v1/days")["solved"]) == ({"2027-03-26": 15}, {})


def test_the_export_has_all_of_the_player_and_nothing_of_others(pond):
    al, bo = pond.guest("Al"), pond.guest("Someone Else")
    pond.solve(al, 1)
    pond.solve(bo)
    game = begin(pond, al)
    moved = act(pond, al, game, "moves", move=game["legal"][0], turn=game["turn"])
    game = act(pond, al, act(pond, al, moved, "undo"), "moves", move=game["legal"][1], turn=game["turn"])
    pond.now += 1
    send(pond, al, room := open_room(pond, bo, al), "leave")
    pond.now += 1
    contest = pond.post("/v1/sudoku/contests", al, 201, players=["Ann", "Ben"])
    export = pond.get("/v1/players/me/export", al)
    assert (export["name"], [(one["date"], one["moves"]) for one in export["attempts"]]) == (
        "Al",
        [(str(DAY), 17)],
    )
    assert [one["id"] for one in export["games"]] == [game["id"], room["id"], contest["id"]]
    assert (export["games"][0]["moves"], export["games"][2]["names"]) == (game["moves"], ["Ann", "Ben"])
    assert not any(word in json.dumps(export) for word in ("Someone", "seed", "login"))


def test_idle_games_and_guests_without_results_expire(start, database):
    pond = start(database, open_games=2)
    idle, solver, player, careful = (pond.guest(name) for name in ("Idle", "Solver", "Player", "Careful"))
    pond.solve(solver)
    pond.post("/v1/players/me/recovery", careful)
    finished = act(pond, "al", begin(pond, "al"), "resign")
    games = [begin(pond, player), begin(pond, player)]
    pond.now += 89 * 24 * HOURS
    act(pond, player, games[0], "hint")
    pond.post("/v1/games", player, "too_many_games")
    pond.now += 2 * 24 * HOURS
    assert [game["id"] for game in pond.get("/v1/games", player)["games"]] == [games[0]["id"]]
    pond.now += 310 * 24 * HOURS
    pond.client.portal.call(pond.service.timekeeper.expire)
    pond.get("/v1/players/me", idle, "unauthorized")
    assert [pond.get("/v1/players/me", who)["name"] for who in (solver, careful)] == ["Solver", "Careful"]
    assert pond.get(f"/v1/games/{finished['id']}", "al") == finished
    pond.get(f"/v1/games/{games[0]['id']}", player, "not_found")
    assert begin(pond, player) and begin(pond, player)


def test_only_the_sites_key_moderates_and_a_hidden_player_meets_no_strangers(pond):
    rude = pond.guest("Rude Word")
    id, path = (id := pond.get("/v1/players/me", rude)["player"]), f"/v1/admin/players/{id}"
    running = open_room(pond, "al", rude, public=True)
    waiting, others = open_room(pond, rude, public=True), open_room(pond, "bo", public=True)
    for method, route in [("PATCH", path), ("DELETE", path), ("GET", "/v1/admin/players")]:
        pond.ask(method, route, rude, {}, "forbidden")
        pond.ask(method, route, None, {}, "unauthorized")
    pond.ask("PATCH", "/v1/admin/players/nobody", SITE, {"hidden": True}, "not_found")
    line = pond.ask("PATCH", path, SITE, {"hidden": True})
    assert pond.get("/v1/admin/players?name=rude w", SITE)["players"] == [line]
    assert line == {"player": id, "name": "Rude Word", "hidden": True}

    assert [room["id"] for room in pond.get("/v1/rooms")["rooms"]] == [others["id"]] != [waiting["id"]]
    assert "Rude" not in json.dumps(pond.get(f"/v1/rooms/{running['id']}"))
    send(pond, rude, others, "join", "hidden")
    pond.post("/v1/rooms", rude, "hidden", public=True)
    assert open_room(pond, "friend", rude)["state"] == "playing"
    assert [pond.solve(rude)[key] for key in ("solved", "rank", "best")] == [
        True,
        None,
        15,
    ] and pond.listed() == []
    pond.ask("PATCH", path, SITE, {"hidden": False, "name": "Polite"})
    assert pond.listed() == [(1, "Polite", 15)]
    pond.ask("DELETE", path, SITE, status=204)
    assert pond.listed() == [] and pond.get("/v1/players/me", rude, "unauthorized")
