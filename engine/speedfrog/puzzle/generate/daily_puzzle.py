"""What the generator makes, and how it fails."""

from dataclasses import dataclass

from engine.errors import BadInput
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.generate.measures import Measures
from engine.speedfrog.puzzle.puzzle import Challenge


@dataclass(frozen=True)
class DailyPuzzle:
    challenge: Challenge
    solution: tuple[Move, ...]
    computer_solution: tuple[Move, ...]
    measures: Measures
    difficulty: float
    win_rate: float
    themes: tuple[str, ...]
    # A puzzle that was made by hand has none of these.
    candidate: int | None = None  # how many were rejected before this one
    family: str | None = None
    title: str | None = None


class NoPuzzle(BadInput):
    """No candidate met the recipe."""
