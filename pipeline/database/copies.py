"""What the night has still to copy to Parquet, and to erase there."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, bindparam, false, select, update

from pipeline.database.tables import attempts, erasures, lists, players, rooms
from pipeline.inputs.dates import moment_of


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
        row._asdict() | {"track": row.track or None, "received": moment_of(row.received)}
        for row in connection.execute(query.limit(limit)).all()
    ]


def rooms_to_copy(connection: Connection, kind: str, limit: int) -> Sequence[Any]:
    """The `id`, `date` and `ended` of finished games, in the order of their ends."""
    query = select(rooms.c.id, rooms.c.date, rooms.c.ended).where(
        rooms.c.copied == false(), rooms.c.kind == kind
    )
    return connection.execute(query.order_by(rooms.c.ended).limit(limit)).all()


def mark_attempts_copied(connection: Connection, rows: Sequence[Any]) -> None:
    """An erased attempt's number may have gone to a new one meanwhile, so the player must fit too."""
    same = attempts.c.number == bindparam("same_number"), attempts.c.player == bindparam("same_player")
    keys = [{"same_number": row["number"], "same_player": row["player_id"]} for row in rows]
    connection.execute(update(attempts).where(*same).values(copied=True), keys)


def mark_rooms_copied(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(update(rooms).where(rooms.c.id.in_(ids)).values(copied=True))


def copy_again(connection: Connection) -> None:
    """Have the next night offer every result to the store, which takes only those that it lacks."""
    for table in (attempts, rooms):
        connection.execute(update(table).where(table.c.copied).values(copied=False))


def erased_players(connection: Connection) -> list[str]:
    """Those who may still have rows in Parquet."""
    return list(connection.scalars(select(erasures.c.player).where(erasures.c.applied == false())))


def all_erased(connection: Connection) -> list[str]:
    return list(connection.scalars(select(erasures.c.player)))


def hidden_players(connection: Connection) -> list[str]:
    return list(connection.scalars(select(players.c.id).where(players.c.hidden)))


def names(connection: Connection) -> dict[str, str]:
    """Each player's name, by id."""
    return {row.id: row.name for row in connection.execute(select(players.c.id, players.c.name))}


def mark_erased(connection: Connection, erased: Sequence[str]) -> None:
    for player in erased:
        connection.execute(update(erasures).where(erasures.c.player == player).values(applied=True))
