"""Proves that ten frogs need 27 moves from point to point on the empty pond, under both locks."""

from tests.bench.harness import finish, report
from tests.bench.solver import solve
from tests.helpers import puzzle_oracle
from tests.helpers.puzzles import puzzle_of

if __name__ == "__main__":
    # The strict lock allows fewer moves. So its solution and the other lock's lower bound hold for both.
    strict = {"frogs": list(range(111, 121))}
    [answer], run = solve([strict], "--max-states", 15_000_000)
    assert puzzle_oracle.solves(puzzle_of(strict), answer["solution"])
    print(" ".join("-".join(map(str, move)) for move in answer["solution"]))
    report("The best solution under the strict lock", len(answer["solution"]), at_most=27, unit="moves")
    report("CPU time to find it", run.cpu_seconds, unit="s")
    [answer], run = solve([strict | {"goal_lock": "landing"}], "--max-memory", "8GB")
    report("The lower bound under the landing lock", answer["lower_bound"], at_least=27, unit="moves")
    report("States", answer["states"])
    report("CPU time", run.cpu_seconds, unit="s")
    report("Peak memory", run.peak_mb, at_most=8e9 / 2**20, unit="MiB")
    finish()
