"""Listing and rating a clan's moves, which is where a search spends its time.

A *candidate* is a rated move in one number, which sorts by score: see `score_of`, `clan_of`, `move_of`.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import count, has, load
from engine.speedfrog.bots.ground import LENGTH, TO_TIP
from engine.speedfrog.bots.mind import WHOLE, Mind, pay
from engine.speedfrog.bots.network import JUST_MOVED, MOVE, ROW, WAITING
from engine.speedfrog.bots.node import Node, strays
from engine.speedfrog.bots.units import read_out
from engine.speedfrog.movegen import PASS, list_moves

# The steps that a move may lose. As NumPy numbers they share one compiled `rate_moves`.
NO_RETREAT, SHORT_RETREAT, ANY_RETREAT = np.array([0, 1, LENGTH])
MARGIN = MOVE // 3  # a move whose rough rating is this near the best gets a fine one


@kernel
def rate_moves(mind: Mind, net: Any, node: Node, clan: int, retreat: int, out: Array) -> int:
    """Write a clan's moves to `out` as candidates, and return their number. This is what costs a node.

    Scores are as the clan's side sees them. Moves that lose more than `retreat` steps are left out, though
    one always remains. With no move, the one candidate is a pass.
    """
    pay(mind)
    sign = 1 if mind["weights"][clan] < 0 else -1
    n = _onward_moves(mind, node, clan, retreat)
    moves = mind["moves"]
    for i in range(n):
        out[i] = 0
    for viewer in range(mind["clans"]):
        weight = sign * mind["weights"][viewer]
        if not weight:
            continue
        rows = ROW[mind["points"][viewer], mind["points"][clan]]
        head = JUST_MOVED if viewer == clan else WAITING
        before = node["linear"][viewer] + net["head_biases"][head] + (MOVE if viewer == clan else 0)
        for i in range(n):
            left, reached = rows[moves[i] >> 8], rows[moves[i] & 255]
            after = before + net["linear"][reached] - net["linear"][left]
            if net["learned"]:
                hidden = net["hidden"]
                after += read_out(net["heads"], head, node["sums"], viewer, hidden, reached, hidden, left)
            out[i] += weight * after
    if net["learned"]:
        _refine(mind, net, node, clan, sign, out, n)
    for i in range(n):
        out[i] = out[i] // WHOLE << 32 | clan << 16 | moves[i] ^ mind["salt"]
    return n


@inlined
def _refine(mind: Mind, net: Any, node: Node, clan: int, sign: int, scores: Array, n: int) -> None:
    """Correct the best rough scores by the fine units. The others get the correction of the very best."""
    best = 0
    for i in range(n):
        best = i if scores[i] > scores[best] else best
    least = scores[best] - WHOLE * mind["margin"]
    usual = _correction(mind, net, node, clan, mind["moves"][best])
    for i in range(n):
        near = scores[i] >= least and i != best
        scores[i] += sign * (_correction(mind, net, node, clan, mind["moves"][i]) if near else usual)


@inlined
def _correction(mind: Mind, net: Any, node: Node, clan: int, move: int) -> int:
    """What the fine units add to the score after a move."""
    total, fine, heads = 0, net["fine"], net["fine_heads"]
    for viewer in range(mind["clans"]):
        weight = mind["weights"][viewer]
        if weight:
            rows = ROW[mind["points"][viewer], mind["points"][clan]]
            head = JUST_MOVED if viewer == clan else WAITING
            left, reached = rows[move >> 8], rows[move & 255]
            total += weight * read_out(heads, head, node["fine"], viewer, fine, reached, fine, left)
    return total


@inlined
def _onward_moves(mind: Mind, node: Node, clan: int, retreat: int) -> int:
    moves, to_tip = mind["moves"], TO_TIP[mind["points"][clan]]
    own, occupied, goal = load(node["frogs"], clan), load(node["occupied"], 0), load(mind["goals"], clan)
    legal = list_moves(own, occupied, goal, mind["strict"], mind["chain"], moves)
    if legal == 0:
        moves[0] = PASS  # from the bank to the bank, which changes nothing
        return 1
    last, n = moves[legal - 1], 0
    for i in range(legal):
        move = moves[np.uint64(n)] = moves[i]
        n += to_tip[move & 255] <= to_tip[move >> 8] + retreat
    if n == 0:
        moves[0] = last
    return max(n, 1)


@inlined
def finisher(mind: Mind, node: Node, clan: int, candidates: Array, n: int) -> int:
    """The index of a candidate that brings the clan's last frog home, or -1."""
    outside, goal = strays(mind, node, clan), load(mind["goals"], clan)
    if count(outside) == 1:
        for i in range(n):
            move = move_of(mind, candidates[i])
            if has(outside, move >> 8) & has(goal, move & 255):
                return i
    return -1


@inlined
def score_of(candidate: int) -> int:
    return candidate >> 32


@inlined
def clan_of(candidate: int) -> int:
    return candidate >> 16 & 7


@inlined
def move_of(mind: Mind, candidate: int) -> int:
    return (candidate ^ mind["salt"]) & 0xFFFF


def ratings(mind: Mind, candidates: Array) -> dict[int, int]:
    """Each candidate's score by its move, for plain Python."""
    return dict(
        zip(((candidates ^ mind["salt"]) & 0xFFFF).tolist(), (candidates >> 32).tolist(), strict=True)
    )


@inlined
def bring_forward(candidates: Array, place: int, n: int) -> int:
    """Swap the best of the candidates from `place` on into that place, and return it."""
    best, at = candidates[place], place
    for i in range(place + 1, n):
        if candidates[np.uint64(i)] > best:
            best, at = candidates[np.uint64(i)], i
    candidates[at], candidates[place] = candidates[place], best
    return best
