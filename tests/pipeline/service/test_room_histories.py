"""Random histories of a room, over two services that are restarted now and then."""

import random

import pytest

from tests.helpers.rooms import Follower, forward, look, replay_on_oracle, settle, stored_events, tick, wait
from tests.helpers.serving import as_site

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.drill) for seed in range(1, 20))]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_client_gets_the_log_and_the_game_is_the_oracles(start, database, seed):
    chance = random.Random(f"{seed} {database is None}")
    clans = chance.choice([2, 3, 4, 6])
    rules = {"clans": clans, "frogs": 6, "pairs": clans > 3 and chance.random() < 0.5}
    rules |= {"goal_lock": chance.choice(["strict", "landing"]), "end": chance.choice(["places", "first"])}
    seats = ["me", "open", *(chance.choice(["open", "greedy"]) for _ in range(clans - 2))]
    chance.shuffle(seats)
    people = [f"p{n}" for n in range(clans + 1)]
    ponds = [start(database), start(database)]
    room = ponds[0].post("/v1/rooms", "p0", 201, rules=rules, seats=seats, thinking_time=5)
    path = f"/v1/rooms/{room['id']}"
    followers = [Follower(room).connect(pond) for pond in (*ponds, ponds[0])]
    answered = {}

    def post(who, route, **body):
        answer = chance.choice(ponds).client.post(f"{path}/{route}", headers=as_site(who), json=body)
        assert answer.status_code in (200, 403, 409), answer.text
        return answer.status_code == 200

    for _ in range(70 if seed == 0 else 400):
        room = settle(pond := chance.choice(ponds), room)
        if room["state"] == "over":
            break
        views = [look(pond, room, who) for who in people]
        seated = {
            view["seat"]: who for who, view in zip(people, views, strict=True) if view["seat"] is not None
        }
        present = [who for seat, who in seated.items() if not room["seats"][seat]["away"]]
        [action] = chance.choices(
            ["move", "join", "leave", "time", "reconnect", "restart"], [20, 8, 2, 3, 4, 1]
        )
        if action == "move" and room["state"] == "playing":
            who = seated[room["to_move"]]
            move = forward(views[people.index(who)])
            assert post(who, "moves", move=move, turn=room["turn"])
            assert not post(who, "moves", move=move, turn=room["turn"])
            answered[room["turn"]] = move
        elif action in ("move", "join"):
            post(chance.choice(people), "join")
        elif action == "leave" and len(present) > 1:
            assert post(chance.choice(present), "leave")
        elif action == "time":
            seconds = room["starts_in"] + 5.001
            for one in ponds:
                one.client.portal.call(one.service.rooms.clock._beat)
            for one in ponds:
                one.now += seconds
            for one in ponds:
                tick(one)
            new = [event["type"] for event in stored_events(pond, room)[room["version"] :]]
            assert new.count("timed_out") == (room["state"] == "playing")
        elif action == "reconnect":
            chance.choice(followers).connect(pond)
        elif action == "restart":
            wait(pond, 0)
            for follower in followers:
                follower.disconnect()
            for one in ponds:
                start.stop(one)
            ponds = [start(database, now=pond.now + 1000) for _ in ponds]
            tick(ponds[0])
            assert look(ponds[1], room) == room
            for follower in followers:
                follower.connect(chance.choice(ponds))

    room = settle(ponds[0], room)
    log = stored_events(ponds[1], room)
    assert len(log) == room["version"] and all(follower.has(log) for follower in followers)
    assert answered and all(room["moves"][turn] == move for turn, move in answered.items())
    judge = replay_on_oracle(room, log)
    if room["outcome"] and room["outcome"]["end_reason"] != "abandoned":
        earned = [0 if seat["away"] else judge.points(clan) for clan, seat in enumerate(room["seats"])]
        assert (room["outcome"]["end_reason"], room["outcome"]["points"]) == (judge.end_reason, earned)
    for follower in followers:
        follower.disconnect()
