"""Once no rival can get in its way, a clan only has to get home fast. A beam search finds how."""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bots.mind import (
    Mind,
    advance,
    finisher,
    forget,
    key_after,
    move_of,
    rate_moves,
    score_of,
    signed,
    slot_of,
    spent,
)

MAX_WIDTH = 2048
NO_WAY = -1
_WIDENING = 4

# Two layers take turns. For each of their positions, `firsts` holds the move that its line began with.
BEAM = np.dtype([("heap", np.int64, MAX_WIDTH + 1), ("firsts", np.int64, (2, MAX_WIDTH))])
NODES_NEEDED = 1 + 2 * MAX_WIDTH


@kernel
def race(mind: Mind, net: Any, nodes: Array, beam: Any, candidates: Array, clan: int, rounds: int) -> int:
    """The first move of the shortest way home that ever wider beams find in the budget, or `NO_WAY`."""
    choice, width = NO_WAY, 2
    while width <= MAX_WIDTH and rounds > 0 and not spent(mind):
        length, move = _sweep(mind, net, nodes, beam, candidates, clan, rounds, width)
        if move != NO_WAY:
            choice, rounds = move, length - 1
        width *= _WIDENING
    return choice


@inlined
def _sweep(
    mind: Mind, net: Any, nodes: Array, beam: Any, candidates: Array, clan: int, rounds: int, width: int
) -> tuple[int, int]:
    """Look for a way home in `rounds` moves or fewer. Return its length and its first move."""
    forget(mind)
    heap, firsts = beam["heap"], beam["firsts"]
    start, size = 0, 1
    for length in range(1, rounds + 1):
        kept, side = 0, length & 1
        for parent in range(size):
            if spent(mind):
                return 0, NO_WAY
            node = nodes[start + parent]
            n = rate_moves(mind, net, node, clan, 1, 1, candidates)
            last = finisher(mind, node, clan, candidates, n)
            if last >= 0:
                move = firsts[1 - side, parent] if start else move_of(mind, candidates[last])
                return length, move
            for i in range(n):
                entry = score_of(candidates[i]) << 32 | parent << 16 | candidates[i] & 0xFFFF
                if (kept < width or entry > heap[1]) and _is_new(mind, node, clan, move_of(mind, entry)):
                    kept = _keep(heap, kept, width, entry)
        onward = 1 + side * width
        for i in range(kept):
            parent, move = heap[i + 1] >> 16 & 0xFFFF, move_of(mind, heap[i + 1])
            advance(mind, net, nodes[start + parent], nodes[onward + i], clan, move)
            nodes[onward + i]["key"] = key_after(nodes[start + parent], clan, move)
            firsts[side, i] = firsts[1 - side, parent] if start else move
        start, size = onward, kept
    return 0, NO_WAY


@inlined
def _is_new(mind: Mind, node: Any, clan: int, move: int) -> bool:
    """Whether this sweep comes to the position after `move` for the first time."""
    key = key_after(node, clan, move)
    entry = mind["table"][slot_of(key)]
    seen, entry[0] = entry[0], signed(mind, key)
    return seen != entry[0]


@inlined
def _keep(heap: Array, kept: int, width: int, entry: int) -> int:
    """Add to a heap that has its worst entry at index 1, and drops that one when full. Return its size."""
    if kept < width:
        at = kept = kept + 1
        while at > 1 and heap[at >> 1] > entry:
            heap[at] = heap[at >> 1]
            at >>= 1
    else:
        at = 1
        while 2 * at <= kept:
            below = 2 * at + (2 * at < kept and heap[2 * at + 1] < heap[2 * at])
            if heap[below] >= entry:
                break
            heap[at] = heap[below]
            at = below
    heap[at] = entry
    return kept
