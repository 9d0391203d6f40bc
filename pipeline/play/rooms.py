"""The rooms as one process has them. The database alone is the truth, so any process can serve any room."""

import asyncio
import hashlib
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection

from engine.game import Bot, BotSpec
from pipeline.database import rooms
from pipeline.database.players import Account
from pipeline.errors import RunFailed
from pipeline.games.registry import make_game, plugin
from pipeline.games.state import Json, RoomMove
from pipeline.inputs.text import plain_name
from pipeline.play import storage
from pipeline.play.clock import PlayClock
from pipeline.play.executors import SearchQueue
from pipeline.play.players import new_id
from pipeline.play.refusals import Refusal
from pipeline.play.room import Kind, Room, RoomSettings
from pipeline.play.storage import Moment
from pipeline.play.transactions import QueryBatcher, Transactions

# It gets a room of its own to change, and the time on the play clock. It may be called again after a race.
Command = Callable[[Room, int], Awaitable[None] | None]

_CACHED = 2_000
_TRIES = 20

log = logging.getLogger(__name__)


class Rooms:
    def __init__(
        self,
        database: Transactions,
        clock: PlayClock,
        searches: SearchQueue,
        today: Callable[[], date],
        new_seed: Callable[[], int],
        most: int,
    ) -> None:
        """`most` is how many running rooms of one kind a player may have."""
        self.database, self.clock = database, clock
        self._searches, self._today, self._most_running = searches, today, most
        self._new_seed = new_seed
        self.on_change: Callable[[Room], None] = lambda room: None
        # The cache spares a move the replay of the game. Its rooms are never changed, only copied.
        self._cache: OrderedDict[str, Room] = OrderedDict()
        self._loads = QueryBatcher(database.read, self._load_together)
        self._saves = QueryBatcher(database.write, storage.save_plain)
        self._advancing: dict[str, asyncio.Task[None]] = {}

    async def new_room(
        self, kind: Kind, name: str, rules: Json, owner: Account | None, **settings: Any
    ) -> Room:
        """A room that is not stored yet. Without `bots` in the settings, every seat is a person's."""
        game, seed = make_game(name, rules), self._new_seed()
        opening = await self._searches.run(plugin(name).room_opening, game, seed, client=new_id(), cost=0)
        settings = {"bots": [None] * game.seats} | settings
        whole = RoomSettings(kind, plain_name(name), game.options, seed, opening, **settings)
        return Room(new_id(), whole, owner.id if owner else None, self.clock.wall())

    async def begin(self, room: Room, command: Command, key: str | None) -> Room:
        """Store a new room after the command. If one was begun with the same `key`, that one is returned."""
        request = key and hashlib.sha256(f"{room.settings.kind}\0{key}".encode()).hexdigest()
        if not (earlier := request and await self.database.read(rooms.room_of_request, request)):
            moment = await self._moment(room)
            await _run(command, room, moment.play)
            if await self._save(room, moment, request):
                return room
            earlier = await self.database.read(rooms.room_of_request, request)
        return await self.get(earlier or "", room.settings.kind, room.owner)

    async def get(self, id: str, kind: Kind, asker: str | None = None) -> Room:
        """The room as it is stored now. One that has an owner does not exist for anyone else."""
        plausible = id.isascii() and id.isalnum()  # the database refuses some characters
        room = await self._loads((id, self._cache.get(id))) if plausible else None
        if room is None or room.settings.kind != kind or room.owner not in (None, asker):
            what = {"shared": "room", "solo": "game", "one_screen": "contest"}[kind]
            raise Refusal("not_found", f"there is no such {what}")
        self._note(room)
        return room

    async def change(self, id: str, kind: Kind, command: Command, asker: str | None = None) -> Room:
        """Run the command and store its events. No lock is held, and the loser of a race tries again."""
        for _ in range(_TRIES):
            room = await self.get(id, kind, asker)
            moment = await self._moment(room)
            if kind == "shared" and room.is_overdue(moment.play):
                room.time_out(moment.play)
                await self._save(room, moment)
                continue
            await _run(command, room, moment.play)
            if room.version == room.stored or await self._save(room, moment):
                return room
        raise Refusal("busy", "the game changes too quickly: send the request again", 1)

    async def think(self, room: Room, bot: Bot, client: str) -> RoomMove:
        """The bot's move for the seat to move."""
        cost = room.board.bot_seconds(bot)
        return await self._searches.run(
            room.board.bot_move, bot, room.settings.seed, client=client, cost=cost
        )

    async def let_bots_reply(self, room: Room, now: int, client: str) -> None:
        """Play on to the next person's turn, for a game whose answer carries the replies."""

        def reply() -> None:
            while bot := room.bot_to_move():
                room.move_bot(room.board.bot_move(bot, room.settings.seed), now)

        if room.bot_to_move():
            cost = sum(room.board.bot_seconds(room.game.bot(BotSpec(s.bot))) for s in room.seats if s.bot)
            await self._searches.run(reply, client=client, cost=cost)

    def advance(self, id: str) -> None:
        """In the background, let the room's time run out and its bots move, as far as they are due."""
        if id not in self._advancing:
            self._advancing[id] = asyncio.create_task(self._advance(id))

    async def close(self) -> None:
        tasks = list(self._advancing.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _advance(self, id: str) -> None:
        async def move_bot(room: Room, _: int) -> None:
            if bot := room.bot_to_move():
                client = next((player.id for player in room.players.values()), room.id)
                move = room.laid or await self.think(room, bot, client)
                room.move_bot(move, await self.clock.now())

        try:
            while (await self.change(id, "shared", move_bot)).bot_to_move() or self._bot_is_next(id):
                pass
        except (Refusal, RunFailed):  # the room stays due, so it is tried again
            await asyncio.sleep(0.5)
        except Exception:
            log.exception("The room %s cannot go on.", id)
            await asyncio.sleep(60)
        finally:
            del self._advancing[id]

    def _bot_is_next(self, id: str) -> bool:
        """A person may have moved while this process was still busy with the bot before them."""
        return id in self._cache and self._cache[id].bot_to_move() is not None

    async def _moment(self, room: Room) -> Moment:
        play = 0 if room.settings.kind == "solo" else await self.clock.now()
        return Moment(self.clock.wall(), play, self._today())

    async def _save(self, room: Room, moment: Moment, request: str | None = None) -> bool:
        if storage.is_plain(room):
            saved = await self._saves((room, moment))
        else:
            saved = await self.database.write(storage.save_room, room, moment, self._most_running, request)
        if saved:
            room.stored = room.version
            self._note(room)
            if room.settings.kind == "shared" and room.bot_to_move():
                self.advance(room.id)
        return saved

    def _note(self, room: Room) -> None:
        if (known := self._cache.get(room.id)) is None or known.version < room.version:
            known = self._cache[room.id] = room.copy()
            if len(self._cache) > _CACHED:
                self._cache.popitem(last=False)
        self._cache.move_to_end(room.id)
        self.on_change(known)

    def _load_together(
        self, connection: Connection, asked: list[tuple[str, Room | None]]
    ) -> Sequence[Room | None]:
        found = storage.load_rooms(connection, dict(asked), self.clock.wall())
        return [found[id].copy() if id in found else None for id, _ in asked]


async def _run(command: Command, room: Room, now: int) -> None:
    if (pending := command(room, now)) is not None:
        await pending
