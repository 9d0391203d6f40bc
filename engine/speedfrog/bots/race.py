"""Once no rival can or will get in its way, a clan only has to get home fast. A beam search finds how."""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import load
from engine.speedfrog.bots.candidates import SHORT_RETREAT, finisher, move_of, rate_moves, score_of
from engine.speedfrog.bots.mind import NOBODY, Mind, forget, signed, slot_of, spent
from engine.speedfrog.bots.node import advance, key_after
from engine.speedfrog.bots.quick import greedy_move

MAX_WIDTH = 2048
NO_WAY = -1
RACE_HORIZON = 100
DASH_HORIZON = 5  # in self-play, where the rival is taken to stand still
_WIDENING = 4

# Two layers take turns. For each of their positions, `firsts` holds the move that its line began with.
BEAM = np.dtype([("heap", np.int64, MAX_WIDTH + 1), ("firsts", np.int64, (2, MAX_WIDTH))])
NODES_NEEDED = 1 + 2 * MAX_WIDTH


@kernel
def race(mind: Mind, net: Any, nodes: Array, beam: Any, candidates: Array, clan: int, horizon: int) -> int:
    """The first move of the best line of up to `horizon` moves, while all but the `runner` stand still.

    Ever wider beams look for it, and after a way home, only for a shorter one. With no budget it is `NO_WAY`.
    """
    choice, width, found = NO_WAY, 2, False
    horizon = min(horizon, mind["max_nodes"] // width)  # so that the first beam gets to its end
    while width <= MAX_WIDTH and horizon > 0 and mind["nodes"] + width <= mind["max_nodes"]:
        length, move = _sweep(mind, net, nodes, beam, candidates, clan, horizon, width)
        if length:
            choice, horizon, found = move, length - 1, True
        elif move != NO_WAY and not found:
            choice = move
        width *= _WIDENING
    return choice


@inlined
def _sweep(
    mind: Mind, net: Any, nodes: Array, beam: Any, candidates: Array, clan: int, horizon: int, width: int
) -> tuple[int, int]:
    """The length of the way home that one beam finds, or else 0, and the first move of its best line."""
    forget(mind)
    heap, firsts = beam["heap"], beam["firsts"]
    start, size, choice = 0, 1, NO_WAY
    for length in range(1, horizon + 1):
        kept, side = 0, length & 1
        for parent in range(size):
            if spent(mind):
                return 0, NO_WAY
            node = nodes[start + parent]
            n = rate_moves(mind, net, node, clan, SHORT_RETREAT, candidates)
            last = finisher(mind, node, clan, candidates, n)
            if last >= 0:
                move = firsts[1 - side, parent] if start else move_of(mind, candidates[last])
                return length, move
            for i in range(n):
                entry = score_of(candidates[i]) << 32 | parent << 16 | candidates[i] & 0xFFFF
                if (kept < width or entry > heap[1]) and _is_new(mind, node, clan, move_of(mind, entry)):
                    kept = _keep(heap, kept, width, entry)
        onward, best = 1 + side * width, heap[1]
        for i in range(kept):
            parent, move = heap[i + 1] >> 16 & 0xFFFF, move_of(mind, heap[i + 1])
            advance(mind, net, nodes[start + parent], nodes[onward + i], clan, move)
            _answer(mind, net, nodes[onward + i])
            nodes[onward + i]["key"] = key_after(nodes[start + parent], clan, move)
            firsts[side, i] = firsts[1 - side, parent] if start else move
            if heap[i + 1] >= best:
                best, choice = heap[i + 1], firsts[side, i]
        start, size = onward, kept
    return 0, choice


@inlined
def _answer(mind: Mind, net: Any, node: Any) -> None:
    """Let the `runner`, if there is one, take the most ground that it can."""
    clan = mind["runner"]
    if clan != NOBODY:
        own, occupied, goal = load(node["frogs"], clan), load(node["occupied"], 0), load(mind["goals"], clan)
        strict, chain, point = mind["strict"], mind["chain"], mind["points"][clan]
        move = greedy_move(own, occupied, goal, strict, chain, point, mind["salt"], mind["moves"][:])
        advance(mind, net, node, node, clan, move)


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
