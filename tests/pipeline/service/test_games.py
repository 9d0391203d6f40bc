import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from engine.speedfrog.rules import Rules
from pipeline.games.speedfrog.state import FrogState
from tests.helpers import oracle
from tests.helpers.processes import wait_for
from tests.helpers.serving import act, as_site, begin, step


@pytest.mark.parametrize(
    "rules",
    [
        {"frogs": 6, "goal": "tip"},
        {"clans": 4, "frogs": 6, "pairs": True, "end": "first", "goal_lock": "landing"},
    ],
)
def test_a_whole_game_is_the_oracles(start, rules):
    pond = start()
    game = begin(pond, "al", rules=rules, bots=["Greedy"])
    starter = game["replies"][0]["seat"] if game["replies"] else game["seat"]
    judge, replies = oracle.Game(Rules(**game["rules"]), starter), game["replies"]
    while True:
        for reply in replies:
            assert reply["seat"] == judge.to_move
            judge.play(tuple(reply["move"][:1] + reply["move"][-1:]))
        if game["outcome"]:
            break
        legal = {(path[0], path[-1]): hops for path, hops in zip(game["legal"], game["hops"], strict=True)}
        assert legal == judge.moves() and judge.to_move == game["seat"] and game["turn"] == len(game["moves"])
        assert game["position"]["clans"] == [sorted(clan) for clan in judge.clans]
        turn, game = game["turn"], step(pond, "al", game)
        judge.play(tuple(game["moves"][turn][:1] + game["moves"][turn][-1:]))
        replies = game["replies"]
    clans = range(len(game["clans"]))
    assert game["outcome"]["end_reason"] == judge.end_reason
    assert game["outcome"]["points"] == [judge.points(clan) for clan in clans]
    assert game["outcome"]["places"] == [judge.place(clan) for clan in clans]
    assert game == pond.get(f"/v1/games/{game['id']}", "al") and "seed" not in json.dumps(game)
    act(pond, "al", game, "undo", "game_over")


def test_a_game_outlives_a_restart_and_a_retry_never_moves_twice(start, database):
    pond = start(database)
    first = begin(pond, "al", bots=["easy"])
    act(pond, "al", first, "undo", "illegal_move")
    assert (
        "only when"
        in act(pond, "al", first, "moves", "illegal_move", move="pass", turn=first["turn"])["detail"]
    )
    hint = act(pond, "al", first, "hint")["move"]
    second = act(pond, "al", first, "moves", move="-".join(map(str, hint)), turn=first["turn"])
    assert hint in first["legal"] and (second["turn"], second["hints"]) == (first["turn"] + 2, 1)

    pond = start(database)
    act(pond, "al", first, "moves", "stale_turn", move=hint, turn=first["turn"])
    assert pond.get(f"/v1/games/{first['id']}", "al") == second
    undone = act(pond, "al", second, "undo", turn=second["turn"])
    act(pond, "al", second, "undo", "stale_turn", turn=second["turn"])
    assert undone == first | {"undos": 1, "hints": 1}

    for route in ("moves", "undo", "hint", "resign"):
        act(pond, "bo", first, route, "not_found", **({"move": hint, "turn": 0} if route == "moves" else {}))
    pond.get(f"/v1/games/{first['id']}", "bo", "not_found")
    assert pond.get("/v1/games", "bo") == {"games": []}

    over = pond.ask("POST", f"/v1/games/{first['id']}/resign", "al")
    assert (over["outcome"]["end_reason"], over["outcome"]["places"][over["seat"]]) == ("resigned", 2)
    assert pond.get(f"/v1/games/{first['id']}", "al") == over
    [summary] = pond.get("/v1/games", "al")["games"]
    assert summary.items() <= over.items()


def test_two_services_that_race_on_one_game_move_it_once(start, database, monkeypatch):
    ponds = start(database), start(database)
    game, both, play = begin(ponds[0], "al"), Barrier(2), FrogState.bot_move
    monkeypatch.setattr(FrogState, "bot_move", lambda *arguments: (both.wait(60), play(*arguments))[1])

    def send(n):
        body = {"move": game["legal"][n], "turn": game["turn"]}
        return ponds[n].client.post(f"/v1/games/{game['id']}/moves", json=body, headers=as_site("al"))

    with ThreadPoolExecutor(2) as threads:
        won, lost = sorted(threads.map(send, range(2)), key=lambda answer: answer.status_code)
    assert (won.status_code, lost.json()["code"]) == (200, "stale_turn")
    assert ponds[1].get(f"/v1/games/{game['id']}", "al") == won.json()


def test_no_request_names_a_program_a_folder_or_a_budget(start, tmp_path):
    pond, trace = start(), tmp_path / "ran"
    for bot in (f"x=ccp:touch {trace}", f"strong:weights={tmp_path}", "strong:nodes=1000000000000", "nobody"):
        pond.post("/v1/games", "al", "invalid", bots=[bot])
    for body in (
        {"rules": {"nodes": 10**12}},
        {"nodes": 10**12},
        {"rules": {"clans": 1}},
        {"seat": 2},
        {"seed": 1},
    ):
        pond.post("/v1/games", "al", "invalid", **body)
    assert not trace.exists()


def test_the_rule_book_offers_only_what_can_be_played(start):
    pond = start(open_games=100)
    book = pond.get("/v1/rules")
    assert len(book["rule_sets"]) == 3 * (4 + 2)
    for rules in book["rule_sets"]:
        assert begin(pond, "al", rules=rules)["rules"] == book["defaults"] | rules


def test_open_games_are_limited(start, database):
    pond = start(database, open_games=2)
    games = [begin(pond, "al"), begin(pond, "al"), begin(pond, "bo")]
    pond.post("/v1/games", "al", "too_many_games")
    act(pond, "al", games[0], "resign")
    begin(pond, "al")
    assert [game["outcome"] is None for game in pond.get("/v1/games", "al")["games"]] == [True, True, False]


def test_while_a_bot_thinks_all_else_is_answered_and_a_full_queue_refuses(start, monkeypatch):
    pond = start(waiting_searches=1)
    other = begin(pond, "bo")
    game, done, hint = begin(pond, "al"), Event(), FrogState.bot_move
    monkeypatch.setattr(
        FrogState,
        "bot_move",
        lambda state, bot, seed: (bot.name != "strong" or done.wait(60)) and hint(state, bot, seed),
    )
    with ThreadPoolExecutor(2) as threads:
        hints = [threads.submit(act, pond, "al", game, "hint") for _ in range(2)]
        wait_for(lambda: pond.service.searches.load == 2)
        act(pond, "bo", other, "hint", "busy")
        begin(pond, "bo", ["level5"])
        assert pond.get("/health")["status"] == "ok" and pond.solve("bo")["rank"] == 1
        done.set()
    assert hints[0].result() == hints[1].result()
    begin(pond, "bo")


def test_one_player_cannot_fill_the_queue_of_searches(start, monkeypatch):
    pond = start()
    own, other = begin(pond, "al"), begin(pond, "bo")
    done, first_move = Event(), own["legal"][0]
    monkeypatch.setattr(FrogState, "bot_move", lambda *_: done.wait(20) and first_move)
    with ThreadPoolExecutor(5) as threads:
        hints = [threads.submit(act, pond, "al", own, "hint") for _ in range(4)]
        wait_for(lambda: pond.service.searches.load == 4)
        act(pond, "al", own, "hint", "rate_limited")
        hints.append(threads.submit(act, pond, "bo", other, "hint"))
        wait_for(lambda: pond.service.searches.load == 5)
        done.set()
    assert [hint.result()["move"] for hint in hints] == [first_move] * 5


def test_the_warning_comes_from_round_140(start):
    pond = start()
    game, warned = begin(pond, "al", rules={"frogs": 6, "jumps": "single"}, bots=["random"]), []
    while not game["outcome"]:
        warned += [game["round"]] * game["warning"]
        game = act(pond, "al", game, "moves", move=game["legal"][-1], turn=game["turn"])
    assert (warned, game["outcome"]["end_reason"]) == (list(range(140, 161)), "round_limit")
