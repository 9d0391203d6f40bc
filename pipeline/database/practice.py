"""Each player's results on the puzzles of the bank."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from pipeline.database.statements import put_rows
from pipeline.database.tables import practice


def practice_of(connection: Connection, player: str, puzzle: str | None = None) -> Sequence[Any]:
    """The player's rows in the order of play, or only the row of one puzzle."""
    own = select(practice).where(practice.c.player == player).order_by(practice.c.played, practice.c.puzzle)
    return connection.execute(own.where(practice.c.puzzle == puzzle) if puzzle else own).all()


def put_practice(connection: Connection, row: dict[str, Any]) -> None:
    put_rows(connection, practice, [row])
