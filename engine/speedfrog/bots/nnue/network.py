"""The evaluation: a small integer NNUE that says how many moves a clan still needs.

A clan sees the pond turned so that its goal is at the top. Each frog is one input feature, which selects a
*row* of weights by its pad and by whose it is:

    rows 0-120     the clan's own frogs, by pad    `OWN`
         121-241   the opposite clan's             `OPPOSITE`
         242-362   those of the crossing clans     `CROSSING`
         363-364   the biases, by kind of goal     `POINT_BIAS`, `TIP_BIAS`
         365       zeros                           `NO_ROW`
         366-728   in a seated network, three of the four crossing clans

The rows add up to one `linear` term and to the *accumulator* of the hidden units, so a move changes both by
just two rows. The units are clipped and squared (SCReLU), and weighted by one of two output heads: for the
clan that has just moved, or for any other.

A *seated* network is trained for one number of clans. It has separate rows for every clan, and one head for
each place in the order of turns, so it knows where each frog is heading and who will get to a gap first.

The linear term and the first units give a *rough* estimate. The other, *fine* units correct it, and are
only worked out for the moves that look good.

The untrained evaluation is the same without hidden units, and with a `linear` term from distances.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from engine.intrinsics import Array
from engine.speedfrog.bitboard import SPOT, by_spot
from engine.speedfrog.board import PADS, centre, distances, mirrored, rotated
from engine.speedfrog.bots.nnue.network_file import ROWS, Network, blank
from engine.speedfrog.bots.tip_distance import TO_TIP
from engine.speedfrog.rules import SEATING, Rules, goal_pads

MOVE = 256  # one move, in the units of every score: fine enough that rounding seldom decides
CLIP = 256  # a hidden unit is clipped to 0..CLIP. A power of two, so that scaling is a shift
HEAD_SCALE = 64  # a head's weight at which a full unit counts as one move; the most is two
HEAD_LIMIT = 127  # so that a unit times its weight fits 16 bits
JUST_MOVED, WAITING = range(2)

OWN, OPPOSITE, CROSSING = (plane * len(PADS) for plane in range(3))
POINT_BIAS, TIP_BIAS, NO_ROW = range(3 * len(PADS), ROWS)
# The first row for a clan that starts 0 to 5 points clockwise of the viewer.
_SHARED = (OWN, CROSSING, CROSSING, OPPOSITE, CROSSING, CROSSING)
_APART = (OWN, CROSSING, ROWS, OPPOSITE, ROWS + len(PADS), ROWS + 2 * len(PADS))


def _view(planes: tuple[int, ...], mirror: bool) -> list[list[Array]]:
    turned = [[rotated(pad, 3 - point) for pad in PADS] for point in range(6)]
    seen = [by_spot(map(mirrored, pads) if mirror else pads) for pads in turned]
    return [[seen[a] + planes[a - b if mirror else b - a] for b in range(6)] for a in range(6)]


# A frog's row, by: whether the network is seated, whether left and right are swapped, the viewer's point, the
# frog's point and its spot.
VIEWS = np.array([[_view(planes, False), _view(planes, True)] for planes in (_SHARED, _APART)], np.uint16)


def seated_for(clans: int, network: Network) -> Network:
    """A seated network to begin training with. It gives the same ratings as `network`."""
    if network["seated"]:
        return network
    seated, points = network.copy(), SEATING[clans]
    seated["seated"] = True
    for name in "heads", "fine_heads", "head_biases":
        seated[name][0, WAITING:clans] = network[name][0, WAITING]
    for plane in {_APART[a - b] for a in points for b in points} - set(_SHARED):
        for name in "hidden", "fine", "linear":
            seated[name][0, plane : plane + len(PADS)] = network[name][0, CROSSING : CROSSING + len(PADS)]
    return seated


def bias_row(rules: Rules) -> int:
    return TIP_BIAS if rules.goal == "tip" else POINT_BIAS


@cache
def untrained(rules: Rules) -> Network:
    """Frogs should be near the tip, the hindmost above all, and should keep to the middle."""
    goal = goal_pads(0, rules.goal)
    roomy = len(goal) > rules.frogs  # then a frog in the goal need not move on to the tip

    def cost(pad: int, steps: int) -> int:
        # In the units of `MOVE`. A step costs about a quarter of one, as a move with chains gains several.
        # The square makes a straggler's step worth more than a leader's, and the middle has the most to jump.
        if pad in goal:
            return 150 + 10 * steps if roomy else 60 * steps
        return 24 + 52 * steps + 2 * steps**2 + 5 * round(2 * abs(centre(pad)[0]))

    pace = 2 if rules.jumps == "single" else 1  # without chains, a move gains two steps at most
    return _linear(pace * cost(pad, int(TO_TIP[3, SPOT[pad]])) for pad in PADS)


@cache
def by_remaining_distance(rules: Rules) -> Network:
    """What counts at the round limit. Nearness to the tip breaks ties, to make room in the goal."""
    remaining = distances(goal_pads(0, rules.goal))
    return _linear(MOVE * remaining[pad] + 4 * int(TO_TIP[3, SPOT[pad]]) for pad in PADS)


def _linear(costs: Iterable[int]) -> Network:
    network = blank()
    network["linear"][0, OWN : OWN + len(PADS)] = list(costs)
    return network
