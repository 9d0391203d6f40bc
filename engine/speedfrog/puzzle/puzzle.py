"""A puzzle, and the ID that spells it out together with its two numbers."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb
from typing import Self

from engine.errors import BadInput, NotationError
from engine.speedfrog.board import PADS, check_pads
from engine.speedfrog.rules import check_choice, goal_pads

MAX_FROGS = 10


@dataclass(frozen=True, init=False)
class Puzzle:
    """Frogs to bring into the top point, among sleepers that never move. Pads are kept in rising order."""

    frogs: tuple[int, ...]
    sleepers: tuple[int, ...]
    goal: str
    goal_lock: str

    def __init__(
        self,
        frogs: Iterable[int],
        sleepers: Iterable[int] = (),
        goal: str = "point",
        goal_lock: str = "strict",
    ) -> None:
        frogs, sleepers = tuple(frogs), tuple(sleepers)
        if not 1 <= len(frogs) <= MAX_FROGS:
            raise BadInput(f"a puzzle has 1 to {MAX_FROGS} frogs, not {len(frogs)}")
        check_pads(frogs + sleepers)
        check_choice("goal", goal)
        check_choice("goal_lock", goal_lock)
        object.__setattr__(self, "frogs", tuple(sorted(map(int, frogs))))
        object.__setattr__(self, "sleepers", tuple(sorted(map(int, sleepers))))
        object.__setattr__(self, "goal", goal)
        object.__setattr__(self, "goal_lock", goal_lock)

    @property
    def goal_pads(self) -> frozenset[int]:
        return goal_pads(0, self.goal)


# The ID's format is laid down in docs/puzzles.md. IDs are published, so none of this may ever change.
_VERSIONS = {"sf1": range(1, 7), "sf2": range(7, 11)}  # with the numbers of frogs that each is for
_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's base 32
_LOOKALIKES = str.maketrans("ilo", "110")
_CHECK_DIGITS = 4
_LONGEST = 64
_GOALS = ("point", "tip")
_LOCKS = ("strict", "landing")
_MOVE_COUNTS = 256


@dataclass(frozen=True)
class Challenge:
    """A puzzle as it is published: with the proven minimum, and the number to beat."""

    puzzle: Puzzle
    par: int
    computer_moves: int

    def __post_init__(self) -> None:
        if not 0 <= self.par <= self.computer_moves < _MOVE_COUNTS:
            raise BadInput(
                f"par {self.par} and computer_moves {self.computer_moves} must be from 0 to "
                f"{_MOVE_COUNTS - 1}, and par cannot be the greater"
            )

    @property
    def id(self) -> str:
        """A short text that needs no store to be read. It is safe in a URL and as a file's name."""
        frogs, sleepers = self.puzzle.frogs, self.puzzle.sleepers
        version, counts = next(item for item in _VERSIONS.items() if len(frogs) in item[1])
        number = _rank(sleepers)
        for value, choices in (
            (_rank(frogs), comb(len(PADS), len(frogs))),
            (len(sleepers), len(PADS)),
            (counts.index(len(frogs)), len(counts)),
            (self.computer_moves, _MOVE_COUNTS),
            (self.par, _MOVE_COUNTS),
            (_LOCKS.index(self.puzzle.goal_lock), 2),
            (_GOALS.index(self.puzzle.goal), 2),
        ):
            number = number * choices + value
        body = version + _spelt(number)
        return body + _checksum(body)

    @classmethod
    def from_id(cls, text: str) -> Self:
        """Read an ID in either case, or raise `NotationError`."""
        clean = text.strip().lower().translate(_LOOKALIKES)
        problem = f"{text[:_LONGEST]!r} is not a puzzle ID"
        if clean[:3] not in _VERSIONS:
            newer = clean[:2] == "sf" and clean[2:3].isdigit()
            cause = "it may come from a newer Speedfrog" if newer else "an ID begins with 'sf1' or 'sf2'"
            raise NotationError(f"{problem}: {cause}")
        body, check = clean[:-_CHECK_DIGITS], clean[-_CHECK_DIGITS:]
        if len(clean) > _LONGEST or not set(clean) <= set(_DIGITS) or check != _checksum(body):
            raise NotationError(f"{problem}: a character is wrong or missing")
        try:
            number = sum(_DIGITS.index(c) << 5 * i for i, c in enumerate(body[:2:-1]))
            challenge = cls._from_number(number, _VERSIONS[clean[:3]])
        except BadInput as error:
            raise NotationError(f"{problem}: {error}") from None
        if challenge.id != clean:
            raise NotationError(f"{problem}: it has too many characters")
        return challenge

    @classmethod
    def _from_number(cls, number: int, counts: range) -> Self:
        number, goal = divmod(number, 2)
        number, lock = divmod(number, 2)
        number, par = divmod(number, _MOVE_COUNTS)
        number, computer_moves = divmod(number, _MOVE_COUNTS)
        number, more_frogs = divmod(number, len(counts))
        number, sleeper_count = divmod(number, len(PADS))
        sleepers, frogs = divmod(number, comb(len(PADS), counts[more_frogs]))
        pads = _unrank(frogs, counts[more_frogs]), _unrank(sleepers, sleeper_count)
        return cls(Puzzle(*pads, _GOALS[goal], _LOCKS[lock]), par, computer_moves)


def _rank(pads: Sequence[int]) -> int:
    """A set's number among all sets of its size, in the combinatorial number system."""
    return sum(comb(pad, size) for size, pad in enumerate(pads, start=1))


def _unrank(rank: int, size: int) -> list[int]:
    pads = []
    for left in range(size, 0, -1):
        pads.append(max(pad for pad in PADS if comb(pad, left) <= rank))
        rank -= comb(pads[-1], left)
    return pads


def _spelt(number: int) -> str:
    return "".join(_DIGITS[number >> bit & 31] for bit in reversed(range(0, number.bit_length() or 1, 5)))


def _checksum(body: str) -> str:
    return "".join(_DIGITS[byte & 31] for byte in hashlib.sha256(body.encode()).digest()[:_CHECK_DIGITS])
