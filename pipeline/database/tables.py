"""The tables as they are now. A change here needs a migration in `migrations/versions/`.

Times are in milliseconds since 1970. On PostgreSQL a writer locks players first, then lists, then rooms and
last a counter, each kind in the order of its key. That keeps writers from waiting for each other in a circle.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Float,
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


def _room() -> Column[str]:
    return _required("room", Text, ForeignKey("rooms.id", ondelete="CASCADE"), primary_key=True)


def _list(**options: Any) -> Column[int]:
    return _required("list", Integer, ForeignKey("lists.number"), **options)


players = Table(
    "players",
    metadata,
    _required("id", Text, primary_key=True),
    _required("login", Text, unique=True),  # a hash of the guest's token, or of the site's id
    _required("name", Text),
    _required("hidden", Boolean),
    Column("recovery", Text),  # a hash of the recovery code
    Column("expires", BigInteger),  # when a new guest is deleted, unless they have results by then
    Index("players_by_recovery", "recovery"),
    Index("players_by_expiry", "expires"),
    sqlite_with_rowid=False,
)
# The further tokens that a player got with their recovery code.
devices = Table(
    "devices",
    metadata,
    _required("login", Text, primary_key=True),
    _player(),
    _required("created", BigInteger),
    Index("devices_of_player", "player"),
)
# The days on which a player handed in a solution or finished a game.
visits = Table(
    "visits",
    metadata,
    _player(primary_key=True),
    _required("date", Date, primary_key=True),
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
    _required("received", BigInteger),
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
    _required("hidden", Boolean),  # as its player is
    Index("entries_in_order", "list", "hidden", "moves", "attempt"),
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
# Who took a hint or a review while the list was open. It names the login, so that it outlives an erasure.
assists = Table(
    "assists",
    metadata,
    _required("login", Text, primary_key=True),
    _list(primary_key=True),
    sqlite_with_rowid=False,
)
# Each player's results on the puzzles of the bank.
practice = Table(
    "practice",
    metadata,
    _player(primary_key=True),
    _required("puzzle", Text, primary_key=True),
    _required("difficulty", Float),
    _required("assisted", Boolean),
    Column("moves", Integer),  # the fewest; null while the player has only asked for help
    _required("played", BigInteger),
    sqlite_with_rowid=False,
)
rooms = Table(
    "rooms",
    metadata,
    _required("id", Text, primary_key=True),
    _required("kind", Text),
    Column("owner", Text, ForeignKey("players.id", ondelete="CASCADE")),  # the only one who may see it
    Column("request", Text),  # a hash of the idempotency key that began it
    _required("public", Boolean),
    _required("settings", JSON),
    _required("created", BigInteger),
    _required("version", Integer),  # the number of its last event
    _required("state", Text),
    _required("summary", JSON),  # what lists show, so that they replay no game
    # These two are on the play clock, which stands still while the service is away:
    Column("since", BigInteger),  # when the thinking time begins
    Column("due", BigInteger),  # when the service must act without a request
    Column("expires", BigInteger),
    Column("rematch", Text),  # the next room's id
    # These are null until there is a result to keep:
    Column("ended", BigInteger),
    Column("date", Date),
    Column("copied", Boolean),
    Index("rooms_by_request", "request", unique=True),
    Index("rooms_of_owner", "owner"),
    Index("rooms_by_state", "state", "public"),
    Index("rooms_on_the_clock", "since"),
    Index("rooms_by_due", "due"),
    Index("rooms_by_expiry", "expires"),
    Index("rooms_to_copy", "copied", "ended"),
)
# Which player has which seat. Events name only seats, so erasing a player leaves the log whole.
seats = Table(
    "seats",
    metadata,
    _room(),
    _required("seat", Integer, primary_key=True),
    _player(),
    _required("away", Boolean),
    Column("seen", BigInteger),  # on the play clock; it is kept up only while the room waits in the lobby
    Index("seats_of_player", "player"),
    sqlite_with_rowid=False,
)
# A row holds the events of one change. When the game ends, its rows are joined into one to save space.
events = Table(
    "events",
    metadata,
    _room(),
    _required("version", Integer, primary_key=True),  # the number of the row's last event
    _required("events", JSON),
)
# What a player's games of one day against one kind of rival add up to. The leaderboards read only this.
totals = Table(
    "totals",
    metadata,
    _player(primary_key=True),
    _required("game", Text, primary_key=True),
    _required("date", Date, primary_key=True),
    _required("against", Text, primary_key=True),  # the bot, or empty unless all rivals were the same bot
    _required("points", Integer),
    _required("games", Integer),
    _required("wins", Integer),
    _required("best_points", Integer),
    _required("ended", BigInteger),  # of the last game
    # Of the fastest win, if there is one:
    Column("fast_moves", Integer),
    Column("fast_ended", BigInteger),
    Column("fast_hints", Integer),
    Column("fast_room", Text),
    sqlite_with_rowid=False,
)
# When each player's place on the leaderboards last changed, as a number that rises in the order of commits.
changes = Table(
    "changes",
    metadata,
    _required("player", Text, primary_key=True),
    _required("number", BigInteger),
    Index("changes_in_order", "number"),
    sqlite_with_rowid=False,
)
# Every erased player. They are kept, so that restored files can be erased again.
erasures = Table(
    "erasures",
    metadata,
    _required("player", Text, primary_key=True),
    _required("requested", BigInteger),
    _required("applied", Boolean),  # to Parquet
)
# The number of the last change, and the play clock's two figures.
counters = Table(
    "counters", metadata, _required("name", Text, primary_key=True), _required("value", BigInteger)
)
# What the database knows about itself, such as which store it belongs to.
facts = Table("facts", metadata, _required("name", Text, primary_key=True), _required("value", Text))
