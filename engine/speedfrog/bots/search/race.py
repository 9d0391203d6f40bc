"""Once no rival can or will get in its way, a clan only has to get home fast. A beam search finds how.

A heap keeps the best children of a layer. Its entries are candidates that name a parent in place of a clan:

    bits 0-15    the move, XORed with the context's `tie_break`   `move_of`
         16-31   the parent's index in its layer                  `_parent_of`
         32-63   the score, signed, by which entries sort
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bots.search import table
from engine.speedfrog.bots.search.candidates import SHORT_RETREAT, find_finish, move_of, rate_moves, score_of
from engine.speedfrog.bots.search.context import NO_MOVE, Context, clear_table, out_of_budget
from engine.speedfrog.bots.search.node import key_after, make_move
from engine.speedfrog.movegen import MOVE_BITS, MOVE_MASK

MAX_WIDTH = 2048  # 25 layers this wide take all of `strong`'s nodes
RACE_HORIZON = 100  # moves: in effect no limit, as even `greedy` gets home alone within them
DASH_HORIZON = 5  # short, since the rival does not really stand still
_WIDENING = 4  # so all the narrower beams together cost a third of the last

# Two layers take turns. `first_moves` holds the move that each position's line began with. `length` is the
# number of moves in the shortest way home that the last race found, or 0 if it found none.
BEAM = np.dtype(
    [("heap", np.int64, MAX_WIDTH + 1), ("first_moves", np.int64, (2, MAX_WIDTH)), ("length", np.int64)]
)
BEAM_NODES = 1 + 2 * MAX_WIDTH


@kernel
def race(ctx: Context, net: Any, nodes: Array, beam: Any, candidates: Array, clan: int, horizon: int) -> int:
    """The first move of the best line of up to `horizon` moves, while all other frogs stand still.

    Ever wider beams look for it, and after a way home, only for a shorter one. No budget gives `NO_MOVE`.
    """
    choice, width, beam["length"] = NO_MOVE, 2, 0
    horizon = min(horizon, ctx["max_nodes"] // width)  # so that the first beam gets to its end
    while width <= MAX_WIDTH and horizon > 0 and ctx["nodes"] + width <= ctx["max_nodes"]:
        length, move = _beam_search(ctx, net, nodes, beam, candidates, clan, horizon, width)
        if length:
            choice, horizon, beam["length"] = move, length - 1, length
        elif move != NO_MOVE and not beam["length"]:
            choice = move
        width *= _WIDENING
    return choice


@inlined
def _beam_search(
    ctx: Context, net: Any, nodes: Array, beam: Any, candidates: Array, clan: int, horizon: int, width: int
) -> tuple[int, int]:
    """The length of the way home that one beam finds, or else 0, and the first move of its best line."""
    clear_table(ctx)
    heap, first_moves = beam["heap"], beam["first_moves"]
    start, size, choice = 0, 1, NO_MOVE
    for length in range(1, horizon + 1):
        kept, side = 0, length & 1
        for parent in range(size):
            if out_of_budget(ctx):
                return 0, NO_MOVE
            node = nodes[start + parent]
            n = rate_moves(ctx, net, node, clan, SHORT_RETREAT, candidates)
            last = find_finish(ctx, node, clan, candidates, n)
            if last >= 0:
                move = first_moves[1 - side, parent] if start else move_of(ctx, candidates[last])
                return length, move
            for i in range(n):
                entry = _pack_entry(candidates[i], parent)
                if (kept < width or entry > heap[1]) and _is_new(ctx, node, clan, move_of(ctx, entry)):
                    kept = _heap_push(heap, kept, width, entry)
        onward, best = 1 + side * width, heap[1]
        for i in range(kept):
            parent, move = _parent_of(heap[i + 1]), move_of(ctx, heap[i + 1])
            make_move(ctx, net, nodes[start + parent], nodes[onward + i], clan, move)
            nodes[onward + i]["key"] = key_after(nodes[start + parent], clan, move)
            first_moves[side, i] = first_moves[1 - side, parent] if start else move
            if heap[i + 1] >= best:
                best, choice = heap[i + 1], first_moves[side, i]
        start, size = onward, kept
    return 0, choice


@inlined
def _pack_entry(candidate: int, parent: int) -> int:
    return score_of(candidate) << 32 | parent << MOVE_BITS | candidate & MOVE_MASK


@inlined
def _parent_of(entry: int) -> int:
    return entry >> MOVE_BITS & 0xFFFF


@inlined
def _is_new(ctx: Context, node: Any, clan: int, move: int) -> bool:
    """Whether this beam comes to the position after `move` for the first time."""
    return table.visit(ctx, key_after(node, clan, move))


@inlined
def _heap_push(heap: Array, kept: int, width: int, entry: int) -> int:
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
