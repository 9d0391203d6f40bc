"""Playing in rooms, for tests: against a `Pond` in this process, or against the real command."""

import asyncio
import json
import time

from engine.api import Position, Rules
from engine.game import BotSpec
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose
from tests.helpers import oracle
from tests.helpers.processes import wait_for

QUICK = {"frogs": 6, "end": "first"}


def open_room(pond, host, *others, **body):
    """The room after the others have joined it."""
    room = pond.post("/v1/rooms", host, 201, **body)
    for who in others:
        room = send(pond, who, room, "join")
    return room


def send(pond, who, room, route, status=200, **body):
    return pond.post(f"/v1/rooms/{room['id']}/{route}", who, status, **body)


def look(pond, room, who=None):
    return pond.get(f"/v1/rooms/{room['id']}", who)


def settle(pond, room, who=None):
    """The room once its bots have moved."""
    deadline = time.monotonic() + 200
    while (seen := look(pond, room, who))["to_move"] is not None and seen["seats"][seen["to_move"]]["bot"]:
        assert time.monotonic() < deadline, "the bot does not move"
        pond.client.portal.call(_advanced, pond)
    return seen


async def _advanced(pond):
    while tasks := list(pond.service.rooms._advancing.values()):
        await asyncio.wait(tasks)


def tick(pond):
    """One round of the timekeeper, and all that it sets off."""
    pond.client.portal.call(pond.service.timekeeper.tick)
    pond.client.portal.call(_advanced, pond)


def wait(pond, seconds):
    """Let time pass while the service is up. On a loaded machine, a stall must not look like an outage."""
    pond.client.portal.call(pond.service.rooms.clock._beat)
    pond.now += seconds
    tick(pond)


def run_out(pond, room):
    """Let the time of the person to move run out."""
    room = settle(pond, room)
    wait(pond, room["starts_in"] + room["seconds_left"] + 2.01 * (room["game"] == "sudoku") + 0.001)
    return look(pond, room)


def forward(room):
    """The move that the bot `medium` would make."""
    position = Position(room["position"]["clans"], room["seat"], Rules(**room["rules"]))
    return list(choose(make_bot(BotSpec("medium")), position, 0, room["round"], room["moves"]))


def take_turn(pond, room, people, pick=forward):
    """`people` are by seat."""
    who = people[settle(pond, room)["to_move"]]
    own = look(pond, room, who)
    return send(pond, who, room, "moves", move=pick(own), turn=own["turn"])


def play_out(pond, room, people, pick=forward):
    while (room := settle(pond, room))["state"] != "over":
        own = look(pond, room, who := people[room["to_move"]])
        send(pond, who, room, "moves", move=pick(own), turn=own["turn"])
    return room


def stored_events(pond, room):
    from pipeline.database.rooms import events_between

    with pond.service.database.reading() as connection:
        return events_between(connection, room["id"], 0, 10**9)


class Follower:
    """A client of a room's stream, which can connect to one service after another."""

    def __init__(self, room):
        self.id, self.events, self._task = room["id"], [], None

    def connect(self, pond):
        async def follow():
            room = await pond.service.lobby.get(self.id, None)
            async for numbered in pond.service.streams.follow(room, len(self.events), None, "here"):
                self.events += json.loads(json.dumps(numbered))

        self.disconnect()
        self._pond, self._task = pond, pond.client.portal.start_task_soon(follow)
        pond.followers.append(self._task)
        return self

    def disconnect(self):
        if self._task:
            if self._task.done():
                self._task.cancelled() or self._task.result()
            elif self._task.cancel():
                self._pond.client.portal.call(asyncio.sleep, 0.001)
            self._task = None

    def has(self, log):
        wait_for(lambda: len(self.events) >= len(log))
        return self.events == [[number, event] for number, event in enumerate(log, start=1)]


def read_stream(lines):
    """The id and data of each server-sent event, and None for each heartbeat."""
    fields = {}
    for line in lines:
        if line.startswith(":"):
            yield None
        elif line:
            fields.update([line.split(": ", 1)])
        elif fields:
            yield int(fields["id"]), json.loads(fields["data"])
            fields = {}


def replay_on_oracle(room, log):
    """The oracle's game after the log's turns. Each must be legal, and by the seat that is to move."""
    turns = [event for event in log if event["type"] in ("moved", "timed_out")]
    judge = oracle.Game(Rules(**room["rules"]), turns[0]["seat"] if turns else room["position"]["to_move"])
    for event in turns:
        assert event["seat"] == judge.to_move
        ends = tuple(event["move"][:1] + event["move"][-1:])
        assert event["type"] == "timed_out" or ends in (judge.moves() or [()])
        judge.play(ends)
    assert room["position"]["clans"] == [sorted(clan) for clan in judge.clans]
    assert room["moves"] == [event["move"] for event in turns]
    return judge
