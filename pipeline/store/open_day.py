"""The latest day that an export has taken for today. The solutions of earlier days may be public.

The file is hidden, so it is in no snapshot, and an export from a snapshot does not spoil that.
"""

from contextlib import suppress
from datetime import date
from pathlib import Path

from pipeline.errors import RunFailed
from pipeline.store.folders import held, publish_text

_FILE = ".open-day"


def exported_day(folder: Path) -> date:
    try:
        return date.fromisoformat((folder / _FILE).read_bytes().decode().strip())
    except (OSError, ValueError):
        return date.min


def remember_exported_day(folder: Path, day: date) -> None:
    if exported_day(folder) < day:
        with suppress(RunFailed), held(folder):  # a site's server may only read the store
            publish_text(folder / _FILE, f"{max(day, exported_day(folder))}\n")
