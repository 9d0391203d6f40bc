"""Players, their tokens, and the days on which they played."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, exists, false, func, insert, or_, select, update

from pipeline.database.connection import upsert
from pipeline.database.tables import devices, erasures, players, practice, seats, visits


class Account(NamedTuple):
    id: str
    name: str
    login: str  # the hash of the first token, or of the site's id
    hidden: bool = False


_ACCOUNTS = select(*(players.c[name] for name in Account._fields))
_LOGINS: Any = bindparam("logins", expanding=True)
_BY_ID = _ACCOUNTS.where(players.c.id.in_(bindparam("ids", expanding=True))).order_by(players.c.id)
_BY_LOGIN = [
    _ACCOUNTS.add_columns(table.c.login.label("asked")).select_from(source).where(table.c.login.in_(_LOGINS))
    for table, source in ((players, players), (devices, players.join(devices)))
]
_HELD = [query.order_by(players.c.id).with_for_update(read=True, key_share=True) for query in _BY_LOGIN]


def accounts_by_login(
    connection: Connection, logins: Collection[str], hold: bool = False
) -> dict[str, Account]:
    """With `hold`, nobody can lock these accounts until the transaction ends."""
    found: dict[str, Account] = {}
    for query in _HELD if hold else _BY_LOGIN:
        if missing := [login for login in logins if login not in found]:
            found |= {row.asked: Account(*row[:-1]) for row in connection.execute(query, {"logins": missing})}
    return found


def accounts_by_id(connection: Connection, ids: Collection[str]) -> dict[str, Account]:
    return _by_id(connection, _BY_ID, ids)


def lock_accounts(connection: Connection, ids: Collection[str]) -> dict[str, Account]:
    """Read the accounts, and be the only one to write for them until the transaction ends."""
    return _by_id(connection, _BY_ID.with_for_update(), ids)


def names_of(connection: Connection, ids: Sequence[str]) -> dict[str, str]:
    """A statement takes only so many values, so a long list is asked for in parts."""
    parts = (accounts_by_id(connection, ids[first : first + 5_000]) for first in range(0, len(ids), 5_000))
    return {id: account.name for part in parts for id, account in part.items()}


def all_accounts(connection: Connection) -> Iterator[Account]:
    return (Account(*row) for row in connection.execute(_ACCOUNTS.order_by(players.c.name, players.c.id)))


def add_accounts(connection: Connection, accounts: Sequence[Account], expires: int | None = None) -> None:
    """A login that another process has added meanwhile is left as it is."""
    in_order = sorted(accounts, key=lambda account: account.login)
    rows = [account._asdict() | {"expires": expires} for account in in_order]
    connection.execute(upsert(connection, players).on_conflict_do_nothing(), rows)


def update_player(connection: Connection, player: str, **columns: Any) -> None:
    connection.execute(update(players).where(players.c.id == player).values(columns))


def rename_players(connection: Connection, names: Mapping[str, str]) -> None:
    """`names` is by id."""
    if names:
        rename = update(players).where(players.c.id == bindparam("player")).values(name=bindparam("new_name"))
        connection.execute(rename, [{"player": id, "new_name": name} for id, name in sorted(names.items())])


def delete_player(connection: Connection, player: str, now: int) -> None:
    """All that is theirs goes with them."""
    connection.execute(delete(players).where(players.c.id == player))
    erasure = {"player": player, "requested": now, "applied": False}
    connection.execute(upsert(connection, erasures).on_conflict_do_nothing(), erasure)


def known_ids(connection: Connection) -> set[str]:
    """Of all players that are here or were erased."""
    return set(connection.scalars(select(players.c.id).union_all(select(erasures.c.player))))


def present_ids(connection: Connection, ids: Collection[str]) -> set[str]:
    """Those of these ids that a player has. Most are noted as erased here, and need no look-up."""
    unnoted = set(ids) - set(connection.scalars(select(erasures.c.player)))
    return {id for id in unnoted if accounts_by_id(connection, [id])}


def has_recovery(connection: Connection, player: str) -> bool:
    return connection.scalar(select(players.c.recovery).where(players.c.id == player)) is not None


def account_by_recovery(connection: Connection, recovery: str) -> Account | None:
    row = connection.execute(_ACCOUNTS.where(players.c.recovery == recovery).with_for_update()).first()
    return Account(*row) if row else None


def add_device(connection: Connection, player: str, login: str, now: int, most: int) -> None:
    """The oldest tokens give way, so that the player keeps at most `most` of these."""
    own = devices.c.player == player
    kept = select(devices.c.login).where(own).order_by(devices.c.created.desc()).limit(most - 1)
    connection.execute(delete(devices).where(own, devices.c.login.not_in(kept)))
    connection.execute(insert(devices), {"login": login, "player": player, "created": now})


def expire_guests(connection: Connection, now: int, renewed: int, limit: int) -> int:
    """Delete guests whose time is over and who have nothing to lose. Returns how many were looked at.

    A guest who has a result is kept for good, and one who only has a seat somewhere until `renewed`.
    """
    due = select(players.c.id).where(players.c.expires <= now).limit(limit).with_for_update(skip_locked=True)
    if not (ids := list(connection.scalars(due))):
        return 0
    among = players.c.id.in_(ids)
    played, practised, seated = (
        exists().where(table.c.player == players.c.id) for table in (visits, practice, seats)
    )
    keeps = or_(played, practised, players.c.recovery.is_not(None))
    connection.execute(update(players).where(among, keeps).values(expires=None))
    connection.execute(update(players).where(among, ~keeps, seated).values(expires=renewed))
    connection.execute(delete(players).where(among, players.c.expires <= now))
    return len(ids)


def note_visits(connection: Connection, ids: Collection[str], day: date) -> None:
    if ids:
        rows = [{"player": player, "date": day} for player in sorted(ids)]
        connection.execute(upsert(connection, visits).on_conflict_do_nothing(), rows)


def visits_by_day(connection: Connection) -> Sequence[Any]:
    """Each `date` with its number of `players`, and of `new` ones. Hidden players are left out."""
    first = func.min(visits.c.date).over(partition_by=visits.c.player).label("first")
    shown = select(visits.c.date, first).join(players).where(players.c.hidden == false()).subquery()
    new = func.sum(case((shown.c.date == shown.c.first, 1), else_=0))
    by_day = select(shown.c.date, func.count().label("players"), new.label("new")).group_by(shown.c.date)
    return connection.execute(by_day.order_by(shown.c.date)).all()


def _by_id(connection: Connection, query: Any, ids: Collection[str]) -> dict[str, Account]:
    return {row.id: Account(*row) for row in connection.execute(query, {"ids": list(ids)})} if ids else {}
