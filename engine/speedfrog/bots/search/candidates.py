"""Listing and rating a clan's moves, which is where a search spends its time.

A *candidate* is a rated move in one number, which sorts by score. `pack_candidate` makes one.

    bits 0-15    the move, XORed with the context's `tie_break`   `move_of`
         16-18   the clan that makes it                           `clan_of`; with the move, `turn_of`
         32-63   the score, signed                                `score_of`
"""

from inspect import unwrap
from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import count, has, load
from engine.speedfrog.bots.nnue.network import MOVE, VIEWS
from engine.speedfrog.bots.nnue.network_file import ROUGH
from engine.speedfrog.bots.nnue.simd import output_layer
from engine.speedfrog.bots.search.context import FULL_WEIGHT, Context, count_node
from engine.speedfrog.bots.search.node import Node, head_of, outside_goal, view_of
from engine.speedfrog.bots.tip_distance import LENGTH, TO_TIP
from engine.speedfrog.movegen import MOVE_BITS, MOVE_MASK, PASS, destination_of, list_moves, origin_of

# The steps that a move may lose. As NumPy numbers they share one compiled `rate_moves`.
NO_RETREAT, SHORT_RETREAT, ANY_RETREAT = np.array([0, 1, LENGTH])
# A move whose rough rating is this near the best gets a fine one. That costs three times as much as the
# rough one, and the moves further down are seldom played.
FINE_MARGIN = MOVE // 3
TURN_MASK = (1 << 19) - 1


@kernel
def rate_moves(ctx: Context, net: Any, node: Node, clan: int, retreat: int, out: Array) -> int:
    """Write a clan's moves to `out` as candidates, and return their number. This is what costs a node.

    Scores are as the clan's side sees them. Moves that lose more than `retreat` steps are left out, though
    one always remains. `ANY_RETREAT` is for the root, and keeps to the context's root moves if it has any.
    With no move, the one candidate is a pass.
    """
    count_node(ctx)
    sign = 1 if ctx["weights"][clan] < 0 else -1
    n = _onward_moves(ctx, node, clan, retreat)
    moves = ctx["moves"]
    for i in range(n):
        out[i] = 0
    for viewer in range(ctx["clans"]):
        weight = sign * ctx["weights"][viewer]
        if not weight:
            continue
        rows = VIEWS[view_of(ctx, net, viewer, clan)]
        head = head_of(ctx, net, viewer, clan)
        before = node["linear"][viewer] + net["head_biases"][head] + (MOVE if viewer == clan else 0)
        for i in range(n):
            left, reached = rows[origin_of(moves[i])], rows[destination_of(moves[i])]
            after = before + net["linear"][reached] - net["linear"][left]
            if net["learned"]:
                hidden = net["hidden"]
                after += output_layer(
                    ROUGH, net["heads"], head, node["rough_acc"], viewer, hidden, reached, hidden, left
                )
            out[i] += weight * after
    if net["learned"]:
        _refine(ctx, net, node, clan, sign, out, n)
    for i in range(n):
        out[i] = pack_candidate(ctx, out[i] // FULL_WEIGHT, clan, np.int64(moves[i]))
    return n


@inlined
def _refine(ctx: Context, net: Any, node: Node, clan: int, sign: int, scores: Array, n: int) -> None:
    """Correct the best rough scores by the fine units. The others get the correction of the very best."""
    top = scores[0] << MOVE_BITS
    for i in range(n):
        top = max(top, (scores[i] << MOVE_BITS) + MOVE_MASK - i)
    best, least = MOVE_MASK - (top & MOVE_MASK), (top >> MOVE_BITS) - FULL_WEIGHT * ctx["fine_margin"]
    usual = _correction(ctx, net, node, clan, ctx["moves"][best])
    near, count_near = ctx["spare"], 0
    for i in range(n):  # without a branch, as the processor cannot guess which moves are near
        near[np.uint64(count_near)] = i
        count_near += (scores[i] >= least) & (i != best)
        scores[i] += sign * usual
    for i in range(count_near):
        scores[near[i]] += sign * (_correction(ctx, net, node, clan, ctx["moves"][near[i]]) - usual)


@inlined
def _correction(ctx: Context, net: Any, node: Node, clan: int, move: int) -> int:
    """What the fine units add to the score after a move."""
    total, fine, heads = 0, net["fine"], net["fine_heads"]
    for viewer in range(ctx["clans"]):
        weight = ctx["weights"][viewer]
        if weight:
            rows = VIEWS[view_of(ctx, net, viewer, clan)]
            head = head_of(ctx, net, viewer, clan)
            left, reached = rows[origin_of(move)], rows[destination_of(move)]
            total += weight * output_layer(
                net["fine_units"], heads, head, node["fine_acc"], viewer, fine, reached, fine, left
            )
    return total


@inlined
def _onward_moves(ctx: Context, node: Node, clan: int, retreat: int) -> int:
    moves, to_tip = ctx["moves"], TO_TIP[ctx["points"][clan]]
    if retreat == ANY_RETREAT and clan == ctx["root_clan"] and ctx["root_count"]:
        for i in range(ctx["root_count"]):
            moves[i] = ctx["root_moves"][i]
        return ctx["root_count"]
    own, occupied, goal = load(node["frogs"], clan), load(node["occupied"], 0), load(ctx["goals"], clan)
    legal = list_moves(own, occupied, goal, ctx["strict"], ctx["chain"], ctx["spare"][:])
    if legal == 0:
        moves[0] = PASS  # from the bank to the bank, which changes nothing
        return 1
    last, n = ctx["spare"][legal - 1], 0
    for i in range(legal):
        move = moves[np.uint64(n)] = ctx["spare"][i]
        n += to_tip[destination_of(move)] <= to_tip[origin_of(move)] + retreat
    if n == 0:
        moves[0] = last
    return max(n, 1)


@inlined
def find_finish(ctx: Context, node: Node, clan: int, candidates: Array, n: int) -> int:
    """The index of a candidate that brings the clan's last frog home or fills its goal, or -1."""
    outside, goal = outside_goal(ctx, node, clan), load(ctx["goals"], clan)
    if count(outside) == 1 or (ctx["filled"] and count(goal & ~load(node["occupied"], 0)) == 1):
        for i in range(n):
            move = move_of(ctx, candidates[i])
            if has(outside, origin_of(move)) & has(goal, destination_of(move)):
                return i
    return -1


@inlined
def pack_candidate(ctx: Context, score: int, clan: int, move: Any) -> int:
    return score << 32 | clan << MOVE_BITS | move ^ ctx["tie_break"]


@inlined
def turn_of(candidate: int) -> int:
    """The candidate without its score."""
    return candidate & TURN_MASK


@inlined
def score_of(candidate: int) -> int:
    return candidate >> 32


@inlined
def clan_of(candidate: int) -> int:
    return candidate >> MOVE_BITS & 7


@inlined
def move_of(ctx: Context, candidate: int) -> int:
    return (candidate ^ ctx["tie_break"]) & MOVE_MASK


def ratings(ctx: Context, candidates: Any) -> dict[int, int]:
    """Each candidate's score by its move, for plain Python. Uncompiled, the accessors take whole arrays."""
    moves, scores = unwrap(move_of)(ctx, candidates), unwrap(score_of)(candidates)
    return dict(zip(moves.tolist(), scores.tolist(), strict=True))


@inlined
def pick_best(candidates: Array, place: int, n: int) -> int:
    """Swap the best of the candidates from `place` on into that place, and return it."""
    best, at = candidates[place], place
    for i in range(place + 1, n):
        if candidates[np.uint64(i)] > best:
            best, at = candidates[np.uint64(i)], i
    candidates[at], candidates[place] = candidates[place], best
    return best
