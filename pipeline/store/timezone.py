"""The store's time zone, which decides when a day opens and when its solution may be published."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from engine.errors import BadInput
from pipeline.errors import MALFORMED
from pipeline.inputs.dates import TIMEZONE, parse_timezone
from pipeline.store.folders import held, publish_text
from pipeline.store.reader import Reader
from pipeline.store.schemas import RUNS
from pipeline.store.store import Store

_FILE = "timezone"


def timezone_for(folder: Path, asked: str | None) -> str:
    """The zone in which a command works. One that is `asked` for must not contradict the store."""
    if asked is None:
        return known_timezone(folder) or TIMEZONE
    if (own := remembered_timezone(folder)) not in (None, asked):
        raise BadInput(
            f"the time zone {asked} is set, but the store {folder} keeps its days in {own}. Remove the "
            f"setting, or change the store's zone with `speedfrog accept timezone {asked}`"
        )
    return asked


def known_timezone(folder: Path) -> str | None:
    """Until a store has recorded its zone, the settings of its last night tell it."""
    if own := remembered_timezone(folder):
        return own
    try:
        return _zone_of_runs(folder.absolute(), (folder / RUNS.name).stat().st_mtime_ns)
    except OSError:
        return None


def remembered_timezone(folder: Path) -> str | None:
    try:
        return parse_timezone((folder / _FILE).read_text(errors="replace").strip())
    except (OSError, BadInput):
        return None


def remember_timezone(folder: Path, zone: str) -> None:
    with held(folder):
        publish_text(folder / _FILE, f"{zone}\n")


@lru_cache(maxsize=8)
def _zone_of_runs(folder: Path, _version: int) -> str | None:
    runs = Reader(Store(folder)).read(RUNS, ["command", "settings"]).to_pylist()
    for command in ("nightly", "puzzle generate"):
        for run in reversed(runs):
            with suppress(*MALFORMED):  # a run that was refused has no settings
                if run["command"] == command:
                    return parse_timezone(json.loads(run["settings"])["timezone"])
    return None
