"""Speedfrog's own tables. `data/README.md` says what the columns mean."""

import pyarrow as pa

from pipeline.store.schemas import DATE, INT, LONG, PADS, PATHS, REAL, TEXT, TIME, define, define_split

PUZZLE_COLUMNS = {
    "id": TEXT,
    "frogs": PADS,
    "sleepers": PADS,
    "goal": TEXT,
    "par": INT,
    "solution": PATHS,
    "computer_moves": INT,
    "computer_solution": PATHS,
    "seed": LONG,
    "generator": INT,
    "candidate": INT,
    "longest_chain": INT,
    "sleepers_jumped": INT,
    "helped_hops": INT,
    "frog_spacing": INT,
    "frog_spread": INT,
    "greedy_over_par": INT,
    "difficulty": REAL,
    "win_rate": REAL,
    "themes": pa.list_(TEXT),
    "family": TEXT,
    "title": TEXT,
}

PUZZLES = define("puzzles", ("date",), date=DATE, **PUZZLE_COLUMNS)
TRACKS = define("tracks", ("date", "track"), date=DATE, track=TEXT, **PUZZLE_COLUMNS)
BANK = define("bank", ("number",), number=INT, **PUZZLE_COLUMNS)
# The puzzle's columns are those of the day that was replaced.
EDITS = define(
    "edits",
    ("date", "number"),
    date=DATE,
    number=INT,
    track=TEXT,
    kind=TEXT,
    reason=TEXT,
    edited=TIME,
    **PUZZLE_COLUMNS,
    replacement=pa.struct(PUZZLE_COLUMNS.items()),
)
# The solutions that players sent to the service.
ATTEMPTS = define_split(
    "attempts",
    ("date", "received", "number"),
    date=DATE,
    received=TIME,
    number=LONG,
    track=TEXT,
    id=TEXT,
    player=TEXT,
    player_id=TEXT,
    moves=INT,
    attempt=TEXT,
    assisted=pa.bool_(),
    late=pa.bool_(),
)
