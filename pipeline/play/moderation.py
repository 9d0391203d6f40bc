"""Finding, renaming, hiding and erasing players. The routes and the commands both call these."""

from collections.abc import Collection, Iterator
from datetime import date

from sqlalchemy import Connection

from pipeline.database import lists, players, rooms, totals
from pipeline.database.players import Account
from pipeline.games.state import Json
from pipeline.inputs.names import normal_form
from pipeline.play import storage
from pipeline.play.clock import last_noted_time
from pipeline.play.refusals import Refusal
from pipeline.play.storage import Moment


def find_players(connection: Connection, text: str = "") -> Iterator[Account]:
    """Those whose name holds the text, in any letter case. They come in the order of their names."""
    wanted = normal_form(text).casefold()
    return (one for one in players.all_accounts(connection) if wanted in normal_form(one.name).casefold())


def player_line(account: Account) -> Json:
    """A player as the owner sees them."""
    return {"player": account.id, "name": account.name, "hidden": account.hidden}


def change_player(
    connection: Connection,
    id: str,
    now: int,
    today: date,
    name: str | None = None,
    hidden: bool | None = None,
) -> Account:
    """Rename, hide or show a player. A hidden one leaves every list, and the strangers they wait with."""
    account = _locked(connection, id)
    account = account._replace(name=name or account.name, hidden=account.hidden if hidden is None else hidden)
    players.update_player(connection, id, name=account.name, hidden=account.hidden)
    if hidden is not None:
        lists.hide_entries(connection, id, hidden)
        if hidden:
            own = rooms.unfinished_rooms(connection, id)
            waiting = [row for row in own if row.state == "waiting" and row.settings["strangers"]]
            _leave(connection, account, [row.id for row in waiting], now, today)
        totals.note_changes(connection, [id])
    return account


def erase_player(connection: Connection, id: str, now: int, today: date) -> Account:
    """Remove a player with all that is theirs. A bot takes their seats, so others' games stay whole."""
    account = _locked(connection, id)
    lists.hide_entries(connection, id, True)
    _leave(connection, account, [row.id for row in rooms.unfinished_rooms(connection, id)], now, today)
    # The mark for help on the open day stays, or a site's player could erase it and hand in again.
    lists.delete_closed_assists(connection, today, account.login)
    players.delete_player(connection, id, now)
    totals.note_changes(connection, [id])
    return account


def erase_again(connection: Connection, erased: Collection[str], now: int, today: date) -> None:
    """A database that was restored from a backup may hold players who have been erased since."""
    for id in sorted(players.present_ids(connection, erased)):
        erase_player(connection, id, now, today)


def _locked(connection: Connection, id: str) -> Account:
    """Leaving a room locks all its players. They are locked now, in order, to avoid a deadlock."""
    found = {}
    if id.isascii() and id.isalnum():
        seated = rooms.heads(connection, [row.id for row in rooms.unfinished_rooms(connection, id)])
        found = players.lock_accounts(connection, {id, *(seat.player for seat in seated if seat.player)})
    if id not in found:
        raise Refusal("not_found", f"there is no player {id[:40]!r}")
    return found[id]


def _leave(connection: Connection, player: Account, ids: list[str], now: int, today: date) -> None:
    moment = Moment(now, last_noted_time(connection), today)
    for id in ids:
        while (room := storage.load_room(connection, id, now)) and (seat := room.seat_of(player)) is not None:
            room.leave(seat)
            if room.version == room.stored or storage.save_room(connection, room, moment):
                break
