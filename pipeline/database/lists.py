"""The days' lists: attempts, each player's best entry, the tallies of moves, and who had help."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Executable,
    Table,
    bindparam,
    delete,
    exists,
    false,
    func,
    insert,
    select,
    update,
)

from pipeline.database.connection import upsert
from pipeline.database.statements import put_rows
from pipeline.database.tables import assists, attempts, entries, lists, players, tallies

Json = dict[str, Any]


class ListKey(NamedTuple):
    date: date
    track: str  # empty for the main puzzle
    puzzle: str  # its ID


def _on_list(table: Table, who: str, *columns: str) -> Executable:
    wanted = table.c[who].in_(bindparam("who", expanding=True)), table.c.list == bindparam("list")
    return select(*(table.c[name] for name in (who, *columns))).where(*wanted)


# These are built once, since building a statement takes longer than running it.
_LIST = select(lists.c.number).where(*(lists.c[name] == bindparam(name) for name in ListKey._fields))
_LOCKED_LIST = _LIST.with_for_update(key_share=True)
_TALLY = select(tallies.c.moves, tallies.c.players).where(tallies.c.list == bindparam("list"))
_LAST = select(func.coalesce(func.max(attempts.c.number), 0))
_NEXT = select(func.nextval("attempt_numbers")).select_from(func.generate_series(1, bindparam("count", 1)))
_ASSISTED = _on_list(assists, "login")
_KNOWN = _on_list(attempts, "player", "digest")
_BEST = _on_list(entries, "player", "moves")
_IN_ORDER = (
    select(entries.c.player, entries.c.moves, entries.c.attempt)
    .where(
        entries.c.list == bindparam("list"),
        entries.c.hidden == false(),
        entries.c.moves >= bindparam("fewest"),
    )
    .order_by(entries.c.moves, entries.c.attempt)
    .limit(bindparam("limit"))
    .offset(bindparam("skip"))
    .subquery()
)
_PAGE = (
    select(_IN_ORDER.c.player, select(players.c.name).where(players.c.id == _IN_ORDER.c.player).label("name"))
    .add_columns(_IN_ORDER.c.moves)
    .order_by(_IN_ORDER.c.moves, _IN_ORDER.c.attempt)
)
_KEY = lists.c.date, lists.c.track, lists.c.puzzle


def list_number(connection: Connection, key: ListKey) -> int:
    """It is 0 for a list that nobody has begun."""
    return connection.scalar(_LIST, key._asdict()) or 0


def lock_list(connection: Connection, key: ListKey) -> int:
    """The list's number. Its other writers wait until the transaction ends. A new list is begun."""
    while not (number := connection.scalar(_LOCKED_LIST, key._asdict())):
        connection.execute(upsert(connection, lists).on_conflict_do_nothing(), key._asdict())
    return number


def assisted_logins(connection: Connection, number: int, logins: Collection[str]) -> set[str]:
    return set(connection.scalars(_ASSISTED, {"list": number, "who": list(logins)}))


def known_attempts(connection: Connection, number: int, ids: Collection[str]) -> set[tuple[str, int]]:
    """Each player with the digests of their stored attempts."""
    return {
        (player, digest) for player, digest in connection.execute(_KNOWN, {"list": number, "who": list(ids)})
    }


def best_moves(connection: Connection, number: int, ids: Collection[str]) -> dict[str, int]:
    return {row.player: row.moves for row in connection.execute(_BEST, {"list": number, "who": list(ids)})}


def tally(connection: Connection, number: int) -> dict[int, int]:
    """How many players have each count of moves as their best, fewest moves first."""
    return {moves: count for moves, count in sorted(connection.execute(_TALLY, {"list": number})) if count}


def entries_from(connection: Connection, number: int, fewest: int, skip: int, limit: int) -> Sequence[Any]:
    """The `player`, `name` and `moves` of the entries with `fewest` moves or more, in the list's order."""
    return connection.execute(_PAGE, {"list": number, "fewest": fewest, "skip": skip, "limit": limit}).all()


def add_attempts(connection: Connection, rows: Sequence[Json]) -> Sequence[int]:
    """Returns the numbers that they got."""
    numbers: Sequence[int]
    if connection.dialect.name == "sqlite":
        first = connection.execute(_LAST).scalar_one() + 1
        numbers = range(first, first + len(rows))
    else:  # several lists are written at once there
        numbers = sorted(connection.scalars(_NEXT, {"count": len(rows)}))
    connection.execute(insert(attempts), [row | {"number": n} for row, n in zip(rows, numbers, strict=True)])
    return numbers


def put_entries(connection: Connection, rows: Sequence[Json]) -> None:
    put_rows(connection, entries, rows)


def put_tally(connection: Connection, number: int, counts: Mapping[int, int]) -> None:
    put_rows(
        connection, tallies, [{"list": number, "moves": moves, "players": n} for moves, n in counts.items()]
    )


def hide_entries(connection: Connection, player: str, hidden: bool) -> None:
    """Take the player's entries off their lists and tallies, or put them back."""
    changed = entries.c.player == player, entries.c.hidden != hidden
    own = select(entries.c.list, entries.c.moves).join(lists).where(*changed).order_by(*_KEY)
    rows = connection.execute(own.with_for_update(of=lists, key_share=True)).all()
    if rows:
        add = upsert(connection, tallies)
        more = {"players": tallies.c.players + add.excluded.players}
        counts = [{"list": number, "moves": moves, "players": -1 if hidden else 1} for number, moves in rows]
        connection.execute(add.on_conflict_do_update(index_elements=tallies.primary_key, set_=more), counts)
        connection.execute(update(entries).where(*changed).values(hidden=hidden))


def add_assist(connection: Connection, number: int, login: str) -> None:
    connection.execute(upsert(connection, assists).on_conflict_do_nothing(), {"login": login, "list": number})


def delete_closed_assists(connection: Connection, today: date, login: str | None = None) -> None:
    """Forget the help that erased players had on closed days. With `login`, only that player's."""
    closed = select(lists.c.number).where(lists.c.date < today)
    erased = assists.c.login == login if login else ~exists().where(players.c.login == assists.c.login)
    connection.execute(delete(assists).where(assists.c.list.in_(closed), erased))


def attempts_of(connection: Connection, player: str) -> Sequence[Any]:
    """All of a player's attempts with their list's key, in the order of their arrival."""
    own = (attempts.c[name] for name in ("moves", "attempt", "assisted", "late", "received"))
    query = select(*_KEY, *own).join(lists).where(attempts.c.player == player)
    return connection.execute(query.order_by(attempts.c.received, attempts.c.number)).all()


def entries_of(connection: Connection, player: str) -> Sequence[Any]:
    """Each of a player's entries: its `puzzle` and `moves`."""
    query = select(lists.c.puzzle, entries.c.moves).join(lists).where(entries.c.player == player)
    return connection.execute(query).all()


def assists_of(connection: Connection, login: str) -> Sequence[Any]:
    return connection.execute(
        select(*_KEY).join(assists).where(assists.c.login == login).order_by(*_KEY)
    ).all()
