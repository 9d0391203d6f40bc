"""One clan's turn, in plain Python terms: which moves it has, and why another is not among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from engine.errors import IllegalMove
from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog.bitboard import SPOT, has, load, pack
from engine.speedfrog.board import HOPS, NEIGHBOURS, PADS
from engine.speedfrog.movegen import MAX_MOVES, MAX_PATH, destinations, list_moves, pack_move, trace
from engine.speedfrog.notation import Move

_packed = lru_cache(maxsize=64)(pack)  # the goal is the same move after move


def hops(move: Sequence[int]) -> int:
    """How many frogs a move jumps over: none for a step or a pass."""
    return 0 if not move or move[1] in NEIGHBOURS[move[0]] else len(move) - 1


@dataclass(frozen=True)
class Mover:
    """The frogs that are to move, among `others` that stand still: rivals in a game, sleepers in a puzzle."""

    frogs: frozenset[int]
    others: frozenset[int]
    goal: frozenset[int]
    goal_lock: str = "strict"
    jumps: str = "chain"
    others_are: str = "another clan's frog"

    def moves(self) -> list[Move]:
        """Every legal move with its shortest path, by origin and then destination."""
        sets = np.stack([pack(self.frogs), pack(self.frogs | self.others), pack(self.goal)])
        paths, lengths = np.empty((MAX_MOVES, MAX_PATH), np.uint8), np.empty(MAX_MOVES, np.int64)
        scratch = np.empty(MAX_MOVES, np.uint16), np.empty((MAX_PATH, 4), np.uint64)
        n = _list_paths(sets, self.goal_lock == "strict", self.jumps == "chain", paths, lengths, *scratch)
        rows = zip(paths[:n].tolist(), lengths.tolist(), strict=False)
        return sorted((tuple(path[:length]) for path, length in rows), key=lambda move: (move[0], move[-1]))

    def judge(self, move: Sequence[int]) -> Move:
        """The shortest path of a move given as a path or as its two ends, or `IllegalMove` with the rule."""
        if not move:
            if self.moves():
                raise IllegalMove("a clan may pass only when it has no move")
            return ()
        if len(move) < 2 or any(pad not in PADS for pad in move):
            raise IllegalMove("a move is two or more pads, numbered 0 to 120")
        origin, end = move[0], move[-1]
        if origin in self.others:
            raise IllegalMove(f"{self.others_are} cannot be moved: pad {origin}")
        if origin not in self.frogs:
            raise IllegalMove(f"there is no frog on pad {origin}")
        if origin == end:
            raise IllegalMove(f"the frog ends where it began, on pad {origin}")
        if end in self.frogs or end in self.others:
            raise IllegalMove(f"pad {end} is taken")
        if len(move) > 2:
            self._follow(move)
        if path := self._path(origin, end, self.goal):
            return path
        if self._path(origin, end, frozenset()):
            raise IllegalMove(
                f"a frog may not leave the goal, but every way from {origin} to {end} leaves it"
            )
        raise IllegalMove(f"no step or jump leads from {origin} to {end}")

    def _path(self, origin: int, end: int, goal: frozenset[int]) -> Move:
        occupied, strict, chain = self.frogs | self.others, self.goal_lock == "strict", self.jumps == "chain"
        path, layers = np.empty(MAX_PATH, np.uint8), np.empty((MAX_PATH, 4), np.uint64)
        sets = _packed(occupied), _packed(goal)
        length = _find_path(*sets, strict, chain, int(origin), int(end), layers, path)
        return tuple(path[:length].tolist())

    def _follow(self, chain: Sequence[int]) -> None:
        """A written path need not be the shortest, but each of its hops must be real."""
        occupied = (self.frogs | self.others) - {chain[0]}
        for here, there in pairwise(chain):
            if there in NEIGHBOURS[here]:
                raise IllegalMove(f"a step cannot be mixed with a jump or another step: {here} to {there}")
            if there not in HOPS[here]:
                raise IllegalMove(f"no hop leads from {here} to {there}")
            if HOPS[here][there] not in occupied:
                raise IllegalMove(f"there is no frog to jump over between {here} and {there}")
            if there in occupied:
                raise IllegalMove(f"pad {there} is taken")
            if self.goal_lock == "strict" and here in self.goal and there not in self.goal:
                raise IllegalMove(f"a frog may not leave the goal: {here} to {there}")
        if self.jumps == "single":
            raise IllegalMove("with single jumps a move has one hop")


@kernel
def _list_paths(
    sets: Array, strict: bool, chain: bool, paths: Array, lengths: Array, moves: Array, layers: Array
) -> int:
    own, occupied, goal = load(sets, 0), load(sets, 1), load(sets, 2)
    n = list_moves(own, occupied, goal, strict, chain, moves)
    for i in range(n):
        lengths[i] = trace(int(np.int64(moves[i])), occupied, goal, strict, layers, paths[i])
    return n


@kernel
def _find_path(
    occupied: Array, goal: Array, strict: bool, chain: bool, origin: int, end: int, layers: Array, path: Array
) -> int:
    """The number of pads written to `path`: none if the move is not legal."""
    if not has(destinations(SPOT[origin], load(occupied, 0), load(goal, 0), strict, chain), SPOT[end]):
        return 0
    move = pack_move(SPOT[origin], SPOT[end])
    return trace(move, load(occupied, 0), load(goal, 0), strict, layers, path)
