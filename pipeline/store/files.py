"""One file of the store: written whole or not at all, and checked when it is read."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.errors import RunFailed
from pipeline.store.schemas import FORMAT, Table

_FORMAT_KEY = b"speedfrog.format"
DRAFT = ".*.draft"  # readers pass over names that start with a dot


class Damaged(RunFailed):
    def __init__(self, file: Path, cause: object) -> None:
        super().__init__(f"{file} is damaged ({cause}). It is left as it is: restore it from a backup")


class NewerFormat(RunFailed):
    def __init__(self, path: Path, version: int) -> None:
        super().__init__(
            f"{path} has format version {version}, which is newer than this release's format version "
            f"{FORMAT}: upgrade speedfrog"
        )


def publish(file: Path, write: Callable[[BinaryIO], object], mode: int = 0o666) -> None:
    """Put a file in place, so that a reader, or a run after a crash, sees the old one or the new one."""
    draft = file.with_name(DRAFT.replace("*", file.name))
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
    if file.exists() and (unknown := set(pq.read_schema(file).names) - set(table.schema.names)):
        raise RunFailed(f"{file} has a later release's column {min(unknown)!r}, which this one would lose")
    rows = rows.sort_by([(column, "ascending") for column in table.key])
    rows = rows.replace_schema_metadata({_FORMAT_KEY: str(FORMAT)})
    publish(file, lambda stream: pq.write_table(rows, stream, compression="zstd", write_page_checksum=True))


def read_rows(file: Path, table: Table, columns: Sequence[str] | None = None) -> pa.Table:
    """Some columns of a file, or all, in the table's schema."""
    wanted = pa.schema([table.schema.field(name) for name in columns or table.schema.names])
    try:
        with pq.ParquetFile(file, page_checksum_verification=True) as parquet:
            stored = parquet.schema_arrow
            version = int((stored.metadata or {}).get(_FORMAT_KEY, 0))
            if version > FORMAT:
                raise NewerFormat(file, version)
            if missing := set(table.key) - set(stored.names):
                raise Damaged(file, f"it has no column {min(missing)}")
            rows = parquet.read([name for name in wanted.names if name in stored.names], use_threads=False)
        for field in wanted:
            if field.name not in stored.names:
                rows = rows.append_column(field, pa.nulls(len(rows), field.type))
        return rows.select(wanted.names).cast(wanted)
    except PermissionError:
        raise RunFailed(f"cannot read {file}: permission denied") from None
    except FileNotFoundError:
        raise Damaged(file, "it is missing") from None
    except (OSError, ValueError, pa.ArrowException) as error:
        raise Damaged(file, str(error).strip()) from None
