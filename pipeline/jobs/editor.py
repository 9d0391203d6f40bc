"""Replacing a day's puzzle: with another that is generated, or with one made by hand."""

from datetime import date

from engine.errors import BadInput
from engine.rng import derive
from engine.speedfrog.puzzle.generate.grade import made_by_hand
from engine.speedfrog.puzzle.puzzle import Puzzle
from pipeline.games.secret import check_seed, key_of, secret_of, secret_problem
from pipeline.games.speedfrog import daily
from pipeline.games.speedfrog.edits import replace_day
from pipeline.inputs.names import check_name, first_hidden
from pipeline.jobs.work import working
from pipeline.settings import Settings
from pipeline.store.store import Row, Store

MAX_REASON = 1_000


def veto(settings: Settings, day: date, track: str | None, reason: str | None, force: bool) -> Row:
    """The new day keeps the old one's family and themes to aim at, so its week is as varied as before."""
    recipe = settings.recipe(track)
    daily.stored_puzzle(Store(settings.data), day, track)
    check_seed(Store(settings.data), settings.seed)
    _check_not_begun(settings, day, force)
    if reason is not None and (len(reason) > MAX_REASON or first_hidden(" ".join(reason.split()))):
        raise BadInput(f"a reason is at most {MAX_REASON:,} printable characters")
    with working("puzzle veto", _alone(settings), settings.day(), first=day, track=track) as (writer, _):
        vetoed = daily.stored_puzzle(writer, day, track)["id"]
        seed = derive(daily.day_seed(key_of(writer, settings.seed), day, track), "veto", vetoed)
        row = daily.row_of(day, track, daily.generated(day, seed, recipe))
        replace_day(writer, row, "veto", reason)
    daily.warn_of_missed_aims(row, recipe)
    return row


def set_day(
    settings: Settings, day: date, track: str | None, puzzle: Puzzle, title: str | None, force: bool
) -> Row:
    """A puzzle that is refused leaves the store as it was, and is no failed run."""
    recipe = settings.recipe(track)
    _check_not_begun(settings, day, force)
    title = check_name("puzzle", title) if title else None
    columns = daily.columns_of(made_by_hand(puzzle, day.weekday(), recipe))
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
    """One day is not worth starting Ray for."""
    return settings.model_copy(update={"ray": "off"})
