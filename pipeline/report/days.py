"""The calendar of puzzles and the days' Sudokus."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from markupsafe import Markup

from engine.speedfrog.puzzle.attempts import check
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.puzzles.daily import challenge_of
from pipeline.puzzles.export import easiest_first
from pipeline.report import charts
from pipeline.report.reading import Reader, nearest_days
from pipeline.store.schemas import PUZZLES, SUDOKUS
from pipeline.store.store import Row
from pipeline.sudoku.drawing import grid_svg

PUZZLE_DAYS = 56
SUDOKU_DAYS = 14
_THEMES = {4: "pictures", 6: "numbers"}


class Day(NamedTuple):
    date: date
    challenge: Challenge
    row: Row

    @property
    def turns(self) -> list[Row]:
        """For the script to play back."""
        return [{"seat": 0, "path": move} for move in self.row["solution"]]


@dataclass(frozen=True)
class Calendar:
    days: dict[date, Day]  # those that are shown, in order
    stored: int
    pars: Markup | None  # charts of all that are stored
    weekdays: Markup | None

    @property
    def weeks(self) -> list[list[date]]:
        mondays = sorted({day - timedelta(days=day.weekday()) for day in self.days})
        return [[monday + timedelta(days=n) for n in range(7)] for monday in mondays]


class Sudoku(NamedTuple):
    size: int
    level: str
    clues: int
    givens: Markup
    solution: Markup


def read_calendar(reader: Reader, today: date) -> Calendar:
    table, days = reader.read(PUZZLES), {}
    for row in nearest_days(table, today, PUZZLE_DAYS):
        with reader.trying(f"The puzzle of {row['date']}"):
            if shortfall := check(challenge := challenge_of(row), row["solution"]).shortfall:
                raise ValueError(f"its stored solution is wrong: {shortfall}")
            days[row["date"]] = Day(row["date"], challenge, row)
    pars = [
        (row["date"].weekday(), row["par"]) for row in table.select(["date", "par"]).drop_null().to_pylist()
    ]
    if not pars:
        return Calendar(days, 0, None, None)
    spread = charts.spread_of_pars(Counter(par for _, par in pars))
    return Calendar(dict(sorted(days.items())), len(table), spread, charts.pars_by_weekday(Counter(pars)))


def read_sudokus(reader: Reader, today: date) -> dict[date, list[Sudoku]]:
    days: dict[date, list[Sudoku]] = {}
    rows = nearest_days(reader.read(SUDOKUS), today, SUDOKU_DAYS)
    for day in sorted({row["date"] for row in rows}):
        with reader.trying(f"The Sudokus of {day}"):
            days[day] = [_drawn(row) for row in sorted(rows, key=easiest_first) if row["date"] == day]
    return days


def _drawn(row: Row) -> Sudoku:
    theme, givens = _THEMES[row["size"]], row["givens"]
    grids = (Markup(grid_svg(cells, theme, givens)) for cells in (givens, row["solution"]))
    return Sudoku(row["size"], row["level"], len(givens) - givens.count("0"), *grids)
