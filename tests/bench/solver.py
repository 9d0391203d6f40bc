"""The solver against `baseline/par.cpp` and the last release, on two cores, and on every known answer.

python -m tests.bench.solver [known six larger cores]
"""

import json
import sys
from dataclasses import asdict
from statistics import median

from tests.bench.harness import baseline, finish, measured, report, sources_of
from tests.helpers.command import COMMAND
from tests.helpers.known import cases
from tests.helpers.scattered import scattered

RELEASE = "2016c77"


def solve(puzzles, *options, workers=1, released=False):
    program, folder = (
        ([sys.executable, "-m", "pipeline"], sources_of(RELEASE)) if released else (COMMAND, None)
    )
    command = [*program, "puzzle", "solve", "-", "--json", "--workers", workers, *options]
    run = measured(command, json.dumps(puzzles), folder)
    return [json.loads(line) for line in run.stdout.splitlines()], run


def fresh(name, count, frogs):
    """Puzzles that took no part in tuning the search."""
    return [asdict(puzzle) for puzzle in scattered(name, count, frogs)]


def baseline_pars(puzzles):
    """The pars by `baseline/par.cpp`, and its run."""
    lines = (
        [p.get("goal", "point"), p.get("goal_lock", "strict")]
        + [n for pads in (p["frogs"], p["sleepers"]) for n in (len(pads), *pads)]
        for p in puzzles
    )
    run = measured([baseline("par")], "\n".join(" ".join(map(str, line)) for line in lines))
    return [int(line.split()[0]) for line in run.stdout.splitlines()], run


def six_frogs():
    puzzles, speeds, peaks = fresh("five dozens", 60, frogs=6), [], []
    for first in range(0, 60, 12):
        dozen = puzzles[first : first + 12]
        (answers, ours), (pars, theirs) = solve(dozen), baseline_pars(dozen)
        # The baseline answers -2 when it runs out of room. Its time until then still counts.
        assert all(par in (answer["par"], -2) for answer, par in zip(answers, pars, strict=True))
        report(
            f"Twelve puzzles of par up to {max(pars)}, CPU time of the whole command",
            ours.cpu_seconds,
            unit="s",
        )
        report("  baseline/par.cpp", theirs.cpu_seconds, unit="s")
        speeds.append(theirs.cpu_seconds / ours.cpu_seconds)
        peaks.append(ours.peak_mb)
    report("Speed against the baseline, the median of five dozens", median(speeds), unit="times")
    report("The worst dozen", min(speeds), at_least=30, unit="times")
    report("Peak memory, with the interpreter", max(peaks), at_most=1000, unit="MiB")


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


def more_frogs():
    solve([{"frogs": [39, 42]}], released=True)  # it may have to compile
    for frogs, count in (7, 6), (8, 3):
        puzzles = fresh("benchmark", count, frogs)
        (answers, ours), (earlier, theirs) = (solve(puzzles, released=released) for released in (False, True))
        pars = [answer["par"] for answer in answers]
        assert None not in pars and pars == [answer["par"] for answer in earlier]
        report(
            f"{count} puzzles of {frogs} frogs, par {min(pars)} to {max(pars)}, CPU time",
            ours.cpu_seconds,
            unit="s",
        )
        report("  the release", theirs.cpu_seconds, unit="s")
        report("Speed against the release", theirs.cpu_seconds / ours.cpu_seconds, at_least=2, unit="times")
        report("Peak memory", ours.peak_mb, at_most=4e9 / 2**20, unit="MiB")
        report("  the release", theirs.peak_mb, unit="MiB")


def two_cores():
    ([alone], one), ([shared], two) = (solve(fresh("benchmark", 1, frogs=8), workers=n) for n in (1, 2))
    assert alone | {"seconds": 0} == shared | {"seconds": 0}
    report("A puzzle of eight frogs, wall time on one core", one.seconds, unit="s")
    report("Speed on two cores against one", one.seconds / two.seconds, at_least=1.5, unit="times")


def known_answers():
    edge_cases()
    known_pars()


if __name__ == "__main__":
    easy = cases("puzzles.jsonl")[:1]
    seconds = min(solve(easy)[1].cpu_seconds for _ in range(3))  # the first may compile
    report("An easy puzzle, CPU time from start to exit", seconds, at_most=2, unit="s")
    parts = {"known": known_answers, "six": six_frogs, "larger": more_frogs, "cores": two_cores}
    for name in sys.argv[1:] or parts:
        parts[name]()
    finish()
