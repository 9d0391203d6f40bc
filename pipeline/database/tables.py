"""The tables as they are now. A change here needs a migration in `migrations/versions/`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()
_NUMBER = BigInteger().with_variant(Integer, "sqlite")  # there, only INTEGER makes the key the row's own


def _required(name: str, *kind: Any, **options: Any) -> Column[Any]:
    return Column(name, *kind, nullable=False, **options)


def _player(nullable: bool = False, **options: Any) -> Column[str]:
    return Column("player", Text, ForeignKey("players.id", ondelete="CASCADE"), nullable=nullable, **options)


def _list(**options: Any) -> Column[int]:
    return _required("list", Integer, ForeignKey("lists.number"), **options)


players = Table(
    "players",
    metadata,
    _required("id", Text, primary_key=True),
    _required("login", Text, unique=True),  # a hash of the guest's token, or of the site's id
    _required("name", Text),
    sqlite_with_rowid=False,
)
# A day's list belongs to its puzzle, so a day that is replaced begins a new one.
lists = Table(
    "lists",
    metadata,
    _required("number", Integer, primary_key=True),
    _required("date", Date),
    _required("track", Text),  # empty for the main puzzle
    _required("puzzle", Text),
    UniqueConstraint("date", "track", "puzzle"),
)
attempts = Table(
    "attempts",
    metadata,
    _required("number", _NUMBER, primary_key=True, autoincrement=False),  # in the order of arrival
    _player(),
    _list(),
    _required("digest", BigInteger),  # of the moves, so that a retry is not stored twice
    _required("moves", Integer),
    _required("attempt", Text),
    _required("assisted", Boolean),
    _required("late", Boolean),
    _required("received", BigInteger),  # milliseconds since 1970
    _required("copied", Boolean),  # to Parquet
    UniqueConstraint("player", "list", "digest"),
    Index("attempts_to_copy", "copied", "list"),
)
# Each player's best attempt that counts.
entries = Table(
    "entries",
    metadata,
    _player(primary_key=True),
    _list(primary_key=True),
    _required("moves", Integer),
    _required("attempt", BigInteger),
    Index("entries_in_order", "list", "moves", "attempt"),
    sqlite_with_rowid=False,
)
# How many entries have each count of moves. A rank is a sum of a few of these, however long the list is.
tallies = Table(
    "tallies",
    metadata,
    _list(primary_key=True),
    _required("moves", Integer, primary_key=True),
    _required("players", Integer),
    sqlite_with_rowid=False,
)
# Who took a hint or a review while the list was open.
assists = Table(
    "assists", metadata, _player(primary_key=True), _list(primary_key=True), sqlite_with_rowid=False
)
games = Table(
    "games",
    metadata,
    _required("id", Text, primary_key=True),
    _player(),
    _required("version", Integer),  # rises with each change, so that only one of two racing changes is kept
    _required("begun", BigInteger),  # milliseconds since 1970
    _required("hints", Integer),
    _required("state", JSON),
    # Null while the game runs:
    Column("ended", BigInteger),
    Column("date", Date),
    Column("against", Text),  # the bot, if all others at the table are the same one
    Column("won", Integer),  # 1 or 0, to be added up
    Column("points", Integer),
    Column("fast_moves", Integer),  # own moves, if it is a win that counts for the fastest list
    Column("copied", Boolean),
    Index("games_of_player", "player", "begun"),
    Index("games_by_points", "player", "date", "against", "won", "points", "ended"),
    Index("games_by_speed", "fast_moves", "ended"),
    Index("games_to_copy", "copied"),
)
contests = Table(
    "contests",
    metadata,
    _required("id", Text, primary_key=True),
    _player(nullable=True),
    _required("version", Integer),
    _required("begun", BigInteger),
    _required("state", JSON),
    Index("contests_of_player", "player"),
    Index("contests_by_age", "begun"),
)
# Erased players whose rows may still be in Parquet.
erasures = Table("erasures", metadata, _required("player", Text, primary_key=True))
# What the database knows about itself, such as which store it belongs to.
facts = Table("facts", metadata, _required("name", Text, primary_key=True), _required("value", Text))
