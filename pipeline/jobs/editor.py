"""Replacing a day's puzzle: with another that is generated, or with one made by hand."""

import logging
from collections.abc import Iterable
from datetime import date, timedelta
from functools import partial

from engine.errors import BadInput
from engine.rng import derive
from engine.speedfrog.board import mirrored
from engine.speedfrog.puzzle.generate.grade import made_by_hand
from engine.speedfrog.puzzle.puzzle import Puzzle
from pipeline.errors import RunFailed
from pipeline.games.secret import check_seed, key_of, secret_of, secret_problem
from pipeline.games.speedfrog import daily
from pipeline.games.speedfrog.edits import replace_day
from pipeline.games.speedfrog.tables import BANK
from pipeline.inputs.names import check_name, first_hidden
from pipeline.jobs.export import export_days, which_solutions
from pipeline.jobs.work import working
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.store import Row, Store

MAX_REASON = 1_000
_FEW_DAYS = 14  # so many are not worth starting Ray for

log = logging.getLogger(__name__)


def veto(
    settings: Settings, first: date, days: int, track: str | None, reason: str | None, force: bool
) -> list[Row]:
    """Replace the stored ones among `days` days. Each keeps its family and aims, so the weeks stay varied.

    A day that was set by hand is replaced only if it is named alone.
    """
    store, recipe = Store(settings.data), settings.recipe(track)
    last = first + timedelta(days=min(days - 1, (date.max - first).days))
    if not (stored := daily.stored_puzzles(store, first, last, track)):
        daily.stored_puzzle(store, first, track)  # for its message
    by_hand = [row["date"] for row in stored if row["seed"] is None and days > 1]
    if len(by_hand) == len(stored):
        raise BadInput("each of these days was set by hand: to replace one, veto it without --days")
    check_seed(store, settings.seed)
    _check_not_begun(settings, first, force)
    if reason is not None and (len(reason) > MAX_REASON or first_hidden(" ".join(reason.split()))):
        raise BadInput(f"a reason is at most {MAX_REASON:,} printable characters")
    settings = _alone(settings) if days <= _FEW_DAYS else settings
    asked = {"first": first, "days": days, "track": track}
    with working("puzzle veto", settings, settings.day(), None, **asked) as (writer, executor):
        key = key_of(writer, settings.seed)
        seeds = {
            row["date"]: derive(daily.day_seed(key, row["date"], track), "veto", row["id"])
            for row in daily.stored_puzzles(writer, first, last, track)
            if row["date"] not in by_hand
        }
        if by_hand:
            log.warning("The days that were set by hand stay as they are: %s.", ", ".join(map(str, by_hand)))
        if len(stored) < days:
            log.warning("Only %d of these %d days have a puzzle.", len(stored), days)
        replace = partial(replace_day, writer, kind="veto", reason=reason)
        try:
            daily.generate_puzzles(executor, seeds, recipe, track, replace)
        finally:  # some days may have been replaced before a failure
            _update_export(settings, seeds, track)
        return [row for row in daily.stored_puzzles(writer, first, last, track) if row["date"] in seeds]


def set_day(
    settings: Settings, day: date, track: str | None, puzzle: Puzzle, title: str | None, force: bool
) -> Row:
    """A puzzle that is refused leaves the store as it was, and is no failed run."""
    recipe = settings.recipe(track)
    _check_not_begun(settings, day, force)
    title = check_name("puzzle", title) if title else None
    practised = Reader(Store(settings.data)).read(BANK, ["sleepers"])["sleepers"].to_pylist()
    if list(puzzle.sleepers) in practised or sorted(map(mirrored, puzzle.sleepers)) in practised:
        raise BadInput(
            "a practice puzzle of the bank has the same sleepers, or their mirror image, so players could "
            "get hints for this day there. Move a sleeper, and set the day again"
        )
    columns = daily.columns_of(made_by_hand(puzzle, day.weekday(), recipe), None)
    row = daily.row_of(day, track, columns | {"title": title})
    with working("puzzle set", _alone(settings), settings.day(), first=day, track=track) as (writer, _):
        if not settings.seed and not secret_problem(writer):
            secret_of(writer)  # or else a new store would have a puzzle, and seem to have lost its secret
        replace_day(writer, row, "set", None)
        _update_export(settings, [day], track)
    daily.warn_of_missed_aims(row, recipe)
    return row


def _update_export(settings: Settings, days: Iterable[date], track: str | None) -> None:
    """The night's export has the main puzzle of the days that have begun. A user may have added others."""
    out, today = settings.export.out, settings.day()
    if out is None or track is not None:
        return
    try:
        shown = [day for day in days if day <= today or (out / f"{day}.json").exists()]
        if shown and (out / "index.json").exists():
            solutions = which_solutions(False, settings.export.solutions_past)
            export_days(Store(settings.data), out, max(today, *shown), solutions, settings.timezone)
    except (BadInput, RunFailed, OSError) as error:  # the edit itself stands
        log.warning("The export in %s may still have the old puzzle, so export it again: %s", out, error)


def _check_not_begun(settings: Settings, day: date, force: bool) -> None:
    if day <= settings.day() and not force:
        raise BadInput(f"{day} has begun, so players may have seen its puzzle: give --force to replace it")


def _alone(settings: Settings) -> Settings:
    return settings.model_copy(update={"ray": "off"})
