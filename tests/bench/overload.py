"""Cheap requests beside a crowd that asks for dear ones: `python -m tests.bench.overload [PART]`."""

import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.client import HTTPConnection
from pathlib import Path

from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.inputs.dates import TIMEZONE, today
from pipeline.store.store import Store
from tests.bench.harness import finish, report
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, stock
from tests.helpers.puzzles import puzzle_of
from tests.helpers.serving import as_site, served

SECONDS = 20


class Player:
    """It notes the status and the seconds of each answer, and waits a second after a refusal."""

    def __init__(self, url, name):
        self._address, self._headers = url.removeprefix("http://"), as_site(name)
        self.chance, self.answers = random.Random(name), []

    def post(self, path, **body):
        began, connection = time.perf_counter(), HTTPConnection(self._address, timeout=300)
        connection.request("POST", path, json.dumps(body), self._headers)
        keys = json.load(answer := connection.getresponse())
        connection.close()
        assert answer.status in (200, 201, 503), keys
        self.answers.append((answer.status, time.perf_counter() - began))
        return time.sleep(1) if answer.status == 503 else keys


def crowd(url, groups):
    """Each group is a number of players and what they do. Returns each group's answers."""
    until = time.monotonic() + SECONDS
    players = {
        name: [Player(url, f"{name} {n}") for n in range(count)] for name, (count, _) in groups.items()
    }
    with ThreadPoolExecutor(200) as threads:
        for work in [threads.submit(groups[name][1], one, until) for name in groups for one in players[name]]:
            work.result()
    return {name: [answer for one in own for answer in one.answers] for name, own in players.items()}


def summary(name, answers, *, protected=False):
    served_in = [1000 * seconds for status, seconds in answers if status != 503]
    report(f"{name}: answered", len(served_in))
    report(f"{name}: refused with 503", len(answers) - len(served_in), at_most=0 if protected else None)
    slowest = sorted(served_in)[int(0.99 * len(served_in))]
    report(f"{name}: 99th percentile", slowest, at_most=1000 if protected else None, unit="ms")


def against(bot, pause):
    def play(player, until):
        game = None
        while time.monotonic() < until:
            if not game or game["outcome"]:
                game = player.post("/v1/games", bots=[bot])
            else:
                move = player.chance.choice(game["legal"] or ["pass"])
                game = player.post(f"/v1/games/{game['id']}/moves", move=move, turn=game["turn"]) or game
            time.sleep(pause)

    return play


def bots(folder):
    with served(stock(folder, [today(TIMEZONE)])) as (_, url):
        Player(url, "first").post("/v1/days/today/hint")  # the service is up once it answers
        answers = crowd(url, {"level10": (60, against("level10", 0)), "level5": (10, against("level5", 0.2))})
    summary("level10", answers["level10"])
    summary("level5", answers["level5"], protected=True)


def hints(folder):
    """Hints on today's puzzle, beside hints on three hard past days and reviews of 1,000 moves."""
    cases = map(json.loads, (ROOT / "tests/cases/puzzles.jsonl").read_text().splitlines())
    hardest = sorted(cases, key=lambda case: -case["par"])[:3]
    past = {today(TIMEZONE) - timedelta(n + 1): case for n, case in enumerate(hardest)}
    with Store(stock(folder, [today(TIMEZONE)])).writing("bench") as writer:
        ids = {day: Challenge(puzzle_of(case), case["par"], case["par"] + 2).id for day, case in past.items()}
        writer.add(PUZZLES, [{"date": day, "id": id} for day, id in ids.items()])

    def on_today(player, until):
        while time.monotonic() < until:
            time.sleep(4 * player.chance.random())
            player.post("/v1/days/today/hint", moves=SOLUTION[: player.chance.randrange(len(SOLUTION))])

    def on_the_past(player, until):
        while time.monotonic() < until:
            player.post(f"/v1/days/{player.chance.choice(list(past))}/hint")

    def long_reviews(player, until):
        while time.monotonic() < until:
            player.post("/v1/days/today/review", moves=wander(player.chance, 1000))

    with served(folder) as (process, url):
        Player(url, "first").post("/v1/days/today/hint")
        groups = {"today's hints": (60, on_today), "past days' hints": (2, on_the_past)}
        answers = crowd(url, groups | {"long reviews": (1, long_reviews)})
        peak = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    for name, own in answers.items():
        summary(name, own, protected=name == "today's hints")
    report("peak memory", int(peak) * 1024 / 1e6, at_most=1500, unit="MB")


def wander(chance, count):
    """Random moves that stay out of the goal, so that the puzzle is never solved."""
    pond, moves = Pond.of(CHALLENGE.puzzle), []
    for _ in range(count):
        outside = [move for move in pond.moves() if move[-1] not in pond.puzzle.goal_pads]
        moves.append(move := chance.choice(outside))
        pond = pond.after([move])
    return [[move[0], move[-1]] for move in moves]


if __name__ == "__main__":
    for part in sys.argv[1:] or ("bots", "hints"):
        with tempfile.TemporaryDirectory() as folder:
            {"bots": bots, "hints": hints}[part](Path(folder))
    finish()
