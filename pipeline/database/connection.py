"""Opening the database, and its transactions, on SQLite and on PostgreSQL alike."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError

from pipeline.database.sqlite import network_file_system, sqlite_engine
from pipeline.database.url import parse_url, public_name
from pipeline.errors import RunFailed

WAIT_SECONDS = 10  # for a lock or a connection
_MIGRATION_LOCK = 0x5F506F6E64  # any number that no other user of the database takes for an advisory lock

# Each transaction states all that it needs, so neither the server's defaults nor a pooler can change it.
_LOCKS = f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'"
_READ = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_LOCKS}"
# A machine that hangs while it holds a lock must not stop the others for long.
_WRITE = (
    f"BEGIN ISOLATION LEVEL READ COMMITTED; {_LOCKS}; "
    f"SET LOCAL idle_in_transaction_session_timeout = '{WAIT_SECONDS}s'"
)
_MIGRATE = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002")
_TIMED_OUT = "57014"


class DatabaseAway(RunFailed):
    """The database does not answer, or cannot be used."""


class Database:
    """Safe from threads. With `upgrade`, opening it makes its tables or brings them up to date.

    A PostgreSQL server that takes more than `answer_seconds` over one statement counts as away.
    """

    def __init__(self, where: str | Path, answer_seconds: float = 600, *, upgrade: bool = True) -> None:
        address = parse_url(where)
        self.name = public_name(address)
        self.file = address if isinstance(address, Path) else None
        self.failures = 0  # of transactions, so far
        self.damaged = False  # whether a statement has met a damaged page
        self._answer_seconds: float | None = answer_seconds
        if isinstance(address, Path):
            self._engine = _open_file(address)
        else:
            from pipeline.database.postgresql import postgresql_engine

            self._engine = postgresql_engine(address, WAIT_SECONDS, lambda: self._answer_seconds)
        try:
            self.format = self._stored_format()  # None while it has no tables
            if upgrade:
                self.upgrade()
        except BaseException:
            self.close()
            raise

    @property
    def is_current(self) -> bool:
        return self.format == _scripts().get_current_head()

    def upgrade(self) -> None:
        if self.is_current:
            return
        config, usual = _migrations(), self._answer_seconds
        self._answer_seconds = None  # a large database may take long
        with self._transaction("BEGIN IMMEDIATE" if self.file else _MIGRATE) as config.attributes[
            "connection"
        ]:
            command.upgrade(config, "head")
        self.format, self._answer_seconds = _scripts().get_current_head(), usual

    def reading(self) -> AbstractContextManager[Connection]:
        """All that is read here comes from one moment."""
        return self._transaction("BEGIN" if self.file else _READ)

    def writing(self) -> AbstractContextManager[Connection]:
        """When this ends, the changes are on disk.

        SQLite has one writer at a time. On PostgreSQL others write meanwhile, and each statement sees what
        they have committed, so lock the rows that a change depends on.
        """
        return self._transaction("BEGIN IMMEDIATE" if self.file else _WRITE)

    def wipe_log(self) -> bool:
        """Empty SQLite's write-ahead log, which still has deleted rows. False if a reader is in the way.

        Writers must wait while we wait for the readers, so we give up almost at once.
        """
        if not self.file:
            return True
        with self._transaction("PRAGMA busy_timeout=50") as connection:
            try:
                for mode in ("PASSIVE", "TRUNCATE"):  # the first does most of the work, and blocks nobody
                    busy = connection.exec_driver_sql(f"PRAGMA wal_checkpoint({mode})").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={1000 * WAIT_SECONDS}").close()
        return not busy

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                try:
                    connection.exec_driver_sql(begin)
                except DBAPIError as error:  # a pooled connection may have died with a restart of the server
                    if not error.connection_invalidated or _code(error) == _TIMED_OUT:
                        raise
                    connection.rollback()
                    connection.exec_driver_sql(begin)
                yield connection
                connection.commit()
        except IntegrityError:
            raise
        except SQLAlchemyError as error:
            self.failures += 1
            self.damaged |= _code(error).startswith(_DAMAGE)
            first_line = str(getattr(error, "orig", error)).partition("\n")[0]
            raise DatabaseAway(f"cannot use the database {self.name}: {first_line}") from error

    def _stored_format(self) -> str | None:
        with self.reading() as connection:
            stored = MigrationContext.configure(connection).get_current_revision()
        if stored and stored not in {script.revision for script in _scripts().walk_revisions()}:
            raise DatabaseAway(f"the database {self.name} has the format {stored}: use a newer Speedfrog")
        return stored


def _migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", f"{__package__}:migrations")
    return config


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(_migrations())


def upsert(connection: Connection, table: Table) -> Any:
    """An insert that has the methods `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def _code(error: SQLAlchemyError) -> str:
    cause = getattr(error, "orig", None)
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""


def _open_file(file: Path) -> Engine:
    try:
        if kind := network_file_system(file):
            raise DatabaseAway(
                f"the database {file} is on a network file system ({kind}), where SQLite can lose data. "
                "Move it to a local disk and set SPEEDFROG_DATABASE=sqlite:///FILE, or use PostgreSQL"
            )
        return sqlite_engine(file, WAIT_SECONDS)
    except OSError as error:
        raise DatabaseAway(f"cannot make the database {file}: {error.strerror}") from None
