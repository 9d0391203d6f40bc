"""What every command that writes needs: a writer, a row in `runs`, and workers."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from typing import Any

from pipeline.errors import RunFailed, signals_received
from pipeline.games.registry import yearly_tables
from pipeline.jobs.recovery import recover_days
from pipeline.runtime.executor import Executor
from pipeline.settings import Settings
from pipeline.store.runs import recorded
from pipeline.store.snapshots import snapshots_in
from pipeline.store.store import Store, Writer
from pipeline.store.timezone import known_timezone, remember_timezone, remembered_timezone
from pipeline.store.upkeep import tidy


@contextmanager
def working(
    command: str, settings: Settings, day: date, claim: str | None = None, **asked: Any
) -> Iterator[tuple[Writer, Executor]]:
    """A run that finds another at the same `claim` is refused, and leaves no row."""
    executor = Executor(settings.ray, settings.workers)
    try:
        with recording(command, settings, day, claim, **asked) as writer, executor:
            yield writer, executor
    except Exception:
        update_report(settings)
        raise
    update_report(settings)


def update_report(settings: Settings) -> None:
    """If the store has a report, and no signal has asked us to stop."""
    if (settings.data / "report" / "index.html").exists() and not signals_received:
        from pipeline.report.follow import rewrite_report  # slow to load

        rewrite_report(settings)


@contextmanager
def recording(
    command: str, settings: Settings, day: date, claim: str | None = None, **asked: Any
) -> Iterator[Writer]:
    """`working`, without the workers."""
    resolved = settings.model_dump(mode="json") | {"seeded": settings.seed is not None} | asked
    _check_not_away(settings)
    with Store(settings.data).writing(command) as writer, writer.claim(claim) if claim else nullcontext():
        _learn_timezone(command, settings)
        recover_days(writer)
        tidy(writer, yearly_tables())
        with recorded(writer, command, day, resolved):
            yield writer


def _check_not_away(settings: Settings) -> None:
    """A new store in the place of one that is only out of reach would make other puzzles."""
    if (folder := settings.backup.to) is None or Store(settings.data).was_written:
        return
    if any(one.store_folder == settings.data.resolve() for one in snapshots_in(folder)):
        raise RunFailed(
            f"{settings.data} holds no store, but {folder} has snapshots of one that was there. Mount its "
            f"disk, or run `speedfrog restore {folder}`. To begin a new store, move the snapshots elsewhere"
        )


def _learn_timezone(command: str, settings: Settings) -> None:
    """A store takes the zone of its first night, or a zone that was set for its first puzzles."""
    if command == "nightly":
        learns = remembered_timezone(settings.data) is None
    else:
        is_set = "timezone" in settings.model_fields_set
        learns = command.startswith("puzzle ") and is_set and known_timezone(settings.data) is None
    if learns:
        remember_timezone(settings.data, settings.timezone)
