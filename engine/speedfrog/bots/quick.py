"""The two bots that do not look ahead, `random` and `greedy`."""

from typing import Any

import numpy as np

from engine.intrinsics import Array, Word, scramble
from engine.jit import inlined, kernel
from engine.rng import STRIDE
from engine.speedfrog.bitboard import Pads, has, is_empty, load, vacant
from engine.speedfrog.bots.ground import POINT_OF, TO_TIP
from engine.speedfrog.movegen import PASS, around, list_moves
from engine.speedfrog.referee import PLAYING, State, take_turn

OTHER, RANDOM, GREEDY = range(3)


@inlined
def lot(seed: int, turn: int) -> Word:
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
        n = list_moves(own, occupied, goal, game["strict"], game["chain"], moves)
        chance = lot(seed, game["turns"])
        if n == 0:
            move = PASS
        elif method == RANDOM:
            move = int(np.int64(moves[(chance >> np.uint64(32)) * np.uint64(n) >> np.uint64(32)]))
        else:
            move = _greediest(moves, n, TO_TIP[POINT_OF[game["clans"], clan]], occupied, goal, chance)
        take_turn(state, move)
        taken += 1 << 8 * clan
    return taken


@inlined
def _greediest(moves: Array, n: int, to_tip: Array, occupied: Pads, goal: Pads, chance: Word) -> Any:
    """The move that gains the most steps; among equals, that of the hindmost frog; then by lot."""
    salt = np.int64(chance & np.uint64(0xFFFF))
    best = -1 << 40
    for i in range(n):
        move = np.int64(moves[i])
        merit = 33 * np.int64(to_tip[move >> 8]) - 32 * np.int64(to_tip[move & 255])
        best = max(best, int(merit << 16 | move ^ salt))
    choice = int(best ^ salt) & 0xFFFF
    if best >> 21 == 0:
        return _towards_gap(moves, n, to_tip, goal & vacant(occupied), goal, choice)
    return choice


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
