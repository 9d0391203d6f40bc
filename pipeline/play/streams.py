"""Following a room's events. A stream only ever reads the stored log, so it has no gap and no repeat."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Collection
from contextlib import suppress
from dataclasses import dataclass, field

from engine.errors import BadInput
from pipeline.database.players import Account
from pipeline.errors import RunFailed
from pipeline.play.lobby import Lobby
from pipeline.play.refusals import Refusal
from pipeline.play.room import Event, Room
from pipeline.play.rooms import Rooms

HEARTBEAT_SECONDS = 10
MAX_STREAMS = 4_000  # in one process, as are the other limits
MAX_WATCHERS = 200  # of one room; its own players are not counted
STREAMS_A_PLAYER = 20
STREAMS_A_NETWORK = 1_500  # without a token


@dataclass
class _Followed:
    room: Room  # its latest state
    streams: int = 0
    watchers: int = 0
    deleted: bool = False
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Streams:
    def __init__(self, rooms: Rooms, lobby: Lobby) -> None:
        self._rooms, self._lobby = rooms, lobby
        self._followed: dict[str, _Followed] = {}
        self._by_client: Counter[str] = Counter()
        self.count = 0
        rooms.on_change = self._publish

    def versions(self) -> dict[str, int]:
        """Of each room that is followed, the last event that this process knows."""
        return {id: followed.room.version for id, followed in self._followed.items()}

    def end(self, deleted: Collection[str]) -> None:
        """End the streams of rooms that are no longer stored."""
        for id in self._followed.keys() & deleted:
            self._followed[id].deleted = True
            self._followed[id].changed.set()

    async def follow(
        self, room: Room, after: int, player: Account | None, network: str | None
    ) -> AsyncGenerator[list[tuple[int, Event]], None]:
        """The numbered events after `after`, as they come and up to the end. An empty list is a heartbeat.

        The first list comes at once. `network` is None for the site's own back end.
        """
        if after > room.version:
            raise BadInput(f"the room has only {room.version} events: get the room again")
        client, watches = player.id if player else network or "", room.seat_of(player) is None
        self._check_limits(room, client, STREAMS_A_PLAYER if player else STREAMS_A_NETWORK, watches)
        followed = self._followed.setdefault(room.id, _Followed(room))
        self._publish(room)
        self._count(followed, client, watches, 1)
        try:
            while True:
                room, changed = followed.room, followed.changed
                yield list(enumerate(room.events[after:], start=after + 1))
                after = room.version
                if room.state == "over" or followed.deleted:
                    return
                with suppress(Refusal, RunFailed):  # the stream outlasts a database that is away
                    await self._lobby.note_present(room, player)
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await changed.wait()
        finally:
            self._count(followed, client, watches, -1)

    def _check_limits(self, room: Room, client: str, most: int, watches: bool) -> None:
        if self.count >= MAX_STREAMS:
            raise Refusal("busy", "too many event streams are open: try again later", 5)
        if client and self._by_client[client] >= most:
            raise Refusal("rate_limited", f"a client may have {most:,} event streams open", 5)
        if watches and room.id in self._followed and self._followed[room.id].watchers >= MAX_WATCHERS:
            raise Refusal("rate_limited", f"a room may have {MAX_WATCHERS} watchers", 5)

    def _count(self, followed: _Followed, client: str, watches: bool, step: int) -> None:
        self.count += step
        self._by_client[client] += step
        followed.streams += step
        followed.watchers += step * watches
        if not self._by_client[client]:
            del self._by_client[client]
        if not followed.streams:
            del self._followed[followed.room.id]

    def _publish(self, room: Room) -> None:
        if (followed := self._followed.get(room.id)) and room.version > followed.room.version:
            followed.changed.set()
            followed.room, followed.changed = room, asyncio.Event()
