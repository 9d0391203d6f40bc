"""The solver against `baseline/par.cpp` on one core, on two cores against one, and every known answer."""

import json
from dataclasses import asdict
from statistics import median

from tests.bench.harness import baseline, finish, measured, report
from tests.helpers.command import COMMAND
from tests.helpers.known import cases
from tests.helpers.scattered import scattered


def solve(puzzles, *options, workers=1):
    command = [*COMMAND, "puzzle", "solve", "-", "--json", "--workers", workers, *options]
    run = measured(command, json.dumps(puzzles))
    return [json.loads(line) for line in run.stdout.splitlines()], run


def baseline_pars(puzzles):
    """The pars by `baseline/par.cpp`, and its run."""
    lines = (
        [p.get("goal", "point"), p.get("goal_lock", "strict")]
        + [n for pads in (p["frogs"], p["sleepers"]) for n in (len(pads), *pads)]
        for p in puzzles
    )
    run = measured([baseline("par")], "\n".join(" ".join(map(str, line)) for line in lines))
    return [int(line.split()[0]) for line in run.stdout.splitlines()], run


def against_the_baseline():
    puzzles = [asdict(puzzle) for puzzle in scattered("benchmark", 12, frogs=6)]
    answers, ours = solve(puzzles)
    pars, theirs = baseline_pars(puzzles)
    assert [answer["par"] for answer in answers] == pars
    report(
        f"12 six-frog puzzles of par {min(pars)} to {max(pars)}, the whole command", ours.seconds, unit="s"
    )
    report("baseline/par.cpp", theirs.seconds, unit="s")
    report("Speed against the baseline", theirs.seconds / ours.seconds, at_least=15, unit="times")
    report("Peak memory, with the interpreter", ours.peak_mb, at_most=1000, unit="MB")
    report("baseline/par.cpp", theirs.peak_mb, unit="MB")


def known_pars():
    for name, lock, key in (
        ("puzzles.jsonl", "strict", "par"),
        ("puzzles.jsonl", "landing", "par_landing"),
        ("puzzles-large.jsonl", "strict", "par"),
    ):
        answers, run = solve([case | {"goal_lock": lock} for case in cases(name)])
        assert [answer["par"] for answer in answers] == [case[key] for case in cases(name)]
        report(f"The {len(answers)} of {name} under the {lock} lock", run.seconds, unit="s")


def edge_cases():
    for case in cases("puzzles-edge.jsonl"):
        [answer], run = solve([case])
        assert (answer["status"], answer["par"]) == (case["status"], case.get("par")), case
        limit = 1 if case["status"] == "unsolvable" else 120
        report(f"Edge case: {case['note'].partition(';')[0]}", answer["seconds"], at_most=limit, unit="s")
        assert run.peak_mb < 4000


def seven_frogs():
    puzzles = [asdict(puzzle) for puzzle in scattered("benchmark", 11, frogs=7)]
    answers, run = solve(puzzles, "--max-memory", "8GB")
    assert all(answer["status"] == "proven" for answer in answers)
    seconds, pars = ([answer[key] for answer in answers] for key in ("seconds", "par"))
    report(
        f"11 seven-frog puzzles of par {min(pars)} to {max(pars)}, median",
        median(seconds),
        at_most=60,
        unit="s",
    )
    report("The slowest", max(seconds), unit="s")
    report("Peak memory", run.peak_mb, at_most=8000, unit="MB")
    two_cores(max(zip(puzzles, answers, strict=True), key=lambda pair: pair[1]["states"])[0])


def two_cores(puzzle):
    runs = [solve([puzzle], workers=workers) for workers in (1, 2, 1, 2)]
    assert all(answer | {"seconds": 0} == runs[0][0][0] | {"seconds": 0} for [answer], _ in runs)
    one, two = (min(run.seconds for _, run in runs[first::2]) for first in (0, 1))
    report("The one with the most states, the whole command on one core", one, unit="s")
    report("On two", two, unit="s")
    report("Speed on two cores against one", one / two, at_least=1.5, unit="times")


if __name__ == "__main__":
    easy = cases("puzzles.jsonl")[:1]
    seconds = min(solve(easy)[1].seconds for _ in range(3))  # the first may compile
    report("An easy puzzle, wall time from start to exit", seconds, at_most=2, unit="s")
    edge_cases()
    known_pars()
    seven_frogs()
    against_the_baseline()
    finish()
