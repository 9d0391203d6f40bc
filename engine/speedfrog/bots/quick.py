"""The two bots that do not look ahead, `random` and `greedy`."""

from typing import Any

import numpy as np

from engine.intrinsics import Array, Word, lowest, scramble
from engine.jit import inlined, kernel
from engine.rng import STRIDE
from engine.speedfrog.bitboard import Pads, first_of_lanes, has, is_empty, lane, load, vacant, whole_lanes
from engine.speedfrog.bots.ground import DIGITS, POINT_OF, TO_TIP, WITHIN
from engine.speedfrog.movegen import PASS, Ways, around, landings, list_moves, ways
from engine.speedfrog.referee import PLAYING, State, take_turn

OTHER, RANDOM, GREEDY = range(3)
_STEP = 1 << 21  # the merit of gaining one
_NO_MERIT = -32 * _STEP
# Alternate pads of each lane, by which the lot picks among a frog's equal landings.
_HALVES = np.array([[0x5555555555555555] * 4, [0xAAAAAAAAAAAAAAAA] * 4], np.uint64)


@inlined
def _lot(seed: int, turn: int) -> Word:
    """A turn's share of chance. It needs no state, so a game can be taken up at any turn."""
    return scramble(np.uint64(seed) + np.uint64(turn + 1) * np.uint64(STRIDE))


@kernel
def play_quickly(state: State, methods: int, seed: int, most: int, moves: Array) -> int:
    """Play up to `most` turns, while they fall to these two bots. `methods` has two bits for each clan.

    Return the turns that each clan took, in eight bits for each.
    """
    game = state[0]
    taken = 0
    for _ in range(most):
        clan = game["to_move"]
        method = methods >> 2 * clan & 3
        if game["end"] != PLAYING or method == OTHER:
            break
        own, occupied, goal = load(game["frogs"], clan), load(game["occupied"], 0), load(game["goals"], clan)
        strict, chain, chance = game["strict"], game["chain"], _lot(seed, game["turns"])
        if method == GREEDY:
            point, salt = POINT_OF[game["clans"], clan], np.int64(chance & np.uint64(0xFFFF))
            move = greedy_move(own, occupied, goal, strict, chain, point, salt, moves)
        else:
            n = list_moves(own, occupied, goal, strict, chain, moves)
            move = np.int64(moves[(chance >> np.uint64(32)) * np.uint64(n) >> np.uint64(32)]) if n else PASS
        take_turn(state, move)
        taken += 1 << 8 * clan
    return taken


@kernel
def greedy_move(
    own: Pads, occupied: Pads, goal: Pads, strict: bool, chain: bool, point: int, salt: Any, moves: Array
) -> Any:
    """The move that gains the most steps; among equals, that of the hindmost frog; then by `salt`."""
    to_tip = TO_TIP[point]
    best, hindmost = _best_jump(own, ways(occupied, goal, strict), goal, chain, point, salt)
    if best < 2 * _STEP:
        # If one of the hindmost can step forward, no other frog has a better move.
        ahead = load(WITHIN[point], max(hindmost - 1, 0))
        if not is_empty(around(own & ~ahead) & ahead & vacant(occupied)):
            own &= ~ahead
        n = list_moves(own, occupied, goal, strict, chain, moves)
        for i in range(n):
            best = max(best, _merit(to_tip, np.int64(moves[i]) >> 8, np.int64(moves[i]) & 255, salt))
        if best < _STEP:
            return (
                _towards_gap(moves, n, to_tip, goal & vacant(occupied), goal, (best ^ salt) & 0xFFFF)
                if n
                else PASS
            )
    return (best ^ salt) & 0xFFFF


@inlined
def _merit(to_tip: Array, origin: Any, to: Any, salt: Any) -> Any:
    """A number that sorts moves as `greedy` ranks them, and ends in the move's salted bits."""
    start = np.int64(to_tip[np.uint64(origin)])
    return (start - to_tip[np.uint64(to)]) * _STEP + (start << 16) + ((origin << 8 | to) ^ salt)


@inlined
def _best_jump(own: Pads, open_ways: Ways, goal: Pads, chain: bool, point: int, salt: Any) -> tuple[Any, Any]:
    """The best jump's merit, and the hindmost frog's steps. Listing the moves would cost far more."""
    hindmost: Any = 0
    best, to_tip, top = _NO_MERIT, TO_TIP[point], np.uint64(1 << 63)
    while not is_empty(own):
        frogs = first_of_lanes(own)
        own ^= frogs
        nearest = landings(frogs, open_ways, goal, chain)
        for digit in range(DIGITS.shape[1]):
            ones = load(DIGITS[point], digit)
            nearest &= ~(ones & whole_lanes(nearest & ~ones))
        nearest &= ~(load(_HALVES, salt & 1) & whole_lanes(nearest & ~load(_HALVES, salt & 1)))
        for index in range(4):
            origin, reached = 64 * index + lowest(lane(frogs, index) | top), lane(nearest, index)
            merit = _merit(to_tip, origin, 64 * index + lowest(reached | top), salt)
            best = max(best, merit if reached else _NO_MERIT)
            hindmost = max(hindmost, np.int64(to_tip[origin]) if lane(frogs, index) else 0)
    return best, hindmost


@kernel
def _towards_gap(moves: Array, n: int, to_tip: Array, gaps: Pads, goal: Pads, otherwise: int) -> int:
    """With no ground to gain, the last frogs must walk along the goal's edge to where it has room."""
    for _ in range(0 if is_empty(gaps) else 4):
        gaps |= around(gaps)
        for i in range(n):
            origin, to = np.int64(moves[i]) >> 8, np.int64(moves[i]) & 255
            if to_tip[to] == to_tip[origin] and has(gaps, int(to)) > has(gaps | goal, int(origin)):
                return int(origin << 8 | to)
    return otherwise
