"""What happens without a request: time runs out, bots move, streams catch up, and old things expire.

Every process runs this loop and asks the database what is due. A room's version lets only one of them act.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from datetime import date
from itertools import count

from sqlalchemy import Connection

from pipeline.database import lists, players, rooms
from pipeline.errors import RunFailed
from pipeline.play.lobby import Lobby
from pipeline.play.players import GUEST_LIFETIME
from pipeline.play.refusals import Refusal
from pipeline.play.rooms import Rooms
from pipeline.play.streams import Streams

TICK_SECONDS = 0.1  # an event that another process stored reaches this one's streams within a tick
_LOBBY_TICKS = 20
_EXPIRY_SECONDS = 600
_EXPIRED_AT_ONCE = 200  # other writes wait meanwhile

log = logging.getLogger(__name__)


class Timekeeper:
    def __init__(self, all_rooms: Rooms, lobby: Lobby, streams: Streams, today: Callable[[], date]) -> None:
        self._rooms, self._lobby, self._streams, self._today = all_rooms, lobby, streams, today
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self._tasks = [asyncio.create_task(work()) for work in (self._keep_time, self._keep_expiring)]

    def halt(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def stop(self) -> None:
        self.halt()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._rooms.close()

    async def tick(self, check_lobby: bool = True) -> None:
        database, clock, known = self._rooms.database, self._rooms.clock, self._streams.versions()
        clock_runs, stored = await database.read(_poll, known)
        self._streams.end(known.keys() - stored.keys())
        behind = [id for id, version in stored.items() if version > known[id]]
        await asyncio.gather(*(self._rooms.get(id, "shared") for id in behind), return_exceptions=True)
        if clock_runs:
            await clock.keep_running()
            for id in await database.read(rooms.due_rooms, await clock.now()):
                self._rooms.advance(id)
            if check_lobby:
                await self._lobby.free_seats()

    async def expire(self) -> None:
        """Guests come first, so that one who still had a game is kept for another lifetime."""
        write, now = self._rooms.database.write, self._rooms.clock.wall()
        while await write(players.expire_guests, now, now + GUEST_LIFETIME, _EXPIRED_AT_ONCE):
            pass
        while await write(rooms.delete_expired_rooms, now, _EXPIRED_AT_ONCE):
            pass
        await write(lists.delete_closed_assists, self._today())

    async def _keep_time(self) -> None:
        failing = False
        for ticks in count():
            try:
                await self.tick(check_lobby=ticks % _LOBBY_TICKS == 0)
                failing = False
            except Exception as error:
                if not failing:
                    _report("The rooms' clocks stand still", error)
                failing = True
            await asyncio.sleep(TICK_SECONDS)

    async def _keep_expiring(self) -> None:
        while True:
            try:
                await self.expire()
            except Exception as error:
                _report("Old games and guests could not be removed, and this will be tried again", error)
            await asyncio.sleep(_EXPIRY_SECONDS)


def _poll(connection: Connection, followed: Collection[str]) -> tuple[bool, dict[str, int]]:
    return rooms.any_clock_runs(connection), rooms.versions(connection, followed)


def _report(consequence: str, error: Exception) -> None:
    log.warning("%s: %s", consequence, error, exc_info=not isinstance(error, RunFailed | Refusal))
