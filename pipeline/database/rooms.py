"""Rooms, their seats and their events."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Text,
    any_,
    bindparam,
    delete,
    exists,
    false,
    func,
    insert,
    or_,
    select,
    true,
    update,
)

from pipeline.database.connection import upsert
from pipeline.database.tables import events, players, rooms, seats

Json = dict[str, Any]

# These are built once, since building a statement takes longer than running it.
_IDS: Any = bindparam("ids", expanding=True)
_HEADS = (
    select(rooms.c.id, rooms.c.version, rooms.c.since, rooms.c.expires, rooms.c.rematch, seats.c.seat)
    .add_columns(players.c.id.label("player"), players.c.name, players.c.login, players.c.hidden)
    .select_from(rooms.outerjoin(seats).outerjoin(players, players.c.id == seats.c.player))
    .where(rooms.c.id.in_(_IDS))
)
_SETTINGS = select(rooms.c.id, rooms.c.settings, rooms.c.owner, rooms.c.created).where(rooms.c.id.in_(_IDS))
# This one runs ten times a second for thousands of rooms. PostgreSQL is much quicker with them as one value.
_VERSIONS = {
    "sqlite": select(rooms.c.id, rooms.c.version).where(rooms.c.id.in_(_IDS)),
    "postgresql": select(rooms.c.id, rooms.c.version).where(
        rooms.c.id == any_(bindparam("ids", type_=ARRAY(Text)))
    ),
}
_EVENTS = (
    select(events.c.version, events.c.events)
    .where(events.c.room == bindparam("room"), events.c.version > bindparam("after"))
    .order_by(events.c.version)
)
_UPDATE = update(rooms).where(rooms.c.id == bindparam("room"), rooms.c.version == bindparam("seen_version"))
_DUE = select(rooms.c.id).where(rooms.c.due <= bindparam("now")).order_by(rooms.c.due).limit(1_000)
_ANY_CLOCK = select(exists().where(rooms.c.since >= 0))
_ADD_EVENTS = insert(events)

_UNFINISHED = rooms.c.state != "over"
_IN_LOBBY = (rooms.c.state == "waiting") & (rooms.c.public == true())
_LISTED = rooms.c.id, rooms.c.settings, rooms.c.summary, rooms.c.state, rooms.c.version, rooms.c.created


def heads(connection: Connection, ids: Collection[str]) -> Sequence[Any]:
    """What can change about each room without an event. There is a row for each player in it, or one."""
    return connection.execute(_HEADS, {"ids": list(ids)}).all()


def settings_of(connection: Connection, ids: Collection[str]) -> Sequence[Any]:
    return connection.execute(_SETTINGS, {"ids": list(ids)}).all() if ids else []


def versions(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    rows = connection.execute(_VERSIONS[connection.dialect.name], {"ids": list(ids)}).all() if ids else []
    return {row.id: row.version for row in rows}


def events_between(connection: Connection, room: str, after: int, last: int) -> list[Json]:
    """Those with a number above `after`, up to `last`."""
    return [
        event
        for row in connection.execute(_EVENTS, {"room": room, "after": after})
        for number, event in enumerate(row.events, start=row.version - len(row.events) + 1)
        if after < number <= last
    ]


def add_room(connection: Connection, row: Json) -> bool:
    """False if a room has the same `request` already."""
    new = upsert(connection, rooms).on_conflict_do_nothing().returning(rooms.c.id)
    return connection.scalar(new, row) is not None


def update_room(connection: Connection, room: str, seen_version: int, columns: Json) -> bool:
    """False if someone else has changed the room since it had that version."""
    return connection.execute(_UPDATE, columns | {"room": room, "seen_version": seen_version}).rowcount == 1


def add_events(connection: Connection, rows: Sequence[Json]) -> None:
    if rows:
        connection.execute(_ADD_EVENTS, rows)


def delete_events(connection: Connection, room: str) -> None:
    connection.execute(delete(events).where(events.c.room == room))


def put_seats(
    connection: Connection, room: str, taken: Mapping[int, tuple[str, bool]], seen: int | None
) -> None:
    """`taken` has each seat's player, and whether they are away. Whoever sits down now is `seen` now."""
    old = {row.player: row.seen for row in connection.execute(select(seats).where(seats.c.room == room))}
    connection.execute(delete(seats).where(seats.c.room == room))
    rows = [
        {"room": room, "seat": seat, "player": player, "away": away, "seen": old.get(player, seen)}
        for seat, (player, away) in taken.items()
    ]
    if rows:
        connection.execute(insert(seats), rows)


def note_seen(connection: Connection, present: Collection[tuple[str, int]], now: int) -> None:
    """`present` are rooms and seats."""
    where = seats.c.room == bindparam("in_room"), seats.c.seat == bindparam("on_seat")
    rows = [{"in_room": room, "on_seat": seat} for room, seat in sorted(present)]
    connection.execute(update(seats).where(*where).values(seen=now), rows)


def room_of_request(connection: Connection, request: str) -> str | None:
    return connection.scalar(select(rooms.c.id).where(rooms.c.request == request))


def set_rematch(connection: Connection, room: str, next_room: str) -> None:
    connection.execute(update(rooms).where(rooms.c.id == room).values(rematch=next_room))


def has_begun(connection: Connection, room: str) -> bool:
    return bool(connection.scalar(select(rooms.c.state != "waiting").where(rooms.c.id == room)))


def count_running(connection: Connection, player: str, kind: str, now: int, but: str = "") -> int:
    """A room that the player has left to a bot does not count."""
    own = seats.c.player == player, seats.c.away == false(), rooms.c.kind == kind, _UNFINISHED, _alive(now)
    return connection.execute(
        select(func.count()).select_from(seats.join(rooms)).where(*own, rooms.c.id != but)
    ).scalar_one()


def own_rooms(
    connection: Connection, player: str, kind: str, now: int, offset: int, limit: int
) -> Sequence[Any]:
    """Those that run come first, and then the latest."""
    own = select(*_LISTED).join(seats).where(seats.c.player == player, rooms.c.kind == kind, _alive(now))
    in_order = own.order_by(~_UNFINISHED, rooms.c.created.desc(), rooms.c.id)
    return connection.execute(in_order.offset(offset).limit(limit)).all()


def lobby(connection: Connection, seen_since: int, now: int, limit: int) -> Sequence[Any]:
    """The public rooms that wait with someone present, the oldest first."""
    waiting = select(*_LISTED).where(_IN_LOBBY, _alive(now), _has_seat(seats.c.seen >= seen_since))
    return connection.execute(waiting.order_by(rooms.c.created, rooms.c.id).limit(limit)).all()


def gone_from_lobby(connection: Connection, seen_since: int) -> Sequence[Any]:
    """The `room` and `player` of those who have gone from a public room in which someone else still waits."""
    gone = seats.alias()
    query = select(gone.c.room, gone.c.player).join(rooms, rooms.c.id == gone.c.room)
    others_wait = _has_seat(seats.c.seen >= seen_since)
    return connection.execute(query.where(_IN_LOBBY, gone.c.seen < seen_since, others_wait)).all()


def unfinished_rooms(connection: Connection, player: str) -> Sequence[Any]:
    """The rooms that the player shares with others."""
    own = seats.c.player == player, rooms.c.owner.is_(None), _UNFINISHED
    return connection.execute(select(*_LISTED).join(seats).where(*own).order_by(rooms.c.id)).all()


def rooms_of_player(connection: Connection, player: str) -> Sequence[Any]:
    """Every room in which the player has a `seat`, and every contest that they own, the oldest first."""
    seated = select(seats.c.room).where(seats.c.player == player)
    own = seated.union(select(rooms.c.id).where(rooms.c.owner == player))
    seat = select(seats.c.seat).where(seats.c.room == rooms.c.id, seats.c.player == player).scalar_subquery()
    query = select(*_LISTED, seat.label("seat")).where(rooms.c.id.in_(own))
    return connection.execute(query.order_by(rooms.c.created, rooms.c.id)).all()


def due_rooms(connection: Connection, now: int) -> list[str]:
    return list(connection.scalars(_DUE, {"now": now}))


def any_clock_runs(connection: Connection) -> bool:
    return bool(connection.scalar(_ANY_CLOCK))


def delete_expired_rooms(connection: Connection, now: int, limit: int) -> int:
    expired = select(rooms.c.id).where(rooms.c.expires <= now).limit(limit).with_for_update(skip_locked=True)
    return connection.execute(delete(rooms).where(rooms.c.id.in_(expired))).rowcount


def _alive(now: int) -> ColumnElement[bool]:
    return or_(rooms.c.expires.is_(None), rooms.c.expires > now)


def _has_seat(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(seats.c.room == rooms.c.id, condition).correlate(rooms)
