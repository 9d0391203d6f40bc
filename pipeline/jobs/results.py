"""The players' real results: a day's figures, and the model players' skill that fits them."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from engine.errors import BadInput
from pipeline.games.plugin import Json
from pipeline.games.speedfrog.daily import challenge_of, stored_puzzle, stored_puzzles
from pipeline.games.speedfrog.results import Histogram, day_stats, histograms
from pipeline.jobs.roster import Roster
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.store import Row, Store

if TYPE_CHECKING:
    from sqlalchemy import Connection

FEWEST_RESULTS = 20


def stats(settings: Settings, day: date, track: str | None) -> Json:
    puzzle = stored_puzzle(Store(settings.data), day, track)
    return {"date": day, "id": puzzle["id"]} | day_stats(puzzle, _histograms(settings, [puzzle])[0])


def calibrate(settings: Settings, today: date, days: int, track: str | None) -> Json:
    """From the latest `days` days that were played, up to `today`."""
    from engine.speedfrog.puzzle.generate.calibration import fit_skill

    puzzles = stored_puzzles(Store(settings.data), date.min, today, track)
    pairs = zip(puzzles, _histograms(settings, puzzles), strict=True)
    played = [(challenge_of(row).puzzle, histogram) for row, histogram in pairs if histogram][-days:]
    results = sum(sum(histogram.values()) for _, histogram in played)
    if results < FEWEST_RESULTS:
        raise BadInput(
            f"calibrating needs at least {FEWEST_RESULTS} results on the daily puzzles' lists, but "
            f"{settings.data} has only {results}"
        )
    return fit_skill(played)._asdict() | {"days": len(played), "results": results}


def _histograms(settings: Settings, puzzles: Sequence[Row]) -> list[Histogram]:
    """The database comes first, so that a row which the night copies meanwhile is not missed."""

    def not_yet_copied(connection: "Connection") -> list[Row]:
        from pipeline.database.copies import attempts_to_copy

        return attempts_to_copy(connection, puzzles[0]["date"], puzzles[-1]["date"])

    if not puzzles:
        return []
    roster = Roster(reader := Reader(Store(settings.data)), settings)
    found = histograms(reader, puzzles, roster.ask(not_yet_copied) or [], roster.left_out)
    reader.raise_damage()
    return found
