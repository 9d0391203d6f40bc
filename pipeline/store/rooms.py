"""The `rooms` table: finished games among people, of any game. No rating counts them."""

from collections.abc import Sequence
from datetime import date

from pipeline.store import volumes
from pipeline.store.folders import held
from pipeline.store.schemas import ROOMS
from pipeline.store.store import Row, Writer


def add_rooms(writer: Writer, rooms: Sequence[Row], begun: date = date.min) -> None:
    """Store the rooms that are not stored yet. None of them began before the day `begun`."""
    with held(folder := writer.folder / ROOMS.name):
        files = writer.expected_files(ROOMS)
        known = volumes.known_games(files, ROOMS, [room["game_id"] for room in rooms], begun)
        # A known room is passed on too if it has the same end, in case its row was lost.
        new = [room for room in rooms if known.get(room["game_id"], room)["ended"] == room["ended"]]
        volumes.add_rows(
            folder, files, ROOMS, [room | {"match_id": f"room.{room['game_id']}"} for room in new]
        )
