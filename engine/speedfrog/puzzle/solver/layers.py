"""A *layer* is a sorted array of states with no repeats, so it is the same however the work was shared."""

from collections.abc import Sequence

import numpy as np

from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.children import Bound, children, costs, parents_of
from engine.speedfrog.puzzle.solver.patterns import PatternDatabase
from engine.speedfrog.puzzle.solver.space import StateSpace
from engine.speedfrog.puzzle.solver.threads import ALONE, Threads

_TASK = 4096  # states for one thread at a time: about a millisecond, against 50 microseconds to hand over
_UNSORTED = 1 << 24  # a full pile of fewer states grows without being sorted first, if there is room
_STRIDE = 32  # old states that are passed over with one comparison


def next_layer(
    space: StateSpace,
    parents: Array,
    bound: Bound,
    seen: Sequence[Array],
    budget: MemoryBudget,
    threads: Threads = ALONE,
) -> Array:
    """The children that meet `bound` and that no layer of `seen` holds."""

    def expand(chunk: Array) -> Array:
        return space.stored(np.concatenate([chunk[:0], *map(np.copy, children(space, chunk, bound))]))

    if len(parents) <= _TASK:
        pile = expand(parents)
        n = len(pile)
    else:
        pile, n = budget.zeros(4 * len(parents), np.uint64), 0
        for part in threads.map(expand, _chunks(parents)):
            if n + len(part) > len(pile):
                spare = budget.spare_memory
                if len(pile) > _UNSORTED or (spare is not None and 8 * pile.nbytes > spare):
                    n = _merge(pile[:n], [], threads)
                if 2 * (n + len(part)) > len(pile):  # else it would soon be full again
                    pile = _copied(pile[:n], 3 * (n + len(part)), budget)
            pile[n : n + len(part)] = part
            n += len(part)
    n = _merge(pile[:n], seen, threads)
    budget.count(n)
    return _copied(pile[:n], n, budget)


def cheapest(
    table: PatternDatabase, layer: Array, width: int, progress: bool, threads: Threads = ALONE
) -> Array:
    """The `width` states with the lowest `costs`. Ties go to the earlier state."""
    if len(layer) <= width:
        return layer
    kept, kept_costs = layer[:0], np.zeros(0, np.uint16)
    # A piece at a time, as the costs of a whole large layer would be memory that no budget counts.
    for piece in _chunks(layer, max(64 * _TASK, width)):
        fresh = threads.map(lambda chunk: costs(table, chunk, progress), _chunks(piece))
        kept, kept_costs = np.concatenate([kept, piece]), np.concatenate([kept_costs, *fresh])
        limit = np.partition(kept_costs, width - 1)[width - 1]
        keep = kept_costs < limit
        keep[np.flatnonzero(kept_costs == limit)[: width - np.count_nonzero(keep)]] = True
        kept, kept_costs = kept[keep], kept_costs[keep]
    return kept


def path_back(space: StateSpace, layers: Sequence[Array]) -> list[int]:
    """A state of each layer, each one move from the one before. The last is its layer's first."""
    path = [int(layers[-1][0])]
    for layer in reversed(layers[:-1]):
        stored = space.stored(parents := parents_of(space, path[-1]))
        path.append(int(parents[layer.take(layer.searchsorted(stored), mode="clip") == stored].min()))
    return path[::-1]


def _merge(states: Array, seen: Sequence[Array], threads: Threads) -> int:
    """Move the distinct states that no layer of `seen` holds to the front, in order. Returns their number."""

    def fresh(piece: Array) -> Array:
        piece = _distinct(piece)
        for old in seen:
            piece = piece[: _subtract(piece, old)]
        return piece

    pieces = [states]
    while len(pieces) < threads.workers and len(pieces[0]) > 16 * _TASK:
        pieces = [half for halves in threads.map(_halves, pieces) for half in halves]
    n = 0
    for piece in threads.map(fresh, pieces):
        repeat = int(n > 0 and len(piece) > 0 and piece[0] == states[n - 1])  # a cut may fall among equals
        states[n : n + len(piece) - repeat] = piece[repeat:]
        n += len(piece) - repeat
    return n


def _halves(states: Array) -> tuple[Array, Array]:
    """The lower and the upper half, parted in place."""
    states.partition(middle := len(states) // 2)
    return states[:middle], states[middle:]


def _chunks(states: Array, size: int = _TASK) -> list[Array]:
    return [states[start : start + size] for start in range(0, len(states), size)]


def _copied(states: Array, length: int, budget: MemoryBudget) -> Array:
    copy = budget.zeros(length, np.uint64)
    copy[: len(states)] = states
    return copy


def _distinct(states: Array) -> Array:
    """Sort in place, and drop the repeats."""
    states.sort()
    return states[: _drop_repeats(states)]


@kernel
def _drop_repeats(states: Array) -> int:
    n, last = 0, np.uint64(0)  # no state is zero
    for state in states:
        states[np.uint64(n)] = state
        n += state != last
        last = state
    return n


@kernel
def _subtract(states: Array, old: Array) -> int:
    """Move the states that `old` lacks to the front, and return their number."""
    n = at = 0
    for state in states:
        while at + _STRIDE < len(old) and old[np.uint64(at + _STRIDE)] < state:
            at += _STRIDE
        while at < len(old) and old[np.uint64(at)] < state:
            at += 1
        states[np.uint64(n)] = state
        n += at == len(old) or old[np.uint64(at)] != state
    return n
