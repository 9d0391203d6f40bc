"""A pattern database: for each group of a few frogs, a lower bound on the moves left, wherever the rest sit.

It grows backwards from the goal, one *level* at a time. Level `n` holds every group of every state that is
at most `n` moves from the goal, and some more. docs/solver-proofs.md has the argument.

A *key* is a group less one frog, and its row is the set of pads that complete it to a group of the level.
The row also holds the key's own pads and the sleepers'. One flood from a row moves the last frog of all
its groups at once. The frogs outside the group, the *helpers*, may sit on any pads of the same row.

A group that one row gains must then enter the rows of its other keys. A *stem* is a group less two frogs.
The rows of all keys with one stem form a matrix, and adding its transpose hands on all its groups at once.
"""

from collections.abc import Collection
from functools import cache, partial
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array, lowest, popcount, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, all_if, hop, is_empty, load, no_pads, step, vacant
from engine.speedfrog.board import PADS
from engine.speedfrog.movegen import around, landings
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.rows import ROW_BITS, add_transpose, as_row, at_most, below, load_as_pads
from engine.speedfrog.puzzle.solver.space import LARGEST_GROUP, NOWHERE, SLEEPING, StateSpace
from engine.speedfrog.puzzle.solver.threads import ALONE, Threads

UNREACHED = 255
_KEPT_OF_FIVES = 2  # levels before the last. For more, new memory costs more than making them again
_SHARED_KEYS = 20_000  # with fewer keys, a level is made sooner than threads are woken


class Reach(NamedTuple):
    """Narrows a database of fives to the solutions from one start that have at most `most` moves."""

    quads: "PatternDatabase"  # grown from that start
    most: int


class PatternDatabase:
    """Groups of two to five frogs. It is the same under both locks.

    With `start` it grows from those pads instead of the goal, and so tells how soon a group can be reached.
    """

    def __init__(
        self, space: StateSpace, size: int, budget: MemoryBudget, start: Collection[int] = ()
    ) -> None:
        self.space, self.size, self._budget = space, size, budget
        self._origins = sorted(start) or space.pads[space.pads < space.homes].tolist()
        self.keys = comb(len(space.pads), size - 1)
        self.depth = -1  # the last level
        self.complete = False  # whether a group that is in no level can never get home
        self.distances = np.zeros(0, np.uint8)  # the first level of each group, by its rank
        self._last = np.zeros((0, 2), np.uint64)  # the rows of the last level
        # The rows of five frogs are so large that only a few levels are kept, while there is room.
        self._kept = UNREACHED if size < LARGEST_GROUP else _KEPT_OF_FIVES
        self._earlier = {} if size < LARGEST_GROUP else budget.cache
        self._stems = _stems(size - 2)[: comb(len(space.pads), size - 2)]
        self._changed = np.zeros(0, np.bool_)  # for each key, whether the last level added to its row

    def covers(self, moves: int) -> bool:
        """Whether `rows` can tell which states are more than `moves` from the goal."""
        return moves <= self.depth or self.complete

    def is_at_hand(self, moves: int) -> bool:
        """Whether the rows for `moves` are meant to be kept. The answer does not depend on free memory."""
        return self.covers(moves) and moves >= self.depth - self._kept

    def rows(self, moves: int, threads: Threads = ALONE) -> Array:
        """Rows, by their keys' ranks, that hold all states within `moves` of the goal."""
        if moves >= self.depth:
            return self._last
        if (rows := self._earlier.get(moves)) is None:
            rows = self._from_distances(moves, threads)
        return rows

    def grow_to(self, depth: int = UNREACHED, threads: Threads = ALONE, reach: Reach | None = None) -> None:
        if self.depth < 0:
            self._begin(threads)
        depth = min(depth, UNREACHED - 1)
        while self.depth < depth and not self.complete:
            old, rows, level = self._last, self._room(depth - self._kept), self.depth + 1
            touched = np.zeros(len(self._stems), np.bool_)
            # A key that the frogs cannot form in the moves before this level is in no such solution.
            arrivals, moves = self.distances[:0], 0
            if reach and reach.quads.covers(moves := max(0, reach.most - level)):
                arrivals = reach.quads.distances
            self._share(threads, _flood_rows, self._changed, arrivals, moves, old, rows, touched)
            self._hand_on(rows, touched)
            self.complete = not self._share(threads, _record, self._changed, old, rows, self.distances, level)
            self._earlier[self.depth], self._last, self.depth = old, rows, level
            del old  # so that the budget can take it back

    def _begin(self, threads: Threads) -> None:
        space, size = self.space, self.size
        terms = space.group_terms[size - 2, space.pads]
        self._changed = self._budget.zeros(self.keys, np.bool_)
        self._changed[_ranks(space.key_terms, self._origins, size - 1)] = True
        self.distances = self._budget.zeros(int(terms.sum()) + ROW_BITS, np.uint8)
        self.distances[:] = UNREACHED
        self.distances[_ranks(space.group_terms, self._origins, size)] = 0
        self._last, self.depth = self._from_distances(0, threads), 0

    def _room(self, lowest_kept: int = 0) -> Array:
        """Room for a level's rows. That of a level which is not to be kept is quicker than new memory.

        The row after the last key's stands in for the keys that do not exist.
        """
        if (level := min(self._earlier, default=UNREACHED)) < lowest_kept:
            return self._earlier.pop(level)
        return self._budget.zeros(2 * (self.keys + 1), np.uint64).reshape(-1, 2)

    def _from_distances(self, level: int, threads: Threads) -> Array:
        rows, touched = self._room(), np.zeros(len(self._stems), np.bool_)
        self._share(threads, _read_rows, self.distances, level, rows, touched)
        self._hand_on(rows, touched)
        return rows

    def _hand_on(self, rows: Array, touched: Array) -> None:
        scratch = np.empty(ROW_BITS, np.int32), np.empty(4 * 64, np.uint64)
        _transpose_stems(self.space, self._stems, touched, rows, *scratch)

    def _share(self, threads: Threads, work: Any, *arguments: Any) -> int:
        """Deal the keys out by their last frog. No two threads write different values to one address."""
        hands = threads if self.keys >= _SHARED_KEYS else ALONE
        return sum(hands.share(partial(work, self.space, self._stems, *arguments), len(self.space.pads)))


def _ranks(terms: Array, pads: list[int], size: int) -> Array:
    """The ranks of all choices of `size` among `pads`."""
    chosen = np.array(list(combinations(pads, size)), np.int64).reshape(-1, size)
    return np.asarray(terms[np.arange(size), chosen].sum(axis=1))


@cache
def _stems(size: int) -> Array:
    """Every choice of `size` numbers, by rank. They count the pads without a sleeper."""
    stems = np.zeros((1, 0), np.uint8)
    for n in range(size):
        before = np.concatenate([stems[: comb(last, n)] for last in PADS])
        stems = np.column_stack(
            [before, np.repeat(np.array(PADS, np.uint8), [comb(last, n) for last in PADS])]
        )
    return np.ascontiguousarray(stems)


@inlined
def _key(space: StateSpace, stems: Array, stem: Any, last: Any) -> tuple[Any, Any, Any, Any]:
    """The pads of a stem, then the pad `last`, and then `NOWHERE`."""
    n, at = stems.shape[1], np.uint64(stem)
    return (
        np.uint64(space.pads[stems[at, 0]] if n > 0 else last),
        np.uint64(space.pads[stems[at, 1]] if n > 1 else last if n == 1 else NOWHERE),
        np.uint64(space.pads[stems[at, 2]] if n > 2 else last if n == 2 else NOWHERE),
        np.uint64(last if n == 3 else NOWHERE),
    )


@inlined
def _keys_ending_on(space: StateSpace, stems: Array, number: Any) -> tuple[Any, Any, Any]:
    """The free pad with this number, the rank of the first key that ends there, and how many keys do."""
    n, last = stems.shape[1], space.pads[number]
    return np.int64(last), np.int64(space.key_terms[n, last]), space.key_terms[n - 1, last] if n else 1


@inlined
def _occupied(space: StateSpace, a: Any, b: Any, c: Any, d: Any) -> Pads:
    sets = space.sets
    frogs = load(sets, np.int64(a)) | load(sets, np.int64(b)) | load(sets, np.int64(c))
    return frogs | load(sets, np.int64(d)) | load(sets, SLEEPING)


@inlined
def _first_group(space: StateSpace, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The rank of the group of a key and pad 0."""
    terms = space.group_terms
    return terms[1, a] + terms[2, b] + terms[3, c] + terms[4, d]


@inlined
def _touch(space: StateSpace, touched: Array, a: Any, b: Any, c: Any, d: Any) -> None:
    """Mark the stems of a key."""
    terms = space.key_terms
    touched[np.uint64(terms[0, b] + terms[1, c] + terms[2, d])] = True
    if b != NOWHERE:
        touched[np.uint64(terms[0, a] + terms[1, c] + terms[2, d])] = True
    if c != NOWHERE:
        touched[np.uint64(terms[0, a] + terms[1, b] + terms[2, d])] = True
    if d != NOWHERE:
        touched[np.uint64(terms[0, a] + terms[1, b] + terms[2, c])] = True


@kernel
def _flood_rows(
    space: StateSpace,
    stems: Array,
    changed: Array,
    arrivals: Array,
    moves: int,
    old: Array,
    rows: Array,
    touched: Array,
    hand: Array,
) -> int:
    """Copy each row of `old`, and add the pads that are one move from it.

    If there are `arrivals`, a key of four frogs to which they give more than `moves` is only copied.
    """
    helped, terms = space.frogs > stems.shape[1] + 2, space.group_terms
    for number in hand:
        last, first, keys = _keys_ending_on(space, stems, number)
        for stem in range(keys):
            key = np.uint64(first + stem)
            low, high = old[key, 0], old[key, 1]
            rows[key, 0], rows[key, 1] = low, high
            if not changed[key]:
                continue
            a, b, c, d = _key(space, stems, stem, last)
            if len(arrivals) and arrivals[terms[0, a] + terms[1, b] + terms[2, c] + terms[3, d]] > moves:
                continue
            occupied = _occupied(space, a, b, c, d)
            fresh = _flood(load_as_pads(old, first + stem) & ~occupied, occupied, helped)
            if not is_empty(fresh):
                more_low, more_high = as_row(fresh)
                rows[key, 0], rows[key, 1] = low | more_low, high | more_high
                _touch(space, touched, a, b, c, d)
    return 0


@inlined
def _flood(row: Pads, occupied: Pads, helped: bool) -> Pads:
    """The pads outside `row` that are one move from it. With no lock, a move is its own way back."""
    free, frogs = vacant(occupied), occupied | row & all_if(helped)
    fresh = free & ~row
    open_ways = (
        step(frogs, 3) & hop(fresh, 3), step(frogs, 4) & hop(fresh, 4), step(frogs, 5) & hop(fresh, 5),
        step(frogs, 0) & hop(fresh, 0), step(frogs, 1) & hop(fresh, 1), step(frogs, 2) & hop(fresh, 2),
    )  # fmt: skip
    return landings(row, open_ways, no_pads(), True) | around(row) & fresh


@kernel
def _read_rows(
    space: StateSpace, stems: Array, distances: Array, level: int, rows: Array, touched: Array, hand: Array
) -> int:
    """Put each group of `level` in one row: that of the key which lacks its first frog."""
    for number in hand:
        last, first, keys = _keys_ending_on(space, stems, number)
        for stem in range(keys):
            a, b, c, d = _key(space, stems, stem, last)
            group, (low, high) = _first_group(space, a, b, c, d), below(np.int64(a))
            low, high = low & at_most(distances, group, level), high & at_most(distances, group + 64, level)
            if low | high:
                _touch(space, touched, a, b, c, d)
            key, taken = np.uint64(first + stem), as_row(_occupied(space, a, b, c, d))
            rows[key, 0], rows[key, 1] = low | taken[0], high | taken[1]
    return 0


@kernel
def _transpose_stems(
    space: StateSpace, stems: Array, touched: Array, rows: Array, keys: Array, matrix: Array
) -> None:
    terms, missing = space.key_terms, len(rows) - 1
    for stem in range(len(stems)):
        if not touched[stem]:
            continue
        a, b, c, _ = _key(space, stems, stem, NOWHERE)
        # A key's rank without its further frog's term, if that frog comes first, second and so on.
        first, second = terms[1, a] + terms[2, b] + terms[3, c], terms[0, a] + terms[2, b] + terms[3, c]
        third, fourth = terms[0, a] + terms[1, b] + terms[3, c], terms[0, a] + terms[1, b] + terms[2, c]
        start = np.uint64(0)
        for place, (end, rank) in enumerate(
            ((a, first), (b, second), (c, third), (np.uint64(NOWHERE), fourth))
        ):
            for pad in range(start, end):
                keys[pad] = min(rank + terms[place, pad], missing)
            if end == NOWHERE:
                break
            keys[end], start = missing, end + np.uint64(1)
        rows[missing, 0] = rows[missing, 1] = 0
        add_transpose(rows, keys, matrix)


@kernel
def _record(
    space: StateSpace,
    stems: Array,
    changed: Array,
    old: Array,
    rows: Array,
    distances: Array,
    level: int,
    hand: Array,
) -> int:
    """Give `level` to the groups that `rows` hold and `old` lacks, and return their number."""
    added = 0
    for number in hand:
        last, first, keys = _keys_ending_on(space, stems, number)
        for stem in range(keys):
            key = np.uint64(first + stem)
            low, high = rows[key, 0] ^ old[key, 0], rows[key, 1] ^ old[key, 1]
            changed[key] = low | high != 0
            if not low | high:
                continue
            a, b, c, d = _key(space, stems, stem, last)
            group, before = _first_group(space, a, b, c, d), below(np.int64(a))
            for start, word in (group, low & before[0]), (group + 64, high & before[1]):
                added += popcount(word)
                while word:
                    distances[np.uint64(start + lowest(word))] = level
                    word = without_lowest(word)
    return added
