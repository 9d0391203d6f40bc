"""Which day is open. A day never turns back, even if the clock does.

A closed day's solution is public, so its list must never open again. The database therefore holds the
earliest date that today can have, for every process and across restarts. That date rises only when a stored
day is shown, so a clock that jumps years ahead and is then put right does no lasting harm.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from sqlalchemy import select

from pipeline.database.connection import Database, DatabaseAway, upsert
from pipeline.database.tables import facts
from pipeline.inputs import dates
from pipeline.play.executors import BoundedExecutor

_FACT = "open day"
_FRESH_SECONDS = 1  # how long a process trusts what it last read from the database
_WAIT_SECONDS = 1  # days are served without the database too, so requests wait no longer for it


class Today:
    def __init__(self, zone: Callable[[], str], clock: Callable[[], float], database: Database) -> None:
        """`zone` is asked again later, since the store's first night may follow the service's start."""
        self.timezone, self._zone, self._clock, self._database = zone(), zone, clock, database
        self._executor = BoundedExecutor("days", 1, 0)
        self._earliest = self._stored = self._exchange(date.min)
        self._sharing: asyncio.Task[None] | None = None
        self._shared_at = self._wait_until = self._began = self._ends = 0.0
        self._clock_date = date.min

    def __call__(self) -> date:
        if not self._began <= (now := self._clock()) < self._ends:
            day = self._clock_date = dates.today(self.timezone, datetime.fromtimestamp(now, UTC))
            self._began = dates.next_midnight(day - timedelta(1), self.timezone).timestamp()
            self._ends = dates.next_midnight(day, self.timezone).timestamp()
        return max(self._clock_date, self._earliest)

    async def refresh(self) -> None:
        """Learn whether another process has turned the day. Just before midnight, it always asks."""
        now = self._clock()
        if not 0 <= now - self._shared_at < _FRESH_SECONDS or 0 < self._ends - now < 60:
            self._shared_at = now
            if (zone := self._zone()) != self.timezone:
                self.timezone, self._ends = zone, 0.0
            self._begin_sharing()
        await self._shared()

    async def keep_from(self, day: date) -> None:
        """From now on, today is never before `day`."""
        self._earliest = max(self._earliest, day)
        if self._stored < day:
            await self._shared()  # an exchange that is under way has an older date
            self._begin_sharing()
            await self._shared()

    def close(self) -> None:
        self._executor.close()

    def _begin_sharing(self) -> None:
        if self._sharing is None or self._sharing.done():
            self._sharing = asyncio.create_task(self._share())
            self._wait_until = time.monotonic() + _WAIT_SECONDS

    async def _shared(self) -> None:
        if self._sharing and not self._sharing.done() and (left := self._wait_until - time.monotonic()) > 0:
            await asyncio.wait([self._sharing], timeout=left)

    async def _share(self) -> None:
        with suppress(DatabaseAway):  # the next refresh tries again
            self._stored = await self._executor.run(self._exchange, self._earliest)
            self._earliest = max(self._earliest, self._stored)

    def _exchange(self, own: date) -> date:
        """The later of `own` and the stored date, which is then stored."""
        with self._database.reading() as connection:
            text = connection.scalar(select(facts.c.value).where(facts.c.name == _FACT))
        if (stored := date.fromisoformat(text) if text else date.min) >= own:
            return stored
        with self._database.writing() as connection:
            value = own.isoformat()
            statement = upsert(connection, facts).on_conflict_do_update(
                index_elements=["name"], set_={"value": value}, where=facts.c.value < value
            )
            connection.execute(statement, {"name": _FACT, "value": value})
        return own
