"""A store and its database know each other, so that a forgotten or wrong setting loses no player.

Both keep the same pair of random ids. The ids count, and the address does not: a database may be reached
through a pooler, or be moved to another server.
"""

import secrets
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from sqlalchemy import Connection, inspect, select

from pipeline.database.connection import Database, DatabaseAway, upsert
from pipeline.database.location import (
    FILE,
    LINK_FILE,
    DatabaseLink,
    database_of,
    has_results,
    read_link,
    write_link,
)
from pipeline.database.tables import facts
from pipeline.database.url import parse_url, public_name
from pipeline.errors import RunFailed
from pipeline.settings import Settings
from pipeline.store.folders import held, make_data_folder

SECRET_PARAMETERS = ("password", "sslpassword", "scram_client_key", "scram_server_key", "oauth_client_secret")
_ACCEPT = "`speedfrog accept database`"


class OtherDatabase(DatabaseAway):
    """The database is not the store's own."""


def open_database(settings: Settings, answer_seconds: float = 600, *, upgrade: bool = True) -> Database:
    """The store's own database. Any other is refused before it is made or changed."""
    where, link = database_of(settings), read_link(settings.data)
    if isinstance(address := parse_url(where), Path):
        _check_file(settings, address, link)
    database = Database(where, answer_seconds, upgrade=False)
    try:
        with database.reading() as connection:
            _check_ids(settings.data, database, read_link(settings.data), *stored_ids(connection))
        if upgrade:
            database.upgrade()
    except BaseException:
        database.close()
        raise
    return database


def remember_database(settings: Settings, database: Database, *, follow: bool = False) -> None:
    """Link a store that has no database yet to this one, which `open_database` gave.

    With `follow`, a linked store takes note of the database's present address.
    """
    if _is_partial_copy(settings.data):
        return
    make_data_folder(settings.data)
    with held(settings.data):
        link = read_link(settings.data)
        with database.reading() as connection:  # another process may have come first
            _check_ids(settings.data, database, link, *stored_ids(connection))
        if link is None or link.database is None:
            _link(settings, database, link)
        elif follow:
            write_link(settings.data, located(link, settings.data, database_of(settings)))


def accept_database(settings: Settings) -> str:
    """Make the database in the settings the store's own, whichever it had. Returns the database's name."""
    link = None
    with suppress(RunFailed):
        link = read_link(settings.data)
    if link is None and not settings.service.database:
        settings = settings.with_service(database=f"sqlite:///{quote(str(settings.data / FILE))}")
    with closing(Database(database_of(settings))) as database, held(settings.data):
        _link(settings, database, link)
        return database.name


def stored_ids(connection: Connection) -> tuple[str | None, str | None]:
    """The ids of the database's store and of the database itself."""
    if not inspect(connection).has_table(facts.name):
        return None, None
    known = {row.name: row.value for row in connection.execute(select(facts))}
    return known.get("store"), known.get("database")


def located(link: DatabaseLink, folder: Path, where: str | Path) -> DatabaseLink:
    """The link of a store in `folder` whose database is at `where`."""
    address = parse_url(where)
    if not isinstance(address, Path):
        public = {key: value for key, value in address.items() if key not in SECRET_PARAMETERS}
        url = f"postgresql:///?{urlencode(public, quote_via=quote)}"
    elif address.resolve() != (folder / FILE).resolve():
        url = f"sqlite:///{quote(str(address.resolve()))}"
    else:
        return link._replace(url=None, folder=None)
    return link._replace(url=url, folder=str(folder.resolve()))


def _link(settings: Settings, database: Database, link: DatabaseLink | None) -> None:
    """The store's id is written first, so a run that dies at any point can be repeated."""
    where = database_of(settings)
    if link is None:
        write_link(settings.data, link := located(DatabaseLink(secrets.token_hex(16)), settings.data, where))
    with database.writing() as connection:
        insert = upsert(connection, facts)
        owner = insert.values(name="store", value=link.store)
        connection.execute(owner.on_conflict_do_update(index_elements=["name"], set_={"value": link.store}))
        connection.execute(
            insert.values(name="database", value=secrets.token_hex(16)).on_conflict_do_nothing()
        )
        store, own = stored_ids(connection)
    write_link(settings.data, located(DatabaseLink(str(store), own), settings.data, where))


def _check_file(settings: Settings, file: Path, link: DatabaseLink | None) -> None:
    folder = settings.data
    if link is None or link.database is None:
        if not (settings.service.database or file.exists()) and has_results(folder):
            raise OtherDatabase(
                f"the store {folder} has players' results, but there is no database at {file}. Give the "
                f"database with --database or SPEEDFROG_DATABASE, or begin an empty one with {_ACCEPT}"
            )
        return
    own = parse_url(link.url) if link.url else folder / FILE
    if isinstance(own, Path) and own.resolve() == file.resolve():
        if not file.exists():
            raise DatabaseAway(
                f"the database {file} is missing. Restore it from a backup, or begin an empty one with "
                f"{_ACCEPT}"
            )
    # A file that was moved is still the store's own. A copy beside the original is not.
    elif not file.exists() or (isinstance(own, Path) and own.exists()):
        raise _not_its_own(folder, str(file), link)


def _check_ids(
    folder: Path, database: Database, link: DatabaseLink | None, store: str | None, own: str | None
) -> None:
    if link and link.database:
        if (store, own) != (link.store, link.database):
            raise _not_its_own(folder, database.name, link)
    elif store not in (None, link and link.store) and not _is_partial_copy(folder):
        raise OtherDatabase(
            f"the database {database.name} belongs to another store than {folder}. Correct the data folder "
            f"or the database setting, or hand the database to this store with {_ACCEPT}"
        )


def _not_its_own(folder: Path, name: str, link: DatabaseLink) -> OtherDatabase:
    own = public_name(parse_url(link.url or folder / FILE))
    which = "it was replaced, emptied or handed to another store" if own == name else f"that one is {own}"
    return OtherDatabase(
        f"the database {name} is not the one that belongs to the store {folder}: {which}. Go back to the "
        f"store's own database, or change to this one with {_ACCEPT}"
    )


def _is_partial_copy(folder: Path) -> bool:
    """A further machine of the service may have just a copy of the puzzles."""
    return (folder / "puzzles").is_dir() and not any(
        (folder / name).exists() for name in ("format", LINK_FILE)
    )
