"""What each player's games add up to, and whose figures have changed."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, false, literal, select, tuple_

from pipeline.database.counters import add_to_counter, read_counter
from pipeline.database.statements import put_rows
from pipeline.database.tables import changes, players, totals

_AT_ONCE = 10_000


class Total(NamedTuple):
    """A row of `totals`. One game is a total too."""

    player: str
    game: str
    date: date
    against: str
    points: int
    games: int
    wins: int
    best_points: int
    ended: int
    fast_moves: int | None = None
    fast_ended: int | None = None
    fast_hints: int | None = None
    fast_room: str | None = None


def totals_of(connection: Connection, player: str) -> list[Total]:
    return [Total(*row) for row in connection.execute(select(totals).where(totals.c.player == player))]


def totals_on(connection: Connection, ids: Collection[str], day: date) -> dict[str, Total]:
    """By player, for a day on which each has one total at most."""
    query = select(totals).where(totals.c.player.in_(ids), totals.c.date == day)
    return {row.player: Total(*row) for row in connection.execute(query)}


def find_total(connection: Connection, like: Total) -> Total | None:
    """The stored row that has the same key."""
    same = (column == getattr(like, column.name) for column in totals.primary_key)
    row = connection.execute(select(totals).where(*same)).first()
    return Total(*row) if row else None


def put_totals(connection: Connection, rows: Sequence[Total]) -> None:
    put_rows(connection, totals, [row._asdict() for row in rows])
    note_changes(connection, {row.player for row in rows})


def note_changes(connection: Connection, changed: Collection[str]) -> None:
    """Call it last in a transaction: it holds the counter, so that numbers appear in the order of commits."""
    if changed:
        number = add_to_counter(connection, "changes", 1)
        put_rows(connection, changes, [{"player": player, "number": number} for player in sorted(changed)])


def last_change(connection: Connection) -> int:
    return read_counter(connection, "changes")


def changed_players(connection: Connection, after: int) -> list[str]:
    return list(connection.scalars(select(changes.c.player).where(changes.c.number > after)))


def listed_totals(connection: Connection, after: int | None = None) -> Iterator[Sequence[Any]]:
    """The totals of all players who are not hidden, in batches. With `after`, only of those changed since."""
    query = select(totals).join(players).where(players.c.hidden == false())
    if after is not None:
        query = query.where(totals.c.player.in_(select(changes.c.player).where(changes.c.number > after)))
    key, rest = totals.primary_key.columns, query
    while rows := connection.execute(rest.order_by(*key).limit(_AT_ONCE)).all():
        yield rows
        rest = query.where(
            tuple_(*key) > tuple_(*(literal(v, c.type) for v, c in zip(rows[-1], key, strict=False)))
        )
