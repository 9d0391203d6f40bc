"""A pond's pattern databases, and the choice among them for each layer of a search.

Larger groups prune more and cost more to make. So a database grows only when a layer is about to cost more
than the levels that it lacks. The choice rests on counts of states, and is the same on every machine.
"""

from collections.abc import Collection, Sequence

from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.children import Bound
from engine.speedfrog.puzzle.solver.patterns import UNREACHED, PatternDatabase, Reach
from engine.speedfrog.puzzle.solver.space import LARGEST_GROUP, StateSpace
from engine.speedfrog.puzzle.solver.threads import ALONE, Threads

_KEYS_PER_STATE = 20  # a level of so many keys takes as long to make as it saves on one state
_SMALL_LEVELS = 6  # the first levels of fives hold so few groups that narrowing them saves nothing
_REREADING = 0.25  # what it costs to make the rows of a level again, as a share of a new level


def whole_table(space: StateSpace, size: int, budget: MemoryBudget) -> PatternDatabase:
    """A complete database. Searches only read it, so they may share it."""
    table = PatternDatabase(space, max(2, min(size, space.frogs)), budget)
    table.grow_to()
    return table


class Heuristic:
    """The databases of three, four and five frogs. `whole` are the first of them, if they are made already.

    Otherwise the smallest is made at once, outside the budget, so that the tightest limit leaves an answer.
    If all searches have one `start`, the database of fives leaves out what they cannot reach in time.
    """

    def __init__(
        self,
        space: StateSpace,
        budget: MemoryBudget,
        whole: Sequence[PatternDatabase] = (),
        start: Collection[int] = (),
    ) -> None:
        self._frogs = space.frogs
        self.longest: int | None = None  # no search will look for a solution of more moves
        self._from_start = PatternDatabase(space, 4, budget, start) if len(start) >= LARGEST_GROUP else None
        self.tables = list(whole) or [whole_table(space, 3, MemoryBudget())]
        sizes = range(self.tables[-1].size + 1, min(LARGEST_GROUP, space.frogs) + 1)
        self.tables += [PatternDatabase(space, size, budget) for size in sizes]

    def guide(self, moves: int) -> PatternDatabase:
        """The database by which a beam judges states that have `moves` left. Fives are too slow for that."""
        return next((table for table in self.tables[1:2] if table.covers(moves)), self.tables[0])

    def bound(self, moves: int, states: int = 0, threads: Threads = ALONE) -> Bound:
        """For a layer of about `states` states, from which `moves` are left."""
        best = self.tables[0]
        for table in self.tables[1:]:
            lacking = _REREADING if table.covers(moves) else moves - table.depth
            if table.is_at_hand(moves) or (
                moves < UNREACHED and states * _KEYS_PER_STATE >= lacking * table.keys
            ):
                best = table
        if best is not self.tables[0]:
            self.tables[1].grow_to(moves, threads)  # for the beams, and for levels of fives that are not kept
            if not best.covers(moves):
                best.grow_to(moves, threads, self._reach(threads))
        if not best.covers(moves):
            return Bound.without_database(moves)
        return Bound.of(moves, self._frogs, best.size, best.rows(moves, threads))

    def _reach(self, threads: Threads) -> Reach | None:
        if not self._from_start or self.longest is None:
            return None
        self._from_start.grow_to(self.longest - _SMALL_LEVELS, threads)
        return Reach(self._from_start, self.longest)
