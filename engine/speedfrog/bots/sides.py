"""Who matters to the clan that is to move: its partner, its rivals, or nobody any more."""

from typing import Any

from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, count, is_empty, load, vacant
from engine.speedfrog.bots.ground import POINT_OF, WITHIN
from engine.speedfrog.bots.mind import WHOLE, Mind
from engine.speedfrog.bots.node import Node, add_up
from engine.speedfrog.referee import State, is_home


@kernel
def watch(state: State, mind: Mind, net: Any, root: Node, alone: bool) -> int:
    """Have the search watch all clans that still play, or the mover `alone`. Return a bit for each rival."""
    game = state[0]
    rivals = weigh(game, mind, game["to_move"], alone)
    add_up(mind, net, root)
    return rivals


@kernel
def weigh(game: Any, mind: Mind, clan: int, alone: bool) -> int:
    """Set the weights of the score as `clan` sees it: all rivals together count as much as its own side."""
    rivals = friends = foes = 0
    for other in range(game["clans"]):
        mind["weights"][other] = 0
        if other == clan or (not alone and is_playing(game, other)):
            if other % game["sides"] == clan % game["sides"]:
                mind["weights"][other] = -WHOLE
                friends += 1
            else:
                rivals |= 1 << other
                foes += 1
    for other in range(game["clans"]):
        if rivals >> other & 1:
            mind["weights"][other] = min(WHOLE * friends // foes, WHOLE)
    mind["toll"] = (friends + foes + 1) // 2
    return rivals


@inlined
def is_playing(game: Any, clan: int) -> bool:
    return not (is_home(game, clan) or game["forfeited"][clan % game["sides"]])


@kernel
def has_clear_run(state: State) -> bool:
    """Whether the mover has room in its goal, and it and all that still play have passed each other."""
    game = state[0]
    clan, points = game["to_move"], POINT_OF[game["clans"]]
    own = load(game["frogs"], clan)
    if count(load(game["goals"], clan) & (own | vacant(load(game["occupied"], 0)))) < count(own):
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
