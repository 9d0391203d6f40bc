"""Parquet is the record: the night copies the service's results there, and erases whom the service erased.

A row is marked as copied only after it is stored, and the store takes no key twice. So a night that dies at
any point leaves nothing lost or doubled.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import date, timedelta

from pipeline.database import copies
from pipeline.database.connection import Database
from pipeline.database.ownership import open_database
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.inputs.dates import milliseconds, moment_of
from pipeline.jobs.erase import apply_erasures, update_old_names
from pipeline.play.moderation import erase_again
from pipeline.play.records import FinishedRoom, rooms_to_copy
from pipeline.play.room import Kind
from pipeline.settings import Settings
from pipeline.store.players import ERASED_NAME, erased_players, remember_erased, remember_hidden
from pipeline.store.reader import Reader
from pipeline.store.rooms import add_rooms
from pipeline.store.schemas import GAME_COLUMNS, ROOMS, SEAT_COLUMNS, SOLOS
from pipeline.store.solos import add_solos
from pipeline.store.store import Row, Store, Writer
from pipeline.tournament.rows import to_rows

_ATTEMPTS_AT_ONCE = 50_000
_MARKED_AT_ONCE = 1_000  # the service cannot write meanwhile
_GAMES_AT_ONCE = 500  # a long game of six clans takes half a megabyte


def copy_results(writer: Writer, database: Database, settings: Settings, today: date) -> dict[str, int]:
    """Copy the solutions of the days before `today`, and the finished games. Returns how many, by table."""
    with writer.claim("copying the service's results"):
        try:
            if erased := erased_players(Reader(writer)):  # the database may have been restored since
                with database.writing() as connection:
                    erase_again(connection, erased, milliseconds(), settings.day())
            update_old_names(writer, lambda: _names(database))
            return {
                ATTEMPTS.name: _copy_attempts(writer, database, today - timedelta(1)),
                SOLOS.name: _copy_games(writer, database, "solo", _store_solos),
                ROOMS.name: _copy_games(writer, database, "shared", _store_rooms),
            }
        finally:  # last, since a player may be erased while their rows are on the way
            _finish_erasures(writer, database)


def follow_players(settings: Settings) -> None:
    """Bring the store up to date with who is erased and who is hidden, without waiting for the night."""
    with closing(open_database(settings)) as database:
        if (store := Store(settings.data)).was_written:
            with store.writing("players") as writer:
                _finish_erasures(writer, database)
        else:  # the rows are elsewhere, if there are any
            database.wipe_log()


def note_players(writer: Writer, database: Database) -> list[str]:
    """Tell the store who is erased and who is hidden. Returns the erased whose rows may still be there."""
    with database.reading() as connection:
        waiting, erased = copies.erased_players(connection), copies.all_erased(connection)
        hidden = copies.hidden_players(connection)
    remember_hidden(writer, hidden)
    remember_erased(writer, erased)
    return waiting


def _finish_erasures(writer: Writer, database: Database) -> None:
    waiting = note_players(writer, database)
    database.wipe_log()
    apply_erasures(writer)
    with database.writing() as connection:
        copies.mark_erased(connection, waiting)


def _names(database: Database) -> dict[str, str]:
    with database.reading() as connection:
        return copies.names(connection)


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


def _copy_games(
    writer: Writer,
    database: Database,
    kind: Kind,
    store: Callable[[Writer, Sequence[FinishedRoom], date], None],
) -> int:
    count = 0
    while True:
        with database.reading() as connection:
            games = rooms_to_copy(connection, kind, _GAMES_AT_ONCE)
        if not games:
            return count
        begun = moment_of(min(game.room.created for game in games)).date() - timedelta(1)  # in any time zone
        store(writer, games, min(begun, *(game.date for game in games)))
        with database.writing() as connection:
            copies.mark_rooms_copied(connection, [game.room.id for game in games])
        count += len(games)


def _store_solos(writer: Writer, games: Sequence[FinishedRoom], begun: date) -> None:
    add_solos(writer, [game.solo_row() for game in games], begun)


def _store_rooms(writer: Writer, games: Sequence[FinishedRoom], begun: date) -> None:
    """A room whose people are all erased is nobody's game any more."""
    add_rooms(writer, [_room_row(game) for game in games if game.room.players], begun)


def _room_row(finished: FinishedRoom) -> Row:
    room = finished.room
    assert room.outcome
    match, seats = to_rows("room", room.game, [finished.played()])
    figures = zip(seats.select(SEAT_COLUMNS).to_pylist(), room.seats, room.outcome["points"], strict=True)
    return {
        "date": finished.date,
        "ended": moment_of(finished.ended),
        "game_id": room.id,
        "public": room.settings.public,
        "thinking_time": room.settings.thinking_time,
        "player_ids": [room.players[n].id if n in room.players else None for n in range(len(room.seats))],
        **match.select(GAME_COLUMNS).to_pylist()[0],
        "log": json.dumps(room.moves, separators=(",", ":")),
        "seats": [
            row
            | {"bot": row["bot"] or ERASED_NAME, "cpu_seconds": None, "away": seat.away, "awarded": points}
            for row, seat, points in figures
        ],
    }
