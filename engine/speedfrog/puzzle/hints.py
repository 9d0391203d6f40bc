"""Hints and reviews: the fewest moves from wherever a player stands, and a move that keeps to them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.budget import MemoryBudget, OverBudget
from engine.speedfrog.puzzle.solver.deadlock import is_deadlocked
from engine.speedfrog.puzzle.solver.heuristic import Heuristic, whole_table
from engine.speedfrog.puzzle.solver.search import IterativeDeepening
from engine.speedfrog.puzzle.solver.space import StateSpace, frogs_of, state_of

# What one question may use. States are counted, not seconds, so that every machine gives the same answer.
HINT_STATES = 10_000_000
REVIEW_STATES = 2 * HINT_STATES
SEARCH_MEMORY = 600 * 10**6
_SET_UP_STATES = 10_000  # take as long as the least that a position costs, so a review counts them for each


class Hint(NamedTuple):
    """Without `exact`, this is only the best that was found within the limits."""

    move: Move | None  # None if the puzzle is solved, or cannot be
    remaining: int | None  # the fewest moves still needed, that one included; None if there is no solution
    exact: bool


class ReviewedMove(NamedTuple):
    move: Move
    remaining: int | None  # after it; None if there is no solution
    lost: int | None  # the moves that it threw away; None if it threw away the last solution
    better: Move | None  # None if it threw away nothing
    exact: bool


class Coach:
    """Answers questions about one pond. Nothing in it changes once it is made, so threads may share it."""

    def __init__(self, puzzle: Puzzle) -> None:
        # The frogs may sit symmetrically at the start, but players will not keep them so.
        self._puzzle, self._space = puzzle, StateSpace.of(puzzle)._replace(symmetric=False)
        self._budget = MemoryBudget()
        sizes = (3, 4) if len(puzzle.frogs) >= 4 else (3,)
        self._tables = [whole_table(self._space, size, self._budget) for size in sizes]

    @property
    def memory(self) -> int:
        return self._budget.memory

    def hint(self, played: Sequence[Move] = ()) -> Hint:
        """The best move after the legal moves `played`."""
        pond, budget = Pond.of(self._puzzle).after(played), MemoryBudget(SEARCH_MEMORY, HINT_STATES)
        search = self._search(pond, Heuristic(self._space, budget, self._tables), budget)
        return Hint(_first_move(pond, search), _length(search), search.done)

    def review(self, played: Sequence[Move], states: int = REVIEW_STATES) -> list[ReviewedMove]:
        """What each of the legal moves `played` cost. `states` limits the work on all of them together."""
        ponds = list(accumulate(played, lambda pond, move: pond.after([move]), initial=Pond.of(self._puzzle)))
        budget = MemoryBudget(SEARCH_MEMORY)
        heuristic = Heuristic(self._space, budget, self._tables)
        searches: dict[Pond, IterativeDeepening] = {}
        bound = 1
        for pond in ponds:
            if pond not in searches:
                if budget.states >= states:
                    break
                budget.max_states = min(budget.states + HINT_STATES, states)
                searches[pond] = self._search(pond, heuristic, budget, bound)
                budget.states += _SET_UP_STATES
            bound = max(1, searches[pond].lower_bound - 1)  # no move gains more than one
        # Where a search was cut short or left out, the way that the player went on may be the best known.
        budget.max_states = 0
        left: list[int | None] = []
        for pond in reversed(ponds):
            lengths = [left[-1] + 1] if left and left[-1] is not None else []
            if pond not in searches and not lengths:
                searches[pond] = self._search(pond, heuristic, budget)
            if pond in searches and (own := _length(searches[pond])) is not None:
                lengths.append(own)
            left.append(min(lengths, default=None))
        review = []
        for move, pair, (before, rest) in zip(played, pairwise(ponds), pairwise(left[::-1]), strict=True):
            lost = 0 if before is None else None if rest is None else rest + 1 - before
            better = None if lost == 0 else _first_move(pair[0], searches[pair[0]])
            exact = all(pond in searches and searches[pond].done for pond in pair)
            review.append(ReviewedMove(pair[0].judge(move), rest, lost, better, exact))
        return review

    def _search(
        self, pond: Pond, heuristic: Heuristic, budget: MemoryBudget, lower_bound: int = 1
    ) -> IterativeDeepening:
        search = IterativeDeepening(self._space, state_of(pond.frogs), heuristic, budget)
        search.lower_bound = lower_bound
        if pond.solved:
            search.best, search.done = [state_of(pond.frogs)], True
        elif is_deadlocked(replace(self._puzzle, frogs=tuple(pond.frogs))):
            search.done = True
        else:
            with suppress(OverBudget):
                search.run()
        return search


def _length(search: IterativeDeepening) -> int | None:
    return len(search.best) - 1 if search.best else None


def _first_move(pond: Pond, search: IterativeDeepening) -> Move | None:
    return pond.move_to(frogs_of(search.best[1])) if search.best and not pond.solved else None
