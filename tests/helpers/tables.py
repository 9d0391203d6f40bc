"""Reading a store as its users do."""

from io import BytesIO

import pandas as pd
import pyarrow.parquet as pq

RESULTS = ("puzzles", "sudokus", "matches", "seats", "ratings")


def table(data, name):
    return pd.read_parquet(data / name)


def results(data):
    """Every column but measured times, of every table but `runs` and `tournaments`."""
    found = {}
    for name in RESULTS:
        if files := sorted((data / name).glob("*.parquet")):
            rows = [row for file in files for row in pq.read_table(BytesIO(file.read_bytes())).to_pylist()]
            found[name] = sorted(repr(_filled(row | {"cpu_seconds": None})) for row in rows)
    return found


def _filled(row):
    """A column that a file lacks is the same as one of nulls."""
    return {column: value for column, value in row.items() if value is not None}
