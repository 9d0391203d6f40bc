"""The database's format 2: rooms in place of games and contests, players' totals, and neutral names."""

import hashlib
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from pipeline.database.migrations.old_games import room_of_contest, room_of_game
from pipeline.inputs.names import generated_name

revision = "2"
down_revision = "1"

_AT_ONCE = 2_000


def upgrade() -> None:
    connection, now = op.get_bind(), round(time.time() * 1000)
    _create_tables()
    _change_tables(connection, now)
    tables = sa.MetaData()
    tables.reflect(connection)
    _move_to_rooms(connection, tables, "games", lambda row: room_of_game(row, now))
    _move_to_rooms(connection, tables, "contests", lambda row: room_of_contest(row, now))
    _fill_totals()
    _fill_visits(connection)
    _hide_site_ids(connection, tables.tables["players"])
    op.drop_table("games")
    op.drop_table("contests")


def _required(name: str, *kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, *kind, nullable=False, **options)


def _key(name: str, *kind: Any) -> sa.Column[Any]:
    return _required(name, *kind, primary_key=True)


def _of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def _create_tables() -> None:
    op.create_table("facts", _key("name", sa.Text), _required("value", sa.Text))
    counters = op.create_table("counters", _key("name", sa.Text), _required("value", sa.BigInteger))
    op.bulk_insert(counters, [{"name": name, "value": 0} for name in ("alive", "away", "changes")])
    op.create_table(
        "devices",
        _key("login", sa.Text),
        _required("player", sa.Text, _of("players")),
        _required("created", sa.BigInteger),
        sa.Index("devices_of_player", "player"),
    )
    op.create_table(
        "visits", _key("player", sa.Text, _of("players")), _key("date", sa.Date), sqlite_with_rowid=False
    )
    op.create_table(
        "practice",
        _key("player", sa.Text, _of("players")),
        _key("puzzle", sa.Text),
        _required("difficulty", sa.Float),
        _required("assisted", sa.Boolean),
        sa.Column("moves", sa.Integer),
        _required("played", sa.BigInteger),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rooms",
        _key("id", sa.Text),
        _required("kind", sa.Text),
        sa.Column("owner", sa.Text, _of("players")),
        sa.Column("request", sa.Text),
        _required("public", sa.Boolean),
        _required("settings", sa.JSON),
        _required("created", sa.BigInteger),
        _required("version", sa.Integer),
        _required("state", sa.Text),
        _required("summary", sa.JSON),
        *(sa.Column(name, sa.BigInteger) for name in ("since", "due", "expires")),
        sa.Column("rematch", sa.Text),
        sa.Column("ended", sa.BigInteger),
        sa.Column("date", sa.Date),
        sa.Column("copied", sa.Boolean),
        sa.Index("rooms_by_request", "request", unique=True),
        sa.Index("rooms_of_owner", "owner"),
        sa.Index("rooms_by_state", "state", "public"),
        sa.Index("rooms_on_the_clock", "since"),
        sa.Index("rooms_by_due", "due"),
        sa.Index("rooms_by_expiry", "expires"),
        sa.Index("rooms_to_copy", "copied", "ended"),
    )
    op.create_table(
        "seats",
        _key("room", sa.Text, _of("rooms")),
        _key("seat", sa.Integer),
        _required("player", sa.Text, _of("players")),
        _required("away", sa.Boolean),
        sa.Column("seen", sa.BigInteger),
        sa.Index("seats_of_player", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "events",
        _key("room", sa.Text, _of("rooms")),
        _key("version", sa.Integer),
        _required("events", sa.JSON),
    )
    op.create_table(
        "totals",
        _key("player", sa.Text, _of("players")),
        _key("game", sa.Text),
        _key("date", sa.Date),
        _key("against", sa.Text),
        *(_required(name, sa.Integer) for name in ("points", "games", "wins", "best_points")),
        _required("ended", sa.BigInteger),
        sa.Column("fast_moves", sa.Integer),
        sa.Column("fast_ended", sa.BigInteger),
        sa.Column("fast_hints", sa.Integer),
        sa.Column("fast_room", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "changes",
        _key("player", sa.Text),
        _required("number", sa.BigInteger),
        sa.Index("changes_in_order", "number"),
        sqlite_with_rowid=False,
    )


def _change_tables(connection: sa.Connection, now: int) -> None:
    op.add_column("players", _required("hidden", sa.Boolean, server_default=sa.false()))
    op.add_column("players", sa.Column("recovery", sa.Text))
    op.add_column("players", sa.Column("expires", sa.BigInteger))
    op.create_index("players_by_recovery", "players", ["recovery"])
    op.create_index("players_by_expiry", "players", ["expires"])
    op.add_column("entries", _required("hidden", sa.Boolean, server_default=sa.false()))
    op.drop_index("entries_in_order")
    op.create_index("entries_in_order", "entries", ["list", "hidden", "moves", "attempt"])
    op.add_column("erasures", _required("requested", sa.BigInteger, server_default=str(now)))
    op.add_column("erasures", _required("applied", sa.Boolean, server_default=sa.false()))
    op.execute("CREATE TABLE old_assists AS SELECT login, list FROM assists JOIN players ON id = player")
    op.drop_table("assists")
    op.create_table(
        "assists",
        _key("login", sa.Text),
        _key("list", sa.Integer, sa.ForeignKey("lists.number")),
        sqlite_with_rowid=False,
    )
    op.execute("INSERT INTO assists SELECT login, list FROM old_assists")
    op.drop_table("old_assists")
    if connection.dialect.name == "postgresql":
        op.execute("CREATE SEQUENCE attempt_numbers")
        op.execute("SELECT setval('attempt_numbers', coalesce(max(number), 0) + 1, false) FROM attempts")


def _in_batches(connection: sa.Connection, table: sa.Table) -> Iterator[list[Any]]:
    """A popular site's table does not fit in memory."""
    last = ""
    while rows := list(
        connection.execute(table.select().where(table.c.id > last).order_by("id").limit(_AT_ONCE))
    ):
        yield rows
        last = rows[-1].id


def _move_to_rooms(
    connection: sa.Connection, tables: sa.MetaData, old: str, convert: Callable[[Any], dict[str, list[Any]]]
) -> None:
    for batch in _in_batches(connection, tables.tables[old]):
        converted = [convert(row) for row in batch]
        for name in ("rooms", "seats", "events"):
            if rows := [row for room in converted for row in room[name]]:
                connection.execute(tables.tables[name].insert(), rows)


def _fill_totals() -> None:
    """A fast win has no undo, so it has 150 points exactly if all ten frogs are home."""
    op.execute("""
        INSERT INTO totals
        SELECT player, 'speedfrog', date, rival, sum(points), count(*), sum(won), max(points), max(ended),
            max(CASE WHEN nth = 1 THEN fast END),
            max(CASE WHEN nth = 1 AND fast > 0 THEN ended END),
            max(CASE WHEN nth = 1 AND fast > 0 THEN hints END),
            max(CASE WHEN nth = 1 AND fast > 0 THEN id END)
        FROM (
            SELECT *,
                row_number() OVER (PARTITION BY player, date, rival ORDER BY fast NULLS LAST, ended) AS nth
            FROM (
                SELECT id, player, date, coalesce(against, '') AS rival, points, won, ended, hints,
                    CASE WHEN points = 150 THEN fast_moves END AS fast
                FROM games WHERE date IS NOT NULL
            ) AS finished
        ) AS numbered
        GROUP BY player, date, rival
    """)


def _fill_visits(connection: sa.Connection) -> None:
    """The database does not know the site's time zone, so a late attempt counts on its day in UTC."""
    op.execute("""
        INSERT INTO visits
        SELECT player, date FROM totals
        UNION SELECT player, date FROM attempts JOIN lists ON lists.number = list WHERE NOT late
    """)
    day = 86_400_000
    late = connection.exec_driver_sql(
        f"SELECT DISTINCT player, received / {day} FROM attempts WHERE late"
    ).all()
    add = sa.text("INSERT INTO visits VALUES (:player, :date) ON CONFLICT DO NOTHING")
    rows = [
        {"player": id, "date": datetime.fromtimestamp(days * day / 1000, UTC).date()} for id, days in late
    ]
    if rows:
        connection.execute(add.bindparams(sa.bindparam("date", type_=sa.Date)), rows)


def _hide_site_ids(connection: sa.Connection, players: sa.Table) -> None:
    """A site's player who never chose a name had the site's id as their public name."""
    rename = (
        players.update().where(players.c.id == sa.bindparam("player")).values(name=sa.bindparam("neutral"))
    )
    for batch in _in_batches(connection, players):
        unnamed = [
            row.id for row in batch if hashlib.sha256(f"site:{row.name}".encode()).hexdigest() == row.login
        ]
        if unnamed:
            connection.execute(rename, [{"player": id, "neutral": generated_name(id)} for id in unnamed])
