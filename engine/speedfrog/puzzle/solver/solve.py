"""Par for any puzzle."""

import time
from functools import cache
from itertools import pairwise

from engine.errors import BadInput
from engine.speedfrog.mover import Mover
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.budget import MemoryBudget, OverBudget
from engine.speedfrog.puzzle.solver.deadlock import is_deadlocked
from engine.speedfrog.puzzle.solver.heuristic import Heuristic
from engine.speedfrog.puzzle.solver.search import IterativeDeepening
from engine.speedfrog.puzzle.solver.solution import MAX_MEMORY, Solution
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
    began = time.perf_counter()
    if puzzle.goal_pads.issuperset(puzzle.frogs):
        return Solution("proven", 0, 0, (), 0, time.perf_counter() - began)
    if is_deadlocked(puzzle):
        return Solution("unsolvable", None, None, None, 0, time.perf_counter() - began)
    space, limit = StateSpace.of(puzzle), None
    heuristic = Heuristic(space, budget, start=puzzle.frogs)
    search = IterativeDeepening(space, state_of(puzzle.frogs), heuristic, budget, threads)
    try:
        search.run()
    except OverBudget as error:
        limit = str(error)
    moves = _moves_between(puzzle, search.best) if search.best else None
    cost = budget.states, time.perf_counter() - began
    if search.done and not moves:
        return Solution("unsolvable", None, None, None, *cost)
    if moves and len(moves) == search.lower_bound:
        return Solution("proven", len(moves), len(moves), moves, *cost)
    return Solution("bounded", None, search.lower_bound, moves, *cost, limit)


def _moves_between(puzzle: Puzzle, states: list[int]) -> tuple[Move, ...]:
    """The move from each state to the next, with its fewest hops. The referee judges each one."""
    moves = []
    for before, after in pairwise(map(frogs_of, states)):
        mover = Mover(before, frozenset(puzzle.sleepers), puzzle.goal_pads, puzzle.goal_lock)
        moves.append(mover.judge([*before - after, *after - before]))
    return tuple(moves)


@cache
def warm_up() -> None:
    """Compile the solver's kernels, or load them from the cache."""
    solve_within(Puzzle([39, 42]), MemoryBudget())  # symmetric, and far enough for a beam to choose
