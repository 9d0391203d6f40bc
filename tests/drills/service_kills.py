"""Kills the service under load, again and again: `python -m tests.drills.service_kills COUNT`.

Afterwards every answered attempt and move is there, and nothing is there twice.
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date
from itertools import count
from pathlib import Path
from random import Random

import httpx2

from pipeline.database.connection import Database
from pipeline.database.copies import attempts_to_copy
from pipeline.database.location import FILE
from pipeline.inputs.dates import TIMEZONE, today
from pipeline.play.players import Login, find_accounts
from tests.helpers import postgres
from tests.helpers.known_puzzle import stock
from tests.helpers.processes import wait_for
from tests.helpers.serving import as_site, served, solution

SOLVERS = 8


class Crowd:
    """Clients that send again whatever was not answered, as real ones would."""

    def __init__(self, day):
        self.day = day
        self.answered = []  # each a player and the moves
        self.games = {}  # by id: the game as last answered
        self._numbers, self._unanswered, self._game = count(), {}, None

    def wait_for(self, answers, clients):
        wait_for(lambda: (self.games and len(self.answered) >= answers) or any(one.done() for one in clients))

    def solve(self, client, thread):
        with suppress(httpx2.TransportError):
            while True:
                number = self._unanswered.setdefault(thread, next(self._numbers))
                player, moves = f"p{number // 3}", solution(number % 3)
                answer = client.post(
                    f"/v1/days/{self.day}/attempts", json={"moves": moves}, headers=as_site(player)
                )
                self.answered.append((player, answer.raise_for_status().json()["moves"]))
                del self._unanswered[thread]

    def play(self, client):
        headers = as_site("gamer")
        with suppress(httpx2.TransportError):
            while True:
                if not (game := self._game) or game["outcome"]:
                    answer = client.post("/v1/games", json={"bots": ["greedy"]}, headers=headers)
                else:
                    path, body = (
                        f"/v1/games/{game['id']}",
                        {"move": game["legal"][0] if game["legal"] else []},
                    )
                    answer = client.post(f"{path}/moves", json=body | {"turn": game["turn"]}, headers=headers)
                    if answer.status_code == 409:  # it was stored, and the answer was lost
                        answer = client.get(path, headers=headers)
                        assert answer.json()["moves"][: game["turn"] + 1] == [*game["moves"], body["move"]]
                        assert answer.json()["turn"] <= game["turn"] + 2
                self._game = self.games[answer.json()["id"]] = answer.raise_for_status().json()


def drill(data, database, kills, seed=0):
    """Returns how many attempts and turns were answered."""
    day, chance = today(TIMEZONE), Random(seed)
    stock(data, [day])
    crowd, flags = Crowd(day), ["--database", database] if database else []
    for left in reversed(range(kills + 1)):
        with (
            served(data, *flags) as (process, url),
            httpx2.Client(base_url=url, timeout=200, trust_env=False) as client,
            ThreadPoolExecutor(SOLVERS + 1) as threads,
        ):
            if not left:
                check(crowd, client, database or data / FILE)
                break
            enough = len(crowd.answered) + chance.randrange(20, 200)
            clients = [threads.submit(crowd.solve, client, n) for n in range(SOLVERS)]
            clients.append(threads.submit(crowd.play, client))
            try:
                crowd.wait_for(enough, clients)
            finally:
                process.kill()
        for one in clients:
            one.result()
    return len(crowd.answered), sum(game["turn"] for game in crowd.games.values())


def check(crowd, client, where):
    with closing(Database(where)) as database, database.reading() as connection:
        rows = attempts_to_copy(connection, date.min, date.max)
        logins = {player: Login.of_site(player) for player, _ in crowd.answered}
        accounts = dict(zip(logins, find_accounts(connection, list(logins.values())), strict=True))
    stored = Counter((row["player_id"], row["moves"]) for row in rows)
    assert set(stored) >= {(accounts[player].id, moves) for player, moves in crowd.answered}
    assert set(stored.values()) == {1}
    bests = dict(sorted(((row["player_id"], row["moves"]) for row in rows if not row["late"]), reverse=True))
    histogram = client.get(f"/v1/days/{crowd.day}/stats").json()["histogram"]
    assert histogram == Counter(map(str, bests.values()))
    for id, game in crowd.games.items():
        kept = client.get(f"/v1/games/{id}", headers=as_site("gamer")).json()
        assert kept["moves"][: game["turn"]] == game["moves"] and kept["turn"] <= game["turn"] + 2


if __name__ == "__main__":
    kills = int(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder, postgres.cluster() as cluster:
        for name, database in {"SQLite": None, "PostgreSQL": cluster.new_database()}.items():
            attempts, turns = drill(Path(folder, name), database, kills)
            print(
                f"{name}: {kills} kills lost none of {attempts:,} answered attempts and {turns:,} turns.",
                flush=True,
            )
