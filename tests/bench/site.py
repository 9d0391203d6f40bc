"""`puzzle ranking` over 100,000 attempts that are all different: first good ones, then illegal ones."""

import json
import random
import tempfile
import time
from datetime import date
from pathlib import Path

from engine.speedfrog.puzzle.attempts import Pond
from pipeline import site
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.jobs.dailies import days_from
from pipeline.store.store import Store
from tests.bench.harness import finish, measured, report
from tests.helpers import oracle
from tests.helpers.command import COMMAND
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, stock, text

ATTEMPTS = 100_000


def detours():
    """For each move of the solution, the ways to wander off before it and come back."""
    start = Pond.of(CHALLENGE.puzzle)
    return [
        [[move, move[::-1]] for move in start.after(SOLUTION[:n]).moves() if not set(move) & oracle.POINTS[0]]
        for n in range(len(SOLUTION))
    ]


def different_solutions():
    chance, ways, found = random.Random(1), detours(), set()
    while len(found) < ATTEMPTS:
        moves = list(SOLUTION)
        for n in sorted(chance.sample(range(len(moves) - 1), chance.randint(1, 4)), reverse=True):
            moves[n:n] = chance.choice(ways[n])
        found.add(text(moves))
    return sorted(found)


def ranked(file, attempts):
    file.write_text("player,moves\n" + "".join(f"p{n},{moves}\n" for n, moves in enumerate(attempts)))
    # Through a shell, to put the rejected rows aside.
    command = [*COMMAND, "puzzle", "ranking", CHALLENGE.id, file, "--json"]
    run = measured(["sh", "-c", '"$@" 2>"$0"', file.with_suffix(".log"), *command])
    return run, file.with_suffix(".log").read_text().splitlines()


def calls_a_second(call, count):
    began = time.process_time()
    for _ in range(count):
        call()
    return count / (time.process_time() - began)


def serve_a_day(data):
    days = days_from(date(2020, 1, 1), 366)
    store = Store(stock(data, days))
    served = calls_a_second(lambda: site.day(data, days[100]), 5_000)
    read = calls_a_second(
        lambda: [store.rows(table, days[100], days[100]) for table in (PUZZLES, SUDOKUS)], 20
    )
    report("site.day with a year stored", served, at_least=2_000, unit="calls a second")
    report("Against reading the year's files each time", served / read, unit="times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        serve_a_day(Path(folder))
    good = different_solutions()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "attempts.csv"
        ranked(file, [good[0], "46-120"])  # compiles
        run, rejected = ranked(file, good)
        counts = [json.loads(line)["moves"] for line in run.stdout.splitlines()]
        assert counts == sorted(len(moves.split()) for moves in good) and not rejected
        report("100,000 attempts that solve the puzzle", run.seconds, at_most=10, unit="s")
        report("Their CPU time", run.cpu_seconds, unit="s")
        run, rejected = ranked(file, [moves.rpartition("-")[0] + "-120" for moves in good])
        assert len(rejected) == ATTEMPTS and not run.stdout
        report("100,000 attempts whose last move is illegal", run.seconds, at_most=10, unit="s")
        report("Their CPU time", run.cpu_seconds, unit="s")
    finish()
