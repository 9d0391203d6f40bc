"""A year of puzzles on two workers: time, memory, every promise, and 20 pars by `baseline/par.cpp`."""

import json
import tempfile
import time
from contextlib import suppress
from datetime import date
from itertools import pairwise
from random import Random

import psutil

from engine.speedfrog.puzzle.generate.recipe import Recipe
from engine.speedfrog.puzzle.generate.themes import DESCRIBED, PROVEN
from tests.bench.harness import finish, report
from tests.bench.solver import baseline_pars
from tests.helpers.command import COMMAND
from tests.helpers.puzzle_oracle import check_daily
from tests.helpers.puzzles import puzzle_of

DAYS, CROSS_CHECKED = 365, 20


def megabytes(process):
    """Of a process and all below it. Pages that they share count once."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total / 10**6


def generate(count, first="2027-01-01"):
    """The rows, the wall time and the peak memory."""
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryFile("w+") as printed:
        days = ["--from", first, "--days", str(count), "--seed", "year", "--workers", "2"]
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [*COMMAND, "puzzle", "generate", *days, "--data", data, "--json"], stdout=printed
        )
        while process.poll() is None:
            peak = max(peak, megabytes(process))
            time.sleep(0.5)
        assert process.returncode == 0
        printed.seek(0)
        return [json.loads(line) for line in printed], time.perf_counter() - began, peak


def check_promises(rows):
    assert len({row["id"] for row in rows}) == DAYS
    recipe, missed = Recipe(), 0
    for row in rows:
        weekday = date.fromisoformat(row["date"]).weekday()
        measures = check_daily(puzzle_of(row), row["solution"], row["computer_solution"])
        assert measures.items() <= row.items()
        assert (row["par"], row["computer_moves"]) == (len(row["solution"]), len(row["computer_solution"]))
        assert recipe.par[weekday][0] <= row["par"] <= recipe.par[weekday][1]
        misses = (
            recipe.difficulty_miss(weekday, row["difficulty"]),
            recipe.win_rate_miss(weekday, row["win_rate"]),
        )
        missed += any(misses)
    report("Days outside their difficulty band or off their win rate", missed, at_most=DAYS // 20)
    report(
        "Least margin of the computer", min(row["computer_moves"] - row["par"] for row in rows), at_least=2
    )
    report("Neighbours of one family", sum(a["family"] == b["family"] for a, b in pairwise(rows)), at_most=0)
    weeks = ({theme for row in rows[n : n + 7] for theme in row["themes"]} for n in range(DAYS - 6))
    report("Fewest themes in any seven days", min(map(len, weeks)), at_least=4)
    for theme in (*PROVEN, *DESCRIBED):
        report(f"Days with the theme {theme}", sum(theme in row["themes"] for row in rows), at_least=1)
    for column in "candidate", "par", "longest_chain", "helped_hops":
        report(f"Mean {column}", sum(row[column] for row in rows) / DAYS)


def cross_check(rows):
    picked = Random("year").sample(rows, CROSS_CHECKED)
    for lock in "strict", "landing":
        pars, _ = baseline_pars([row | {"goal_lock": lock} for row in picked])
        agreed = sum(par == row["par"] for par, row in zip(pars, picked, strict=True))
        report(f"Pars that baseline/par.cpp confirms under the {lock} lock", agreed, at_least=CROSS_CHECKED)


if __name__ == "__main__":
    rows, seconds, peak = generate(DAYS)
    report(f"{DAYS} days on two workers", seconds / 60, at_most=20, unit="min")
    report("Peak memory of all processes", peak, at_most=2000, unit="MB")
    check_promises(rows)
    cross_check(rows)
    finish()
