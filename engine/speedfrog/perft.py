"""Counting move sequences, which checks and times the move generator."""

import numpy as np

from engine.errors import BadInput
from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog.bitboard import load, pack, save
from engine.speedfrog.movegen import MAX_MOVES, count_moves, list_moves, moved
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position

MAX_DEPTH = 12  # beyond it the count may overflow, and would take years


def perft(position: Position, depth: int) -> int:
    """How many sequences of `depth` moves start here. Clans move strictly in turn, and a pass is no move."""
    if not 0 <= depth <= MAX_DEPTH:
        raise BadInput(f"the depth must be 0 to {MAX_DEPTH}, not {depth}")
    if depth == 0:
        return 1
    if depth > 6:  # short kernel calls let Ctrl-C through
        return sum(perft_by_move(position, depth).values())
    rules = position.rules
    order = [(position.to_move + n) % rules.clans for n in range(rules.clans)]
    frogs = np.stack([pack(position.clans[clan]) for clan in order])
    goals = np.stack([pack(rules.goal_of(clan)) for clan in order])
    moves, left = np.empty((depth, MAX_MOVES), np.uint16), np.empty(depth, np.int64)
    return _count(frogs, goals, rules.goal_lock == "strict", rules.jumps == "chain", moves, left)


def perft_by_move(position: Position, depth: int) -> dict[Move, int]:
    """The same count split by the first move, to find where two move generators differ."""
    counts = {}
    for move in position.moves() if depth else []:
        clans = [[move[-1] if pad == move[0] else pad for pad in clan] for clan in position.clans]
        after = Position(clans, (position.to_move + 1) % len(clans), position.rules)
        counts[move] = perft(after, depth - 1)
    return counts


@kernel
def _count(frogs: Array, goals: Array, strict: bool, chain: bool, moves: Array, left: Array) -> int:
    """A depth-first walk with its own stack: at each ply, `left` moves of `moves` are still to be tried."""
    clans, last = len(frogs), len(left) - 1
    occupied = load(frogs, 0)
    for clan in range(1, clans):
        occupied |= load(frogs, clan)
    leaves = ply = clan = 0
    while True:
        own, goal = load(frogs, clan), load(goals, clan)
        if ply == last:
            leaves += count_moves(own, occupied, goal, strict, chain)
            left[ply] = 0
        else:
            left[ply] = list_moves(own, occupied, goal, strict, chain, moves[ply])
        while left[ply] == 0:
            if ply == 0:
                return leaves
            ply -= 1
            clan = clan - 1 if clan else clans - 1
            move = moves[ply, left[ply]]
            save(frogs, clan, moved(load(frogs, clan), move))
            occupied = moved(occupied, move)
        left[ply] -= 1
        move = moves[ply, left[ply]]
        save(frogs, clan, moved(load(frogs, clan), move))
        occupied = moved(occupied, move)
        ply += 1
        clan = clan + 1 if clan + 1 < clans else 0
