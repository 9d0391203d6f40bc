"""Monte Carlo tree search, with the evaluation in place of rollouts: random games never finish.

Clans move in their real order, and each picks the branch that is best for its own side. A branch starts with
its rating as one visit, and is then picked by its mean score plus a bonus for having had few of the visits.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import is_empty
from engine.speedfrog.bots.mind import (
    ANY_RETREAT,
    NO_RETREAT,
    WHOLE,
    Mind,
    Node,
    advance,
    bring_forward,
    clan_of,
    finisher,
    move_of,
    needed,
    rate_moves,
    score_of,
    spent,
    strays,
)
from engine.speedfrog.bots.network import MOVE
from engine.speedfrog.bots.sides import is_playing, weigh
from engine.speedfrog.referee import State

TREE_SIZE = 1 << 20
_FAN = 8  # the best-rated moves of a position, which get a branch each
_CURIOSITY = MOVE // 3

# The branches that leave a position lie side by side, from index `first` on.
BRANCH = np.dtype([(name, np.int64) for name in ("candidate", "visits", "total", "parent", "first", "count")])


@kernel
def grow(state: State, mind: Mind, net: Any, nodes: Array, tree: Array, candidates: Array) -> int:
    """The move that gets the most visits within the budget."""
    game, root, node = state[0], tree[0], nodes[1]
    clan = game["to_move"]
    n = rate_moves(mind, net, nodes[0], clan, ANY_RETREAT, candidates)
    last = finisher(mind, nodes[0], clan, candidates, n)
    if last >= 0:
        return move_of(mind, candidates[last])
    root["visits"], size = 1, 1 + _branch_out(tree, 0, 1, candidates, n)
    while n > 1 and not spent(mind) and size + _FAN <= TREE_SIZE:
        at = 0
        while tree[at]["count"]:
            origin = node if at else nodes[0]
            at = _pick(tree, at)
            clan = clan_of(tree[at]["candidate"])
            advance(mind, net, origin, node, clan, move_of(mind, tree[at]["candidate"]))
        _back_up(game, mind, net, node, tree, at, candidates)
        clan = _next_clan(game, mind, node, clan)
        if clan < 0:
            break
        weigh(game, mind, clan, False)
        size += _branch_out(
            tree, at, size, candidates, rate_moves(mind, net, node, clan, NO_RETREAT, candidates)
        )
    best = root["first"]
    for at in range(best, best + root["count"]):
        if tree[at]["visits"] > tree[best]["visits"]:
            best = at
    return move_of(mind, tree[best]["candidate"])


@kernel
def _branch_out(tree: Array, at: int, first: int, candidates: Array, n: int) -> int:
    tree[at]["first"], tree[at]["count"] = first, min(n, _FAN)
    for i in range(tree[at]["count"]):
        branch, candidate = tree[first + i], bring_forward(candidates, i, n)
        branch["candidate"], branch["visits"], branch["total"] = candidate, 1, score_of(candidate)
        branch["parent"], branch["count"] = at, 0
    return tree[at]["count"]


@inlined
def _pick(tree: Array, at: int) -> int:
    bonus = int(_CURIOSITY * np.sqrt(tree[at]["visits"]))  # a square root is the same on every machine
    best, choice = -np.inf, 0
    for i in range(tree[at]["first"], tree[at]["first"] + tree[at]["count"]):
        promise = (tree[i]["total"] + bonus) / tree[i]["visits"]
        if promise > best:
            best, choice = promise, i
    return choice


@inlined
def _back_up(game: Any, mind: Mind, net: Any, node: Node, tree: Array, at: int, scratch: Array) -> None:
    """Add the position's score to each branch that leads to it, as the clan that takes the branch sees it."""
    clans, moves, scores = game["clans"], scratch, scratch[game["clans"] :]
    mover = clan_of(tree[at]["candidate"])
    for clan in range(clans):
        moves[clan] = needed(net, node, clan, mover) if mind["weights"][clan] else 0
    for clan in range(clans):
        if is_playing(game, clan):
            weigh(game, mind, clan, False)
            scores[clan] = 0
            for other in range(clans):
                scores[clan] += mind["weights"][other] * moves[other]
    while at:
        tree[at]["visits"] += 1
        tree[at]["total"] += scores[clan_of(tree[at]["candidate"])] // WHOLE
        at = tree[at]["parent"]
    tree[0]["visits"] += 1


@inlined
def _next_clan(game: Any, mind: Mind, node: Node, clan: int) -> int:
    """Whose turn follows, or -1 if all are home."""
    for _ in range(game["clans"]):
        clan = (clan + 1) % game["clans"]
        if is_playing(game, clan) and not is_empty(strays(mind, node, clan)):
            return clan
    return -1
