"""Whether the database can still do its work. A read alone would miss a full disk and a damaged page."""

import asyncio
import secrets
import shutil
import time
from contextlib import suppress

from pipeline.database.connection import Database, DatabaseAway, upsert
from pipeline.database.tables import facts

ANSWER_SECONDS = 4
_WRITE_EVERY = 5  # seconds; between test writes, a check only reads
_SCAN_EVERY = 10  # seconds at least. A large file is scanned less often, for half a percent of the time
_LEAST_FREE = 2**20  # bytes


class DatabaseHealth:
    """Requests share the check that is under way, so a frozen server holds up only one thread."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._check: asyncio.Task[str | None] | None = None
        self._scan: asyncio.Task[None] | None = None
        self._next_write = self._next_scan = 0.0
        self._failures = 0  # the database's count at the last test write that succeeded

    async def check(self) -> None:
        """Raise `DatabaseAway` with the cause, within `ANSWER_SECONDS`."""
        if self._check is None or self._check.done():
            self._check = asyncio.create_task(asyncio.to_thread(self._trouble))
        check = self._check
        if self._database.file and time.monotonic() >= self._next_scan:
            self._next_scan = float("inf")
            self._scan = asyncio.create_task(asyncio.to_thread(self._scan_file))
            await asyncio.wait([self._scan], timeout=0.5)  # a small file's result counts for this answer
        await asyncio.wait([check], timeout=ANSWER_SECONDS)
        name = self._database.name
        if not check.done():
            raise DatabaseAway(f"the database {name} has not answered in {ANSWER_SECONDS} seconds")
        if self._database.damaged:
            raise DatabaseAway(f"the database {name} is damaged: restore it, and restart the service")
        if trouble := check.result():
            raise DatabaseAway(trouble)

    def _trouble(self) -> str | None:
        database = self._database
        try:
            if database.failures != self._failures or time.monotonic() >= self._next_write:
                self._write()
            else:
                with database.reading() as connection:
                    connection.execute(facts.select().limit(1))
            if database.file and shutil.disk_usage(database.file).free < _LEAST_FREE:
                return f"the disk of the database {database.name} is full"
        except (DatabaseAway, OSError) as error:
            return str(error)
        return None

    def _write(self) -> None:
        """After a failure the write is large, since a full disk may still have room for a small one."""
        failures = self._database.failures
        sizes = (8,) if failures == self._failures else (2**17, 8)
        with self._database.writing() as connection:
            for value in map(secrets.token_hex, sizes):
                statement = upsert(connection, facts).values(name="health probe", value=value)
                connection.execute(
                    statement.on_conflict_do_update(index_elements=["name"], set_={"value": value})
                )
        self._failures, self._next_write = failures, time.monotonic() + _WRITE_EVERY

    def _scan_file(self) -> None:
        began, database = time.monotonic(), self._database
        with suppress(DatabaseAway), database.reading() as connection:
            connection.exec_driver_sql("PRAGMA shrink_memory")  # pages in the cache would hide the disk's
            # Only the slower check compares indexes with their tables, so only it can lift a suspicion.
            check = "integrity_check" if database.damaged else "quick_check"
            database.damaged = connection.exec_driver_sql(f"PRAGMA {check}(1)").scalar() != "ok"
        self._next_scan = time.monotonic() + max(_SCAN_EVERY, 200 * (time.monotonic() - began))
