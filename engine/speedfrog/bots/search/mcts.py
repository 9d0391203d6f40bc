"""Monte Carlo tree search (PUCT), with short guided rollouts: random games never finish.

Clans move in their real order, and each picks the move that is best for its own side. Where the tree ends,
all play their best-rated move until the root's clan has moved again, and the evaluation judges the result.
So all lines are judged at the same point of a round. The positions of that rollout join the tree.

The rivals may choose by another network than the root's clan. A search has to foresee their moves, and the
network that plays best is not the one that foresees best.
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
from engine.speedfrog.bots.search.node import Node, make_move, moves_needed, outside_goal, refresh
from engine.speedfrog.bots.search.sides import is_playing, set_weights
from engine.speedfrog.movegen import PASS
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
def tree_search(
    state: State,
    ctx: Context,
    nets: tuple[Any, Any],
    apart: bool,
    nodes: Array,
    tree: Array,
    candidates: Array,
) -> int:
    """The move that gets the most visits within the budget.

    `nets` are the networks of the root's clan and of its rivals. `apart` says whether they differ.
    """
    game, root, own = state[0], tree[0], state[0]["to_move"]
    n = rate_moves(ctx, nets[0], nodes[0], own, ANY_RETREAT, candidates)
    last = find_finish(ctx, nodes[0], own, candidates, n)
    if last >= 0:
        return move_of(ctx, candidates[last])
    # Each network has its own accumulators: for the root, and for the position that a line has reached.
    roots, reached = (nodes[0], nodes[2]), (nodes[1], nodes[3])
    if apart:
        make_move(ctx, nets[0], roots[0], roots[1], NOBODY, PASS)
        refresh(ctx, nets[1], roots[1])
    _list_weights(game, ctx)
    size = _expand(tree, 0, 1, candidates, n, min(n, _ROOT_WIDTH))
    while n > 1 and not out_of_budget(ctx) and size + game["clans"] * _WIDTH <= TREE_SIZE:
        at, clan = 0, own
        while tree[at]["count"]:
            origins = reached if at else roots
            at = _select(tree, at)
            clan = _take(ctx, nets, apart, origins, reached, tree[at]["candidate"])
        count_node(ctx)  # for the way down, which is all there is to a line that ends the game
        for _ in range(game["clans"]):
            clan = _next_clan(game, ctx, reached[0], clan)
            if clan == NOBODY:
                break
            for other in range(game["clans"]):
                ctx["weights"][other] = ctx["weights_by_clan"][clan, other]
            net, node = (nets[1], reached[1]) if apart and clan != own else (nets[0], reached[0])
            moves = rate_moves(ctx, net, node, clan, NO_RETREAT, candidates)
            at, size = size, _expand(tree, at, size, candidates, moves, min(moves, _WIDTH))
            if _take(ctx, nets, apart, reached, reached, tree[at]["candidate"]) == own:
                break
        mover, scores = clan_of(tree[at]["candidate"]), candidates
        _judge(ctx, nets[0], reached[0], mover, scores)
        if apart:
            own_score = scores[own]
            _judge(ctx, nets[1], reached[1], mover, scores)
            scores[own] = own_score
        _back_up(tree, at, scores)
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
def _take(
    ctx: Context,
    nets: tuple[Any, Any],
    apart: bool,
    origins: tuple[Node, Node],
    nodes: tuple[Node, Node],
    candidate: int,
) -> int:
    """Make an edge's move for each network, and return the clan whose move it is."""
    clan, move = clan_of(candidate), move_of(ctx, candidate)
    make_move(ctx, nets[0], origins[0], nodes[0], clan, move)
    if apart:
        make_move(ctx, nets[1], origins[1], nodes[1], clan, move)
    return clan


@kernel
def _judge(ctx: Context, net: Any, node: Node, mover: int, scores: Array) -> None:
    """Write the position's score as each clan sees it."""
    scores[: ctx["clans"]] = 0
    for other in range(ctx["clans"]):
        if ctx["weights"][other]:
            moves = moves_needed(ctx, net, node, other, mover)
            for clan in range(ctx["clans"]):
                scores[clan] += ctx["weights_by_clan"][clan, other] * moves


@inlined
def _back_up(tree: Array, at: int, scores: Array) -> None:
    """Add a position's score to each edge that leads to it, as the clan that takes the edge sees it."""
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
