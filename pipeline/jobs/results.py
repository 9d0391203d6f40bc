"""The players' real results: a day's figures, and the model players' skill that fits them."""

import logging
from collections.abc import Sequence
from contextlib import closing
from datetime import date

from engine.errors import BadInput
from pipeline.database.location import has_database
from pipeline.errors import RunFailed
from pipeline.games.plugin import Json
from pipeline.games.speedfrog.daily import challenge_of, stored_puzzle, stored_puzzles
from pipeline.games.speedfrog.results import Histogram, day_stats, histograms
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.store import Row, Store

FEWEST_RESULTS = 20

log = logging.getLogger(__name__)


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
            f"a fit needs {FEWEST_RESULTS} results on the days' lists, and {settings.data} has {results}"
        )
    return fit_skill(played)._asdict() | {"days": len(played), "results": results}


def _histograms(settings: Settings, puzzles: Sequence[Row]) -> list[Histogram]:
    """The database comes first, so that a row which the night copies meanwhile is not missed."""
    newer = _not_yet_copied(settings, puzzles) if puzzles and has_database(settings) else []
    found = histograms(reader := Reader(Store(settings.data)), puzzles, newer)
    reader.raise_damage()
    return found


def _not_yet_copied(settings: Settings, puzzles: Sequence[Row]) -> list[Row]:
    from pipeline.database.copies import attempts_to_copy
    from pipeline.database.ownership import open_database

    try:
        with closing(open_database(settings)) as database, database.reading() as connection:
            return attempts_to_copy(connection, puzzles[0]["date"], puzzles[-1]["date"])
    except RunFailed as error:
        log.warning("Only what the night has copied counts: %s", error)
        return []
