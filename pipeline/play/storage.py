"""Loading and saving rooms, within a transaction. Of two changes to the same version, only one is saved."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date
from itertools import groupby
from typing import NamedTuple, cast

from sqlalchemy import Connection

from pipeline.database import players, rooms
from pipeline.database.players import Account
from pipeline.games.state import Json
from pipeline.play.refusals import Refusal, unknown_token
from pipeline.play.room import Event, Room, RoomSettings
from pipeline.play.totals import add_results

DAY = 86_400_000
IDLE_SOLO_GAME = 90 * DAY
WAITING_ROOM = 7 * DAY
ONE_SCREEN = CLOSED_ROOM = DAY
# The process that made a move also moves the next bot. After this many milliseconds, any process may.
_BOT_TAKEOVER = 2_000
_SEATING = {"joined", "left", "returned"}


class Moment(NamedTuple):
    wall: int  # milliseconds since 1970
    play: int  # on the play clock
    today: date


def load_rooms(connection: Connection, known: Mapping[str, Room | None], wall: int) -> dict[str, Room]:
    """The rooms with these ids that exist. Where an earlier state is `known`, only later events are read."""
    heads = sorted(rooms.heads(connection, known), key=lambda row: row.id)
    versions = {row.id: row.version for row in heads if row.expires is None or row.expires > wall}
    found = {id: old.copy() for id in versions if (old := known[id]) and old.version <= versions[id]}
    for row in rooms.settings_of(connection, versions.keys() - found.keys()):
        found[row.id] = Room(row.id, RoomSettings(**row.settings), row.owner, row.created)
    for id, group in groupby(heads, key=lambda row: row.id):
        if room := found.get(id):
            rows = list(group)
            if room.version < versions[id]:
                for event in rooms.events_between(connection, id, room.version, versions[id]):
                    room.add(cast(Event, event))
            room.stored, room.since, room.rematch = room.version, rows[0].since, rows[0].rematch
            room.players = {
                row.seat: Account(row.player, row.name, row.login, row.hidden) for row in rows if row.player
            }
    return found


def load_room(connection: Connection, id: str, wall: int) -> Room | None:
    return load_rooms(connection, {id: None}, wall).get(id)


def is_plain(room: Room) -> bool:
    """Whether the new events concern this room alone, so that they can share a commit with other rooms'."""
    new = {event["type"] for event in room.events[room.stored :]}
    return room.stored > 0 and room.state != "over" and not new & _SEATING


def save_plain(connection: Connection, changed: Sequence[tuple[Room, Moment]]) -> list[bool]:
    """For each room, whether it was saved."""
    saved = [False] * len(changed)
    for number, (room, moment) in sorted(enumerate(changed), key=lambda item: item[1][0].id):
        saved[number] = rooms.update_room(connection, room.id, room.stored, _columns(room, moment))
    rooms.add_events(
        connection, [_events(room, room.stored) for (room, _), ok in zip(changed, saved, strict=True) if ok]
    )
    return saved


def save_room(
    connection: Connection,
    room: Room,
    moment: Moment,
    most_running: int | None = None,
    request: str | None = None,
) -> bool:
    """False if another change came first, or if a room was begun with the same `request` already."""
    accounts = players.lock_accounts(
        connection, {one.id for one in room.players.values()} | {room.owner or ""}
    )
    if room.owner and room.owner not in accounts:
        raise unknown_token()
    if request and rooms.room_of_request(connection, request):
        return False
    for event in room.events[room.stored :]:
        if event["type"] == "joined":
            _check_newcomer(
                connection, room, accounts.get(room.players[event["seat"]].id), moment, most_running
            )
    if not _put_room(connection, room, moment, request):
        return False
    room.players = {seat: accounts[one.id] for seat, one in room.players.items() if one.id in accounts}
    taken = {seat: (one.id, room.seats[seat].away) for seat, one in room.players.items()}
    rooms.put_seats(connection, room.id, taken, moment.play)
    if room.state == "over":
        rooms.delete_events(connection, room.id)
    rooms.add_events(connection, [_events(room, 0 if room.state == "over" else room.stored)])
    if _has_result(room):
        add_results(connection, room, moment.wall, moment.today)
    return True


def summary(room: Room) -> Json:
    """What a list shows of a room, apart from its settings and its players."""
    return {
        "seats": [
            {"bot": room.bot_name(n), "open": one.open, "away": one.away} for n, one in enumerate(room.seats)
        ],
        "host": room.host,
        "to_move": room.to_move,
        "turn": len(room.moves),
        "round": room.board.round,
        "undos": room.undos,
        "hints": room.hints,
        "outcome": room.outcome,
    }


def _check_newcomer(
    connection: Connection, room: Room, player: Account | None, moment: Moment, most_running: int | None
) -> None:
    """The player's row is locked by now, so these checks still hold at the commit."""
    if player is None:
        raise unknown_token()
    if player.hidden and room.settings.strangers:
        raise Refusal("hidden", "this player can take no seat in a public room")
    running = rooms.count_running(connection, player.id, room.settings.kind, moment.wall, but=room.id)
    if most_running is not None and running >= most_running:
        advice = (
            "games: finish or resign one" if room.settings.kind == "solo" else "rooms: finish or leave one"
        )
        raise Refusal("too_many_games", f"a player may have {most_running} running {advice}")


def _put_room(connection: Connection, room: Room, moment: Moment, request: str | None) -> bool:
    columns = _columns(room, moment)
    if _has_result(room):
        columns |= {"ended": moment.wall, "date": moment.today, "copied": False}
    if room.stored:
        return rooms.update_room(connection, room.id, room.stored, columns)
    settings = room.settings
    columns |= {"id": room.id, "kind": settings.kind, "owner": room.owner, "request": request}
    columns |= {"public": settings.public, "settings": asdict(settings), "created": room.created}
    return rooms.add_room(connection, columns)


def _has_result(room: Room) -> bool:
    """People at one screen have no accounts, so their contest counts nowhere."""
    return room.outcome is not None and room.settings.kind != "one_screen"


def _columns(room: Room, moment: Moment) -> Json:
    columns = {"version": room.version, "state": room.state, "summary": summary(room), "since": room.since}
    return columns | {"due": _due(room, moment.play), "expires": _expires(room, moment.wall)}


def _due(room: Room, now: int) -> int | None:
    if room.settings.kind != "shared" or room.to_move is None:
        return None
    return now + _BOT_TAKEOVER if room.bot_name(room.to_move) else room.deadline


def _expires(room: Room, now: int) -> int | None:
    """A shared game needs no lifetime, since its timeouts end it."""
    if room.settings.kind == "one_screen":
        return max(room.created, now) + ONE_SCREEN
    if room.state == "waiting":
        return now + WAITING_ROOM
    if room.state == "over":
        return None if room.outcome else now + CLOSED_ROOM
    return now + IDLE_SOLO_GAME if room.settings.kind == "solo" else None


def _events(room: Room, after: int) -> Json:
    return {"room": room.id, "version": room.version, "events": room.events[after:]}
