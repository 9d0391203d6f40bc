"""Replacing a day's puzzle: with another that is generated, or with one made by hand."""

import logging
from datetime import date, timedelta
from functools import partial

from engine.errors import BadInput
from engine.rng import derive
from engine.speedfrog.puzzle.generate.grade import made_by_hand
from engine.speedfrog.puzzle.puzzle import Puzzle
from pipeline.games.secret import check_seed, key_of, secret_of, secret_problem
from pipeline.games.speedfrog import daily
from pipeline.games.speedfrog.edits import replace_day
from pipeline.games.speedfrog.tables import BANK
from pipeline.inputs.names import check_name, first_hidden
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
    """Replace the stored ones among `days` days. Each keeps its family and aims, so the weeks stay varied."""
    store, recipe = Store(settings.data), settings.recipe(track)
    last = first + timedelta(days=min(days - 1, (date.max - first).days))
    if not daily.stored_puzzles(store, first, last, track):
        daily.stored_puzzle(store, first, track)  # for its message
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
        }
        if len(seeds) < days:
            log.warning("Only %d of these %d days have a puzzle to replace.", len(seeds), days)
        replace = partial(replace_day, writer, kind="veto", reason=reason)
        daily.generate_puzzles(executor, seeds, recipe, track, replace)
        return daily.stored_puzzles(writer, first, last, track)


def set_day(
    settings: Settings, day: date, track: str | None, puzzle: Puzzle, title: str | None, force: bool
) -> Row:
    """A puzzle that is refused leaves the store as it was, and is no failed run."""
    recipe = settings.recipe(track)
    _check_not_begun(settings, day, force)
    title = check_name("puzzle", title) if title else None
    if list(puzzle.sleepers) in Reader(Store(settings.data)).read(BANK, ["sleepers"])["sleepers"].to_pylist():
        raise BadInput(
            "a practice puzzle of the bank has the same sleepers, so players could get hints for this day "
            "there. Move a sleeper, and set the day again"
        )
    columns = daily.columns_of(made_by_hand(puzzle, day.weekday(), recipe), None)
    row = daily.row_of(day, track, columns | {"title": title})
    with working("puzzle set", _alone(settings), settings.day(), first=day, track=track) as (writer, _):
        if not settings.seed and not secret_problem(writer):
            secret_of(writer)  # or else a new store would have a puzzle, and seem to have lost its secret
        replace_day(writer, row, "set", None)
    daily.warn_of_missed_aims(row, recipe)
    return row


def _check_not_begun(settings: Settings, day: date, force: bool) -> None:
    if day <= settings.day() and not force:
        raise BadInput(f"{day} has begun, so players may have seen its puzzle: give --force to replace it")


def _alone(settings: Settings) -> Settings:
    return settings.model_copy(update={"ray": "off"})
