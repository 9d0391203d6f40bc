"""Monte Carlo tree search (PUCT), with short guided rollouts: random games never finish.

Clans move in their real order, and each picks the move that is best for its own side. Where the tree ends,
all play their best-rated move until the root's clan has moved again, and the evaluation judges the result.
So all lines are judged at the same point of a round. The positions of that rollout join the tree.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import is_empty
from engine.speedfrog.bots.nnue.network import MOVE
from engine.speedfrog.bots.search.candidates import (
    ANY_RETREAT,
    NO_RETREAT,
    clan_of,
    find_finish,
    move_of,
    rate_moves,
    score_of,
)
from engine.speedfrog.bots.search.context import FULL_WEIGHT, NOBODY, Context, count_node, out_of_budget
from engine.speedfrog.bots.search.node import Node, make_move, moves_needed, outside_goal
from engine.speedfrog.bots.search.sides import is_playing, set_weights
from engine.speedfrog.referee import State

TREE_SIZE = 1 << 20  # edges, in 40 MiB; a node adds eight at most, so no level's budget fills it
# How many of a position's best-rated moves get an edge. A clan has dozens, and with all of them the tree
# would stay shallow. The root gets more, since a move that is left out there cannot be played.
_ROOT_WIDTH, _WIDTH = 12, 8
# PUCT's exploration constant. Scores are in moves and not chances to win, so it is scaled to a move.
_C_PUCT = 2.15 * MOVE
# In an edge's mean, the nth visit counts about as n to this power: later ones have seen better replies.
_RECENCY = 2
# A move that is rated this far below the best gets a sixteenth of its prior. That is flat enough for the
# search to overrule a rating that is off by part of a move.
_PRIOR_TEMPERATURE = 1.6 * MOVE
_HIGHEST = np.iinfo(np.int64).max

# The edges that leave a position lie side by side, best-rated first, from index `first` on.
EDGE = np.dtype(
    [
        ("candidate", np.int64),
        ("mean", np.float64),  # of the scores of its visits, for the clan that takes it
        ("prior", np.float64),
        *((name, np.int32) for name in ("visits", "parent", "first", "count")),
    ]
)


@kernel
def tree_search(state: State, ctx: Context, net: Any, nodes: Array, tree: Array, candidates: Array) -> int:
    """The move that gets the most visits within the budget."""
    game, root, node = state[0], tree[0], nodes[1]
    own = game["to_move"]
    n = rate_moves(ctx, net, nodes[0], own, ANY_RETREAT, candidates)
    last = find_finish(ctx, nodes[0], own, candidates, n)
    if last >= 0:
        return move_of(ctx, candidates[last])
    _list_weights(game, ctx)
    size = _expand(tree, 0, 1, candidates, n, min(n, _ROOT_WIDTH))
    while n > 1 and not out_of_budget(ctx) and size + game["clans"] * _WIDTH <= TREE_SIZE:
        at, clan = 0, own
        while tree[at]["count"]:
            origin = node if at else nodes[0]
            at = _select(tree, at)
            clan = clan_of(tree[at]["candidate"])
            make_move(ctx, net, origin, node, clan, move_of(ctx, tree[at]["candidate"]))
        count_node(ctx)  # for the way down, which is all there is to a line that ends the game
        for _ in range(game["clans"]):
            clan = _next_clan(game, ctx, node, clan)
            if clan == NOBODY:
                break
            for other in range(game["clans"]):
                ctx["weights"][other] = ctx["weights_by_clan"][clan, other]
            moves = rate_moves(ctx, net, node, clan, NO_RETREAT, candidates)
            at, size = size, _expand(tree, at, size, candidates, moves, min(moves, _WIDTH))
            make_move(ctx, net, node, node, clan, move_of(ctx, tree[at]["candidate"]))
            if clan == own:
                break
        _back_up(game, ctx, net, node, tree, at, candidates)
    best = root["first"]
    for at in range(best, best + root["count"]):
        if tree[at]["visits"] > tree[best]["visits"]:
            best = at
    return move_of(ctx, tree[best]["candidate"])


@inlined
def _list_weights(game: Any, ctx: Context) -> None:
    for clan in range(game["clans"]):
        if is_playing(game, clan):
            set_weights(game, ctx, clan, False)
            for other in range(game["clans"]):
                ctx["weights_by_clan"][clan, other] = ctx["weights"][other]


@kernel
def _expand(tree: Array, at: int, first: int, candidates: Array, n: int, width: int) -> int:
    """Give the best `width` of `n` candidates an edge. Return the tree's new size."""
    tree[at]["first"], tree[at]["count"] = first, width
    whole, candidate = 0.0, _HIGHEST
    for i in range(width):
        edge = tree[first + i]
        candidate = _best_below(candidates, n, candidate)
        edge["candidate"], edge["parent"] = candidate, at
        edge["visits"] = edge["mean"] = edge["count"] = 0
        behind = score_of(tree[first]["candidate"]) - score_of(candidate)
        # Like a softmax, but an exponential is not the same on every machine.
        odds = _PRIOR_TEMPERATURE / (_PRIOR_TEMPERATURE + behind)
        edge["prior"] = odds * odds * odds * odds
        whole += edge["prior"]
    for i in range(first, first + width):
        tree[i]["prior"] /= whole
    return first + width


@inlined
def _best_below(candidates: Array, n: int, limit: int) -> int:
    """No two candidates are equal. Without a branch or a swap, this runs on the vector unit."""
    best = -_HIGHEST
    for i in range(n):
        candidate = candidates[np.uint64(i)]
        best = max(best, candidate if candidate < limit else -_HIGHEST)
    return best


@inlined
def _select(tree: Array, at: int) -> int:
    """PUCT: the edge with the best mean score, plus a bonus for having had fewer visits than its prior asks.

    For first-play urgency, each has one virtual visit. It scores the mean of all, less what the edge's rating
    falls short of the best.
    """
    first = tree[at]["first"]
    end, visits, total = first + tree[at]["count"], 0, 0.0
    for i in range(first, end):
        visits += tree[i]["visits"]
        total += tree[i]["visits"] * tree[i]["mean"]
    offset = total / max(visits, 1) - score_of(tree[first]["candidate"])
    bonus = _C_PUCT * np.sqrt(visits)
    best, choice = -np.inf, first
    for i in range(first, end):
        edge = tree[i]
        virtual = score_of(edge["candidate"]) + offset
        puct = (edge["visits"] * edge["mean"] + virtual + bonus * edge["prior"]) / (edge["visits"] + 1)
        if puct > best:
            best, choice = puct, i
    return choice


@inlined
def _back_up(game: Any, ctx: Context, net: Any, node: Node, tree: Array, at: int, scratch: Array) -> None:
    """Add the position's score to each edge that leads to it, as the clan that takes the edge sees it."""
    clans, moves, scores = game["clans"], scratch, scratch[game["clans"] :]
    mover = clan_of(tree[at]["candidate"])
    for clan in range(clans):
        moves[clan] = moves_needed(ctx, net, node, clan, mover) if ctx["weights"][clan] else 0
    for clan in range(clans):
        scores[clan] = 0
        for other in range(clans):
            scores[clan] += ctx["weights_by_clan"][clan, other] * moves[other]
    while at:
        edge = tree[at]
        edge["visits"] += 1
        score = scores[clan_of(edge["candidate"])] / FULL_WEIGHT
        edge["mean"] += (score - edge["mean"]) * (1 + _RECENCY) / (edge["visits"] + _RECENCY)
        at = edge["parent"]


@inlined
def _next_clan(game: Any, ctx: Context, node: Node, clan: int) -> int:
    """Whose turn follows, or `NOBODY` if all are home."""
    for _ in range(game["clans"]):
        clan = clan + 1 if clan + 1 < game["clans"] else 0
        if ctx["weights"][clan] and not is_empty(outside_goal(ctx, node, clan)):
            return clan
    return NOBODY
