"""One file of the store: written whole or not at all, and checked when it is read."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipeline.errors import RunFailed
from pipeline.store.schemas import FORMAT, Table

Ranges = Mapping[str, tuple[Any, Any]]  # the lowest and the highest value that is wanted, by column

_BATCH_ROWS = 8_192
_COMPARED_AT_ONCE = 200_000
_OPTIONS = {"compression": "zstd", "write_page_checksum": True}
_FORMAT_KEY = b"speedfrog.format"
_REMEDY = "restore it from a backup, or else run `speedfrog accept losses`"


class Damaged(RunFailed):
    def __init__(self, file: Path, cause: object) -> None:
        self.fact = f"{file} is damaged ({cause})"
        super().__init__(f"{self.fact}. It is left as it is: {_REMEDY}")


class Lost(RunFailed):
    def __init__(self, file: Path, what: str) -> None:
        self.fact = f"{file} has lost {what}"
        super().__init__(f"{self.fact}: {_REMEDY}")


class NewerFormat(RunFailed):
    def __init__(self, path: Path, version: int) -> None:
        super().__init__(
            f"{path} has format version {version}, which is newer than this release's format version "
            f"{FORMAT}: upgrade speedfrog"
        )


def publish(
    file: Path, write: Callable[[BinaryIO], object], mode: int = 0o666, draft: Path | None = None
) -> None:
    """Put a file in place, so that a reader, or a run after a crash, sees the old one or the new one."""
    draft = draft or file.with_name(f".{file.name}.draft")
    try:
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
            write(stream)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        raise RunFailed(f"cannot write {file}: {error.strerror or error}") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_rows(file: Path, table: Table, rows: pa.Table) -> None:
    _refuse_unknown_columns(file, table)
    rows = rows.sort_by([(column, "ascending") for column in table.key])
    rows = rows.replace_schema_metadata({_FORMAT_KEY: str(FORMAT)})
    publish(file, partial(pq.write_table, rows, **_OPTIONS), draft=_draft(file.parent, file.name))


def rewrite_rows(file: Path, table: Table, change: Callable[[pa.Table], pa.Table], version: int) -> None:
    """Change a file of any size, a batch at a time. It is marked with this format version."""
    _refuse_unknown_columns(file, table)
    schema = table.schema.with_metadata({_FORMAT_KEY: str(version)})

    def write(stream: BinaryIO) -> None:
        with pq.ParquetWriter(stream, schema, **_OPTIONS) as parquet:
            for batch in read_batches(file, table):
                if len(rows := change(batch)):
                    parquet.write_table(rows)

    publish(file, write, draft=_draft(file.parent, file.name))


def _refuse_unknown_columns(file: Path, table: Table) -> None:
    if not file.exists():
        return
    with _reading(file):
        unknown = set(pq.read_schema(file).names) - set(table.schema.names)
    if unknown:
        raise RunFailed(
            f"{file} has the column {min(unknown)!r} from a newer release, and this release would lose it: "
            "upgrade speedfrog"
        )


def remove_drafts(folder: Path) -> None:
    """Those that a killed writer of a table's folder left. Hold the folder's lock."""
    pattern = _draft(folder, "*")
    for draft in (*pattern.parent.glob(pattern.name), *folder.glob(".*.draft")):
        draft.unlink()


def _draft(folder: Path, name: str) -> Path:
    """Beside the table's folder, not in it: Polars takes even a hidden file for data."""
    return folder.resolve().with_name(f".{folder.name}-{name}.draft")


def count_rows(file: Path) -> int:
    """From the file's footer alone, which also shows a file that was cut short."""
    with _reading(file):
        return pq.read_metadata(file).num_rows


def check_pages(file: Path) -> None:
    """Read all of a file against its checksums, a part at a time."""
    with _reading(file), pq.ParquetFile(file, page_checksum_verification=True) as parquet:
        for _ in parquet.iter_batches(batch_size=4_096, use_threads=False):
            pass


def without(rows: pa.Table, others: pa.Table, by: Sequence[str]) -> pa.Table:
    """The rows that agree with none of `others` in the columns `by`."""

    def joined(table: pa.Table) -> pa.ChunkedArray:
        columns = (table[column] for column in by)
        # Writing out a time with its zone takes a hundred times as long as a number.
        plain = (
            column.cast(pa.int64()) if pa.types.is_timestamp(column.type) else column for column in columns
        )
        texts = (column.cast(pa.string()) for column in plain)
        return pc.binary_join_element_wise(*texts, "\0", null_handling="replace")

    if not len(rows) or not len(others):
        return rows
    # Millions of rows would take a gigabyte as text. They are sorted, so a slice can match few of `others`.
    kept = []
    for first in range(0, len(rows), _COMPARED_AT_ONCE):
        part = rows.slice(first, _COMPARED_AT_ONCE)
        near = _inside(others.select(by), ranges_of(part, by[:1]))
        kept.append(part.filter(pc.invert(pc.is_in(joined(part), joined(near)))) if len(near) else part)
    return pa.concat_tables(kept)


def no_rows(table: Table) -> pa.Table:
    # Not `empty_table()`, which imports pandas: a game site reads through here.
    return pa.Table.from_batches([], table.schema)


def read_rows(file: Path, table: Table, columns: Sequence[str] | None = None) -> pa.Table:
    """Some columns of a file, or all, in the table's schema."""
    wanted = columns or table.schema.names
    with _opened(file, table) as parquet:
        return _conformed(parquet.read(_present(parquet, wanted), use_threads=False), table, wanted)


def read_batches(
    file: Path, table: Table, columns: Sequence[str] | None = None, within: Ranges | None = None
) -> Iterator[pa.Table]:
    """Like `read_rows`, a few thousand rows at a time. The columns of `within` must be among those read."""
    wanted, ranges = columns or table.schema.names, within or {}
    with _opened(file, table) as parquet:
        groups = [
            n for n in range(parquet.num_row_groups) if _overlaps(parquet.metadata.row_group(n), ranges)
        ]
        for group in groups:
            for batch in parquet.iter_batches(_BATCH_ROWS, [group], _present(parquet, wanted), False):
                if len(rows := _inside(_conformed(pa.table(batch), table, wanted), ranges)):
                    yield rows


def each_row(rows: pa.Table) -> Iterator[dict[str, Any]]:
    """Python's objects take many times the memory of Arrow's, so only a few are made at a time."""
    return (row for batch in rows.to_batches(500) for row in batch.to_pylist())


def ranges_of(rows: pa.Table, columns: Sequence[str]) -> Ranges:
    """The ranges that contain all these rows. A column with a null has none."""
    ends = {name: pc.min_max(rows[name]).as_py() for name in columns if not rows[name].null_count}
    return {name: (end["min"], end["max"]) for name, end in ends.items()}


def has_nulls(file: Path, column: str) -> bool:
    """From the file's footer alone. A column that the file lacks is all nulls."""
    with _reading(file):
        footer = pq.read_metadata(file)
        paths = [footer.schema.column(n).path for n in range(footer.num_columns)]
        if column not in paths:
            return True
        chunks = (footer.row_group(n).column(paths.index(column)) for n in range(footer.num_row_groups))
        return any(not chunk.is_stats_set or chunk.statistics.null_count for chunk in chunks)


def format_of(file: Path) -> int:
    with _reading(file):
        return _version(pq.read_schema(file))


def _version(stored: pa.Schema) -> int:
    return int((stored.metadata or {}).get(_FORMAT_KEY, 0))


@contextmanager
def _opened(file: Path, table: Table) -> Iterator[pq.ParquetFile]:
    options = {"page_checksum_verification": True, "pre_buffer": False, "buffer_size": 2**18}
    with _reading(file), pq.ParquetFile(file, **options) as parquet:
        stored = parquet.schema_arrow
        if (version := _version(stored)) > FORMAT:
            raise NewerFormat(file, version)
        if missing := set(table.key) - set(stored.names):
            raise Damaged(file, f"it has no column {min(missing)}")
        yield parquet


def _present(parquet: pq.ParquetFile, columns: Sequence[str]) -> list[str]:
    stored = parquet.schema_arrow.names
    return [name for name in columns if name in stored]


def _conformed(rows: pa.Table, table: Table, columns: Sequence[str]) -> pa.Table:
    """A column that the file lacks is filled with nulls."""
    wanted, stored = pa.schema(map(table.schema.field, columns)), rows.column_names
    for field in wanted:
        if field.name not in stored:
            rows = rows.append_column(field, pa.nulls(len(rows), field.type))
    return rows.select(wanted.names).cast(wanted)


def _overlaps(group: pq.RowGroupMetaData, ranges: Ranges) -> bool:
    """Whether a row group may hold a row within the ranges, going by the statistics in the file's footer."""
    for column in map(group.column, range(group.num_columns if ranges else 0)):
        if column.path_in_schema in ranges and (known := column.statistics) and known.has_min_max:
            lowest, highest = ranges[column.path_in_schema]
            if known.max < lowest or known.min > highest:
                return False
    return True


def _inside(rows: pa.Table, ranges: Ranges) -> pa.Table:
    for name, (lowest, highest) in ranges.items():
        rows = rows.filter(pc.and_(pc.greater_equal(rows[name], lowest), pc.less_equal(rows[name], highest)))
    return rows


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise RunFailed(f"cannot read {file}: permission denied") from None
    except FileNotFoundError:
        raise Damaged(file, "it is missing") from None
    except (OSError, ValueError, pa.ArrowException) as error:
        raise Damaged(file, str(error).strip()) from None
