"""Does the store hold what it should? A quick look, tidying after dead runs, and giving up what is lost."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from pipeline.errors import RunFailed
from pipeline.store import manifest
from pipeline.store.files import (
    Damaged,
    Lost,
    count_rows,
    no_rows,
    read_batches,
    read_rows,
    remove_drafts,
    without,
)
from pipeline.store.folders import held
from pipeline.store.games import (
    GameRows,
    expected_games,
    read_whole_volume,
    volume_file,
    volumes,
    write_volume,
)
from pipeline.store.locks import locked
from pipeline.store.manifest import manifest_of
from pipeline.store.reader import Reader
from pipeline.store.schemas import MATCHES, SEATS, Table
from pipeline.store.store import Store, Writer


def stray_files(store: Store, tables: Iterable[Table]) -> Iterator[str]:
    for table in tables:
        for file in store.strays(table):
            yield f"{file} is a stray file. The store ignores it, but pandas would read it: move it elsewhere"


def look_over(reader: Reader, yearly: Iterable[Table]) -> None:
    """Note the files that are cut short, gone or short of rows. Of the sound ones, only footers are read."""
    store = reader.store
    for table in yearly:
        for file in store.expected_files(table):
            with reader.trying(str(file)):
                if _recorded_count(file) > (count_rows(file) if file.exists() else 0):
                    manifest.complete_keys(file, table)
    for volume in volumes(store):
        matches, seats = (volume_file(store, table, volume) for table in (MATCHES, SEATS))
        with reader.trying(volume):
            if (
                not (matches.exists() and seats.exists())
                or _recorded_count(matches) > (games := count_rows(matches))
                or 2 * games > count_rows(seats)
            ):
                read_whole_volume(store, volume)


def tidy(writer: Writer, yearly: Iterable[Table]) -> None:
    """Remove dead runs' drafts, and record the rows that they or version 1.0 stored without a manifest."""
    for table in (*yearly, MATCHES):
        if not (folder := writer.folder / table.name).is_dir():
            continue
        with suppress(BlockingIOError), locked(folder, wait=False):  # a busy table is left for the next run
            for place in (folder, writer.folder / manifest.FOLDER / table.name):
                remove_drafts(place)
            if table is MATCHES:
                remove_drafts(writer.folder / SEATS.name)
            for file in writer.files(table):
                with suppress(RunFailed):  # damage is named elsewhere
                    _catch_up(writer, file, table)


def _catch_up(writer: Writer, file: Path, table: Table) -> None:
    if table is MATCHES and not manifest_of(file).exists():
        manifest.record(file, table, expected_games(writer, file.name))
    if _recorded_count(file) != count_rows(file):
        manifest.record(file, table, read_rows(file, table.keys))


def _recorded_count(file: Path) -> int:
    return count_rows(manifest_of(file)) if manifest_of(file).exists() else 0


def accept_losses(writer: Writer, yearly: Iterable[Table]) -> Iterator[str]:
    """Make what can be read the whole truth, and yield what was given up. Nothing is deleted."""
    for table in yearly:
        for file in writer.expected_files(table):
            with held(file.parent):
                try:
                    manifest.complete_keys(file, table)
                    _read_through(file, table)
                except (Damaged, Lost) as trouble:
                    _reset_manifest(writer, file, table, _salvaged(writer, file, table, table.keys))
                    yield trouble.fact
    for volume in volumes(writer):
        with held(writer.folder / MATCHES.name):
            try:
                read_whole_volume(writer, volume)
            except (Damaged, Lost) as trouble:
                _salvage_volume(writer, volume)
                yield trouble.fact


def _salvage_volume(writer: Writer, volume: str) -> None:
    """Keep the games that both of its files still have."""
    files = {table: volume_file(writer, table, volume) for table in (MATCHES, SEATS)}
    matches, seats = (_salvaged(writer, file, table, table) for table, file in files.items())
    for file in filter(Path.exists, files.values()):
        writer.set_aside(file)
    matches = without(matches, without(matches, seats, ["match_id"]), ["match_id"])
    seats = without(seats, without(seats, matches, ["match_id"]), ["match_id"])
    _reset_manifest(writer, files[MATCHES], MATCHES, matches)
    write_volume(writer, volume, GameRows(matches, seats))


def _salvaged(writer: Writer, file: Path, table: Table, part: Table) -> pa.Table:
    """The columns of `part` in a file's rows. A file that cannot be read whole is moved away."""
    try:
        _read_through(file, table)
        return read_rows(file, part)
    except Damaged:
        _move_away(writer, file)
        return no_rows(part)


def _read_through(file: Path, table: Table) -> None:
    """Raise `Damaged` if any page of the file is damaged."""
    for _ in read_batches(file, table) if file.exists() else ():
        pass


def _reset_manifest(writer: Writer, file: Path, table: Table, rows: pa.Table) -> None:
    _move_away(writer, manifest_of(file))
    if len(rows):
        manifest.reset(file, table, rows)


def _move_away(writer: Writer, file: Path) -> None:
    if file.exists():
        writer.set_aside(file)
        file.unlink()
