"""The puzzles of the days and of the bank. The same seed and settings give the same puzzle on any machine."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

from engine.rng import Rng
from engine.speedfrog.puzzle.generate.climb import HillClimb, Target
from engine.speedfrog.puzzle.generate.daily_puzzle import DailyPuzzle
from engine.speedfrog.puzzle.generate.families import FAMILIES, is_practice_pond
from engine.speedfrog.puzzle.generate.grade import made_by_hand
from engine.speedfrog.puzzle.generate.recipe import LEVELS, WEEKDAYS, Recipe
from engine.speedfrog.puzzle.generate.themes import FEWEST_FROGS
from engine.speedfrog.puzzle.generate.titles import title_of
from engine.speedfrog.puzzle.puzzle import Puzzle

_TUESDAY = 1
# A hard puzzle takes long enough to find without a theme to aim at, and longest in the other two families.
_THEMED_LEVELS, _HARD_LEVEL = 3, 5
_HARD_FAMILIES = ("scattered", "walls", "ring")


def generate(seed: int, day: date, recipe: Recipe) -> DailyPuzzle:
    """A day's puzzle, or `NoPuzzle`."""
    turn, weekday = day.toordinal(), day.weekday()
    family = family_of(turn)
    # Aiming at a theme doubles the work. So only Tuesday aims, whose difficulty is the easiest to find, and
    # only at its family's rare theme. The other themes come often enough by themselves.
    theme = FAMILIES[family].themes[0] if weekday == _TUESDAY and recipe.frogs == Recipe.frogs else None
    target = Target(
        WEEKDAYS[weekday], recipe, weekday, family, theme, lambda pond: not is_practice_pond(pond)
    )
    return _search(seed, turn, target)


def practice(seed: int, number: int, taken: Collection[tuple[int, ...]] = ()) -> DailyPuzzle:
    """A puzzle of the bank, whose levels take turns. Its sleepers are none of those that are `taken`."""

    def permits(pond: Collection[int]) -> bool:
        return is_practice_pond(pond) and tuple(sorted(pond)) not in taken

    recipe = LEVELS[level := number % len(LEVELS)]
    family = family_of(number) if level < _HARD_LEVEL else _HARD_FAMILIES[number % len(_HARD_FAMILIES)]
    themes = [theme for theme in FAMILIES[family].themes if FEWEST_FROGS[theme] <= recipe.frogs]
    theme = themes[number // len(FAMILIES) % len(themes)] if themes and level < _THEMED_LEVELS else None
    return _search(seed, number, Target("practice", recipe, level, family, theme, permits))


def family_of(turn: int) -> str:
    """The families take turns, so neighbours differ without knowing of each other."""
    return list(FAMILIES)[turn % len(FAMILIES)]


def _search(seed: int, turn: int, target: Target) -> DailyPuzzle:
    climb = HillClimb(seed, target)
    found = climb.run()
    themes = found.themes
    theme = target.theme if target.theme in themes else next(iter(themes), None)
    title = title_of(turn, target.family, theme, Rng(seed))
    return replace(found, candidate=climb.rejected.total(), family=climb.family, title=title)


def warm_up() -> None:
    """Compile the generator's kernels, or load them from the cache."""
    made_by_hand(Puzzle([26, 28], [14, 15]), 0, Recipe())
