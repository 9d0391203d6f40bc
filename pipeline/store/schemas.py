"""The tables' columns. `data/README.md` says what they mean.

A column may be added without a new format: files that lack it read as null there. Any other change
needs a higher `FORMAT` and a migration.
"""

from dataclasses import dataclass

import pyarrow as pa

FORMAT = 1

PADS = pa.list_(pa.int16())
PATHS = pa.list_(PADS)
_TEXT, _INT, _LONG, _REAL = pa.string(), pa.int32(), pa.int64(), pa.float64()
_DATE, _TIME = pa.date32(), pa.timestamp("ms", tz="UTC")


@dataclass(frozen=True)
class Table:
    name: str
    key: tuple[str, ...]  # no two rows agree in these columns, and a file is sorted by them
    schema: pa.Schema


def _table(name: str, key: tuple[str, ...], /, **columns: pa.DataType) -> Table:
    return Table(name, key, pa.schema(columns.items()))


PUZZLES = _table(
    "puzzles",
    ("date",),
    date=_DATE,
    id=_TEXT,
    frogs=PADS,
    sleepers=PADS,
    goal=_TEXT,
    par=_INT,
    solution=PATHS,
    computer_moves=_INT,
    computer_solution=PATHS,
    seed=_LONG,
    generator=_INT,
    candidate=_INT,
    longest_chain=_INT,
    sleepers_jumped=_INT,
    helped_hops=_INT,
    frog_spacing=_INT,
    frog_spread=_INT,
    greedy_over_par=_INT,
)
SUDOKUS = _table(
    "sudokus",
    ("date", "size", "level"),
    date=_DATE,
    size=_INT,
    level=_TEXT,
    givens=_TEXT,
    solution=_TEXT,
    seed=_LONG,
    generator=_INT,
)
TOURNAMENTS = _table(
    "tournaments", ("tournament",), date=_DATE, tournament=_TEXT, pool=_TEXT, settings=_TEXT, seed=_LONG
)
MATCHES = _table(
    "matches",
    ("tournament", "number"),
    match_id=_TEXT,
    tournament=_TEXT,
    number=_LONG,
    game=_TEXT,
    pool=_TEXT,
    rules=_TEXT,
    opening=_INT,
    setup=_TEXT,
    starter=_INT,
    seed=_LONG,
    moves=PATHS,
    rounds=_INT,
    end_reason=_TEXT,
)
SEATS = _table(
    "seats",
    ("tournament", "number", "seat"),
    match_id=_TEXT,
    tournament=_TEXT,
    number=_LONG,
    seat=_INT,
    side=_INT,
    bot=_TEXT,
    identity=_TEXT,
    place=_INT,
    points=_INT,
    remaining=_INT,
    own_moves=_INT,
    blocked=pa.bool_(),
    fault=_TEXT,
    fault_turn=_INT,
    cpu_seconds=_REAL,
)
RATINGS = _table(
    "ratings",
    ("date", "pool", "identity"),
    date=_DATE,
    pool=_TEXT,
    bot=_TEXT,
    identity=_TEXT,
    elo=_REAL,
    elo_low=_REAL,
    elo_high=_REAL,
    games=_LONG,
    group=_INT,
    anchor=_TEXT,
)
RUNS = _table(
    "runs",
    ("started", "pid"),
    date=_DATE,
    command=_TEXT,
    status=_TEXT,
    error=_TEXT,
    started=_TIME,
    finished=_TIME,
    host=_TEXT,
    pid=_LONG,
    settings=_TEXT,
    versions=_TEXT,
)
# Only `train` makes this table, with one file for each generation.
SELF_PLAY = _table(
    "self_play",
    ("network", "generation", "number"),
    network=_TEXT,
    generation=_INT,
    number=_INT,
    rules=_TEXT,
    turns=pa.binary(),
)
SOLOS = _table(
    "solos",
    ("date", "number"),
    date=_DATE,
    number=_LONG,
    match_id=_TEXT,
    player=_TEXT,
    seat=_INT,
    place=_INT,
    points=_INT,
    own_moves=_INT,
    undos=_INT,
    hints=_INT,
    **{
        name: MATCHES.schema.field(name).type
        for name in ("game", "pool", "rules", "setup", "starter", "seed", "moves", "rounds", "end_reason")
    },
    seats=pa.list_(pa.struct([c for c in SEATS.schema if c.name not in ("match_id", *MATCHES.key)])),
)

# One file for each year of the `date` column. Games lie in numbered files instead.
YEARLY = (PUZZLES, SUDOKUS, TOURNAMENTS, RATINGS, RUNS)
TABLES = (*YEARLY, MATCHES, SEATS)  # those under the store's lock. `SOLOS` has a lock of its own.
