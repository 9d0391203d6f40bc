"""One move of a searching bot: who counts as a rival, and which search suits the position."""

from typing import Any, NamedTuple, Self

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import count, is_empty, load, vacant
from engine.speedfrog.bots.alphabeta import FRAME, MAX_PLY, deepen
from engine.speedfrog.bots.ground import WITHIN
from engine.speedfrog.bots.mind import MIND, NODE, WHOLE, Mind, add_up, take_up
from engine.speedfrog.bots.network import aligned
from engine.speedfrog.bots.race import BEAM, NO_WAY, NODES_NEEDED, race
from engine.speedfrog.referee import State, is_home
from engine.speedfrog.rules import MAX_ROUNDS

_LONGEST_RACE = 100


class Room(NamedTuple):
    """The memory that searches work in. Nothing in it carries over from one move to the next."""

    mind: Array
    nodes: Array
    frames: Array
    beam: Array

    @classmethod
    def empty(cls) -> Self:
        room = cls(
            aligned(MIND, 1), aligned(NODE, NODES_NEEDED), aligned(FRAME, MAX_PLY + 1), aligned(BEAM, 1)
        )
        room.mind["tune"][0] = 48, 8, 0, 0, 0, 0, 0, 0
        return room


@kernel
def think(state: State, network: Array, room: Room, max_nodes: int, nanoseconds: int, chance: int) -> int:
    """The move for the clan whose turn it is."""
    game, net, mind, nodes = state[0], network[0], room.mind[0], room.nodes
    clan, rounds = game["to_move"], MAX_ROUNDS + 1 - game["round"]
    take_up(mind, game, nodes[0], max_nodes, nanoseconds, chance)
    racing = has_clear_run(mind, game, clan)
    rivals = _weigh_clans(mind, game, clan, racing)
    add_up(mind, net, nodes[0])
    if racing:
        candidates = room.frames[0]["candidates"]
        move = race(mind, net, nodes, room.beam[0], candidates, clan, min(rounds, _LONGEST_RACE))
        if move != NO_WAY:
            return move
    # The rivals have no reply in the last round if they have all had their turn in it.
    closes_round = (clan + 1) % game["clans"] == game["starter"]
    return deepen(mind, net, nodes, room.frames, clan, rivals, 2 * rounds - closes_round)


@inlined
def is_playing(game: Any, clan: int) -> bool:
    return not (is_home(game, clan) or game["forfeited"][clan % game["sides"]])


@inlined
def _weigh_clans(mind: Mind, game: Any, clan: int, racing: bool) -> int:
    """Set each clan's weight in the score, and return the rivals, with a bit for each."""
    rivals = friends = foes = 0
    for other in range(game["clans"]):
        mind["weights"][other] = 0
        if other == clan or (not racing and is_playing(game, other)):
            if other % game["sides"] == clan % game["sides"]:
                mind["weights"][other] = -WHOLE
                friends += 1
            else:
                rivals |= 1 << other
                foes += 1
    for other in range(game["clans"]):
        if rivals >> other & 1:
            mind["weights"][other] = min(WHOLE * friends // foes, WHOLE) - mind["tune"][2]
    return rivals


@kernel
def has_clear_run(mind: Mind, game: Any, clan: int) -> bool:
    """Whether the clan has room in its goal, and it and all that still play have passed each other."""
    own = load(game["frogs"], clan)
    if count(load(game["goals"], clan) & (own | vacant(load(game["occupied"], 0)))) < count(own):
        return False
    for other in range(game["clans"]):
        if other != clan and is_playing(game, other):
            theirs = load(game["frogs"], other)
            if not (
                _is_past(mind["points"][clan], own, theirs) and _is_past(mind["points"][other], theirs, own)
            ):
                return False
    return True


@inlined
def _is_past(point: int, own: Any, theirs: Any) -> bool:
    """Whether all of `theirs` are more than a step behind the hindmost of `own`."""
    hindmost = 0
    while not is_empty(own & ~load(WITHIN[point], hindmost)):
        hindmost += 1
    return is_empty(theirs & load(WITHIN[point], hindmost + 1))
