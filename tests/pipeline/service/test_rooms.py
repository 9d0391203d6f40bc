from concurrent.futures import ThreadPoolExecutor

import pytest

from pipeline.games.registry import GAMES
from pipeline.play import moderation, streams
from pipeline.play.refusals import Refusal
from tests.helpers import sudoku_oracle
from tests.helpers.rooms import (
    QUICK,
    Follower,
    look,
    open_room,
    play_out,
    replay_on_oracle,
    run_out,
    send,
    settle,
    stored_events,
    take_turn,
    tick,
    wait,
)
from tests.helpers.serving import DAY, as_site


def lobby(pond, who=None):
    return [room["id"] for room in pond.get("/v1/rooms", who)["rooms"]]


def figures(pond, who):
    statistics = pond.get("/v1/players/me", who)["statistics"]
    return [statistics[key] for key in ("games", "wins", "points", "fastest_win")]


def test_two_people_play_a_whole_game_and_a_rematch(pond):
    people = al, bo = pond.guest("Al"), pond.guest("Bo")
    room = open_room(pond, al, rules=QUICK, public=True)
    assert (room["state"], room["seat"], room["to_move"], lobby(pond)) == ("waiting", 0, None, [room["id"]])
    watcher = Follower(room).connect(pond)
    send(pond, al, room, "moves", "not_started", move="pass", turn=0)
    room = send(pond, bo, room, "join")
    assert [seat["name"] for seat in room["seats"]] == ["Al", "Bo"] and lobby(pond) == []
    assert (room["state"], room["seconds_left"]) == ("playing", 60)
    send(pond, al, room, "rematch", "game_running")

    end = play_out(pond, room, people)
    judge = replay_on_oracle(end, log := stored_events(pond, room))
    assert watcher.has(log) and len(log) == end["version"] and log[-1]["type"] == "ended"
    assert end["outcome"]["points"] == (points := [judge.points(0), judge.points(1)]) and max(points) == 150
    assert [figures(pond, who) for who in people] == [[1, int(own == 150), own, None] for own in points]
    assert [one["points"] for one in pond.get("/v1/leaderboards/points")["entries"]] == sorted(points)[::-1]
    assert pond.get("/v1/leaderboards/fastest")["entries"] == [] == pond.get("/v1/games", al)["games"]
    pond.post(f"/v1/games/{room['id']}/undo", al, "not_found")
    assert "seed" not in str([end, log])

    send(pond, "stranger", room, "rematch", "no_seat")
    again = send(pond, bo, room, "rematch")
    assert (again["state"], again["seat"], look(pond, room, al)["rematch"]) == ("waiting", 1, again["id"])
    assert lobby(pond) == [] and lobby(pond, bo) == [again["id"], room["id"]]
    send(pond, bo, again, "leave")
    again = send(pond, bo, room, "rematch")
    assert [send(pond, al, room, "rematch")[key] for key in ("id", "state", "seat")] == [
        again["id"],
        "playing",
        0,
    ]


def test_a_wrong_request_gets_its_problem_and_changes_nothing(pond):
    for body in (
        {"seats": ["me"]},
        {"seats": ["open", "open"]},
        {"seats": ["me", "me"]},
        {"seats": ["me", "x=ccp:true"]},
        {"seats": ["me", "strong:nodes=1000000000"]},
        {"rules": {"clans": 5}},
        {"game": "chess"},
        {"thinking_time": 4},
        {"thinking_time": 7 * 86_400 + 1},
        {"tempo": "turbo"},
    ):
        pond.post("/v1/rooms", "al", "invalid", **body)
    pond.post("/v1/rooms", None, "unauthorized")
    room = open_room(pond, "al", "bo", rules={"clans": 3})
    send(pond, "cy", room, "join", "room_full", seat=1)
    send(pond, "cy", room, "join", "invalid", seat=3)
    send(pond, "bo", room, "start", "not_host")
    send(pond, "al", room, "start", "invalid", bot="nobody")
    assert send(pond, "bo", room, "join", seat=2) == room
    send(pond, "al", room, "start", bot="greedy")
    mover, other = ("al", "bo") if settle(pond, room)["to_move"] == 0 else ("bo", "al")
    before = look(pond, room, mover)
    move, turn = before["legal"][0], before["turn"]
    assert look(pond, room, other)["legal"] == look(pond, room)["legal"] == []
    send(pond, "cy", room, "join", "room_full")
    send(pond, "cy", room, "leave", "no_seat")
    send(pond, "cy", room, "moves", "no_seat", move=move, turn=turn)
    send(pond, other, room, "moves", "out_of_turn", move=move, turn=turn)
    send(pond, mover, room, "moves", "stale_turn", move=move, turn=turn + 1)
    send(pond, mover, room, "moves", "illegal_move", move="pass", turn=turn)
    send(pond, mover, room, "moves", "bad_notation", move=[[1, 2]], turn=turn)
    send(pond, mover, room, "stones", "invalid", stones=[], turn=turn)
    pond.get(f"/v1/rooms/{room['id']}/events?after=999", None, "invalid")
    pond.get("/v1/rooms/nothing/events", None, "not_found")
    assert look(pond, room, mover) == before
    send(pond, mover, room, "moves", move=move, turn=turn)
    send(pond, mover, room, "moves", "stale_turn", move=move, turn=turn)


@pytest.mark.parametrize(("tempo", "hop", "pause"), [("normal", 0.24, 0.3), ("fast", 0.12, 0.1)])
def test_the_thinking_time_begins_when_all_frogs_have_landed(start, tempo, hop, pause):
    pond = start()
    seats = ["me", "greedy", "greedy"]
    room = settle(pond, open_room(pond, "al", rules={"clans": 3}, seats=seats, tempo=tempo, thinking_time=5))
    wait(pond, 4)
    take_turn(pond, room, ["al"])
    room = settle(pond, room)
    landing = sum(hop * (len(path) - 1) + pause for path in room["moves"][-3:])
    assert (room["starts_in"], room["seconds_left"]) == (pytest.approx(landing), 5)
    wait(pond, landing + 4.99)
    assert look(pond, room)["version"] == room["version"]
    wait(pond, 0.02)
    assert stored_events(pond, room)[room["version"]] == {"type": "timed_out", "seat": 0, "move": []}


def test_an_outage_rolls_nothing_back_and_charges_nobody(start, database):
    pond = start(database)
    room = take_turn(pond, open_room(pond, "al", "bo"), ["al", "bo"])
    wait(pond, room["starts_in"] + 20)
    wait(pond, 0)
    start.stop(pond)
    pond = start(database, now=pond.now + 3600)
    tick(pond)
    after = look(pond, room)
    assert (after["moves"], after["version"], after["outcome"]) == (room["moves"], room["version"], None)
    assert after["seconds_left"] == pytest.approx(40)
    wait(pond, 40.1)
    assert stored_events(pond, room)[-1]["type"] == "timed_out"


def test_a_client_that_was_away_gets_exactly_what_it_missed_from_any_process(start, database):
    """A phone in the background misses no move, and a board from before a restart catches up."""
    first, second = start(database), start(database)
    room = open_room(first, "al", "bo")
    phone, desk = Follower(room).connect(first), Follower(room).connect(second)
    take_turn(first, room, ["al", "bo"])
    assert phone.has(stored_events(first, room))
    phone.disconnect()
    for pond in (first, second, first):
        take_turn(pond, room, ["al", "bo"])
    start.stop(first)
    assert len(log := stored_events(second, room)) == 7 and len(phone.events) == 4
    assert phone.connect(second).has(log) and desk.has(log)


def test_among_four_an_absent_players_time_runs_out_and_a_bot_holds_the_seat(pond):
    people = ["al", "bo", "cy", "di"]
    room = open_room(pond, *people, rules={"clans": 4, "frogs": 6}, thinking_time=5)
    while not (room := settle(pond, room))["seats"][2]["away"]:
        run_out(pond, room) if room["to_move"] == 2 else take_turn(pond, room, people)
    own = [event for event in stored_events(pond, room) if event.get("seat") == 2]
    assert [event["type"] for event in own] == ["joined", *["timed_out"] * 3, "left"]
    assert (room["seats"][2]["bot"], own[-1]["reason"]) == ("medium", "timeouts")
    for _ in range(3):
        take_turn(pond, room, people)
    room = settle(pond, room)
    assert room["moves"][-1] and stored_events(pond, room)[-1]["seat"] == 2
    send(pond, "cy", room, "moves", "out_of_turn", move="pass", turn=room["turn"])
    assert send(pond, "cy", room, "join")["seats"][2] == {**room["seats"][2], "bot": None, "away": False}


def test_reconnecting_leaves_the_clock_alone(pond):
    room = open_room(pond, "al", "bo")
    mover, other = ("al", "bo") if room["to_move"] == 0 else ("bo", "al")
    wait(pond, room["starts_in"] + 25)
    for _ in range(3):
        Follower(room).connect(pond).disconnect()
        send(pond, mover, room, "join")
        send(pond, other, room, "leave")
        send(pond, other, room, "join")
    assert look(pond, room, mover)["seconds_left"] == pytest.approx(35)


def test_a_closed_tab_gives_up_its_seat_in_the_lobby(pond):
    public, private = (open_room(pond, "al", "bo", rules={"clans": 3}, public=flag) for flag in (True, False))
    for _ in range(2):
        wait(pond, 30)
        look(pond, public, "bo")
    room = look(pond, public)
    assert ([seat["open"] for seat in room["seats"]], room["host"]) == ([True, False, True], 1)
    assert lobby(pond) == [public["id"]]
    wait(pond, 46)
    assert lobby(pond) == []
    look(pond, public, "bo")
    assert lobby(pond) == [public["id"]]
    assert send(pond, "bo", public, "leave")["state"] == "over" and lobby(pond) == []
    send(pond, "cy", public, "join", "game_over")
    assert look(pond, private)["version"] == private["version"] and figures(pond, "bo")[0] == 0
    wait(pond, 7 * 86_400)
    pond.get(f"/v1/rooms/{private['id']}", None, "not_found")


def test_joins_at_once_each_get_their_own_seat(start, database):
    ponds = start(database), start(database)
    room = open_room(ponds[0], "host", rules={"clans": 6})

    def join(n):
        return ponds[n % 2].client.post(f"/v1/rooms/{room['id']}/join", headers=as_site(f"p{n}")).json()

    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(join, range(8)))
    assert sorted(str(one.get("code") or one["seat"]) for one in answers) == [*"12345", *["room_full"] * 3]
    assert [look(ponds[0], room, f"p{n}")["seat"] for n in range(8)] == [one.get("seat") for one in answers]
    assert [event["type"] for event in stored_events(ponds[0], room)] == [*["joined"] * 6, "started"]


def test_one_leaver_does_not_end_a_team_game_and_the_partner_keeps_their_points(pond):
    seats, rules = ["me", "random", "open", "random"], QUICK | {"clans": 4, "pairs": True}
    room = open_room(pond, "al", "bo", rules=rules, seats=seats)
    assert send(pond, "bo", room, "leave")["state"] == "playing"
    end = play_out(pond, room, ["al"])
    judge = replay_on_oracle(end, stored_events(pond, room))
    assert end["outcome"]["places"] == [judge.place(clan) for clan in range(4)] == [1, 2, 1, 2]
    assert end["outcome"]["points"][::2] == [judge.points(0), 0] and judge.points(2) > 0
    assert (figures(pond, "al"), figures(pond, "bo")) == ([1, 1, judge.points(0), None], [1, 0, 0, None])


def test_when_only_bots_are_left_the_game_ends_with_no_points(pond):
    room = open_room(pond, "al", "bo", thinking_time=5)
    take_turn(pond, room, ["al", "bo"])
    send(pond, "al", room, "leave")
    while room["state"] != "over":
        room = run_out(pond, room)
    assert (room["outcome"]["end_reason"], room["outcome"]["points"]) == ("abandoned", [0, 0])
    assert figures(pond, "al") == figures(pond, "bo") == [1, 0, 0, None]
    assert send(pond, "al", room, "join")["version"] == room["version"]


def test_erasing_a_player_leaves_the_others_games_whole(pond):
    gone = pond.guest("Gone")
    finished = play_out(pond, open_room(pond, gone, "al", rules=QUICK), [gone, "al"])
    running, waiting = open_room(pond, gone, "al", rules=QUICK), open_room(pond, gone, public=True)
    pond.ask("DELETE", "/v1/players/me", gone, status=204)
    seats = [finished["seats"][0] | {"name": None}, finished["seats"][1]]
    assert look(pond, finished) == finished | {"seats": seats} and look(pond, waiting)["state"] == "over"
    wait(pond, 2)
    end = play_out(pond, running, [None, "al"])
    assert end["seats"][0] == {"name": None, "bot": "medium", "open": False, "away": True}
    assert figures(pond, "al")[::2] == [2, finished["outcome"]["points"][1] + end["outcome"]["points"][1]]


def test_a_contests_stones_count_as_they_are_laid(start, database):
    pond, people = start(database), ["al", "bo"]
    room = open_room(pond, "al", game="sudoku", rules={"level": "easy"})
    assert room["position"] is None
    room = send(pond, "bo", room, "join")
    first, givens = room["to_move"], room["position"]["givens"]
    [solution] = sudoku_oracle.solutions(givens)
    right = [[cell, int(solution[cell])] for cell, given in enumerate(givens) if given == "0"]
    assert solution not in str(room) and all(one in look(pond, room, people[first])["legal"] for one in right)
    send(pond, people[1 - first], room, "stones", "out_of_turn", stones=right[:1], turn=0)
    send(pond, people[first], room, "stones", stones=right[:3], turn=0)
    laid = send(pond, people[first], room, "stones", stones=right[:2], turn=0)
    assert send(pond, people[first], room, "stones", stones=right[:2], turn=0) == laid
    assert (laid["laid"], laid["position"]["points"]) == (right[:2], [0, 0])

    start.stop(pond)
    pond = start(database, now=pond.now + 600)
    room = run_out(pond, room)
    assert (room["position"]["points"][first], room["to_move"], room["laid"]) == (2, 1 - first, [])
    send(pond, people[1 - first], room, "stones", stones=right[2:4], turn=1)
    end = send(pond, people[1 - first], room, "moves", move=right[4:], turn=1)
    assert (end["outcome"]["end_reason"], end["outcome"]["points"][1 - first]) == ("solved", len(right) - 2)
    assert pond.get("/v1/leaderboards/points")["entries"] == []
    assert [one["points"] for one in pond.get("/v1/leaderboards/points?game=sudoku")["entries"]][1] == 2
    assert pond.get("/v1/players/me", people[first])["statistics"]["other_games"]["sudoku"]["points"] == 2


def test_a_third_game_needs_no_change_outside_its_package(start, monkeypatch):
    monkeypatch.setitem(GAMES, "pebbles", "tests.helpers.pebbles")
    pond = start()
    room = open_room(pond, "al", "bo", game="pebbles", rules={"players": 3}, seats=["me", "open", "random"])
    run_out(pond, room)
    end = play_out(pond, room, ["al", "bo"], lambda own: own["legal"][0])
    assert end["position"] == {"heap": 0} and sum(taken for [taken] in end["moves"]) == 12
    assert (end["outcome"]["end_reason"], sum(end["outcome"]["points"])) == ("empty", 1)


def test_the_same_idempotency_key_gives_the_same_game(start, database):
    ponds = start(database), start(database)
    for path in ("/v1/rooms", "/v1/games", "/v1/sudoku/contests"):

        def begin(n, who="al", key="first", path=path):
            return ponds[n % 2].post(path, as_site(who) | {"Idempotency-Key": key}, 201)["id"]

        with ThreadPoolExecutor(3) as threads:
            ids = set(threads.map(begin, range(3)))
        assert len(ids) == 1 and len(ids | {begin(0, "bo"), begin(0, key="second")}) == 3
    assert len(ponds[0].get("/v1/games", "al")["games"]) == len(lobby(ponds[0], "al")) == 2


def test_rooms_streams_and_watchers_are_limited(start, monkeypatch):
    pond = start(open_games=2)
    rooms = [open_room(pond, who) for who in ("al", "al", "bo")]
    pond.post("/v1/rooms", "al", "too_many_games")
    send(pond, "al", rooms[2], "join", "too_many_games")
    send(pond, "al", rooms[0], "leave")
    send(pond, "al", rooms[2], "join")

    follower = Follower(rooms[1]).connect(pond)
    assert follower.has(stored_events(pond, rooms[1]))
    for limit, code in [("MAX_WATCHERS", "rate_limited"), ("MAX_STREAMS", "busy")]:
        with monkeypatch.context() as patch:
            patch.setattr(streams, limit, 1)
            pond.get(f"/v1/rooms/{rooms[1]['id']}/events", None, code)
    monkeypatch.setattr(streams, "STREAMS_A_NETWORK", 1)
    with pytest.raises(Refusal, match="1 event streams"):
        Follower(rooms[2]).connect(pond)._task.result(60)
    follower.disconnect()
    assert (pond.service.streams.count, pond.service.streams.versions()) == (0, {})


def test_the_qr_code_is_only_for_the_rooms_link(start):
    pond = start()
    path = f"/v1/rooms/{(id := open_room(pond, 'al')['id'])}/qr"
    drawn = pond.client.get(path, params={"url": f"https://pond.example/#/room/{id}"})
    assert drawn.headers["content-type"] == "image/svg+xml" and "<path" in drawn.text
    pond.get(f"{path}?url=https://bog.example/", None, "invalid")


def test_the_qr_code_has_a_rate_whatever_token_is_sent(start):
    pond = start(requests_per_minute=3)
    path = f"/v1/rooms/{(id := open_room(pond, 'al')['id'])}/qr?url={id}"
    answers = [pond.client.get(path, headers={"Authorization": "Bearer " + n * 43}) for n in "abcde"]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429, 429]


def abandoned_by_two(pond, **body):
    room = open_room(pond, "al", "bo", **body)
    send(pond, "al", room, "leave")
    return send(pond, "bo", room, "leave")


def test_watchers_learn_of_a_rematch_only_once_its_seats_are_taken(pond):
    room = abandoned_by_two(pond, public=True)
    again = send(pond, "al", room, "rematch")["id"]
    assert [look(pond, room, who)["rematch"] for who in ("bo", "cy", None)] == [again, None, None]
    send(pond, "bo", room, "rematch")
    assert look(pond, room)["rematch"] == again


def test_a_hidden_player_leaves_a_rematch_with_strangers_but_not_with_friends(start):
    pond = start()
    rematches = [send(pond, "al", abandoned_by_two(pond, public=flag), "rematch") for flag in (True, False)]
    with pond.service.database.writing() as connection:
        player = pond.get("/v1/players/me", "al")["player"]
        moderation.change_player(connection, player, pond.service.now(), DAY, hidden=True)
    assert [look(pond, room, "al")["seat"] for room in rematches] == [None, 0]


def test_a_move_before_the_frogs_have_landed_does_not_start_the_next_clock_early(start):
    pond = start()
    room = open_room(pond, "al", "bo", rules={"clans": 6}, seats=["me", "open", *["greedy"] * 4])
    for _ in range(3):
        take_turn(pond, room, ["al", "bo"])
    while (room := settle(pond, room))["to_move"] != 0:
        take_turn(pond, room, ["al", "bo"])
    assert take_turn(pond, room, ["al"])["starts_in"] >= room["starts_in"] > 2


def test_a_bot_takes_over_at_once_from_a_player_who_was_erased_during_an_outage(start, database):
    pond = start(database)
    room = open_room(pond, "al", "bo")
    player = pond.get("/v1/players/me", ["al", "bo"][room["to_move"]])["player"]
    pond.client.portal.call(pond.service.timekeeper.stop)
    pond.now += 8 * 3600
    with pond.service.database.writing() as connection:
        moderation.erase_player(connection, player, pond.service.now(), DAY)
    start.stop(pond)
    pond = start(database, now=pond.now)
    wait(pond, 3)
    assert look(pond, room)["turn"] == 1


def test_the_stream_of_a_room_that_expires_ends(pond):
    follower = Follower(room := open_room(pond, "al")).connect(pond)
    assert follower.has(stored_events(pond, room))
    pond.now += 8 * 86_400
    pond.client.portal.call(pond.service.timekeeper.expire)
    tick(pond)
    follower._task.result(60)
    assert pond.service.streams.count == 0


def test_a_full_log_takes_only_moves(start, monkeypatch):
    pond = start()
    room = open_room(pond, "al", "bo")
    monkeypatch.setattr("pipeline.play.room.MAX_EVENTS", room["version"])
    take_turn(pond, room, ["al", "bo"])
    send(pond, "bo", room, "leave")
    send(pond, "bo", room, "join", "too_many_events")
