"""The columns of the tables that all games share. `data/README.md` says what they mean.

A column may be added without a new format: files that lack it read as null there. Any other change
needs a higher `FORMAT` and a migration.
"""

import re
from dataclasses import dataclass, replace

import pyarrow as pa

FORMAT = 2

PADS = pa.list_(pa.int16())
PATHS = pa.list_(PADS)
TEXT, INT, LONG, REAL = pa.string(), pa.int32(), pa.int64(), pa.float64()
DATE, TIME = pa.date32(), pa.timestamp("ms", tz="UTC")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    key: tuple[str, ...]  # no two rows agree in these columns, and a file is sorted by them
    schema: pa.Schema
    split: bool = False  # whether a year's rows go on in a further file when one is full: see `volumes`

    def owns(self, file_name: str) -> bool:
        """Whether the store gives its files such names: a year, a volume's number, or both."""
        stem = "[0-9]{4}" if "date" in self.schema.names else "[0-9]{6}"
        return bool(re.fullmatch(stem + "(_[0-9]{4})?" * self.split + r"\.parquet", file_name))

    @property
    def keys(self) -> "Table":
        """The columns that identify a row: its key, and the service's id if it is a game."""
        fields = [field for field in self.schema if field.name == "game_id" and field.name not in self.key]
        return Table(self.name, self.key, pa.schema([*map(self.schema.field, self.key), *fields]))


def define(name: str, key: tuple[str, ...], /, **columns: pa.DataType) -> Table:
    return Table(name, key, pa.schema(columns.items()))


def define_split(name: str, key: tuple[str, ...], /, **columns: pa.DataType) -> Table:
    """For what the players do, which can be millions of rows a year."""
    return replace(define(name, key, **columns), split=True)


TOURNAMENTS = define(
    "tournaments",
    ("tournament",),
    date=DATE,
    tournament=TEXT,
    pool=TEXT,
    settings=TEXT,
    seed=LONG,
    answers=TEXT,
    belief=TEXT,
)
MATCHES = define(
    "matches",
    ("tournament", "number"),
    match_id=TEXT,
    tournament=TEXT,
    number=LONG,
    game=TEXT,
    pool=TEXT,
    rules=TEXT,
    opening=INT,
    setup=TEXT,
    starter=INT,
    seed=LONG,
    moves=PATHS,
    rounds=INT,
    end_reason=TEXT,
)
SEATS = define(
    "seats",
    ("tournament", "number", "seat"),
    match_id=TEXT,
    tournament=TEXT,
    number=LONG,
    seat=INT,
    side=INT,
    bot=TEXT,
    identity=TEXT,
    place=INT,
    points=INT,
    remaining=INT,
    own_moves=INT,
    blocked=pa.bool_(),
    fault=TEXT,
    fault_turn=INT,
    cpu_seconds=REAL,
    fault_detail=TEXT,
    late_moves=INT,
    info=pa.list_(pa.struct({"turn": INT, "depth": INT, "nodes": LONG, "score": REAL, "mate": INT})),
)
RATINGS = define(
    "ratings",
    ("date", "pool", "identity"),
    date=DATE,
    pool=TEXT,
    bot=TEXT,
    identity=TEXT,
    elo=REAL,
    elo_low=REAL,
    elo_high=REAL,
    games=LONG,
    group=INT,
    anchor=TEXT,
    bound=TEXT,
)
COMPARISONS = define(
    "comparisons",
    ("name",),
    date=DATE,
    **dict.fromkeys(["name", "pool", "a", "b", "a_identity", "b_identity", "model", "verdict"], TEXT),
    **dict.fromkeys(["elo0", "elo1", "alpha", "beta", "llr", "lower", "upper"], REAL),
    **dict.fromkeys(["elo", "elo_low", "elo_high", "los"], REAL),
    pairs=LONG,
    counts=pa.list_(LONG),
    forfeits=LONG,
    rests_on_forfeits=pa.bool_(),
    llrs=pa.list_(REAL),
)
TUNINGS = define(
    "tunings", ("name", "games"), date=DATE, name=TEXT, bot=TEXT, games=LONG, values=TEXT, settings=TEXT
)
RUNS = define(
    "runs",
    ("started", "pid"),
    date=DATE,
    command=TEXT,
    status=TEXT,
    error=TEXT,
    started=TIME,
    finished=TIME,
    host=TEXT,
    pid=LONG,
    settings=TEXT,
    versions=TEXT,
    sequence=LONG,
)
# Only `train` makes this table, with one file for each generation.
SELF_PLAY = define(
    "self_play",
    ("network", "generation", "number"),
    network=TEXT,
    generation=INT,
    number=INT,
    rules=TEXT,
    turns=pa.binary(),
)
# What describes a game and its seats, in a tournament or out of one.
GAME_COLUMNS = ["game", "pool", "rules", "setup", "starter", "seed", "moves", "rounds", "end_reason"]
CONDUCT_COLUMNS = ["fault_detail", "late_moves", "info"]  # only tournaments keep these
SEAT_COLUMNS = [n for n in SEATS.schema.names if n not in ("match_id", *MATCHES.key, *CONDUCT_COLUMNS)]
SOLOS = define_split(
    "solos",
    ("date", "number"),
    date=DATE,
    number=LONG,
    match_id=TEXT,
    player=TEXT,
    seat=INT,
    place=INT,
    points=INT,
    own_moves=INT,
    undos=INT,
    hints=INT,
    player_id=TEXT,  # these two are null unless it was played through the service
    game_id=TEXT,
    **{name: MATCHES.schema.field(name).type for name in GAME_COLUMNS},
    seats=pa.list_(pa.struct([SEATS.schema.field(name) for name in SEAT_COLUMNS])),
)
ROOMS = define_split(
    "rooms",
    ("date", "ended", "game_id"),
    date=DATE,
    ended=TIME,
    game_id=TEXT,
    match_id=TEXT,
    public=pa.bool_(),
    thinking_time=INT,
    player_ids=pa.list_(TEXT),  # by seat; null for a bot, and for a person who was erased
    **{name: MATCHES.schema.field(name).type for name in GAME_COLUMNS},
    log=TEXT,
    seats=pa.list_(
        pa.struct([*map(SEATS.schema.field, SEAT_COLUMNS), ("away", pa.bool_()), ("awarded", INT)])
    ),
)
ERASURES = define("erasures", ("player_id",), date=DATE, player_id=TEXT)
HIDDEN = define("hidden", ("player_id",), player_id=TEXT)  # one file, which mirrors the database

# One file for each year of the `date` column. Games lie in numbered files instead.
YEARLY = (TOURNAMENTS, RATINGS, COMPARISONS, TUNINGS, RUNS, ERASURES)
TABLES = (*YEARLY, SOLOS, ROOMS, MATCHES, SEATS)
