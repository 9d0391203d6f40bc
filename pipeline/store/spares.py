"""Spare copies of the daily puzzles' files, from which lost days come back.

`puzzles/2027.parquet` is copied to `spares/puzzles/2027.parquet`. A spare is replaced only by a file that has
all its days, so a loss never spreads to it. Where both have a day, the table's own row counts.
"""

import logging
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from pipeline.errors import RunFailed
from pipeline.store.files import Damaged, no_rows, publish, read_rows, without
from pipeline.store.folders import held, make_folder
from pipeline.store.schemas import Table
from pipeline.store.store import Writer

FOLDER = "spares"

log = logging.getLogger(__name__)


def sync_spares(writer: Writer, table: Table) -> None:
    """Put back the rows that the table has lost, and then bring its spares up to date."""
    spares = writer.folder / FOLDER / table.name
    names = {file.name for file in (*writer.files(table), *spares.glob("*")) if table.owns(file.name)}
    for name in sorted(names):
        file, spare = writer.folder / table.name / name, spares / name
        try:
            with suppress(Damaged):  # `status` names a damaged file, and its spare stays as it is
                if not (file.exists() and spare.exists() and file.read_bytes() == spare.read_bytes()):
                    _restore(writer, table, file, spare)
                    _copy(writer, table, file, spare)
        except (RunFailed, OSError) as error:  # which must not hold up tomorrow's puzzle
            log.warning("The spare copy of %s is not up to date: %s", file, error)


def _restore(writer: Writer, table: Table, file: Path, spare: Path) -> None:
    if len(lost := _only_in_spare(writer, table, file, spare)):
        writer.add(table, lost.to_pylist())
        days = sorted(lost["date"].unique().to_pylist())
        log.warning("Restored the lost days of %s, from %s to %s, from %s.", file, days[0], days[-1], spare)


def _copy(writer: Writer, table: Table, file: Path, spare: Path) -> None:
    with held(file.parent):
        if file.exists() and not len(_only_in_spare(writer, table, file, spare)):
            make_folder(spare.parent)
            publish(spare, lambda stream: stream.write(file.read_bytes()))


def _only_in_spare(writer: Writer, table: Table, file: Path, spare: Path) -> pa.Table:
    rows = read_rows(file, table) if file.exists() else no_rows(table)
    try:
        return without(read_rows(spare, table), rows, table.key) if spare.exists() else no_rows(table)
    except Damaged as damage:
        log.warning("%s. It is moved to %s.", damage.fact, writer.set_aside(spare))
        spare.unlink(missing_ok=True)
        return no_rows(table)
