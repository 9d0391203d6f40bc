"""Adding rows to a table that can have millions a year, at a cost that does not grow with the year.

A year begins in `2027.parquet`. When that file is full, it goes on in `2027_0002.parquet`, and so on. Only
the last volume of a year grows, and no row ever moves to another file. A file of format 1, which holds a
whole year however large that is, counts as a full first volume. Hold the table's lock for all of this.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.store import manifest
from pipeline.store.files import (
    Damaged,
    Lost,
    Ranges,
    format_of,
    no_rows,
    ranges_of,
    read_batches,
    read_rows,
    without,
    write_rows,
)
from pipeline.store.schemas import FORMAT, TEXT, Table

FULL_BYTES = 16 * 2**20  # in memory: about 80,000 attempts, or 13,000 games

log = logging.getLogger(__name__)


def year_of(file: Path) -> int:
    return int(file.name[:4])


def add_rows(folder: Path, files: Sequence[Path], table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Store those rows whose key is not stored yet. `files` are all that the table should have."""
    for year in sorted({row["date"].year for row in rows}):
        new = pa.Table.from_pylist([row for row in rows if row["date"].year == year], table.schema)
        volumes, near = [file for file in files if year_of(file) == year], ranges_of(new, table.key)
        for file in volumes:
            stored, lost = _known_keys(file, table, near)
            new = without(new, stored, table.key)
            # A lost row goes back into its own volume. Anywhere else, a restored backup would double it.
            if len(others := without(new, lost, table.key)) < len(new):
                _extend(file, table, _rows_of(file, table), without(new, others, table.key))
            new = others
        if len(new):
            file, old = _open_volume(folder, year, volumes, table)
            _extend(file, table, old, new)


def keys_between(files: Sequence[Path], table: Table, first: date, last: date) -> Iterator[pa.Table]:
    """The keys of the rows from one day to another, lost rows included."""
    for file in files:
        if first.year <= year_of(file) <= last.year:
            yield from _known_keys(file, table, {"date": (first, last)})


def known_games(
    files: Sequence[Path], table: Table, ids: Sequence[str], since: date
) -> dict[str, dict[str, Any]]:
    """The keys that these games of the service have already, by their `game_id`.

    After its database is restored, a game can end a second time, on another day. The first end stays.
    """
    wanted = pa.array(ids, TEXT)
    stored = keys_between(files, table, since, date.max) if ids else ()
    found = (keys.filter(pc.is_in(keys["game_id"], wanted)).to_pylist() for keys in stored)
    return {key["game_id"]: key for keys in found for key in keys}


def _known_keys(file: Path, table: Table, within: Ranges) -> tuple[pa.Table, pa.Table]:
    """Of the keys within these ranges, those that a volume holds, and those that it has lost."""
    recorded = None
    with suppress(Damaged):  # `status` names a damaged manifest, and the volume itself can stand in for it
        recorded = _keys_within(manifest.manifest_of(file), table, within)
    try:
        stored = _keys_within(file, table, within)
    except Damaged:
        if recorded is None:
            raise
        stored = no_rows(table.keys)
    return stored, no_rows(table.keys) if recorded is None else without(recorded, stored, table.key)


def _keys_within(file: Path, table: Table, within: Ranges) -> pa.Table:
    return pa.concat_tables([no_rows(table.keys), *read_batches(file, table.keys, within=within)])


def _open_volume(folder: Path, year: int, volumes: Sequence[Path], table: Table) -> tuple[Path, pa.Table]:
    """The year's last volume with its rows if it may grow, or else the next."""
    if not volumes:
        return folder / f"{year}.parquet", no_rows(table)
    last = volumes[-1]
    try:
        if format_of(last) == FORMAT and (rows := read_rows(last, table)).nbytes < FULL_BYTES:
            manifest.complete_keys(last, table)
            return last, rows
    except (Damaged, Lost) as trouble:  # it is left alone, so that a backup of it can still be put back
        log.warning("Beginning a new volume of %s, since %s", table.name, trouble)
    return folder / f"{year}_{int(last.stem[5:] or 1) + 1:04}.parquet", no_rows(table)


def _rows_of(file: Path, table: Table) -> pa.Table:
    return read_rows(file, table) if file.exists() else no_rows(table)


def _extend(file: Path, table: Table, old: pa.Table, new: pa.Table) -> None:
    write_rows(file, table, rows := pa.concat_tables([old, new]))
    manifest.record(file, table, rows)
