"""Positions, moves and results as numbers for machine learning, in the environment and in training data.

Each clan sees the pond turned so that its own home is at the top, as clan 0 does.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from engine.errors import IllegalMove
from engine.intrinsics import Array
from engine.speedfrog.board import PADS, rotated
from engine.speedfrog.match import Match
from engine.speedfrog.notation import Move
from engine.speedfrog.rules import MAX_ROUNDS, Rules

PASS_ACTION = len(PADS) ** 2  # the others are 121 times the origin, plus the destination
ACTIONS = PASS_ACTION + 1


def observation_shape(rules: Rules) -> tuple[int, int]:
    return rules.clans + 1, len(PADS)


def observation(match: Match, clan: int) -> Array:
    """A row of pads for each clan, from this one on, and a last row that holds the share of rounds played."""
    rules, frogs = match.rules, match.position.clans
    rows, seen = np.zeros(observation_shape(rules), np.float32), _turned(-rules.point_of(clan))
    for later in range(rules.clans):
        rows[later, [seen[pad] for pad in frogs[(clan + later) % rules.clans]]] = 1
    rows[-1] = (match.round - 1) / MAX_ROUNDS
    return rows


def action_mask(match: Match, clan: int) -> Array:
    """1 for each legal action. It is all 0 unless it is the clan's turn."""
    mask = np.zeros(ACTIONS, np.int8)
    if not match.over and match.to_move == clan:
        mask[[action_of_move(match.rules, clan, move) for move in match.position.moves() or [()]]] = 1
    return mask


def action_of_move(rules: Rules, clan: int, move: Sequence[int]) -> int:
    seen = _turned(-rules.point_of(clan))
    return len(PADS) * seen[move[0]] + seen[move[-1]] if len(move) else PASS_ACTION


def move_of_action(rules: Rules, clan: int, action: Any) -> Move:
    """The move's two ends on the pond as it really lies."""
    if action is None or np.ndim(action) or not 0 <= action < ACTIONS or action != int(action):
        raise IllegalMove(f"an action is a whole number from 0 to {ACTIONS - 1}, not {action!r}")
    real = _turned(rules.point_of(clan))
    return () if action == PASS_ACTION else tuple(real[pad] for pad in divmod(int(action), len(PADS)))


def rewards(rules: Rules, places: Sequence[int]) -> list[float]:
    """For each clan, the share of rival sides that it beat, less the share that beat it. They add up to 0."""
    sides = places[: rules.sides]
    return [sum((other > own) - (other < own) for other in sides) / (len(sides) - 1) for own in places]


@cache
def _turned(points: int) -> tuple[int, ...]:
    return tuple(rotated(pad, points) for pad in PADS)
