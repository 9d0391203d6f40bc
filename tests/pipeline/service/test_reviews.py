"""Reviews of solo games and rooms: only when they are over, and with one search for all who ask."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from engine.speedfrog.analysis import review as engine
from tests.helpers.processes import wait_for
from tests.helpers.rooms import QUICK, open_room, play_out, send, take_turn
from tests.helpers.serving import act, begin, finish, step


@pytest.fixture(autouse=True)
def few_nodes(monkeypatch):
    monkeypatch.setattr(engine, "REVIEW_NODES", 5_000)


def test_a_solo_game_is_reviewed_for_its_player_once_it_is_over(start):
    pond = start()
    game = step(pond, "al", begin(pond, "al", rules={"frogs": 6}))
    act(pond, "al", game, "review", "game_running")
    game = finish(pond, "al", act(pond, "al", game, "undo"))
    act(pond, "bo", game, "review", "not_found")
    act(pond, None, game, "review", "unauthorized")
    pond.post(f"/v1/rooms/{game['id']}/review", "al", "not_found")
    found = act(pond, "al", game, "review")
    assert [move["move"] for move in found["moves"]] == game["moves"] and len(found["start"]) == 2
    assert found["moves"][-1]["chances"] == [place == 1 for place in game["outcome"]["places"]]
    assert any(move["verdict"] and move["better"] for move in found["moves"])
    assert act(start(), "al", game, "review") == found


def test_games_that_ended_early(start):
    pond = start()
    game = act(pond, "al", step(pond, "al", begin(pond, "al")), "resign")
    assert len(act(pond, "al", game, "review")["moves"]) == game["turn"]
    room = open_room(pond, "al", "bo")
    room = take_turn(pond, room, ["al", "bo"])
    for who in ("al", "bo"):
        room = send(pond, who, room, "leave")
    assert len(send(pond, None, room, "review")["moves"]) == room["turn"] > 0
    send(pond, None, waiting := open_room(pond, "al"), "review", "game_running")
    send(pond, None, send(pond, "al", waiting, "leave"), "review", "not_started")
    send(pond, None, open_room(pond, "al", "bo", game="sudoku", rules={"players": 2}), "review", "invalid")


def test_all_who_ask_about_a_room_share_one_search_which_holds_up_no_move(start, monkeypatch):
    pond, calls, go, review = start(), [], Event(), engine.review

    def held(*arguments):
        calls.append(arguments)
        assert go.wait(100)
        return review(*arguments)

    monkeypatch.setattr(engine, "review", held)
    room = open_room(pond, "al", "bo", rules=QUICK)
    for who in ("al", None):
        send(pond, who, room, "review", "game_running")
    room = play_out(pond, room, ["al", "bo"])
    with ThreadPoolExecutor(3) as threads:
        asked = [threads.submit(send, pond, who, room, "review") for who in ("al", "bo", None)]
        wait_for(lambda: calls)
        step(pond, "cy", begin(pond, "cy", bots=["level8"]))
        go.set()
    assert all(one.result() == send(pond, None, room, "review") for one in asked) and len(calls) == 1
