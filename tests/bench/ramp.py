"""Our grades against a third model's. `judge_days` tells the benchmark `year` whether the week is a ramp."""

import json
from datetime import date
from statistics import fmean

from scipy.stats import spearmanr

from engine.speedfrog.puzzle.generate.players import move_counts
from engine.speedfrog.puzzle.generate.recipe import CASUAL, EXPERT, KEEN, WEEKDAYS
from tests.bench.harness import finish, measured, report
from tests.helpers import judge
from tests.helpers.command import COMMAND, ROOT
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of

PLAYERS = 60


def judge_days(rows):
    for row in rows:
        counts = judge.move_counts(puzzle_of(row), PLAYERS, row["seed"])
        row["weekday"] = date.fromisoformat(row["date"]).weekday()
        row["over_par"] = fmean(counts) - row["par"]
        row["won"] = fmean(count < row["computer_moves"] for count in counts)
    won = []
    for weekday, name in enumerate(WEEKDAYS):
        days = [row for row in rows if row["weekday"] == weekday]
        mean = {key: fmean(row[key] for row in days) for key in ("difficulty", "over_par", "win_rate", "won")}
        line = "difficulty {difficulty:.1f}, judged {over_par:.1f}; win rate {win_rate:.0%}, judged {won:.0%}"
        print(f"{name:<10}", line.format(**mean))
        won.append(100 * mean["won"])
    ramp = spearmanr([row["weekday"] for row in rows], [row["over_par"] for row in rows]).statistic
    report("Spearman of weekday against the judge's moves over par", ramp, at_least=0.7)
    report("Days with no winner", sum(not row["won"] for row in rows), at_most=3)
    report("Monday's win rate less Sunday's", won[0] - won[-1], at_least=40, unit="points")


def compare_grades():
    known = cases("difficulty.jsonl")
    printed = measured([*COMMAND, "puzzle", "grade", ROOT / "tests/cases/difficulty.jsonl", "--json"]).stdout
    grades = [json.loads(line) for line in printed.splitlines()]
    assert [grade["par"] for grade in grades] == [row["par"] for row in known]
    agreement = spearmanr([grade["difficulty"] for grade in grades], [row["keen"] for row in known]).statistic
    report("Spearman of `puzzle grade` against the column keen", agreement, at_least=0.6)
    for column, skill in ("casual", CASUAL), ("keen", KEEN), ("expert", EXPERT):
        ours = fmean(fmean(move_counts(puzzle_of(row), skill, 0, 32)) - row["par"] for row in known)
        report(f"Moves over par at skill {skill:g}; {column} has {fmean(r[column] for r in known):.2f}", ours)
    judged = fmean(fmean(judge.move_counts(puzzle_of(row), 8, 0)) - row["par"] for row in known)
    report("Moves over par of the judge", judged)


if __name__ == "__main__":
    compare_grades()
    finish()
