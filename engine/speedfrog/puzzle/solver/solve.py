"""Par for any puzzle."""

from functools import cache

from engine.errors import BadInput
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.heuristic import Heuristic
from engine.speedfrog.puzzle.solver.search import IterativeDeepening
from engine.speedfrog.puzzle.solver.solution import MAX_MEMORY, Solution, solution_of
from engine.speedfrog.puzzle.solver.space import StateSpace, frogs_of, state_of
from engine.speedfrog.puzzle.solver.threads import ALONE, Threads


def solve(
    puzzle: Puzzle, max_memory: int | None = MAX_MEMORY, max_states: int | None = None, *, workers: int = 1
) -> Solution:
    """Find the fewest moves, keeping at most `max_memory` bytes and `max_states` states for the proof.

    `workers` threads share the search, and find the same solution as one.
    """
    if workers < 1:
        raise BadInput(f"workers must be at least 1, not {workers}")
    warm_up()
    return solve_within(puzzle, MemoryBudget(max_memory, max_states), Threads(workers))


def solve_within(puzzle: Puzzle, budget: MemoryBudget, threads: Threads = ALONE) -> Solution:
    space = StateSpace.of(puzzle)
    search = IterativeDeepening(space, state_of(puzzle.frogs), Heuristic(space, budget), budget, threads)
    return solution_of(puzzle, search, budget, frogs_of)


@cache
def warm_up() -> None:
    """Compile the solver's kernels, or load them from the cache."""
    solve_within(Puzzle([39, 42]), MemoryBudget())  # symmetric, and far enough for a beam to choose
