"""Solo games of Speedfrog: a room with one person, who may undo moves and ask for hints."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from engine.game import BotSpec
from engine.speedfrog.rules import Rules
from pipeline.database import rooms
from pipeline.database.players import Account
from pipeline.games.registry import make_game
from pipeline.games.speedfrog.solo import seating
from pipeline.games.state import Json, RoomMove
from pipeline.play.lobby import built_in
from pipeline.play.room import Room
from pipeline.play.rooms import Rooms
from pipeline.play.storage import summary

GAME = "speedfrog"


class SoloGames:
    def __init__(self, all_rooms: Rooms) -> None:
        self._rooms = all_rooms

    async def begin(
        self, player: Account, rules: Json, bots: Sequence[str], seat: int | None, key: str | None
    ) -> Room:
        game = make_game(GAME, rules)
        names = [built_in(game, name) for name in bots]
        by_clan = [
            None if number is None else names[number] for number in seating(game.seats, seat, len(names))
        ]

        async def start(room: Room, now: int) -> None:
            room.join(player, None, now)
            await self._rooms.let_bots_reply(room, now, player.id)

        room = await self._rooms.new_room("solo", GAME, rules, player, bots=by_clan)
        return await self._rooms.begin(room, start, key and f"{player.id}\0{key}")

    async def get(self, id: str, player: Account) -> Room:
        return await self._rooms.get(id, "solo", player.id)

    async def listing(self, player: Account, offset: int, limit: int) -> list[Json]:
        wall = self._rooms.clock.wall()
        rows = await self._rooms.database.read_much(rooms.own_rooms, player.id, "solo", wall, offset, limit)
        return [_summary(row.id, row.settings["rules"], row.created, row.summary) for row in rows]

    async def move(self, id: str, player: Account, written: RoomMove, turn: int) -> Room:
        return await self._change(id, player, turn, lambda room: room.move(written, 0))

    async def undo(self, id: str, player: Account, turn: int | None) -> Room:
        return await self._change(id, player, turn, Room.undo)

    async def resign(self, id: str, player: Account, turn: int | None) -> Room:
        return await self._change(id, player, turn, Room.resign)

    async def hint(self, id: str, player: Account) -> RoomMove:
        """The move that the strong bot would make. It is counted before the player sees it."""
        room = await self.get(id, player)
        room.check_turn(room.settings.bots.index(None), None)
        move = await self._rooms.think(room, room.game.bot(BotSpec("strong")), player.id)
        await self._change(id, player, None, Room.count_hint)
        return move

    async def _change(self, id: str, player: Account, turn: int | None, act: Callable[[Room], None]) -> Room:
        async def command(room: Room, now: int) -> None:
            room.check_turn(room.settings.bots.index(None), turn)
            act(room)
            await self._rooms.let_bots_reply(room, now, player.id)

        return await self._rooms.change(id, "solo", command, player.id)


def solo_view(room: Room) -> Json:
    keys = _summary(room.id, room.settings.rules, room.created, summary(room))
    running, has_moved = room.state == "playing", keys["seat"] in room.movers
    first_reply = len(room.movers) - room.movers[::-1].index(keys["seat"]) if has_moved else 0
    replies = zip(room.movers[first_reply:], room.moves[first_reply:], strict=True)
    return (
        keys
        | room.board.view(may_move=running)
        | {
            "moves": room.moves,
            "replies": [{"seat": seat, "move": move} for seat, move in replies],
            "can_undo": running and has_moved,
        }
    )


def _summary(id: str, rules: Json, created: int, facts: Json) -> Json:
    bots = [seat["bot"] for seat in facts["seats"]]
    return {key: facts[key] for key in ("turn", "round", "undos", "hints", "outcome")} | {
        "id": id,
        "rules": asdict(Rules()) | rules,
        "bots": bots,
        "seat": bots.index(None),
        "begun": datetime.fromtimestamp(created // 1000, UTC),
    }
