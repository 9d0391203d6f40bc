"""Threads for the work that must not run on the event loop, with bounded and fair queues."""

import asyncio
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from pipeline.play.refusals import Refusal

T = TypeVar("T")

SEARCHES_A_CLIENT = 4
_COST_LIMITS = (0.01, 0.1, 1.0)  # seconds; they divide searches into four classes


class BoundedExecutor:
    """A thread pool that refuses work when its queue is full. Clients take turns.

    The engine releases the interpreter's lock while it searches, so the event loop runs meanwhile.
    """

    def __init__(self, name: str, threads: int, waiting: int, each: int | None = None) -> None:
        """One client may hold `each` places, so that nobody fills the queue alone."""
        self.name, self._places, self._each = name, threads + waiting, each
        self._threads = ThreadPoolExecutor(threads, name)
        self._held: Counter[str | None] = Counter()
        # The clients stand in the order of their turns.
        self._queues: dict[str | None, deque[tuple[Future[Any], Callable[[], Any]]]] = {}
        self._lock = Lock()
        self.load = 0  # the calls of `run` that are under way

    async def run(self, work: Callable[..., T], *arguments: Any, client: str | None = None) -> T:
        """Call `work` in a thread. If the caller is cancelled first, the work never begins."""
        if self.load >= self._places:
            raise Refusal("busy", f"too many {self.name} are waiting: send the request again", 1)
        if self._each and self._held[client] >= self._each:
            raise Refusal("rate_limited", f"a player may have {self._each} {self.name} under way", 1)
        result: Future[T] = Future()
        with self._lock:
            self._queues.setdefault(client, deque()).append((result, partial(work, *arguments)))
        self._threads.submit(self._run_next)
        self.load += 1
        self._held[client] += 1
        try:
            return await asyncio.wrap_future(result)
        finally:
            self.load -= 1
            self._held[client] -= 1
            if not self._held[client]:
                del self._held[client]

    def close(self) -> None:
        """Drop the work that has not begun."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            for queue in self._queues.values():
                for result, _ in queue:
                    result.cancel()

    def _run_next(self) -> None:
        with self._lock:
            queue = self._queues.pop(client := next(iter(self._queues)))
            result, work = queue.popleft()
            if queue:
                self._queues[client] = queue
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)


class SearchQueue:
    """Each class of cost has its own threads and queue, so a cheap search never waits behind a dear one."""

    def __init__(self, threads: int, waiting: int) -> None:
        self._classes = [
            BoundedExecutor("searches", threads, waiting, SEARCHES_A_CLIENT)
            for _ in range(len(_COST_LIMITS) + 1)
        ]

    @property
    def load(self) -> int:
        return sum(executor.load for executor in self._classes)

    async def run(self, work: Callable[..., T], *arguments: Any, client: str, cost: float) -> T:
        """As `BoundedExecutor.run`. `cost` is about how many seconds the work takes."""
        return await self._classes[bisect_left(_COST_LIMITS, cost)].run(work, *arguments, client=client)

    def close(self) -> None:
        for executor in self._classes:
            executor.close()
