"""Sudoku contests at one screen: a room in which one device plays for all the people."""

from collections.abc import Sequence

from engine.sudoku.bots import MODELS
from engine.sudoku.referee import MINUTE, Stones
from pipeline.database.players import Account
from pipeline.games.registry import make_game
from pipeline.games.state import Json
from pipeline.inputs.text import plain_name
from pipeline.play.lobby import built_in
from pipeline.play.refusals import Refusal
from pipeline.play.room import Room
from pipeline.play.rooms import Rooms
from pipeline.play.views import clock_keys

GAME = "sudoku"


class Contests:
    """The next minute never begins by itself: the screen sends each turn, also one whose time is up."""

    def __init__(self, all_rooms: Rooms) -> None:
        self._rooms = all_rooms

    async def begin(
        self, owner: Account | None, level: str, seats: Sequence[str | Json], pause: int, key: str | None
    ) -> Room:
        """A seat is a `name` and a `bot`, or a text. A bot's name is that bot, and other text a person."""
        game = make_game(GAME, rules := {"players": len(seats), "level": level})
        named = [
            {"bot" if plain_name(seat) in MODELS else "name": seat} if isinstance(seat, str) else seat
            for seat in seats
        ]
        bots = [None if seat.get("bot") is None else built_in(game, seat["bot"]) for seat in named]
        names = [seat.get("name") or bots[n] or f"Player {n + 1}" for n, seat in enumerate(named)]

        async def start(room: Room, now: int) -> None:
            room.start(None, now)
            await self._rooms.let_bots_reply(room, now, room.id)

        settings = {"bots": bots, "names": names, "pause": pause, "thinking_time": MINUTE // 1000}
        room = await self._rooms.new_room("one_screen", GAME, rules, owner, **settings)
        return await self._rooms.begin(room, start, key)

    async def get(self, id: str, asker: Account | None) -> Room:
        return await self._rooms.get(id, "one_screen", asker.id if asker else None)

    async def lay(self, id: str, asker: Account | None, stones: Stones, turn: int | None) -> Room:
        def lay(room: Room, now: int) -> None:
            _check_turn(room, turn)
            if not room.is_overdue(now):
                room.lay(stones)

        return await self._rooms.change(id, "one_screen", lay, asker.id if asker else None)

    async def end_turn(self, id: str, asker: Account | None, stones: Stones, turn: int | None) -> Room:
        async def end_turn(room: Room, now: int) -> None:
            _check_turn(room, turn)
            if room.is_overdue(now):
                room.time_out(now)
            else:
                room.move(stones, now)
            await self._rooms.let_bots_reply(room, now, room.id)

        return await self._rooms.change(id, "one_screen", end_turn, asker.id if asker else None)

    async def view(self, room: Room) -> Json:
        clock = clock_keys(room, 0 if room.since is None else await self._rooms.clock.now())
        turns, outcome, settings = _peoples_turns(room), room.outcome or {}, room.settings
        return room.board.view(may_move=False)["position"] | {
            "id": room.id,
            "level": settings.rules["level"],
            "players": [
                {"name": n, "bot": bot} for n, bot in zip(settings.names or (), settings.bots, strict=True)
            ],
            "to_move": room.to_move,
            "turn": len(turns),
            "laid": room.laid,
            "starts_in": clock["starts_in"],
            "seconds_left": clock["seconds_left"] or 0,
            "time_up": turns[-1:] == ["timed_out"],
            "over": room.state == "over",
            "end_reason": outcome.get("end_reason"),
            "places": outcome.get("places"),
        }


def _peoples_turns(room: Room) -> list[str]:
    """How each turn or try of a person ended. A contest's `turn` does not count the bots' turns."""
    turns = (event for event in room.events if event["type"] in ("moved", "timed_out"))
    return [event["type"] for event in turns if not room.seats[event["seat"]].bot]


def _check_turn(room: Room, turn: int | None) -> None:
    if turn not in (None, current := len(_peoples_turns(room))):
        raise Refusal("stale_turn", f"the contest's turn is {current}: get it again")
    room.check_not_over()
