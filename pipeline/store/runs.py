"""The `runs` table: what ran, with which settings, and how it ended."""

import json
import logging
import os
import platform
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import Any

import pyarrow as pa

from engine import __version__
from pipeline.errors import RunFailed
from pipeline.inputs.dates import milliseconds
from pipeline.store.claims import is_claimed
from pipeline.store.files import read_rows, write_rows
from pipeline.store.folders import held
from pipeline.store.reader import Reader
from pipeline.store.schemas import FORMAT, RUNS
from pipeline.store.store import Row, Store, Writer

_REFUSED = ".refused"  # a folder for the rows of runs that never got to write to the table

log = logging.getLogger(__name__)


@contextmanager
def recorded(writer: Writer, command: str, day: date, settings: Mapping[str, Any]) -> Iterator[None]:
    """Keep a row for the work in this block. Trouble with the row fails the run, but never stops the work."""
    libraries = {name: version(name) for name in ("numba", "numpy", "pyarrow", "ray")}
    versions = {"speedfrog": __version__, "format": FORMAT, "python": platform.python_version()} | libraries
    row = _new_row(writer, command, day)
    row |= {"settings": json.dumps(settings, default=str), "versions": json.dumps(versions)}
    with writer.claim(_name(row)):  # by which readers tell that we are alive
        try:
            writer.replace(RUNS, [row | {"status": "running"}], RUNS.key)
            _settle(writer)
            trouble = None
        except RunFailed as error:
            trouble = error
        try:
            yield
            if trouble:
                raise trouble
        except BaseException as error:
            try:
                writer.replace(RUNS, [_ended_by(error, row)], RUNS.key)
            except RunFailed as second:
                log.warning("This run could not be recorded: %s", second)
            raise
        writer.replace(RUNS, [row | {"status": "ok", "finished": _now()}], RUNS.key)


def record_refusal(store: Store, command: str, day: date, error: BaseException) -> None:
    """For a run that could not begin. Its row counts at once, and the next run moves it into the table."""
    row = _ended_by(error, _new_row(store, command, day))
    with held(folder := store.folder / _REFUSED):
        write_rows(folder / f"{row['sequence']}.parquet", RUNS, pa.Table.from_pylist([row], RUNS.schema))


def as_ended(run: Row, failures: Sequence[str]) -> Row:
    """This process's own run as it will end. A night's report and backup are made while it still runs."""
    if run["status"] != "running" or run["pid"] != os.getpid():
        return run
    error = "\n".join(failures) or None
    return run | {"status": "failed" if failures else "ok", "error": error, "finished": _now()}


def read_runs(reader: Reader) -> list[Row]:
    """Every run, in the order in which they began. One that died shows as `killed` at once."""
    runs = _stored(reader)
    if dead := {
        _name(run)
        for run in runs
        if run["status"] == "running" and not is_claimed(reader.store.folder, _name(run))
    }:
        # Read again, as they may just have ended well.
        runs = [_as_dead(run) if _name(run) in dead else run for run in _stored(reader)]
    return runs


def _stored(reader: Reader) -> list[Row]:
    refused = []
    for file in (reader.store.folder / _REFUSED).glob("*.parquet"):
        with Reader(reader.store).trying(str(file)):  # it may just have been moved
            refused += read_rows(file, RUNS).to_pylist()
    runs = {_name(run): run for run in refused + reader.read(RUNS).to_pylist()}
    return sorted(runs.values(), key=_order)


def _settle(writer: Writer) -> None:
    """Store what readers had to work out: who was killed, and who was refused."""
    refusals = list((writer.folder / _REFUSED).glob("*.parquet"))
    stored = {_name(run): run["status"] for run in Reader(writer).read(RUNS).to_pylist()}
    ended = [run for run in read_runs(Reader(writer)) if run["status"] != "running"]
    writer.replace(RUNS, [run for run in ended if stored.get(_name(run)) != run["status"]], RUNS.key)
    for file in refusals:
        file.unlink(missing_ok=True)


def _new_row(store: Store, command: str, day: date) -> Row:
    row: Row = {"date": day, "command": command, "started": _now(), "sequence": None}
    # The time, unless an earlier run's clock was ahead of ours: a later run always sorts later.
    sequence = max([_order(row), *(_order(run) + 1 for run in _stored(Reader(store)))])
    return row | {"host": socket.gethostname(), "pid": os.getpid(), "sequence": sequence}


def _order(run: Row) -> int:
    return run["sequence"] or milliseconds(run["started"])


def _name(run: Row) -> str:
    return f"run {run['started'].timestamp():.3f} {run['pid']}"


def _ended_by(error: BaseException, run: Row) -> Row:
    status = "stopped" if isinstance(error, KeyboardInterrupt) else "failed"
    cause = None if status == "stopped" else str(error).encode(errors="replace").decode()
    return run | {"status": status, "error": cause, "finished": _now()}


def _as_dead(run: Row) -> Row:
    return run | {"status": "killed"} if run["status"] == "running" else run


def _now() -> datetime:
    now = datetime.now(UTC)
    return now.replace(microsecond=now.microsecond // 1000 * 1000)  # as the column keeps it
