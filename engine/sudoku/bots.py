"""Simulated players. They are models with chosen figures, not measurements of children."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.errors import BadInput, unknown
from engine.game import BotSpec
from engine.rng import Rng
from engine.sudoku.grid import Grid
from engine.sudoku.notes import HARDEST, Notes, Technique
from engine.sudoku.referee import MINUTE, Action

T = TypeVar("T")

VERSION = 1  # raise it whenever a bot or the referee's clock plays differently

# What a deduction costs at pace 100, on average. Each takes from half to one and a half times that.
SECONDS = {
    Technique.GROUP_PLACE: 10,
    Technique.LINE_PLACE: 14,
    Technique.LAST_SYMBOL: 18,
    Technique.LOCKED: 30,
    Technique.SUBSET: 45,
}
GUESS_SECONDS = 25  # looking in vain, and then choosing

_KNOWS = ("nothing", *HARDEST)
_RANGES = {"pace": (10, 500), "slips": (0, 100)}


@dataclass(frozen=True)
class Model:
    """`knows` is the level whose techniques it has, `pace` its speed and `slips` its mistakes, in percent."""

    name: str
    knows: str
    pace: int
    slips: int

    @property
    def identity(self) -> str:
        return f"{self.name}@{VERSION}:knows={self.knows},pace={self.pace},slips={self.slips}"


MODELS = {
    model.name: (model, about)
    for model, about in [
        (Model("random", "nothing", 100, 0), "Guesses one stone a turn"),
        (Model("greedy", "easy", 100, 45), "Hurries, sees last places in groups only, and often slips"),
        (Model("easy", "easy", 75, 10), "Slowly finds a symbol's last place in a group"),
        (Model("medium", "medium", 100, 5), "Also finds last places in lines, and a cell's last symbol"),
        (Model("strong", "hard", 130, 2), "Quick and careful; also finds locked candidates and subsets"),
    ]
}


def model(spec: BotSpec) -> Model:
    if spec.name not in MODELS:
        raise unknown("Sudoku bot", spec.name, MODELS)
    if spec.budget:
        raise BadInput(f"Sudoku bots play a simulated minute and take no {spec.budget}: set pace instead")
    chosen = MODELS[spec.name][0]
    for option, value in spec.options.items():
        if option == "knows":
            if value not in _KNOWS:
                raise unknown("value of knows", value, _KNOWS)
            chosen = replace(chosen, knows=value)
        elif option in _RANGES:
            low, high = _RANGES[option]
            if value not in map(str, range(low, high + 1)):
                raise BadInput(f"{option} is a whole percentage from {low} to {high}, not {value!r}")
            chosen = (
                replace(chosen, pace=int(value)) if option == "pace" else replace(chosen, slips=int(value))
            )
        else:
            raise unknown("option of a Sudoku bot", option, ["knows", *_RANGES])
    return chosen


class Simulated:
    """A model at the table. It has chance of its own, and sees nothing but the grid."""

    def __init__(self, model: Model, rng: Rng) -> None:
        self._model, self._rng = model, rng
        self._hardest = HARDEST.get(model.knows)
        self._notes: Notes | None = None

    def turn(self, grid: Grid) -> Iterator[Action]:
        # It works on its lasting notes until its first stone. What follows may rest on a slip.
        notes = self._catch_up(grid)
        while self._hardest is not None and (deductions := notes.easiest(self._hardest)):
            deduction = self._any(deductions)
            time = self._time(SECONDS[deduction.technique])
            if deduction.technique.places:
                stone = self._hand(notes.grid, deduction.cells[0], deduction.symbols[0])
                yield Action(time, stone)
                notes = notes.copy()
                notes.place(*stone)
            else:
                yield Action(time)
                notes.apply(deduction)
        # Stuck. A wrong stone costs nothing, so it guesses once, where the fewest symbols fit.
        options = {cell: fits for cell in notes.grid.empty if (fits := _in_box(notes, cell))}
        if options:
            fewest = min(map(len, options.values())) if self._hardest is not None else grid.size
            cell = self._any([cell for cell, fits in options.items() if len(fits) <= fewest])
            yield Action(self._time(GUESS_SECONDS), (cell, self._any(options[cell])))

    def place(self, grid: Grid, symbol: int) -> int:
        notes = self._catch_up(grid)
        known = [each for each in Technique if self._hardest is not None and each <= self._hardest]
        sure = [
            deduction.cells[0]
            for technique in known
            if technique.places
            for deduction in notes.find(technique)
            if deduction.symbols == (symbol,)
        ]
        return self._any(grid.empty if self._slips() else sure or notes.cells_for(symbol))

    def _catch_up(self, grid: Grid) -> Notes:
        notes = self._notes = self._notes or Notes(grid)
        for cell in notes.grid.empty:
            if grid.cells[cell]:
                notes.place(cell, grid.cells[cell])
        return notes

    def _hand(self, grid: Grid, cell: int, symbol: int) -> tuple[int, int]:
        """The stone that it picks up: another one if it slips, or if earlier slips used up the one meant."""
        left = [each for each in range(1, grid.size + 1) if grid.cells.count(each) < grid.size]
        if symbol not in left or self._slips():
            symbol = self._any([other for other in left if other != symbol] or left)
        return cell, symbol

    def _time(self, seconds: int) -> int:
        """At most the whole minute, so that even the slowest player gets somewhere."""
        return min(seconds * 1000 * (50 + self._rng.below(101)) // self._model.pace, MINUTE)

    def _slips(self) -> bool:
        return self._rng.below(100) < self._model.slips

    def _any(self, options: Sequence[T]) -> T:
        return options[self._rng.below(len(options))]


def _in_box(notes: Notes, cell: int) -> list[int]:
    """The symbols that fit a cell and still have a stone."""
    return [each for each in notes.symbols_for(cell) if notes.grid.cells.count(each) < notes.grid.size]
