"""Reviews of finished solo games and rooms. All who ask about one game share one search."""

import asyncio
from collections import OrderedDict
from typing import TYPE_CHECKING

from engine.errors import BadInput
from pipeline.play.executors import SearchQueue
from pipeline.play.refusals import Refusal
from pipeline.play.room import Room

if TYPE_CHECKING:
    from engine.speedfrog.analysis.review import Review

_KEPT = 200  # reviews, of about 50 kB each
_SECONDS = 3.0  # about what one takes, however long the game was


class Reviews:
    def __init__(self, searches: SearchQueue) -> None:
        self._searches = searches
        self._kept: OrderedDict[str, Review] = OrderedDict()
        self._under_way: dict[str, asyncio.Event] = {}

    async def of(self, room: Room, client: str) -> "Review":
        """A running game is refused, since its review would be advice to the players."""
        if not room.plugin.has_reviews:
            raise BadInput(f"a game of {room.game.name} cannot be reviewed")
        if room.state != "over":
            raise Refusal("game_running", "a game can be reviewed once it is over")
        if room.outcome is None:
            raise Refusal("not_started", "the room closed before its game began")
        # If the request that searches is refused or cancelled, the next one takes over.
        while other := self._under_way.get(room.id):
            await other.wait()
        if room.id not in self._kept:
            await self._search(room, client)
        self._kept.move_to_end(room.id)
        return self._kept[room.id]

    async def _search(self, room: Room, client: str) -> None:
        self._under_way[room.id] = asyncio.Event()
        try:
            self._kept[room.id] = await self._searches.run(
                room.plugin.review, room.game, room.board.record(), client=client, cost=_SECONDS
            )
            if len(self._kept) > _KEPT:
                self._kept.popitem(last=False)
        finally:
            self._under_way.pop(room.id).set()
