"""A year of puzzles against the release: CPU time, every promise, the ramp, and 20 pars by `par.cpp`.

The release makes only four weeks, since its year takes 18 minutes.
"""

import json
import sys
import tempfile
from datetime import date
from itertools import pairwise
from random import Random

from engine.speedfrog.puzzle.generate.recipe import Recipe
from engine.speedfrog.puzzle.generate.themes import DESCRIBED, PROVEN
from tests.bench.harness import finish, measured, report, sources_of
from tests.bench.ramp import judge_days
from tests.bench.solver import baseline_pars
from tests.helpers.command import ROOT
from tests.helpers.puzzle_oracle import check_daily
from tests.helpers.puzzles import puzzle_of

DAYS, RELEASE_DAYS, JUDGED, CROSS_CHECKED = 365, 28, 56, 20


def generate(count, sources=ROOT):
    """The rows, and the CPU seconds that a day takes on one core, without compiling and starting."""
    with tempfile.TemporaryDirectory() as data:

        def run(first, days):
            options = ["--from", first, "--days", days, "--seed", "year", "--ray", "off", "--data", data]
            return measured(
                [sys.executable, "-m", "pipeline", "puzzle", "generate", *options, "--json"], cwd=sources
            )

        run("2026-12-28", 1)
        start, whole = run("2026-12-28", 1), run("2027-01-01", count)
    rows = [json.loads(line) for line in whole.stdout.splitlines()]
    return rows, (whole.cpu_seconds - start.cpu_seconds) / count


def release_seconds():
    """For one day."""
    rows, seconds = generate(RELEASE_DAYS, sources_of("2016c77"))
    assert rows[0]["generator"] == 2, "these are not the release's days"
    return seconds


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
    report("Days outside their difficulty band or off their win rate", missed, at_most=8)
    report(
        "Least margin of the computer", min(row["computer_moves"] - row["par"] for row in rows), at_least=2
    )
    report("Neighbours of one family", sum(a["family"] == b["family"] for a, b in pairwise(rows)), at_most=0)
    weeks = ({theme for row in rows[n : n + 7] for theme in row["themes"]} for n in range(DAYS - 6))
    report("Fewest themes in any seven days", min(map(len, weeks)), at_least=4)
    months = ({row["title"] for row in rows[n : n + 28]} for n in range(DAYS - 27))
    report("Fewest titles in any four weeks", min(map(len, months)), at_least=28)
    for theme in (*PROVEN, *DESCRIBED):
        days = [n for n, row in enumerate(rows) if theme in row["themes"]]
        gap = max(later - earlier - 1 for earlier, later in pairwise([-1, *days, DAYS]))
        report(f"Most days in a row without the theme {theme}, which {len(days)} have", gap, at_most=55)
    for column in "candidate", "par", "longest_chain", "helped_hops":
        report(f"Mean {column}", sum(row[column] for row in rows) / DAYS)


def cross_check(rows):
    picked = Random("year").sample(rows, CROSS_CHECKED)
    for lock in "strict", "landing":
        pars, _ = baseline_pars([row | {"goal_lock": lock} for row in picked])
        agreed = sum(par == row["par"] for par, row in zip(pars, picked, strict=True))
        report(f"Pars that baseline/par.cpp confirms under the {lock} lock", agreed, at_least=CROSS_CHECKED)


if __name__ == "__main__":
    theirs, (rows, ours) = release_seconds(), generate(DAYS)
    (ROOT / "build/year.json").write_text(json.dumps(rows))  # to look at
    report("CPU time for a day: the release", theirs, unit="s")
    report("CPU time for a day", ours, unit="s")
    report("Days for a CPU second, as a multiple of the release's", theirs / ours, at_least=3)
    check_promises(rows)
    judge_days(rows[-JUDGED:])
    cross_check(rows)
    finish()
