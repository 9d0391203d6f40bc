"""Keeping the report true between nights, after a command has changed the store."""

import json
import logging
from contextlib import suppress

from pipeline.errors import MALFORMED, RunFailed
from pipeline.inputs.models import validate
from pipeline.report.pages import write_report
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.runs import read_runs
from pipeline.store.store import Store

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
        # An editor may not have the database's password, and that is no problem of the store.
        write_report(Reader(store), settings, today, database=bool(settings.service.database))
    except (RunFailed, OSError) as error:
        log.warning("The report could not be brought up to date: %s", error)


def _with_nights_sections(settings: Settings, recorded: str) -> Settings:
    """An editor seldom gives the night's settings file, and the report must still keep its anchor."""
    with suppress(*MALFORMED):
        sections = {"ratings", "nightly"} - settings.model_fields_set
        night = validate(Settings, {name: json.loads(recorded)[name] for name in sections})
        return settings.model_copy(update={name: getattr(night, name) for name in sections})
    return settings
