"""What one process of the service holds: the database, the days, the limits and the threads."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from fastapi import Request
from sqlalchemy import Connection

from pipeline.database.connection import DatabaseAway
from pipeline.database.lists import Receipt, Submission, store_attempts
from pipeline.database.ownership import open_database
from pipeline.play.coaching import Coaching
from pipeline.play.executors import BoundedExecutor, SearchQueue
from pipeline.play.refusals import Refusal
from pipeline.service.days import ServedDays
from pipeline.service.limits import Rate
from pipeline.settings import Settings

T = TypeVar("T")

MAX_WAITING = 2_000  # reads, writes and attempts, each
MAX_WAITING_LEADERBOARDS = 64
DATABASE_SECONDS = 12  # how long a request waits for the database, its time in the queue included
_BATCH = 500


class Service:
    def __init__(
        self, settings: Settings, key: str | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        """`key` is that of the site's own back end."""
        own = settings.service
        self.settings, self.key, self.clock = settings, key, clock
        self.database = open_database(settings, DATABASE_SECONDS)
        self.requests = Rate(own.requests_per_minute, "requests", clock)
        self.signups = Rate(own.signups_per_minute, "new players and contests", clock)
        self.wrong_tokens = Rate(min(own.requests_per_minute, 120), "requests with a wrong token", clock)
        # Each kind of work has an executor of its own, so that none waits behind a slower kind.
        self._reads = BoundedExecutor("reads", 2, MAX_WAITING)
        self._writes = BoundedExecutor("writes", 1, MAX_WAITING)
        self.chores = BoundedExecutor("chores", 2, MAX_WAITING)  # reading Parquet, and replaying games
        self.searches = SearchQueue(own.search_threads, own.waiting_searches)
        self.leaderboards = BoundedExecutor("leaderboards", 1, MAX_WAITING_LEADERBOARDS)
        self.erasures = BoundedExecutor("erasures", 1, MAX_WAITING)
        self.coaching = Coaching()
        self.days = ServedDays(settings, clock, self.chores, self.database)
        self._submitted: list[tuple[Submission, asyncio.Future[Receipt | None]]] = []
        self._storing: asyncio.Task[None] | None = None

    def now(self) -> int:
        """In milliseconds since 1970."""
        return round(self.clock() * 1000)

    def new_seed(self) -> int:
        """Never from the settings' seed: whoever knew a game's could play it in advance."""
        return secrets.randbits(63)

    async def read(
        self, query: Callable[..., T], *arguments: Any, executor: BoundedExecutor | None = None
    ) -> T:
        """Call `query` with a connection and these arguments. A slow one names another `executor`."""
        return await _in_time((executor or self._reads).run(_within, self.database.reading, query, arguments))

    async def write(self, change: Callable[..., T], *arguments: Any) -> T:
        """As `read`. It returns once the change is on disk."""
        return await _in_time(self._writes.run(_within, self.database.writing, change, arguments))

    async def submit(self, submission: Submission) -> Receipt | None:
        """Store an attempt. All that arrive during one commit share the next (a group commit)."""
        if len(self._submitted) >= MAX_WAITING:
            raise Refusal("busy", "too many attempts are waiting: send the request again", 1)
        receipt: asyncio.Future[Receipt | None] = asyncio.get_running_loop().create_future()
        self._submitted.append((submission, receipt))
        if self._storing is None or self._storing.done():
            self._storing = asyncio.create_task(self._store_submitted())
        return await asyncio.shield(receipt)

    async def _store_submitted(self) -> None:
        while batch := self._submitted[:_BATCH]:
            del self._submitted[:_BATCH]
            try:
                receipts = await self.write(store_attempts, [submission for submission, _ in batch])
            except Exception as error:
                for _, waiting in batch:
                    waiting.set_exception(error)
            else:
                for (_, waiting), receipt in zip(batch, receipts, strict=True):
                    waiting.set_result(receipt)

    def close(self) -> None:
        for executor in vars(self).values():
            if isinstance(executor, BoundedExecutor | SearchQueue):
                executor.close()
        self.coaching.close()
        self.days.close()
        self.database.close()


def service_of(request: Request) -> Service:
    return request.app.state.service


async def _in_time(transaction: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(DATABASE_SECONDS):
            return await transaction
    except TimeoutError:
        raise DatabaseAway(f"the database has not answered in {DATABASE_SECONDS} seconds") from None


def _within(
    transaction: Callable[[], AbstractContextManager[Connection]],
    work: Callable[..., T],
    arguments: tuple[Any, ...],
) -> T:
    with transaction() as connection:
        return work(connection, *arguments)
