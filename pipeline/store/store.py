"""A data folder. Anyone may read it at any time, and any number of `Writer`s may change it side by side."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from engine.errors import BadInput
from pipeline.errors import RunFailed
from pipeline.store import manifest, volumes
from pipeline.store.claims import claim
from pipeline.store.files import Damaged, NewerFormat, no_rows, read_rows, without, write_rows
from pipeline.store.folders import held, make_data_folder, make_folder, publish_text
from pipeline.store.schemas import FORMAT, Table
from pipeline.store.volumes import year_of

Row = dict[str, Any]

SET_ASIDE = "lost+found"


class Store:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        if self.folder.exists() and not self.folder.is_dir():
            raise BadInput(f"the data folder {self.folder} is a file")
        marker = self.folder / "format"
        if self.folder.exists() and not os.access(self.folder, os.X_OK):
            raise RunFailed(
                f"cannot read the data folder {self.folder}: it is closed to other users. Run this as the "
                "folder's owner, or as a member of its group"
            )
        if marker.exists():
            version = marker.read_bytes().strip()
            if not version.isdigit():
                raise Damaged(marker, "it should hold the format version, a number")
            if int(version) > FORMAT:
                raise NewerFormat(self.folder, int(version))

    @property
    def was_written(self) -> bool:
        """False for a new folder, and for a mere copy of the puzzles on a further machine of the service."""
        return (self.folder / "format").exists()

    def mark_format(self) -> None:
        """Keep earlier releases out, which would overlook some of our files. Hold the data folder's lock."""
        publish_text(self.folder / "format", f"{FORMAT}\n")

    def check_exists(self) -> None:
        if not self.folder.is_dir():
            raise BadInput(f"there is no data folder {self.folder}")

    def files(self, table: Table, years: Sequence[int] | None = None) -> list[Path]:
        """The table's files. Whatever else lies in its folder is not data."""
        own = (file for file in (self.folder / table.name).glob("*") if table.owns(file.name))
        return sorted(file for file in own if years is None or year_of(file) in years)

    def expected_files(self, table: Table) -> list[Path]:
        """Those that are there, and those that should be."""
        recorded = (self.folder / manifest.FOLDER / table.name).glob("*")
        gone = {self.folder / table.name / file.name for file in recorded if table.owns(file.name)}
        return sorted(gone.union(self.files(table)))

    def files_set_aside(self, table: Table) -> list[Path]:
        """The table's old files in `lost+found`."""
        files = (self.folder / SET_ASIDE).glob(f"*-{table.name}-*.parquet")
        return sorted(file for file in files if f"-{manifest.FOLDER}-" not in file.name)

    def strays(self, table: Table) -> list[Path]:
        """What the store passes over in a table's folder, but pandas would read."""
        files = (self.folder / table.name).glob("[!._]*")
        return sorted(file for file in files if not table.owns(file.name))

    def read(
        self, table: Table, columns: Sequence[str] | None = None, years: Sequence[int] | None = None
    ) -> pa.Table:
        """A yearly table, or some of its years. Games are read with `store.games`."""
        files = self.files(table, years)
        empty = no_rows(table).select(columns or table.schema.names)
        return pa.concat_tables([empty, *(read_rows(file, table, columns) for file in files)])

    def rows(self, table: Table, first: date, last: date) -> list[Row]:
        """The rows of a yearly table from one date to another, both included."""
        rows = self.read(table, years=range(first.year, last.year + 1)).to_pylist()
        return [row for row in rows if first <= row["date"] <= last]

    def day(self, table: Table, day: date) -> list[Row]:
        """One day of a small table that is asked often. The rows are shared: do not change them."""
        file = f"{self.folder}/{table.name}/{day.year}.parquet"
        try:
            stat = os.stat(file)  # noqa: PTH116 (making a Path takes longer than all the rest)
        except FileNotFoundError:
            return []
        return _by_day(file, table, (stat.st_ino, stat.st_ctime_ns, stat.st_size)).get(day, [])

    @property
    def secret_file(self) -> Path:
        return self.folder / "secret"

    @property
    def fingerprint_file(self) -> Path:
        return self.folder / "secret.fingerprint"

    @contextmanager
    def writing(self, command: str) -> Iterator["Writer"]:
        make_data_folder(self.folder)
        with held(self.folder):
            self.mark_format()
        yield Writer(self.folder, command)


@lru_cache(maxsize=32)
def _by_day(file: str, table: Table, _version: object) -> dict[date, list[Row]]:
    days: dict[date, list[Row]] = {}
    for row in read_rows(Path(file), table).to_pylist():
        days.setdefault(row["date"], []).append(row)
    return days


class Writer(Store):
    """Get one from `Store.writing`. Each change locks one table, and only while its file is rewritten."""

    def __init__(self, folder: Path, command: str) -> None:
        super().__init__(folder)
        self.command = command

    def claim(self, work: str) -> AbstractContextManager[None]:
        """Be the only one at this work, or raise `Claimed`."""
        return claim(self.folder, work, self.command)

    def add(self, table: Table, rows: Sequence[Row]) -> None:
        """Add rows to a yearly table. Where a row with the same key is stored, that one stays."""
        distinct = {tuple(row[column] for column in table.key): row for row in rows}
        if not table.split:
            self._merge(table, list(distinct.values()), lambda old, new: [old, without(new, old, table.key)])
        elif distinct:
            with held(folder := self.folder / table.name):
                volumes.add_rows(folder, self.expected_files(table), table, list(distinct.values()))

    def replace(self, table: Table, rows: Sequence[Row], by: Sequence[str]) -> None:
        """Add rows to a table with one file a year. They replace those that match in the columns `by`."""
        self._merge(table, rows, lambda old, new: [without(old, new, by), new])

    def remove(self, table: Table, **values: object) -> None:
        """Remove the rows of a yearly table that have these values. They do not count as lost."""
        unwanted = pa.Table.from_pylist([values], table.schema)
        for file in self.files(table):
            change_file(file, table, lambda rows: without(rows, unwanted, list(values)))

    def set_aside(self, file: Path) -> Path:
        """Keep a copy of a file that is about to lose rows or to go."""
        make_folder(folder := self.folder / SET_ASIDE)
        name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{'-'.join(file.relative_to(self.folder).parts)}"
        return shutil.copyfile(file, folder / name)

    def _merge(
        self, table: Table, rows: Sequence[Row], parts: Callable[[pa.Table, pa.Table], list[pa.Table]]
    ) -> None:
        def merge_year(year: int) -> None:
            new = pa.Table.from_pylist([row for row in rows if row["date"].year == year], table.schema)
            file = self.folder / table.name / f"{year}.parquet"
            change_file(file, table, lambda old: pa.concat_tables(parts(old, new)))

        for year in sorted({row["date"].year for row in rows}):
            merge_year(year)


def change_file(file: Path, table: Table, change: Callable[[pa.Table], pa.Table]) -> None:
    """Rewrite a yearly table's file under the table's lock, and keep its manifest true."""
    with held(file.parent):
        old = read_rows(file, table) if file.exists() else no_rows(table)
        if not (new := change(old)).equals(old):
            manifest.forget(file, table, without(old, new, table.key))
            write_rows(file, table, new)
            manifest.record(file, table, new)
