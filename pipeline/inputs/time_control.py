"""A clock as users write it.

`10+0.1` is ten seconds for the game, and a tenth more after each move.
`40/60` is a minute for every 40 moves.
"""

import re
from typing import NamedTuple, Self

from engine.errors import BadInput

MAX_SECONDS = 86_400
_NUMBER = r"([0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})\s*s?"
_CONTROL = re.compile(
    rf"\s*(?:([1-9][0-9]{{0,3}})\s*/\s*)?(?:([0-9]{{1,4}}):)?{_NUMBER}\s*(?:\+\s*{_NUMBER}\s*)?"
)


class TimeControl(NamedTuple):
    seconds: float
    increment: float
    moves: int = 0  # after which `seconds` are added again; 0 if they are for the whole game

    @classmethod
    def parse(cls, text: str) -> Self:
        """The increment may be left out, and `1:30+1` has minutes."""
        if not (parts := _CONTROL.fullmatch(text.replace(",", "."))):
            raise BadInput(
                f"cannot read the clock {text[:40]!r}: write SECONDS+INCREMENT, such as 10+0.1,"
                " or MOVES/SECONDS, such as 40/60"
            )
        moves, minutes, seconds, increment = (float(part or 0) for part in parts.groups())
        if not 0.001 <= 60 * minutes + seconds <= MAX_SECONDS or increment > MAX_SECONDS:
            raise BadInput(f"a clock starts with 0.001 to {MAX_SECONDS:,} seconds, not {text[:40]!r}")
        return cls(round(60 * minutes + seconds, 3), round(increment, 3), int(moves))

    def __str__(self) -> str:
        return f"{self.moves}/" * bool(self.moves) + f"{self.seconds:.8g}+{self.increment:.8g}"

    @property
    def gain(self) -> float:
        """The seconds that a move adds to the clock, on average."""
        return self.increment + (self.seconds / self.moves if self.moves else 0)
