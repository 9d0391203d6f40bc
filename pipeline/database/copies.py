"""What the night has still to copy to Parquet, and to erase there."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, delete, false, select, update

from pipeline.database.tables import attempts, erasures, games, lists, players

_EPOCH = datetime.fromtimestamp(0, UTC)


def attempts_to_copy(connection: Connection, first: date, last: date, limit: int | None = None) -> list[Any]:
    """As rows of the table `attempts` in Parquet."""
    own = (attempts.c[name] for name in ("number", "moves", "attempt", "assisted", "late", "received"))
    who = players.c.name.label("player"), players.c.id.label("player_id")
    query = (
        select(lists.c.date, lists.c.track, lists.c.puzzle.label("id"), *who, *own)
        .select_from(attempts.join(lists).join(players))
        .where(attempts.c.copied == false(), lists.c.date.between(first, last))
    )
    return [
        row._asdict()
        | {"track": row.track or None, "received": _EPOCH + timedelta(milliseconds=row.received)}
        for row in connection.execute(query.limit(limit)).all()
    ]


def games_to_copy(connection: Connection, limit: int) -> Sequence[Any]:
    """Finished games, in the order of their ends."""
    query = select(games, players.c.name).join(players).where(games.c.copied == false())
    return connection.execute(query.order_by(games.c.ended, games.c.id).limit(limit)).all()


def mark_attempts_copied(connection: Connection, rows: Sequence[Any]) -> None:
    """An erased attempt's number may have gone to a new one meanwhile, so the player must fit too."""
    same = attempts.c.number == bindparam("same_number"), attempts.c.player == bindparam("same_player")
    keys = [{"same_number": row["number"], "same_player": row["player_id"]} for row in rows]
    connection.execute(update(attempts).where(*same).values(copied=True), keys)


def mark_games_copied(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(update(games).where(games.c.id.in_(ids)).values(copied=True))


def copy_again(connection: Connection) -> None:
    """Have the next night offer every result to the store, which takes only those that it lacks."""
    for table in (attempts, games):
        connection.execute(update(table).where(table.c.copied).values(copied=False))


def erased_players(connection: Connection) -> list[str]:
    return list(connection.scalars(select(erasures.c.player)))


def mark_erased(connection: Connection, erased: Sequence[str]) -> None:
    for player in erased:
        connection.execute(delete(erasures).where(erasures.c.player == player))
