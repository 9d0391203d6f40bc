"""The table `bank`: practice puzzles, numbered from 0, which belong to no day."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import pyarrow as pa

from pipeline.games.speedfrog.tables import BANK
from pipeline.store.files import read_rows, without
from pipeline.store.store import Row, Store, Writer, change_file

_PER_FILE = 1_000


def bank_puzzles(store: Store) -> dict[str, Row]:
    """The puzzles by ID, in the order of their numbers. The rows are shared, so do not change them."""
    stats = ((file, file.stat()) for file in store.files(BANK))
    return _read(tuple((file, stat.st_ino, stat.st_ctime_ns, stat.st_size) for file, stat in stats))


@lru_cache(maxsize=2)
def _read(versions: tuple[tuple[Path, int, int, int], ...]) -> dict[str, Row]:
    return {row["id"]: row for file, *_ in versions for row in read_rows(file, BANK).to_pylist()}


def store_puzzles(writer: Writer, rows: Sequence[Row]) -> None:
    """Where a puzzle with the same number is stored already, that one stays."""
    for index, own in groupby(rows, lambda row: row["number"] // _PER_FILE):
        _add(writer.folder / BANK.name / f"{index + 1:06}.parquet", pa.Table.from_pylist([*own], BANK.schema))


def _add(file: Path, new: pa.Table) -> None:
    change_file(file, BANK, lambda old: pa.concat_tables([old, without(new, old, BANK.key)]))
