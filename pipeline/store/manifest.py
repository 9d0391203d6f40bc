"""What the store should hold: for each file of a table, the keys of all rows that were ever stored in it.

`puzzles/2027.parquet` is described by `manifest/puzzles/2027.parquet`. A key is recorded after its row is
written, and forgotten before its row is removed. So, whenever a writer dies, a recorded key without a row
means a loss. Read the manifest before its file, and change it only under the table's lock.
"""

from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from pipeline.store.files import Damaged, Lost, no_rows, read_rows, without, write_rows
from pipeline.store.folders import make_folder
from pipeline.store.schemas import Table

FOLDER = "manifest"
_NAMED = 5  # dates or tournaments in a message


def manifest_of(file: Path) -> Path:
    return file.parent.parent / FOLDER / file.parent.name / file.name


def recorded_keys(file: Path, table: Table) -> pa.Table:
    manifest = manifest_of(file)
    return read_rows(manifest, table.keys) if manifest.exists() else no_rows(table.keys)


def record(file: Path, table: Table, rows: pa.Table) -> None:
    with suppress(Damaged):  # `status` names it, and it must not hold up tomorrow's puzzle
        known = recorded_keys(file, table)
        new = without(rows.select(known.column_names), known, table.key)
        if len(new) or not manifest_of(file).exists():
            reset(file, table, pa.concat_tables([known, new]))


def forget(file: Path, table: Table, rows: pa.Table) -> None:
    if len(rows):
        with suppress(Damaged):
            reset(file, table, without(recorded_keys(file, table), rows, table.key))


def reset(file: Path, table: Table, rows: pa.Table) -> None:
    """Record just these rows."""
    make_folder(manifest_of(file).parent)
    write_rows(manifest_of(file), table.keys, rows.select(table.keys.schema.names))


def complete_keys(file: Path, table: Table) -> pa.Table:
    """The keys of a file's rows. Raises `Lost` if any that were recorded are missing."""
    expected = recorded_keys(file, table)
    keys = read_rows(file, table.keys) if file.exists() else no_rows(table.keys)
    if len(missing := without(expected, keys, table.key)):
        # An erasure may have removed them on purpose since we read the manifest.
        forgotten = without(missing, recorded_keys(file, table), table.key)
        check_complete(file, table, missing, forgotten)
    return keys


def check_complete(file: Path, table: Table, expected: pa.Table, rows: pa.Table, noun: str = "row") -> None:
    """Raise `Lost` unless `rows` have all the `expected` keys."""
    if count := len(lost := without(expected, rows, table.key)):
        groups = [str(group) for group in lost[table.key[0]].unique().to_pylist()]
        named = ", ".join(groups[:_NAMED]) + f" and {len(groups) - _NAMED:,} more" * (len(groups) > _NAMED)
        raise Lost(file, f"{count:,} {noun}{'s' * (count > 1)} of {named}")
