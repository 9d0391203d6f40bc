"""The report's calendar of puzzles."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import pyarrow.compute as pc
from markupsafe import Markup

from engine.speedfrog.puzzle.attempts import check
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.games.plugin import Json, Page
from pipeline.games.speedfrog import charts
from pipeline.games.speedfrog.daily import challenge_of
from pipeline.games.speedfrog.drawing import render
from pipeline.games.speedfrog.results import day_stats, histograms
from pipeline.games.speedfrog.tables import EDITS, PUZZLES, TRACKS
from pipeline.store.reader import Reader, nearest_days
from pipeline.store.store import Row

PUZZLE_DAYS = 56
TRACK_DAYS = 14
MAX_TRACKS = 10


class Day(NamedTuple):
    date: date
    challenge: Challenge
    row: Row
    scene: str  # its name in the page's address
    edits: list[Row]  # the vetoes and settings by hand that led to it

    @property
    def turns(self) -> list[Row]:
        """For the script to play back."""
        return [{"seat": 0, "path": move} for move in self.row["solution"]]


@dataclass(frozen=True)
class Calendar:
    days: dict[date, Day]  # those that are shown, in order
    stored: int
    pars: Markup | None = None  # charts of all that are stored
    weekdays: Markup | None = None
    ramp: tuple[Markup, Markup] | None = None  # charts of the days shown, if any is graded

    @property
    def weeks(self) -> list[list[date]]:
        mondays = sorted({day - timedelta(days=day.weekday()) for day in self.days})
        return [[monday + timedelta(days=n) for n in range(7)] for monday in mondays]


def calendar_page(reader: Reader, today: date, centre: date) -> Page:
    values = {"calendar": (calendar := _read_calendar(reader, centre)), "today": today, "centre": centre}
    week = values if centre == today else values | {"calendar": _read_calendar(reader, today)}
    results = _results(reader, [day.row for day in calendar.days.values()])
    tracks = _read_tracks(reader, centre)
    return Page(
        render("puzzles.html", results=results, tracks=tracks, **values), render("overview.html", **week)
    )


def _results(reader: Reader, puzzles: list[Row]) -> list[tuple[date, Json]]:
    """Of those that were played, the latest first."""
    pairs = zip(puzzles, histograms(reader, puzzles), strict=True)
    return [(row["date"], day_stats(row, histogram)) for row, histogram in pairs if histogram][::-1]


def _read_calendar(reader: Reader, centre: date) -> Calendar:
    days = _days(reader, nearest_days(table := reader.read(PUZZLES), centre, PUZZLE_DAYS))
    pars = [
        (row["date"].weekday(), row["par"]) for row in table.select(["date", "par"]).drop_null().to_pylist()
    ]
    if not pars:
        return Calendar(days, 0)
    spread = charts.spread_of_pars(Counter(par for _, par in pars))
    weekdays = charts.pars_by_weekday(Counter(pars))
    return Calendar(days, len(table), spread, weekdays, _ramp(days))


def _read_tracks(reader: Reader, centre: date) -> dict[str, Calendar]:
    """Those that have the latest days come first."""
    table, tracks = reader.read(TRACKS), {}
    names = table.sort_by([("date", "descending"), ("track", "ascending")])["track"].drop_null().unique()
    for number, name in enumerate(names.to_pylist()[:MAX_TRACKS], start=1):
        own = table.filter(pc.equal(table["track"], name))
        tracks[name] = Calendar(
            _days(reader, nearest_days(own, centre, TRACK_DAYS), f"-track-{number}"), len(own)
        )
    return tracks


def _days(reader: Reader, rows: list[Row], suffix: str = "") -> dict[date, Day]:
    columns = ["date", "track", "kind", "reason", "id", "title", "par"]
    edits, days = reader.read(EDITS, columns, sorted({row["date"].year for row in rows})).to_pylist(), {}
    for row in sorted(rows, key=lambda row: row["date"]):
        with reader.trying(f"The puzzle of {(day := row['date'])}"):
            if shortfall := check(challenge := challenge_of(row), row["solution"]).shortfall:
                raise ValueError(f"its stored solution is wrong: {shortfall}")
            own = [edit for edit in edits if (edit["date"], edit["track"]) == (day, row.get("track"))]
            days[day] = Day(day, challenge, row, f"{day}{suffix}", own)
    return days


def _ramp(days: dict[date, Day]) -> tuple[Markup, Markup] | None:
    if not (graded := [day.row for day in days.values() if day.row["difficulty"] is not None]):
        return None
    return (
        charts.difficulty_by_weekday([(row["date"], row["difficulty"]) for row in graded]),
        charts.win_rate_by_weekday([(row["date"], 100 * row["win_rate"]) for row in graded]),
    )
