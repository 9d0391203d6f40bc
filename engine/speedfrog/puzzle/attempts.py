"""Refereeing a player's attempt at a puzzle, from its moves alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from engine.errors import IllegalMove, NotationError
from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog.bitboard import SPOT, count, has, is_empty, load, only, pack
from engine.speedfrog.board import PADS
from engine.speedfrog.movegen import destinations, hop_once, moved, pack_move, ways
from engine.speedfrog.mover import Mover
from engine.speedfrog.notation import Move, format_move, parse_move, split_moves
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from engine.speedfrog.puzzle.scoring import beats_computer, reaches_par

MAX_MOVES = 1_000

# A line of text, or each move as text or as a path.
Attempt = str | Iterable[str | Sequence[int]]


class Verdict(NamedTuple):
    """What an attempt comes to. One that is legal but unfinished has no `error`."""

    solved: bool
    moves: int
    par: int
    computer_moves: int
    beat_computer: bool
    reached_par: bool
    frogs_outside: int  # of the goal, after the last legal move
    illegal_move: int | None  # the first one's number, from 1
    error: str | None

    @property
    def shortfall(self) -> str | None:
        """Why it is no solution, in words."""
        if self.solved or self.error:
            return self.error
        frogs = "1 frog is" if self.frogs_outside == 1 else f"{self.frogs_outside} frogs are"
        return f"{frogs} still outside the goal"


@dataclass(frozen=True)
class Pond:
    """A puzzle under way."""

    puzzle: Puzzle
    frogs: frozenset[int]

    @classmethod
    def of(cls, puzzle: Puzzle) -> Self:
        return cls(puzzle, frozenset(puzzle.frogs))

    @property
    def solved(self) -> bool:
        return self.frogs <= self.puzzle.goal_pads

    def moves(self) -> list[Move]:
        return [] if self.solved else self._mover().moves()

    def judge(self, move: Sequence[int]) -> Move:
        """The shortest path of a move given as a path or as its two ends, or `IllegalMove` with the rule."""
        if self.solved:
            raise IllegalMove("the puzzle is solved already")
        if not move:
            raise IllegalMove("there is no passing in a puzzle")
        return self._mover().judge(move)

    def move_to(self, frogs: frozenset[int]) -> Move:
        """The move that leaves the frogs on these pads, or `IllegalMove`."""
        return self.judge([*self.frogs - frogs, *frogs - self.frogs])

    def after(self, moves: Iterable[Sequence[int]]) -> "Pond":
        """The pond after legal moves."""
        frogs = set(self.frogs)
        for move in moves:
            frogs.remove(move[0])
            frogs.add(move[-1])
        return Pond(self.puzzle, frozenset(frogs))

    def _mover(self) -> Mover:
        puzzle = self.puzzle
        sleepers = frozenset(puzzle.sleepers)
        return Mover(self.frogs, sleepers, puzzle.goal_pads, puzzle.goal_lock, others_are="a sleeper")


def check(challenge: Challenge, attempt: Attempt) -> Verdict:
    """Referee an attempt. One that cannot be read is a `NotationError`."""
    puzzle, moves = challenge.puzzle, _packed(attempt)
    script = b"".join(moves)
    legal, outside = _play(_sets(puzzle), puzzle.goal_lock == "strict", np.frombuffer(script, np.uint8))
    error = _objection(puzzle, moves, legal) if legal < len(moves) else None
    solved = not outside and not error
    return Verdict(
        solved=solved,
        moves=len(moves),
        par=challenge.par,
        computer_moves=challenge.computer_moves,
        beat_computer=solved and beats_computer(len(moves), challenge.computer_moves),
        reached_par=solved and reaches_par(len(moves), challenge.par),
        frogs_outside=outside,
        illegal_move=legal + 1 if error else None,
        error=error,
    )


def legal_moves(challenge: Challenge, attempt: Attempt) -> list[Move]:
    """The moves of an attempt that need not be finished, or `IllegalMove`."""
    played = read_moves(attempt)
    if error := check(challenge, played).error:
        raise IllegalMove(error)
    return played


def read_moves(attempt: Attempt) -> list[Move]:
    return [tuple(move[1:]) for move in _packed(attempt)]


def _packed(attempt: Attempt) -> list[bytes]:
    """Each move as the kernel reads it: its length, and then its pads."""
    if isinstance(attempt, str):
        attempt = split_moves(attempt)
    elif isinstance(attempt, bytes | Mapping) or not isinstance(attempt, Iterable):
        raise NotationError(f"an attempt is text or a list of moves, not {repr(attempt)[:40]}")
    moves: list[bytes] = []
    try:
        for move in islice(attempt, MAX_MOVES + 1):
            moves.append(_packed_text(move) if isinstance(move, str) else _packed_path(move))
    except NotationError as error:
        raise NotationError(f"move {len(moves) + 1}: {error}") from None
    if len(moves) > MAX_MOVES:
        raise NotationError(f"an attempt has at most {MAX_MOVES:,} moves")
    return moves


@lru_cache(maxsize=2**14)
def _packed_text(move: str) -> bytes:
    return _packed_path(parse_move(move))


def _packed_path(move: object) -> bytes:
    if (
        isinstance(move, list | tuple)
        and len(move) != 1
        and len(move) <= len(PADS)
        and all(type(pad) is int and pad in PADS for pad in move)
    ):
        return bytes((len(move), *move))
    raise NotationError(f"a move is two or more pads, numbered 0 to 120, not {repr(move)[:40]}")


def _objection(puzzle: Puzzle, moves: Sequence[bytes], legal: int) -> str:
    """Which rule the first move after the legal ones breaks."""
    *before, move = [packed[1:] for packed in moves[: legal + 1]]
    try:
        Pond.of(puzzle).after(before).judge(move)
    except IllegalMove as error:
        return f"move {legal + 1}, {format_move(move)}: {error}"
    raise AssertionError(f"the referee refused the legal move {format_move(move)}")


@lru_cache(maxsize=64)
def _sets(puzzle: Puzzle) -> Array:
    return np.stack([pack(puzzle.frogs), pack(puzzle.sleepers), pack(puzzle.goal_pads)])


@kernel
def _play(sets: Array, strict: bool, script: Array) -> tuple[int, int]:
    """Play `script`, which holds each move's length and then its pads, as far as it is legal.

    Returns how many moves that is, and how many frogs are then outside the goal.
    """
    frogs, sleepers, goal = load(sets, 0), load(sets, 1), load(sets, 2)
    legal = at = 0
    while at < len(script) and script[at] and not is_empty(frogs & ~goal):
        first, last = at + 1, at + script[at]
        origin, end = SPOT[script[first]], SPOT[script[last]]
        allowed = has(frogs, origin) and has(destinations(origin, frogs | sleepers, goal, strict, True), end)
        if last - first > 1:  # a written path need not be the shortest, but each of its hops must be real
            open_ways = ways((frogs ^ only(origin)) | sleepers, goal, strict)
            for here in range(first, last):
                allowed &= has(hop_once(only(SPOT[script[here]]), open_ways), SPOT[script[here + 1]])
        if not allowed:
            break
        frogs = moved(frogs, pack_move(origin, end))
        legal, at = legal + 1, last + 1
    return legal, count(frogs & ~goal)
