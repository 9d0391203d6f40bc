"""Who matters to the clan that is to move: its partner, its rivals, or nobody any more."""

from typing import Any

import numpy as np

from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, is_empty, load
from engine.speedfrog.bots.nnue.network import MOVE
from engine.speedfrog.bots.search.context import FULL_WEIGHT, Context
from engine.speedfrog.bots.search.node import Node, moves_needed, refresh
from engine.speedfrog.bots.tip_distance import POINT_OF, WITHIN
from engine.speedfrog.referee import State, is_home, lacks_room

_CLEAR_LEAD = 4 * MOVE  # strong bots seldom get further apart, so `big` has seen little beyond it


@kernel
def set_up_root(state: State, ctx: Context, net: Any, root: Node, alone: bool) -> int:
    """Evaluate all clans that still play, or the mover `alone`. Return a bit for each rival."""
    game = state[0]
    rivals = set_weights(game, ctx, game["to_move"], alone)
    refresh(ctx, net, root)
    return rivals


@kernel
def set_weights(game: Any, ctx: Context, clan: int, alone: bool) -> int:
    """Set the weights of the score as `clan` sees it: all rivals together count as much as its own side."""
    rivals = friends = foes = 0
    for other in range(game["clans"]):
        ctx["weights"][other] = 0
        if other == clan or (not alone and is_playing(game, other)):
            if other % game["sides"] == clan % game["sides"]:
                ctx["weights"][other] = -FULL_WEIGHT
                friends += 1
            else:
                rivals |= 1 << other
                foes += 1
    for other in range(game["clans"]):
        if rivals >> other & 1:
            ctx["weights"][other] = min(FULL_WEIGHT * friends // foes, FULL_WEIGHT)
    ctx["node_cost"] = (friends + foes + 1) // 2  # so that a budget takes about as long at any table
    return rivals


@inlined
def is_playing(game: Any, clan: int) -> bool:
    return not (is_home(game, clan) or game["forfeited"][clan % game["sides"]])


@kernel
def is_race(state: State) -> bool:
    """Whether the mover has room in its goal, and no contact: it and all others have passed each other."""
    game = state[0]
    clan, points = game["to_move"], POINT_OF[game["clans"]]
    own = load(game["frogs"], clan)
    if lacks_room(game, clan):
        return False
    for other in range(game["clans"]):
        if other != clan and is_playing(game, other):
            theirs = load(game["frogs"], other)
            if not (_is_past(points[clan], own, theirs) and _is_past(points[other], theirs, own)):
                return False
    return True


@inlined
def _is_past(point: int, own: Pads, theirs: Pads) -> bool:
    """Whether all of `theirs` are more than a step behind the hindmost of `own`."""
    hindmost = 0
    while not is_empty(own & ~load(WITHIN[point], hindmost)):
        hindmost += 1
    return is_empty(theirs & load(WITHIN[point], hindmost + 1))


@kernel
def is_close(state: State, ctx: Context, net: Any, root: Node) -> bool:
    """Whether neither of two clans leads by much, at a root that is set up for this network."""
    clan = int(np.int64(state[0]["to_move"]))
    lead = moves_needed(ctx, net, root, 1 - clan, 1 - clan) - moves_needed(ctx, net, root, clan, 1 - clan)
    return abs(lead + MOVE // 2) < _CLEAR_LEAD
