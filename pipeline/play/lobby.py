"""Rooms that people share: making and finding one, joining, moving, leaving, and the rematch."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from engine.errors import BadInput, unknown
from engine.game import Game
from pipeline.database import rooms
from pipeline.database.players import Account
from pipeline.games.registry import make_game
from pipeline.games.state import Json
from pipeline.inputs.text import plain_name
from pipeline.play import views
from pipeline.play.refusals import Refusal
from pipeline.play.room import Room, Tempo
from pipeline.play.rooms import Rooms
from pipeline.play.transactions import QueryBatcher

PRESENCE = 45_000  # milliseconds without a sign of life, after which a player has gone from the lobby
LISTED = 100  # of the public rooms


class Lobby:
    def __init__(self, all_rooms: Rooms) -> None:
        self._rooms = all_rooms
        self._presence = QueryBatcher(all_rooms.database.write, _note_present)

    async def create(
        self,
        player: Account,
        name: str,
        rules: Json,
        seats: Sequence[str] | None,
        thinking_time: int,
        tempo: Tempo,
        public: bool,
        key: str | None,
    ) -> Room:
        """`seats` has "me", "open" or a bot's name for each seat."""
        game = make_game(name, rules)
        wanted = [plain_name(seat) for seat in seats or ["me", *["open"] * (game.seats - 1)]]
        if len(wanted) != game.seats:
            raise BadInput(f"these rules have {game.seats} seats, but `seats` names {len(wanted)}")
        if wanted.count("me") != 1:
            raise BadInput('exactly one of the seats must be "me"')
        bots = [None if seat in ("me", "open") else built_in(game, seat) for seat in wanted]
        settings = {"thinking_time": thinking_time, "tempo": tempo, "public": public, "strangers": public}
        room = await self._rooms.new_room("shared", name, rules, None, bots=bots, **settings)
        return await self._rooms.begin(
            room, lambda room, now: room.join(player, wanted.index("me"), now), key and f"{player.id}\0{key}"
        )

    async def listing(self, player: Account | None, offset: int, limit: int) -> list[Json]:
        """A page of the player's own rooms, and then the public ones that wait."""
        clock = self._rooms.clock
        seen_since = await clock.now() - PRESENCE
        return await self._rooms.database.read_much(_listing, player, seen_since, clock.wall(), offset, limit)

    async def get(self, id: str, player: Account | None) -> Room:
        await self.note_present(room := await self._rooms.get(id, "shared"), player)
        return room

    async def view(self, room: Room, player: Account | None) -> Json:
        view = views.room_view(room, player, 0 if room.since is None else await self._rooms.clock.now())
        # Whoever knows a room's id can take an open seat, so watchers learn of a rematch once it has begun.
        if room.rematch and room.seat_of(player) is None:
            begun = await self._rooms.database.read(rooms.has_begun, room.rematch)
            view["rematch"] = room.rematch if begun else None
        return view

    async def join(self, id: str, player: Account, seat: int | None) -> Room:
        room = await self._rooms.change(id, "shared", lambda room, now: room.join(player, seat, now))
        await self.note_present(room, player)
        return room

    async def start(self, id: str, player: Account, bot: str | None) -> Room:
        """Starting a room that has started changes nothing, so a retry is safe."""

        def start(room: Room, now: int) -> None:
            if _seat(room, player) != room.host:
                raise Refusal("not_host", "only the host can start the game")
            name = built_in(room.game, bot) if bot else room.plugin.stand_in(room.game)
            if room.state == "waiting":
                room.start(name, now)

        return await self._rooms.change(id, "shared", start)

    async def move(self, id: str, player: Account, written: Any, turn: int) -> Room:
        def move(room: Room, now: int) -> None:
            room.check_turn(_seat(room, player), turn)
            room.move(written, now)

        return await self._rooms.change(id, "shared", move)

    async def lay(self, id: str, player: Account, stones: Any, turn: int) -> Room:
        def lay(room: Room, _: int) -> None:
            room.check_turn(_seat(room, player), turn)
            room.lay(stones)

        return await self._rooms.change(id, "shared", lay)

    async def leave(self, id: str, player: Account) -> Room:
        return await self._rooms.change(id, "shared", lambda room, _: room.leave(_seat(room, player)))

    async def rematch(self, id: str, player: Account) -> Room:
        """The next room has the same settings and bots. Whoever asks gets their old seat, if it is open."""
        old = await self._rooms.get(id, "shared")
        seat, settings = _seat(old, player), old.settings
        if old.state != "over":
            raise Refusal("game_running", "a rematch can begin once the game is over")
        kept = {
            "thinking_time": settings.thinking_time,
            "tempo": settings.tempo,
            "strangers": settings.strangers,
        }
        bots = [one.bot for one in old.seats]

        def sit_down(room: Room, now: int) -> None:
            room.join(player, seat if room.seats[seat].open else None, now)

        key = f"rematch\0{id}"
        while True:
            new = await self._rooms.new_room("shared", settings.game, settings.rules, None, bots=bots, **kept)
            room = await self._rooms.begin(new, sit_down, key)
            if room.state != "over" or room.outcome:
                break
            key = f"rematch\0{room.id}"  # all who asked have left again, which closed that room
        if old.rematch != room.id:
            await self._rooms.database.write(rooms.set_rematch, id, room.id)
        return await self._rooms.change(room.id, "shared", sit_down)

    async def note_present(self, room: Room, player: Account | None) -> None:
        if room.in_lobby and (seat := room.seat_of(player)) is not None:
            await self._presence((room.id, seat, await self._rooms.clock.now()))

    async def free_seats(self) -> None:
        """Open the seats of those who have gone from a public room, so that no game starts with them."""
        seen_since = await self._rooms.clock.now() - PRESENCE
        for gone in await self._rooms.database.read(rooms.gone_from_lobby, seen_since):

            def free(room: Room, _: int, player: str = gone.player) -> None:
                for seat in [
                    seat for seat, own in room.players.items() if own.id == player and room.in_lobby
                ]:
                    room.leave(seat, "gone")

            await self._rooms.change(gone.room, "shared", free)


def built_in(game: Game, name: str) -> str:
    """Only a bare name passes, so that no request names a program, a folder or a budget."""
    if plain_name(name) not in game.bots():
        raise unknown("bot", name, game.bots())
    return plain_name(name)


def _seat(room: Room, player: Account) -> int:
    if (seat := room.seat_of(player)) is None:
        raise Refusal("no_seat", "the player has no seat in this room")
    return seat


def _note_present(connection: Connection, present: list[tuple[str, int, int]]) -> list[None]:
    rooms.note_seen(connection, {(room, seat) for room, seat, _ in present}, present[-1][2])
    return [None] * len(present)


def _listing(
    connection: Connection, player: Account | None, seen_since: int, wall: int, offset: int, limit: int
) -> list[Json]:
    own = rooms.own_rooms(connection, player.id, "shared", wall, offset, limit) if player else []
    listed = {row.id: row for row in (*own, *rooms.lobby(connection, seen_since, wall, LISTED))}
    seated: dict[str, dict[int, Account]] = {id: {} for id in listed}
    rematches = {}
    for head in rooms.heads(connection, listed):
        rematches[head.id] = head.rematch
        if head.player:
            seated[head.id][head.seat] = Account(head.player, head.name, head.login, head.hidden)
    return [
        views.listed_room(row, seated[id], player) | {"rematch": rematches[id]} for id, row in listed.items()
    ]
