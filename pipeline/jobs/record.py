"""Parquet is the record: the night copies the service's results there, and erases whom the service erased.

A row is marked as copied only after it is stored, and the store takes no key twice. So a night that dies at
any point leaves nothing lost or doubled.
"""

from contextlib import closing
from datetime import date, timedelta

from pipeline.database import copies
from pipeline.database.connection import Database
from pipeline.database.ownership import open_database
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.jobs.erase import erase_players
from pipeline.play.records import rooms_to_copy
from pipeline.settings import Settings
from pipeline.store.schemas import SOLOS
from pipeline.store.solos import add_solos
from pipeline.store.store import Writer

_ATTEMPTS_AT_ONCE = 200_000  # each batch rewrites the year's file
_MARKED_AT_ONCE = 1_000  # the service cannot write meanwhile
_GAMES_AT_ONCE = 1_000


def copy_results(writer: Writer, settings: Settings, today: date) -> dict[str, int]:
    """Copy the solutions of the days before `today`, and the finished games. Returns how many, by table."""
    with writer.claim("copying the service's results"), closing(open_database(settings)) as database:
        try:
            return {
                ATTEMPTS.name: _copy_attempts(writer, database, today - timedelta(1)),
                SOLOS.name: _copy_games(writer, database),
            }
        finally:  # last, since a player may be erased while their rows are on the way
            with database.reading() as connection:
                erased = copies.erased_players(connection)
            erase_players(writer, erased)
            with database.writing() as connection:
                copies.mark_erased(connection, erased)


def _copy_attempts(writer: Writer, database: Database, last: date) -> int:
    count = 0
    while True:
        with database.reading() as connection:
            rows = copies.attempts_to_copy(connection, date.min, last, _ATTEMPTS_AT_ONCE)
        writer.add(ATTEMPTS, rows)
        for first in range(0, len(rows), _MARKED_AT_ONCE):
            with database.writing() as connection:
                copies.mark_attempts_copied(connection, rows[first : first + _MARKED_AT_ONCE])
        count += len(rows)
        if len(rows) < _ATTEMPTS_AT_ONCE:
            return count


def _copy_games(writer: Writer, database: Database) -> int:
    count = 0
    while True:
        with database.reading() as connection:
            games = rooms_to_copy(connection, "solo", _GAMES_AT_ONCE)
        if not games:
            return count
        add_solos(writer, [game.solo_row() for game in games])
        with database.writing() as connection:
            copies.mark_rooms_copied(connection, [game.room.id for game in games])
        count += len(games)
