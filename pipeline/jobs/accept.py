"""Going on without something that no backup has."""

from pathlib import Path

from pipeline.games.registry import yearly_tables
from pipeline.games.secret import accept_secret
from pipeline.jobs.recovery import recover_days
from pipeline.settings import Settings
from pipeline.store import upkeep
from pipeline.store.games import gameless_tournaments
from pipeline.store.reader import Reader
from pipeline.store.schemas import TOURNAMENTS
from pipeline.store.store import Store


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
    return given_up


def accept_new_secret(settings: Settings) -> Path:
    """Returns its file."""
    (store := Store(settings.data)).check_exists()
    with store.writing("accept secret") as writer:
        accept_secret(writer)
    return store.secret_file
