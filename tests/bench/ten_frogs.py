"""How near the solver's bounds get to 27, George Bell's minimum for ten frogs on an empty pond."""

from tests.bench.harness import finish, report
from tests.bench.solver import solve
from tests.helpers import puzzle_oracle
from tests.helpers.puzzles import puzzle_of

if __name__ == "__main__":
    case = {"frogs": list(range(111, 121))}
    [answer], run = solve([case], "--max-memory", "1GB", workers=2)
    assert puzzle_oracle.solves(puzzle_of(case), answer["solution"])
    report("Lower bound", answer["lower_bound"], at_most=27, unit="moves")
    report("The best solution", len(answer["solution"]), at_least=27, unit="moves")
    report("Wall time on two cores", run.seconds, unit="s")
    report("Peak memory, under a limit of 1 GB", run.peak_mb, at_most=1e9 / 2**20, unit="MB")
    finish()
