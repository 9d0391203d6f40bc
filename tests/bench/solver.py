"""The solver against `baseline/par.cpp` on one core, and every known answer."""

import json

from tests.bench.harness import baseline, finish, measured, report
from tests.command import COMMAND
from tests.known import cases


def solve(puzzles):
    run = measured([*COMMAND, "puzzle", "solve", "-", "--json", "--workers", 1], json.dumps(puzzles))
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


def known_pars():
    puzzles = cases("puzzles.jsonl")
    answers, ours = solve(puzzles)
    pars, theirs = baseline_pars(puzzles)
    assert [answer["par"] for answer in answers] == pars == [case["par"] for case in puzzles]
    report(f"{len(puzzles)} six-frog puzzles, CPU time with start-up", ours.cpu_seconds, unit="s")
    report("baseline/par.cpp", theirs.cpu_seconds, unit="s")
    report("Speed against the baseline", theirs.cpu_seconds / ours.cpu_seconds, at_least=3, unit="times")
    report("Peak memory, with the interpreter", ours.peak_mb, at_most=1000, unit="MB")
    report("baseline/par.cpp", theirs.peak_mb, unit="MB")
    answers, ours = solve([case | {"goal_lock": "landing"} for case in puzzles])
    assert [answer["par"] for answer in answers] == [case["par_landing"] for case in puzzles]
    report("The same under the landing lock", ours.cpu_seconds, unit="s")


def edge_cases():
    for case in cases("puzzles-edge.jsonl"):
        [answer], run = solve([case])
        assert (answer["status"], answer["par"]) == (case["status"], case.get("par")), case
        limit = 1 if case["status"] == "unsolvable" else 120
        report(f"Edge case: {case['note'].partition(';')[0]}", answer["seconds"], at_most=limit, unit="s")
        assert run.peak_mb < 4000


if __name__ == "__main__":
    easy = cases("puzzles.jsonl")[:1]
    seconds = min(solve(easy)[1].seconds for _ in range(3))  # the first may compile
    report("An easy puzzle, wall time from start to exit", seconds, at_most=2, unit="s")
    edge_cases()
    known_pars()
    finish()
