"""Copies of a whole database as it was at one moment, taken while others write."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from pipeline.database.connection import WAIT_SECONDS, Database, DatabaseAway
from pipeline.errors import RunFailed

DUMP_FILE = "service.dump"  # in a snapshot, for PostgreSQL


def copy_sqlite(file: Path, copy: Path) -> None:
    """The copy has none of the original's free pages, and is checked."""
    copy.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", WAIT_SECONDS, uri=True)) as source:
            source.execute("VACUUM INTO ?", [str(copy.resolve())])
        with closing(sqlite3.connect(copy)) as target:
            target.execute("PRAGMA journal_mode=WAL")  # as the service sets it, so opening changes no byte
            (verdict,) = target.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        raise DatabaseAway(f"cannot copy the database {file} to {copy}: {error}") from None
    if verdict != "ok":
        raise DatabaseAway(f"the database {file} is damaged: {verdict}")


def dump_postgresql(parameters: dict[str, str], dump: Path) -> None:
    dump.touch(mode=0o600)
    _run("pg_dump", parameters, "--format=custom", "--lock-wait-timeout=10min", f"--file={dump}")
    _run("pg_restore", None, f"--file={os.devnull}", str(dump.absolute()))  # this reads all of the dump


def restore_postgresql(parameters: dict[str, str], dump: Path) -> None:
    """All or nothing. The tables belong to the user who restores them."""
    _run(
        "pg_restore",
        parameters,
        "--single-transaction",
        "--no-owner",
        "--no-privileges",
        str(dump.absolute()),
    )


def is_pooled(database: Database) -> bool:
    """A pooler such as PgBouncer greets its clients with a process id that it made up."""
    with database.reading() as connection:
        greeted = connection.connection.driver_connection.info.backend_pid  # type: ignore[union-attr]
        return bool(greeted != connection.exec_driver_sql("SELECT pg_backend_pid()").scalar())


def _run(program: str, parameters: dict[str, str] | None, *arguments: str) -> None:
    from psycopg.conninfo import make_conninfo

    if not shutil.which(program):
        raise RunFailed(f"{program} is not installed. On Debian, it is in the package postgresql-client")
    options, environment = [], dict(os.environ)
    if parameters is not None:
        # Every local user can read a command line, so the password goes by the environment.
        public = {"connect_timeout": str(WAIT_SECONDS)} | parameters
        if password := public.pop("password", None):
            environment["PGPASSWORD"] = password
        if "sslpassword" in public:
            raise RunFailed(
                f"{program} cannot be given `sslpassword` safely: put it in a service file instead"
            )
        options = ["--no-password", f"--dbname={make_conninfo('', **public)}"]
    done = subprocess.run(
        [program, *options, *arguments], env=environment, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise RunFailed(f"{program} failed: {' '.join(done.stderr.split())[:500]}")
