"""Where the store's database is. Asking imports no driver, so a night without a database pays nothing."""

import json
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import RunFailed
from pipeline.settings import Settings
from pipeline.store.folders import publish_text

FILE = "service.db"  # in the data folder
LINK_FILE = "database.json"


class DatabaseLink(NamedTuple):
    """What a store remembers of its database. The database keeps the same two ids among its facts."""

    store: str
    database: str | None = None  # None until the database has confirmed the link
    url: str | None = None  # without a password; None for the file in the data folder
    folder: str | None = None  # where the store was when it last met the database at `url`


def database_of(settings: Settings) -> str | Path:
    """The URL in the settings, or else the one that the store remembers, or else the file in the store."""
    if settings.service.database:
        return settings.service.database
    link = read_link(settings.data)
    if link is None or link.url is None:
        return settings.data / FILE
    # The night of a copied store would take the results that belong in the original.
    if link.folder != str(settings.data.resolve()):
        raise RunFailed(
            f"the store {settings.data} was copied or moved from {link.folder}, so it does not use that "
            "store's database unless it is told to. Give the database with --database or SPEEDFROG_DATABASE"
        )
    return link.url


def has_database(settings: Settings) -> bool:
    """Whether there is a database, or the store or the settings name one."""
    return bool(settings.service.database) or any(
        (settings.data / name).exists() for name in (LINK_FILE, FILE)
    )


def needs_database(settings: Settings) -> bool:
    """Like `has_database`, and also for a store of 1.1, which does not remember where its database is."""
    return has_database(settings) or has_results(settings.data)


def has_results(folder: Path) -> bool:
    """Attempts reach a store only from its database. Solo games may come from the terminal."""
    return any(folder.glob("attempts/*.parquet"))


def read_link(folder: Path) -> DatabaseLink | None:
    try:
        return DatabaseLink(**json.loads((folder / LINK_FILE).read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        raise RunFailed(
            f"{folder / LINK_FILE} is damaged, so the store does not know its database. Restore the file "
            "from a backup, or run `speedfrog accept database` with the right database setting"
        ) from None


def write_link(folder: Path, link: DatabaseLink) -> None:
    publish_text(folder / LINK_FILE, json.dumps(link._asdict(), indent=2) + "\n")
