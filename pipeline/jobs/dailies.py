"""Filling in the puzzles of days that are not stored yet."""

import logging
from collections.abc import Sequence
from datetime import date, timedelta

from pipeline.games.plugin import Daily
from pipeline.games.registry import dailies
from pipeline.games.secret import check_seed, key_of, secret_problem
from pipeline.jobs.outdated import warn_of_outdated_days
from pipeline.jobs.recovery import DaysLost, recorded_days
from pipeline.jobs.work import working
from pipeline.runtime.executor import Executor
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.spares import sync_spares
from pipeline.store.store import Store, Writer

log = logging.getLogger(__name__)


def generate_days(settings: Settings, days: Sequence[date], track: str | None) -> dict[str, list[date]]:
    """Fill in all puzzles of these days, or else one track's. Returns the new days by the daily's name."""
    wanted = dailies(settings.tracks) if track is None else dailies([track])[len(dailies()) :]
    asked = {"first": days[0], "days": len(days), "track": track}
    check_seed(Store(settings.data), settings.seed)
    with working("puzzle generate", settings, settings.day(), None, **asked) as (writer, executor):
        reader = Reader(writer)
        new = {daily.name: fill(writer, reader, executor, daily, days, settings) for daily in wanted}
        for name in [None, *settings.tracks] if track is None else [track]:
            warn_of_outdated_days(writer, settings, days, name)
        reader.raise_damage()
        return new


def fill(
    writer: Writer, reader: Reader, executor: Executor, daily: Daily, days: Sequence[date], settings: Settings
) -> list[date]:
    """Generate those of `days` that were never stored, in their order, and return them.

    Damage that holds up no new day is left with the `reader`.
    """
    try:
        years = sorted({day.year for day in days})
        for year in years:
            with reader.trying(f"The edits of {year}"):
                daily.restore(writer, [day for day in days if day.year == year])
        recorded = recorded_days(writer, daily, years)  # first, as another run may be storing days
        stored = daily.days(writer, years)
        lost = recorded.intersection(days) - stored
        if new := [day for day in days if day not in stored and day not in lost]:
            daily.add(writer, executor, new, key_of(writer, settings.seed), settings)
        elif not settings.seed and (problem := secret_problem(writer)):
            log.warning("No new %s can be made: %s", daily.name, problem)
    finally:
        sync_spares(writer, daily.table)
    if lost:
        raise DaysLost(daily, sorted(lost))
    return new


def days_from(first: date, count: int) -> list[date]:
    return [first + timedelta(days=n) for n in range(count)]
