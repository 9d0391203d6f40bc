"""What makes a daily puzzle good enough to publish. docs/puzzles.md describes each setting."""

from dataclasses import dataclass, replace
from typing import Any

from engine.errors import BadInput
from engine.speedfrog.rules import check_choice

GENERATOR = 3  # the column `generator`. Raise it whenever a seed gives another puzzle.

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
Band = tuple[int, int]  # the least and the most

CASUAL, KEEN, EXPERT, MAX_SKILL = 1.0, 2.0, 3.0, 4.0
WIN_RATE_TOLERANCE = 0.06  # to either side of the setting

_LIMITS = {
    "frogs": (2, 6),
    "par": (2, 40),
    "sleepers": (0, 40),
    "difficulty": (0, 40),
    "win_rate": (0, 1),
    "skill": (0, MAX_SKILL),
    "computer_margin": (0, 40),
    "min_chain": (0, 36),
    "min_jumped_percent": (0, 100),
    "min_frog_spacing": (1, 4),
    "max_candidates": (1, 1_000_000),
    "max_proofs": (1, 10_000),
    "max_states": (1, 10**9),
}
_BY_WEEKDAY = ("par", "sleepers", "difficulty", "win_rate")
_BANDS = ("par", "sleepers", "difficulty", "computer_margin")


@dataclass(frozen=True)
class Recipe:
    """The generator's settings. Those with seven values have one for each weekday, from Monday."""

    frogs: int = 6
    par: tuple[Band, ...] = ((10, 14), (10, 14), (11, 15), (11, 15), (12, 15), (12, 16), (12, 16))
    sleepers: tuple[Band, ...] = ((14, 18),) * 7
    goal: str = "point"
    difficulty: tuple[tuple[float, float], ...] = (
        (0.8, 1.3), (1.1, 2.0), (1.7, 2.6), (2.3, 3.2), (2.9, 3.9), (3.5, 4.5), (4.1, 5.6),
    )  # fmt: skip
    win_rate: tuple[float, ...] = (0.83, 0.72, 0.65, 0.58, 0.5, 0.42, 0.32)
    skill: float = KEEN
    computer_margin: Band = (2, 12)
    min_chain: int = 4
    min_jumped_percent: int = 50
    min_frog_spacing: int = 3
    max_candidates: int = 10_000
    max_proofs: int = 20
    max_states: int = 40_000_000

    def __post_init__(self) -> None:
        check_choice("goal", self.goal)
        for name in _LIMITS:
            value = getattr(self, name)
            if name in _BY_WEEKDAY:
                if len(value) != len(WEEKDAYS):
                    what = "bands" if name in _BANDS else "numbers"
                    raise BadInput(f"{name} needs 7 {what}, from Monday to Sunday, not {len(value)}")
                for weekday, own in zip(WEEKDAYS, value, strict=True):
                    _check(name, own, f" for {weekday}")
            else:
                _check(name, value)

    def difficulty_miss(self, weekday: int, difficulty: float) -> float:
        """How far it is outside its band."""
        least, most = self.difficulty[weekday]
        return max(least - difficulty, difficulty - most, 0)

    def win_rate_miss(self, weekday: int, win_rate: float) -> float:
        return max(abs(win_rate - self.win_rate[weekday]) - WIN_RATE_TOLERANCE, 0)


def check_skill(skill: float) -> None:
    _check("skill", skill)


def _check(name: str, value: Any, when: str = "") -> None:
    least, most = _LIMITS[name]
    if name not in _BANDS:
        if not least <= value <= most:
            raise BadInput(f"{name}{when} must be from {least} to {most}, not {value}")
    elif len(value) != 2 or not least <= value[0] <= value[1] <= most:
        shape = f"[low, high] with {least} <= low <= high <= {most}"
        raise BadInput(f"{name}{when} must be {shape}, not {list(value)}")


# The shipped track for children: three frogs, a short way, and a computer that beginners beat.
EASY = Recipe(
    frogs=3,
    par=((5, 8),) * 4 + ((6, 9),) * 3,
    sleepers=((11, 14),) * 7,
    difficulty=((0.0, 0.3),) * 4 + ((0.1, 0.8),) * 3,
    win_rate=(0.88, 0.88, 0.85, 0.85, 0.8, 0.8, 0.75),
    skill=0.5,
    computer_margin=(2, 5),
    min_chain=3,
    min_jumped_percent=30,
    min_frog_spacing=2,
)

# The bank has seven levels where the days have weekdays. The last is harder than any Sunday.
_BANK = Recipe(
    par=((5, 9), (7, 11), (9, 13), (10, 15), (11, 16), (11, 17), (11, 17)),
    sleepers=((11, 15), (12, 16)) + ((14, 18),) * 5,
    difficulty=((0.0, 0.7), (0.7, 1.5), (1.5, 2.3), (2.3, 3.2), (3.2, 4.2), (4.2, 5.6), (5.7, 9.0)),
    win_rate=(0.85, 0.8, 0.7, 0.6, 0.5, 0.42, 0.32),
    min_chain=3,
    min_jumped_percent=30,
    min_frog_spacing=2,
)
LEVELS = (
    replace(_BANK, frogs=3, skill=EASY.skill),
    replace(_BANK, frogs=4),
    replace(_BANK, frogs=5),
    *[_BANK] * 4,
)
