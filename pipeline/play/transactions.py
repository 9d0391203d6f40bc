"""The database as the event loop uses it: every transaction runs in a thread."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection

from pipeline.database.connection import Database, DatabaseAway
from pipeline.play.executors import BoundedExecutor
from pipeline.play.refusals import Refusal

T = TypeVar("T")
Item = TypeVar("Item")

MAX_WAITING = 2_000  # in each queue
DATABASE_SECONDS = 12  # how long a request waits for the database, its time in the queue included
_BATCH = 500


class Transactions:
    """Each method calls its function with a connection and the other arguments."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._reads = BoundedExecutor("reads", 2, MAX_WAITING)
        self._long_reads = BoundedExecutor("long reads", 1, MAX_WAITING)
        self._writes = BoundedExecutor("writes", 1, MAX_WAITING)

    async def read(
        self, query: Callable[..., T], *arguments: Any, executor: BoundedExecutor | None = None
    ) -> T:
        return await _in_time(
            (executor or self._reads).run(_within, self._database.reading, query, arguments)
        )

    async def read_much(self, query: Callable[..., T], *arguments: Any) -> T:
        """For a query that grows with a player's history. No move waits behind it."""
        return await self.read(query, *arguments, executor=self._long_reads)

    async def write(self, change: Callable[..., T], *arguments: Any) -> T:
        """It returns once the change is on disk."""
        return await _in_time(self._writes.run(_within, self._database.writing, change, arguments))

    def close(self) -> None:
        for executor in (self._reads, self._long_reads, self._writes):
            executor.close()


class QueryBatcher(Generic[Item, T]):
    """All items that arrive during one transaction share the next. For writes, that is a group commit.

    `work` gets a connection and a list of items, and returns a result for each.
    """

    def __init__(
        self,
        transaction: Callable[..., Awaitable[Any]],
        work: Callable[[Connection, list[Item]], Sequence[T]],
    ) -> None:
        self._transaction, self._work = transaction, work
        self._waiting: list[tuple[Item, asyncio.Future[T]]] = []
        self._running: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> T:
        if len(self._waiting) >= MAX_WAITING:
            raise Refusal("busy", "too many requests are waiting for the database: send the request again", 1)
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())
        return await result

    async def _run(self) -> None:
        while batch := self._waiting[:_BATCH]:
            del self._waiting[:_BATCH]
            try:
                results = await self._transaction(self._work, [item for item, _ in batch])
            except Exception as error:
                for _, waiting in batch:
                    if not waiting.cancelled():
                        waiting.set_exception(error)
            else:
                for (_, waiting), result in zip(batch, results, strict=True):
                    if not waiting.cancelled():
                        waiting.set_result(result)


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
