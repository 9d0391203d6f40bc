"""Changing on purpose what the store remembers: its rows, its secret, its time zone and its database."""

import logging
from contextlib import closing
from pathlib import Path

from pipeline.database.location import has_database
from pipeline.errors import RunFailed
from pipeline.games.registry import yearly_tables
from pipeline.games.secret import accept_secret
from pipeline.jobs.erase import apply_erasures
from pipeline.jobs.recovery import recover_days
from pipeline.settings import Settings
from pipeline.store import upkeep
from pipeline.store.folders import make_data_folder
from pipeline.store.games import gameless_tournaments
from pipeline.store.reader import Reader
from pipeline.store.schemas import TOURNAMENTS
from pipeline.store.store import Store
from pipeline.store.timezone import known_timezone, remember_timezone

log = logging.getLogger(__name__)


def accept_losses(settings: Settings) -> list[str]:
    """Returns what was given up."""
    (store := Store(settings.data)).check_exists()
    with store.writing("accept losses") as writer:
        recover_days(writer)  # days that have a spare copy need not be given up
        given_up = list(upkeep.accept_losses(writer, yearly_tables()))
        recover_days(writer)  # nor those of a damaged file, now that it is out of the way
        for name in gameless_tournaments(Reader(writer)):
            writer.remove(TOURNAMENTS, tournament=name)
            given_up.append(f"the tournament {name!r} has no games left, and its name is free again")
        apply_erasures(writer)
    if has_database(settings) and any(
        f"/{one.name}/" in loss for one in yearly_tables() if one.split for loss in given_up
    ):
        _copy_results_again(settings)
    return given_up


def _copy_results_again(settings: Settings) -> None:
    from pipeline.database.copies import copy_again
    from pipeline.database.ownership import open_database

    try:
        with closing(open_database(settings)) as database, database.writing() as connection:
            copy_again(connection)
    except RunFailed as error:
        log.warning("The lost results will not be copied from the database again: %s", error)
    else:
        log.info("The next night copies the lost results from the database again.")


def accept_new_secret(settings: Settings) -> Path:
    """Returns its file."""
    (store := Store(settings.data)).check_exists()
    with store.writing("accept secret") as writer:
        accept_secret(writer)
    return store.secret_file


def accept_timezone(settings: Settings) -> str | None:
    """Make the zone in the settings the store's. Returns the one that the store had."""
    (store := Store(settings.data)).check_exists()
    before = known_timezone(store.folder)
    with store.writing("accept timezone"):
        remember_timezone(store.folder, settings.timezone)
    return before


def accept_other_database(settings: Settings) -> str:
    """Returns its name."""
    from pipeline.database.ownership import accept_database

    Store(settings.data).check_exists()
    make_data_folder(settings.data)
    return accept_database(settings)
