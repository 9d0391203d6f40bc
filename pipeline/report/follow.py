"""Keeping the report true between nights, after a command has changed the store."""

import json
import logging
import re
from contextlib import suppress

from pipeline.database.location import has_database
from pipeline.errors import MALFORMED, RunFailed
from pipeline.inputs.models import validate
from pipeline.report.pages import write_report
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.runs import read_runs
from pipeline.store.store import Store

_DATABASE_SECONDS = 10  # for an answer
# A refused login has no error code that reaches us.
_NO_ACCESS = re.compile('password|authentication|permission denied|role "', re.IGNORECASE)

log = logging.getLogger(__name__)


def rewrite_report(settings: Settings) -> None:
    """The command's own work stands, whatever happens here."""
    try:
        store, today = Store(settings.data), settings.day()
        nights = [run for run in read_runs(Reader(store)) if run["command"] == "nightly" and run["settings"]]
        if nights:
            settings, today = (
                _with_nights_sections(settings, nights[-1]["settings"]),
                max(today, nights[-1]["date"]),
            )
        write_report(Reader(store), settings, today, database=not _is_locked_out(settings))
    except (RunFailed, OSError) as error:
        log.warning("The report could not be brought up to date: %s", error)


def _is_locked_out(settings: Settings) -> bool:
    """An editor may not have the database's password, and that is no problem of the store."""
    if settings.service.database or not has_database(settings):
        return False
    from pipeline.database.ownership import open_database

    try:
        open_database(settings, _DATABASE_SECONDS, upgrade=False).close()
    except RunFailed as error:
        return bool(_NO_ACCESS.search(str(error)))
    return False


def _with_nights_sections(settings: Settings, recorded: str) -> Settings:
    """An editor seldom gives the night's settings file, and the report must keep its anchor and problems."""
    with suppress(*MALFORMED):
        keys = json.loads(recorded)
        sections = {"ratings", "nightly", "tracks", "backup"}.intersection(keys) - settings.model_fields_set
        night = validate(Settings, {name: keys[name] for name in sections})
        if night.backup.to and not (night.backup.to.is_absolute() or night.backup.to.exists()):
            sections.remove("backup")  # the night ran in another folder
        return settings.model_copy(update={name: getattr(night, name) for name in sections})
    return settings
