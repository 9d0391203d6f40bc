"""Monte Carlo tree search, with short guided rollouts: random games never finish.

Clans move in their real order, and each picks the branch that is best for its own side. Where the tree ends,
all play their best-rated move until the root's clan has moved again, and the evaluation judges the result.
So all lines are judged at the same point of a round. The positions of that rollout join the tree.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import is_empty
from engine.speedfrog.bots.candidates import (
    ANY_RETREAT,
    NO_RETREAT,
    bring_forward,
    clan_of,
    finisher,
    move_of,
    rate_moves,
    score_of,
)
from engine.speedfrog.bots.mind import NOBODY, WHOLE, Mind, pay, spent
from engine.speedfrog.bots.network import MOVE
from engine.speedfrog.bots.node import Node, advance, needed, strays
from engine.speedfrog.bots.sides import is_playing, weigh
from engine.speedfrog.referee import State

TREE_SIZE = 1 << 20
_ROOT_FAN, _FAN = 12, 8  # the best-rated moves of a position, which get a branch each
_CURIOSITY = 1.5 * MOVE
_DOUBT = 1.6 * MOVE  # a move that is rated this far below the best gets a sixteenth of its share

# The branches that leave a position lie side by side, best-rated first, from index `first` on.
BRANCH = np.dtype(
    [
        ("candidate", np.int64),
        ("total", np.int64),  # of the scores of its visits, for the clan that takes it
        ("share", np.float64),  # of the curiosity
        *((name, np.int32) for name in ("visits", "parent", "first", "count")),
    ]
)


@kernel
def grow(state: State, mind: Mind, net: Any, nodes: Array, tree: Array, candidates: Array) -> int:
    """The move that gets the most visits within the budget."""
    game, root, node = state[0], tree[0], nodes[1]
    own = game["to_move"]
    n = rate_moves(mind, net, nodes[0], own, ANY_RETREAT, candidates)
    last = finisher(mind, nodes[0], own, candidates, n)
    if last >= 0:
        return move_of(mind, candidates[last])
    size = _branch_out(tree, 0, 1, candidates, n, min(n, _ROOT_FAN))
    while n > 1 and not spent(mind) and size + game["clans"] * _FAN <= TREE_SIZE:
        at, clan = 0, own
        while tree[at]["count"]:
            origin = node if at else nodes[0]
            at = _pick(tree, at)
            clan = clan_of(tree[at]["candidate"])
            advance(mind, net, origin, node, clan, move_of(mind, tree[at]["candidate"]))
        pay(mind)  # for the way down, which is all there is to a line that ends the game
        for _ in range(game["clans"]):
            clan = _next_clan(game, mind, node, clan)
            if clan == NOBODY:
                break
            weigh(game, mind, clan, False)
            moves = rate_moves(mind, net, node, clan, NO_RETREAT, candidates)
            at, size = size, _branch_out(tree, at, size, candidates, moves, min(moves, _FAN))
            advance(mind, net, node, node, clan, move_of(mind, tree[at]["candidate"]))
            if clan == own:
                break
        _back_up(game, mind, net, node, tree, at, candidates)
    best = root["first"]
    for at in range(best, best + root["count"]):
        if tree[at]["visits"] > tree[best]["visits"]:
            best = at
    return move_of(mind, tree[best]["candidate"])


@kernel
def _branch_out(tree: Array, at: int, first: int, candidates: Array, n: int, fan: int) -> int:
    """Give the best `fan` of `n` candidates a branch. Return the tree's new size."""
    tree[at]["first"], tree[at]["count"] = first, fan
    whole = 0.0
    for i in range(fan):
        branch = tree[first + i]
        branch["candidate"], branch["parent"] = bring_forward(candidates, i, n), at
        branch["visits"] = branch["total"] = branch["count"] = 0
        # Like a softmax, but an exponential is not the same on every machine.
        odds = _DOUBT / (_DOUBT + score_of(candidates[0]) - score_of(candidates[i]))
        branch["share"] = odds * odds * odds * odds
        whole += branch["share"]
    for i in range(first, first + fan):
        tree[i]["share"] /= whole
    return first + fan


@inlined
def _pick(tree: Array, at: int) -> int:
    """The branch with the best mean score, plus a bonus for having had less than its share of the visits.

    Each has one imagined visit, which scores the mean of all less what its rating falls short of the best.
    """
    first = tree[at]["first"]
    end, visits, total = first + tree[at]["count"], 0, 0
    for i in range(first, end):
        visits += tree[i]["visits"]
        total += tree[i]["total"]
    offset = total / max(visits, 1) - score_of(tree[first]["candidate"])
    bonus = _CURIOSITY * np.sqrt(visits)
    best, choice = -np.inf, first
    for i in range(first, end):
        branch = tree[i]
        imagined = score_of(branch["candidate"]) + offset
        promise = (branch["total"] + imagined + bonus * branch["share"]) / (branch["visits"] + 1)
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


@inlined
def _next_clan(game: Any, mind: Mind, node: Node, clan: int) -> int:
    """Whose turn follows, or `NOBODY` if all are home."""
    for _ in range(game["clans"]):
        clan = (clan + 1) % game["clans"]
        if is_playing(game, clan) and not is_empty(strays(mind, node, clan)):
            return clan
    return NOBODY
