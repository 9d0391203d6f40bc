"""The service for tests: in this process with a clock to set, or as the real command."""

import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from datetime import date, datetime
from itertools import count
from pathlib import Path

from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from tests.helpers.command import COMMAND, ROOT
from tests.helpers.known_puzzle import SOLUTION, THERE_AND_BACK, text
from tests.helpers.processes import wait_for

KEY = "the-site's-key-is-long-enough"
DAY = date(2027, 3, 27)  # in Berlin, the next one has 23 hours
NOON = datetime.fromisoformat("2027-03-27T12:00+01:00").timestamp()
LONG_WAY = "14-16 16-8"
OTHER = Challenge(Puzzle([14], [15]), 1, 2)


def other_puzzle(day):
    row = {"date": day, "id": OTHER.id, "frogs": [14], "sleepers": [15], "goal": "point", "par": 1}
    return row | {"computer_moves": 2, "solution": [[14, 6]], "computer_solution": [[14, 16], [16, 8]]}


def fill_bank(data, count=7):
    """Each puzzle is solved by 14-6, and has its number as its difficulty."""
    from pipeline.games.speedfrog.bank import store_puzzles
    from pipeline.store.store import Store

    rows = []
    for number in range(count):
        sleepers = [15, 100 + number]
        row = other_puzzle(None) | {"id": Challenge(Puzzle([14], sleepers), 1, 2).id, "sleepers": sleepers}
        rows.append(
            row | {"number": number, "difficulty": float(number), "themes": ["ladder"] * (number == 5)}
        )
    with Store(data).writing("test") as writer:
        store_puzzles(writer, rows)
    return [row["id"] for row in rows]


def solution(extra=0):
    """Of the known puzzle, in `extra` times two moves over par."""
    return text(THERE_AND_BACK * extra + SOLUTION)


def as_site(player):
    return {"Authorization": f"Bearer {KEY}", "X-Player": player}


class Pond:
    """A service in this process. `now` is its clock."""

    def __init__(self, data, database=None, now=NOON, **service):
        from fastapi.testclient import TestClient

        from pipeline.service.app import create_app
        from pipeline.service.context import Service
        from pipeline.settings import Settings

        self.data, self.now = data, now
        self.followers, self._named = [], set()
        self.settings = Settings(data=data).with_service(database=database, **service)
        self.service = Service(self.settings, KEY, lambda: self.now)
        self.service.new_seed = count().__next__
        self.client = TestClient(create_app(self.service))

    def __enter__(self):
        self.client.__enter__()
        return self

    def __exit__(self, *error):
        self.client.__exit__(*error)

    def ask(self, method, path, who=None, body=None, status=200):
        """The answer's JSON. `who` is a guest's headers, or a site's id. `status` may be a problem's code."""
        headers = as_site(who) if isinstance(who, str) else who
        answer = self.client.request(method, path, headers=headers, json=body)
        if isinstance(status, str):
            assert answer.headers["content-type"] == "application/problem+json", answer.text
            assert (answer.json()["code"], answer.json()["status"]) == (status, answer.status_code), (
                answer.text
            )
        else:
            assert answer.status_code == status, answer.text
        return answer.json() if answer.content else None

    def get(self, path, who=None, status=200):
        return self.ask("GET", path, who, None, status)

    def post(self, path, who=None, status=200, **body):
        return self.ask("POST", path, who, body, status)

    def guest(self, name):
        return {"Authorization": f"Bearer {self.post('/v1/players', status=201, name=name)['token']}"}

    def named(self, who):
        """Give a site's player their id as their name, so that a test can find them on the lists."""
        if isinstance(who, str) and who not in self._named:
            if not self.get("/v1/players/me", who)["named"]:
                self.ask("PATCH", "/v1/players/me", who, {"name": who})
            self._named.add(who)
        return who

    def solve(self, who, extra=0, day="today"):
        return self.post(f"/v1/days/{day}/attempts", self.named(who), moves=solution(extra))

    def listed(self, query="", day="today"):
        entries = self.get(f"/v1/days/{day}/ranking{query}")["entries"]
        return [(entry["rank"], entry["name"], entry["moves"]) for entry in entries]


@contextmanager
def served(data, *arguments, command=(*COMMAND, "serve")):
    """The real command on a free port of loopback: its process, and its address."""
    environment = os.environ | {"SPEEDFROG_API_KEY": KEY, "PYTHONPATH": str(ROOT)}
    with tempfile.NamedTemporaryFile() as log:
        arguments = ["--port", "0", "--data", str(data), *map(str, arguments)]
        process = subprocess.Popen([*command, *arguments], stderr=log, env=environment)

        def address():
            said = Path(log.name).read_text()
            assert process.poll() is None, said
            return re.search(r"http://127\.0\.0\.1:\d+(?=\D)", said)

        try:
            yield process, wait_for(address, 600)[0]
        finally:
            process.terminate()
            process.wait()
        assert "Traceback" not in (said := Path(log.name).read_text()), said


def begin(pond, who, bots=("greedy",), **body):
    return pond.post("/v1/games", pond.named(who), 201, bots=bots, **body)


def act(pond, who, game, route, status=200, **body):
    return pond.post(f"/v1/games/{game['id']}/{route}", who, status, **body)


def step(pond, who, game, bot="medium"):
    """Make the move that a bot would."""
    from engine.api import Position, Rules
    from engine.game import BotSpec
    from engine.speedfrog.bots.levels import make_bot
    from engine.speedfrog.bots.play import choose

    position = Position(game["position"]["clans"], game["seat"], Rules(**game["rules"]))
    return act(pond, who, game, "moves", move=choose(make_bot(BotSpec(bot)), position), turn=game["turn"])


def finish(pond, who, game):
    while not game["outcome"]:
        game = step(pond, who, game)
    return game
