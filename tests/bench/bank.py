"""A bank on two Ray workers: its CPU time against the release's days, its memory and its spread.

python -m tests.bench.bank [COUNT]
"""

import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress

import psutil

from engine.speedfrog.puzzle.generate.recipe import Recipe
from pipeline.games.speedfrog.bank import bank_puzzles
from pipeline.store.store import Store
from tests.bench.harness import finish, report
from tests.bench.year import DAYS, release_seconds
from tests.helpers.command import COMMAND

FULL = 2_000


def fill(data, count):
    """The CPU seconds and the peak megabytes of all processes. Pages that they share count once."""
    options = ["--count", str(count), "--seed", "bank", "--workers", "2", "--data", data]
    process, seconds, peak = psutil.Popen([*COMMAND, "puzzle", "bank", *options]), {}, 0
    while process.poll() is None:
        memory = 0
        with suppress(psutil.Error):
            for member in (process, *process.children(recursive=True)):
                with suppress(psutil.Error):
                    memory += member.memory_full_info().pss
                    seconds[member.pid] = sum(member.cpu_times()[:2])
        peak = max(peak, memory)
        time.sleep(2)
    assert process.returncode == 0
    return sum(seconds.values()), peak / 10**6


def check_spread(rows, count):
    report(
        "Puzzles that share their sleepers and frogs",
        count - len({str([row["frogs"], row["sleepers"]]) for row in rows}),
        at_most=0,
    )
    beyond = sum(row["difficulty"] > Recipe().difficulty[-1][1] for row in rows)
    report("Harder than any Sunday", 100 * beyond / len(rows), at_least=10, unit="%")
    print("Frogs:", sorted(Counter(len(row["frogs"]) for row in rows).items()))
    print("Difficulty:", sorted(Counter(int(row["difficulty"]) for row in rows).items()))
    print("Themes:", Counter(theme for row in rows for theme in row["themes"]).most_common())


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else FULL
    with tempfile.TemporaryDirectory() as data:
        seconds, peak = fill(data, count)
        check_spread(list(bank_puzzles(Store(data)).values()), count)
    report("Peak memory of all processes", peak, at_most=2000, unit="MB")
    report(f"CPU time for each of {count:,} puzzles", seconds / count, unit="s")
    report(
        f"{FULL:,} puzzles, in years of the release",
        seconds / count * FULL / DAYS / release_seconds(),
        at_most=2,
    )
    finish()
