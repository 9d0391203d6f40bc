"""Rooms under load, beside a bare FastAPI route: `python -m tests.bench.rooms [sqlite] [postgresql]`.

The clients are plain sockets, since they share the machine with the service and must cost little.
"""

import asyncio
import json
import random
import re
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median, quantiles

import uvloop

from engine.api import Match, Position, Rules
from tests.bench.harness import finish, report
from tests.bench.service import BARE, TODAY, wrk
from tests.helpers import postgres
from tests.helpers.known_puzzle import stock
from tests.helpers.serving import KEY, served

ROOMS, MOVES_A_SECOND, SECONDS = 500, 100, 15


@cache
def script(clans, starter):
    """A whole game in which each clan moves one frog there and back, so it lasts for all 160 rounds."""
    match, last, moves = Match(Position.start(Rules(clans), starter)), {}, []
    while not match.over:
        before = last.pop(match.to_move, None)
        move = before[::-1] if before else last.setdefault(match.to_move, match.position.moves()[0])
        if before and move not in match.position.moves():
            move = match.position.moves()[0]
        moves.append((match.to_move, list(move)))
        match.play(move)
    return moves


class Client:
    async def connect(self, url):
        self.reader, self.writer = await asyncio.open_connection(*url.removeprefix("http://").split(":"))
        return self

    async def begin(self, method, path, who, body=""):
        head = f"{method} {path} HTTP/1.1\r\nHost: pond\r\nAuthorization: Bearer {KEY}\r\nX-Player: {who}\r\n"
        self.writer.write(
            f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        answer = await self.reader.readuntil(b"\r\n\r\n")
        assert answer[9:11] == b"20", answer + await self.reader.read(300)
        return answer

    async def post(self, path, who, **body):
        head = await self.begin("POST", path, who, json.dumps(body))
        return await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))


class Table:
    async def open(self, client, clans=2):
        self.people = [f"{random.getrandbits(60)}" for _ in range(clans)]
        room = json.loads(
            await client.post("/v1/rooms", self.people[0], rules={"clans": clans}, thinking_time=3600)
        )
        self.path = f"/v1/rooms/{room['id']}"
        for who in self.people[1:]:
            room = json.loads(await client.post(f"{self.path}/join", who))
        self.version, self.turn, self.moves = room["version"], 0, script(clans, room["to_move"])
        return self

    async def move(self, client):
        seat, move = self.moves[turn := self.turn]
        self.turn += 1
        await client.post(f"{self.path}/moves", self.people[seat], move=move, turn=turn)


async def crowd(url, pid, name):
    """Every room has a stream for each of its two players."""
    clients = [await Client().connect(url) for _ in range(20)]

    async def open_some(client):
        return [await Table().open(client) for _ in range(ROOMS // len(clients))]

    tables = [table for some in await asyncio.gather(*map(open_some, clients)) for table in some]
    sent, delays = {}, []

    async def listen(table, seat, stream):
        while True:
            if (line := await stream.reader.readline()).startswith(b"id: "):
                turn = int(line[4:]) - table.version - 1
                if table.moves[turn][0] != seat:
                    delays.append(time.perf_counter() - sent[table, turn])

    listeners = []
    for table in tables:
        for seat, who in enumerate(table.people):
            stream = await Client().connect(url)
            await stream.begin("GET", f"{table.path}/events?after={table.version}", who)
            listeners.append(asyncio.create_task(listen(table, seat, stream)))

    async def move(table):
        sent[table, table.turn] = time.perf_counter()
        client = await Client().connect(url)
        await table.move(client)
        client.writer.close()

    began, moves = time.perf_counter(), []
    for number in range(SECONDS * MOVES_A_SECOND):
        await asyncio.sleep(began + number / MOVES_A_SECOND - time.perf_counter())
        moves.append(asyncio.create_task(move(tables[number % ROOMS])))
    await asyncio.gather(*moves)
    await asyncio.sleep(1)
    assert len(delays) == len(moves)
    peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6
    report(f"{name}: a move reaches the other player, median", 1000 * median(delays), unit="ms")
    report(f"{name}: the same, 99th percentile", 1000 * quantiles(delays, n=100)[98], at_most=250, unit="ms")
    report(
        f"{name}: peak memory with {ROOMS} rooms and {len(listeners):,} streams",
        peak,
        at_most=1000,
        unit="MB",
    )
    for listener in listeners:
        listener.cancel()


async def moves_a_second(url):
    async def play(client, table):
        for _ in range(40):
            await table.move(client)

    clients = [await Client().connect(url) for _ in range(64)]
    tables = await asyncio.gather(*(Table().open(client) for client in clients))
    began = time.perf_counter()
    await asyncio.gather(*map(play, clients, tables))
    return 40 * len(clients) / (time.perf_counter() - began)


async def late_against_early(url):
    """Early and late moves alternate, so that both meet the same noise."""
    client = await Client().connect(url)
    late = await Table().open(client, 6)
    for _ in range(880):
        await late.move(client)
    seconds = {"early": [], "late": []}
    for _ in range(6):
        early = await Table().open(client, 6)
        for _ in range(5):
            await early.move(client)
        for when, table in [("early", early), ("late", late)] * 10:
            began = time.perf_counter()
            await table.move(client)
            seconds[when].append(time.perf_counter() - began)
    return median(seconds["late"]) / median(seconds["early"])


def measure(name, data, database, bare):
    with served(data, *(["--database", database] if database else [])) as (process, url):
        rounds = [(uvloop.run(moves_a_second(url)), wrk(bare)[1]) for _ in range(3)]
        report(f"{name}: stored moves", median(moves for moves, _ in rounds), unit="a second")
        report(f"{name}: against the bare route", median(a / b for a, b in rounds), at_least=0.05)
        report(
            f"{name}: a move at turn 900 against one at turn 10",
            uvloop.run(late_against_early(url)),
            at_most=1.5,
        )
        uvloop.run(crowd(url, process.pid, name))


if __name__ == "__main__":
    parts = sys.argv[1:] or ["sqlite", "postgresql"]
    with (
        tempfile.TemporaryDirectory() as folder,
        served(folder, command=(sys.executable, "-c", BARE)) as (_, bare),
    ):
        if "sqlite" in parts:
            measure("SQLite", stock(Path(folder, "a"), [TODAY]), None, bare)
        if "postgresql" in parts:
            with postgres.cluster(fsync=True) as cluster:
                measure("PostgreSQL", stock(Path(folder, "b"), [TODAY]), cluster.new_database(), bare)
    finish()
