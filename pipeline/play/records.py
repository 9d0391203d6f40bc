"""Finished rooms as the night copies them, and as the audit checks them."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection

from engine.errors import IllegalMove
from engine.game import Game, Opening, Record
from pipeline.database import copies
from pipeline.games.registry import plugin
from pipeline.games.speedfrog.solo import solo_row
from pipeline.games.state import ABANDONED, RoomMove
from pipeline.play.room import Kind, Room
from pipeline.play.storage import load_rooms
from pipeline.store.store import Row
from pipeline.tournament.plan import Played


class FinishedRoom(NamedTuple):
    room: Room
    date: date
    ended: int  # milliseconds since 1970

    def played(self) -> Played:
        """An erased player's seat has an empty name."""
        room = self.room
        names = [
            seat.bot or (room.players[n].name if n in room.players else "")
            for n, seat in enumerate(room.seats)
        ]
        return Played(0, 0, room.settings.seed, names, room.identities, room.board.record())

    def solo_row(self) -> Row:
        room, seat = self.room, self.room.settings.bots.index(None)
        row = solo_row(room.game, self.played(), seat, room.undos, room.hints)
        return row | {"date": self.date, "player_id": room.owner, "game_id": room.id}


def rooms_to_copy(connection: Connection, kind: Kind, limit: int) -> list[FinishedRoom]:
    """In the order of their ends."""
    rows = copies.rooms_to_copy(connection, kind, limit)
    found = load_rooms(connection, dict.fromkeys(row.id for row in rows), 0)
    return [FinishedRoom(found[row.id], row.date, row.ended) for row in rows]


def replay(game: Game, opening: Opening, moves: Sequence[RoomMove], end_reason: str) -> Record:
    """Referee a room's moves again. Returns the record that they give, or raises `BadInput`."""
    board = plugin(game.name).state(game, opening)
    for move in moves:
        board.play(move)
    if board.to_move is not None:
        if end_reason != ABANDONED:
            raise IllegalMove("the moves stop before the game is over")
        board.stop(ABANDONED)
    return board.record()
