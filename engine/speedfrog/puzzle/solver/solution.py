"""What a search comes to: par, with its proof status."""

from dataclasses import dataclass
from typing import Literal

from engine.speedfrog.notation import Move

MAX_MEMORY = 4 * 10**9
Status = Literal["proven", "unsolvable", "bounded"]


@dataclass(frozen=True)
class Solution:
    """`bounded` means that a limit cut the proof short: par is from `lower_bound` to `len(solution)`."""

    status: Status
    par: int | None  # None unless proven
    lower_bound: int | None  # None if unsolvable
    solution: tuple[Move, ...] | None  # the best found, if any
    states: int
    seconds: float
    limit: str | None = None  # "memory" or "states", if bounded
