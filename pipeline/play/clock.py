"""The play clock, which stands still while the service is away. Thinking times are measured on it.

While any thinking time runs, each process notes in the database every second that the service is alive. A
process that has missed its notes adds the time since anyone's last note to the total time away. So an outage
moves every deadline at once, and no room needs to be rewritten.
"""

import time
from collections.abc import Callable
from math import inf

from sqlalchemy import Connection

from pipeline.database.counters import add_to_counter, read_counter
from pipeline.play.transactions import QueryBatcher, Transactions

_BEAT_SECONDS = 1
_MISSED_SECONDS = 3


class PlayClock:
    def __init__(self, database: Transactions, wall: Callable[[], int]) -> None:
        """`wall` gives the milliseconds since 1970."""
        self.wall = wall
        self._away = 0
        self._last_beat = -inf
        self._beats = QueryBatcher(database.write, self._note_alive)

    async def now(self) -> int:
        """In milliseconds. After an outage it first finds out how long that was."""
        if _uptime() - self._last_beat > _MISSED_SECONDS:
            await self._beat()
        return self.wall() - self._away

    async def keep_running(self) -> None:
        if _uptime() - self._last_beat > _BEAT_SECONDS:
            await self._beat()

    async def _beat(self) -> None:
        self._away, self._last_beat = await self._beats(None)

    def _note_alive(self, connection: Connection, askers: list[None]) -> list[tuple[int, float]]:
        alive = read_counter(connection, "alive", lock=True)
        gap, uptime = max(self.wall() - alive, 0), _uptime()
        add_to_counter(connection, "alive", gap)
        was_away = alive > 0 and uptime - self._last_beat > _MISSED_SECONDS
        return [(add_to_counter(connection, "away", gap if was_away else 0), uptime)] * len(askers)


def last_noted_time(connection: Connection) -> int:
    """The play clock at the last note that the service is alive. It may have been away ever since."""
    return read_counter(connection, "alive") - read_counter(connection, "away")


def _uptime() -> float:
    """Unlike `time.monotonic`, this goes on while the machine sleeps."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)
