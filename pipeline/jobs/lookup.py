"""Finding a stored game by its `match_id`, whether it was a tournament's, a solo game or a room's."""

from engine.errors import BadInput
from pipeline.games.stored import StoredGame
from pipeline.jobs.roster import Roster
from pipeline.settings import Settings
from pipeline.store.files import read_batches
from pipeline.store.games import find_game, readable_volumes, volumes
from pipeline.store.reader import Reader
from pipeline.store.schemas import ROOMS, SOLOS, Table
from pipeline.store.store import Row, Store


def find_stored_game(settings: Settings, match_id: str) -> StoredGame:
    """A room is also found by the id that the service gave it."""
    reader, match_id = Reader(Store(settings.data)), match_id.encode(errors="replace").decode()
    if "-" in match_id:  # only a tournament's games have a hyphen, before their number
        return StoredGame(*find_game(reader.store, match_id))
    if match_id.startswith("solo."):
        row = _find_row(reader, Roster(reader, settings), SOLOS, match_id)
    else:
        row = _find_row(reader, Roster(reader, settings), ROOMS, f"room.{match_id.removeprefix('room.')}")
    if row is None:
        reader.raise_damage()  # it may be in there
        raise BadInput(f"there is no game {match_id!r} in {reader.store.folder}")
    return StoredGame(row, row["seats"])


def recent_games(settings: Settings, columns: list[str], count: int) -> list[Row]:
    """Up to `count` games of each kind."""
    reader = Reader(store := Store(settings.data))
    last = readable_volumes(reader, volumes(store)[-1:], columns, ["match_id"])
    games = [game for volume in last for game in volume.matches[-count:].to_pylist()]
    roster = Roster(reader, settings)
    for table in (SOLOS, ROOMS):
        games += reader.latest(
            table, store.files(table), count, lambda rows: roster.remaining(rows).select(columns)
        )
    if not games:
        reader.raise_damage()
        raise BadInput(f"{store.folder} holds no games")
    return games


def _find_row(reader: Reader, roster: Roster, table: Table, match_id: str) -> Row | None:
    within = {"match_id": (match_id, match_id)}
    for file in reversed(reader.store.files(table)):
        with reader.trying(str(file)):
            if any(read_batches(file, table, ["match_id"], within)):  # one column is quick to search
                for rows in read_batches(file, table, within=within):
                    return next(iter(roster.updated(rows).to_pylist()), None)
    return None
