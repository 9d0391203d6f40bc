"""Kills the service among running rooms, again and again: `python -m tests.drills.room_kills COUNT`.

No answered move may be lost, and no outage may cause a timeout. Every follower must end up with the log.
Then two processes share the rooms, and each deadline and each bot's move must fire exactly once.
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from random import Random

import httpx2

from pipeline.database.connection import Database
from pipeline.database.location import FILE
from pipeline.database.rooms import events_between
from pipeline.inputs.dates import TIMEZONE, today
from tests.helpers import postgres
from tests.helpers.known_puzzle import stock
from tests.helpers.processes import wait_for
from tests.helpers.rooms import read_stream, replay_on_oracle
from tests.helpers.serving import as_site, served

ROOMS = 4
THINKING_TIME = 5  # the shortest, so that every restart outlasts it


@contextmanager
def connected(data, database):
    flags = ["--database", database] if database else []
    with (
        served(data, *flags) as (process, url),
        httpx2.Client(base_url=url, timeout=200, trust_env=False) as client,
    ):
        yield process, client


class Table:
    """Two people and a bot in a room, and a watcher. The people move at once, but never towards the goal."""

    def __init__(self, client, name):
        self.people, self.answered, self.followed = [f"{name} 0", f"{name} 1"], {}, []
        body = {"rules": {"clans": 3}, "seats": ["me", "open", "random"], "tempo": "fast"}
        made = client.post(
            "/v1/rooms", json=body | {"thinking_time": THINKING_TIME}, headers=as_site(self.people[0])
        )
        self.id = made.json()["id"]
        self.path = f"/v1/rooms/{self.id}"
        client.post(f"{self.path}/join", headers=as_site(self.people[1])).raise_for_status()

    def play(self, client):
        with suppress(httpx2.TransportError):
            while (room := client.get(self.path).json())["state"] != "over":
                if room["to_move"] != 2:
                    headers = as_site(self.people[room["to_move"]])
                    move = next(iter(client.get(self.path, headers=headers).json()["legal"]), [])
                    body = {"move": move, "turn": room["turn"]}
                    client.post(f"{self.path}/moves", json=body, headers=headers).raise_for_status()
                    self.answered[room["turn"]] = move
                time.sleep(0.02)

    def follow(self, client):
        headers = {"Last-Event-ID": str(len(self.followed))}
        with (
            suppress(httpx2.TransportError),
            client.stream("GET", f"{self.path}/events", headers=headers) as stream,
        ):
            for event in filter(None, read_stream(stream.iter_lines())):
                self.followed.append(event)

    def leave(self, client):
        for who in self.people:
            client.post(f"{self.path}/leave", headers=as_site(who)).raise_for_status()

    def check(self, client, where):
        """Returns the log of the finished room."""
        self.follow(client)
        with closing(Database(where)) as database, database.reading() as connection:
            log = events_between(connection, self.id, 0, 10**9)
        assert self.followed == list(enumerate(log, start=1))
        replay_on_oracle(room := client.get(self.path).json(), log)
        assert all(room["moves"][turn] == move for turn, move in self.answered.items())
        return log


def kill_among_rooms(data, database, kills, seed=0):
    """Returns how many moves were answered."""
    chance, tables = Random(seed), []

    def answered():
        return sum(len(table.answered) for table in tables)

    for _ in range(kills):
        with connected(data, database) as (process, client), ThreadPoolExecutor(2 * ROOMS) as threads:
            tables = tables or [Table(client, f"table {n}") for n in range(ROOMS)]
            enough = answered() + chance.randrange(4, 40)
            clients = [
                threads.submit(work, client) for table in tables for work in (table.play, table.follow)
            ]
            try:
                wait_for(lambda: answered() >= enough or any(one.done() for one in clients))  # noqa: B023
            finally:
                process.kill()
        for one in clients:
            one.result()
        time.sleep(THINKING_TIME * (chance.random() < 0.3))
    with connected(data, database) as (_, client):
        for table in tables:
            table.leave(client)
        for table in tables:
            assert not [
                event
                for event in table.check(client, database or data / FILE)
                if event["type"] == "timed_out"
            ]
    return answered()


def share_between_two(data, database):
    """Nobody moves, so each room must end after three timeouts of each person. Returns the turns."""
    with connected(data, database) as (_, first), connected(data, database) as (_, second):
        clients, turns = [first, second], 0
        tables = [Table(clients[n % 2], f"idle {n}") for n in range(ROOMS)]
        for n, table in enumerate(tables):
            table.follow(clients[1 - n % 2])
            log = table.check(clients[n % 2], database or data / FILE)
            fired = [event for event in log if "move" in event]
            assert sorted(event["seat"] for event in fired if event["type"] == "timed_out") == [
                0,
                0,
                0,
                1,
                1,
                1,
            ]
            assert all(b["seat"] == (a["seat"] + 1) % 3 for a, b in pairwise(fired))
            turns += len(fired)
        return turns


if __name__ == "__main__":
    kills = int(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder, postgres.cluster() as cluster:
        for name, database in {"SQLite": None, "PostgreSQL": cluster.new_database()}.items():
            data = stock(Path(folder, name), [today(TIMEZONE)])
            moves = kill_among_rooms(data, database, kills)
            print(
                f"{name}: {kills} kills lost none of {moves:,} answered moves, and caused no timeout.",
                flush=True,
            )
            turns = share_between_two(data, database)
            print(
                f"{name}: with two processes, each of {turns} timeouts and bots' moves fired once.",
                flush=True,
            )
