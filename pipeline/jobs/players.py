"""The owner's work on the service's players. It goes through the database, so the service may be running."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import date
from pathlib import Path

from sqlalchemy import Connection

from engine.errors import BadInput
from pipeline.database.location import has_database
from pipeline.database.ownership import open_database, remember_database
from pipeline.games.state import Json
from pipeline.inputs.dates import milliseconds
from pipeline.inputs.names import check_name
from pipeline.inputs.standings import read_standings
from pipeline.jobs.record import follow_players
from pipeline.play import moderation
from pipeline.play.activity import activity_by_day
from pipeline.play.imports import Imported, import_standings
from pipeline.play.leaderboards import Order
from pipeline.play.refusals import Refusal
from pipeline.play.stored_leaderboards import stored_leaderboard
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.store import Store


def list_players(settings: Settings, name: str) -> list[Json]:
    with _reading(settings) as connection:
        return (
            list(map(moderation.player_line, moderation.find_players(connection, name))) if connection else []
        )


def change_player(settings: Settings, id: str, name: str | None = None, hidden: bool | None = None) -> Json:
    name = None if name is None else check_name("player", name)
    with _writing(settings) as connection:
        changed = moderation.change_player(
            connection, id.strip(), milliseconds(), settings.day(), name, hidden
        )
    return moderation.player_line(changed)


def erase_player(settings: Settings, id: str) -> Json:
    with _writing(settings) as connection:
        erased = moderation.erase_player(connection, id.strip(), milliseconds(), settings.day())
    follow_players(settings)
    return moderation.player_line(erased)


def import_players(settings: Settings, file: str | Path) -> Imported:
    """The whole file is read and checked first, and then stored in one transaction."""
    standings = read_standings(file)
    with closing(open_database(settings)) as database:
        remember_database(settings, database)
        with database.writing() as connection:
            return import_standings(connection, standings)


def activity(settings: Settings) -> list[Json]:
    with _reading(settings) as connection:
        return activity_by_day(connection) if connection else []


def leaderboard(
    settings: Settings, order: Order, since: date | None, against: str | None, limit: int
) -> list[Json]:
    with _reading(settings) as connection:
        entries = stored_leaderboard(
            connection, reader := Reader(Store(settings.data)), order, since, against, limit
        )
    reader.raise_damage()
    return entries


def _reading(settings: Settings) -> AbstractContextManager[Connection | None]:
    """A store that was never served has no database, and looking must not make one."""
    return _transaction(settings, write=False) if has_database(settings) else nullcontext()


def _writing(settings: Settings) -> AbstractContextManager[Connection]:
    if not has_database(settings):
        raise BadInput(f"{settings.data} has no database, so there are no players")
    return _transaction(settings, write=True)


@contextmanager
def _transaction(settings: Settings, write: bool) -> Iterator[Connection]:
    try:
        with (
            closing(open_database(settings)) as database,
            database.writing() if write else database.reading() as connection,
        ):
            yield connection
    except Refusal as refusal:
        raise BadInput(f"{refusal.detail}: `speedfrog players list` shows the players' ids") from None
