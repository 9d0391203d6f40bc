"""The `runs` table: what ran, with which settings, and how it ended."""

import json
import logging
import os
import platform
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import Any

from engine import __version__
from pipeline.errors import RunFailed
from pipeline.store.schemas import FORMAT, RUNS
from pipeline.store.store import Row, Store, Writer

log = logging.getLogger(__name__)


@contextmanager
def recorded(writer: Writer, command: str, day: date, settings: Mapping[str, Any]) -> Iterator[None]:
    """Keep a row for the work in this block. Trouble with the row fails the run, but never stops the work."""
    libraries = {name: version(name) for name in ("numba", "numpy", "pyarrow", "ray")}
    versions = {"speedfrog": __version__, "format": FORMAT, "python": platform.python_version()} | libraries
    row: Row = {
        "date": day,
        "command": command,
        "started": _now(),
        "host": socket.gethostname(),
        "pid": os.getpid(),
        "settings": json.dumps(settings, default=str),
        "versions": json.dumps(versions),
    }
    try:
        # We hold the lock, so whatever still counts as running is dead.
        dead = [_as_dead(run) for run in writer.read(RUNS).to_pylist() if run["status"] == "running"]
        writer.replace(RUNS, [*dead, row | {"status": "running"}], RUNS.key)
        trouble = None
    except RunFailed as error:
        trouble = error
    try:
        yield
        if trouble:
            raise trouble
    except BaseException as error:
        status = "stopped" if isinstance(error, KeyboardInterrupt) else "failed"
        cause = None if status == "stopped" else str(error).encode(errors="replace").decode()
        try:
            writer.replace(RUNS, [row | {"status": status, "error": cause, "finished": _now()}], RUNS.key)
        except RunFailed as second:
            log.warning("This run could not be recorded: %s", second)
        raise
    writer.replace(RUNS, [row | {"status": "ok", "finished": _now()}], RUNS.key)


def read_runs(store: Store) -> list[Row]:
    """Every run, oldest first. One that died and has had no successor yet shows as `killed` too."""
    locked = store.is_locked()  # asked before and after, as a run may begin or end in between
    runs = store.read(RUNS).sort_by("started").to_pylist()
    return runs if locked or store.is_locked() else [_as_dead(run) for run in runs]


def _as_dead(run: Row) -> Row:
    return run | {"status": "killed"} if run["status"] == "running" else run


def _now() -> datetime:
    now = datetime.now(UTC)
    return now.replace(microsecond=now.microsecond // 1000 * 1000)  # as the column keeps it
