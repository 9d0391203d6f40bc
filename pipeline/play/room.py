"""A room: its settings, and the log of events from which all else follows. It knows no game and no database.

A command checks a request and adds events. `_apply` alone changes the room, so a room that is rebuilt from
its stored events is the same room. Every `now` is in milliseconds on the play clock.
"""

import copy
from dataclasses import dataclass, replace
from typing import Any, Literal, NotRequired, Self, TypedDict

from engine.errors import BadInput, IllegalMove
from engine.game import Bot, BotSpec, Opening
from pipeline.database.players import Account
from pipeline.games.registry import make_game, plugin
from pipeline.games.state import ABANDONED, PERSON, RESIGNED, GameState, Json, RoomMove
from pipeline.play.refusals import Refusal

# People at their own screens; one person against bots, with undo and hints; or several people at one screen.
Kind = Literal["shared", "solo", "one_screen"]
State = Literal["waiting", "playing", "over"]
Tempo = Literal["normal", "fast"]
EventType = Literal[
    "joined", "started", "laid", "moved", "timed_out", "left", "returned", "undone", "hinted", "ended"
]
Departure = Literal["left", "timeouts", "gone"]

TIMEOUTS_TO_LEAVE = 3
MAX_EVENTS = 10_000  # ten times the turns of the longest game


class Event(TypedDict):
    type: EventType
    seat: NotRequired[int]
    move: NotRequired[RoomMove]
    reason: NotRequired[Departure]
    bots: NotRequired[list[str | None]]
    identities: NotRequired[list[str]]
    turns: NotRequired[int]  # how many an undo took back
    outcome: NotRequired[Json | None]


@dataclass(frozen=True)
class RoomSettings:
    kind: Kind
    game: str
    rules: Json
    seed: int
    opening: tuple[int, str]
    bots: list[str | None]  # by seat
    thinking_time: int | None = None  # seconds
    tempo: Tempo = "normal"
    public: bool = False
    strangers: bool = False  # whether the players met in the lobby, now or before a rematch
    pause: int = 0  # at one screen, the seconds for changing places
    names: list[str] | None = None  # at one screen, where people have no accounts


@dataclass(frozen=True)
class RoomSeat:
    bot: str | None  # the seat's own, not a stand-in
    open: bool
    away: bool = False
    timeouts: int = 0  # in a row


class Room:
    def __init__(self, id: str, settings: RoomSettings, owner: str | None, created: int) -> None:
        self.id, self.settings, self.owner, self.created = id, settings, owner, created
        self.plugin, self.game = plugin(settings.game), make_game(settings.game, settings.rules)
        self.events: list[Event] = []
        self.stored = 0  # how many of the events are in the database

        # These follow from the events.
        self.state: State = "waiting"
        self.seats = [RoomSeat(bot, open=bot is None) for bot in settings.bots]
        self.host: int | None = None
        self.identities: list[str] = []
        self._board: GameState | None = None
        self.moves: list[RoomMove] = []
        self.movers: list[int] = []  # the seat that made each move
        self.laid: RoomMove = ()
        self.undos = self.hints = 0
        self.outcome: Json | None = None

        # These are stored beside the events.
        self.players: dict[int, Account] = {}  # by seat; an erased player has none
        self.since: int | None = None  # when the frogs have landed and the thinking time begins
        self.rematch: str | None = None

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.events, twin.seats, twin._board = self.events.copy(), self.seats.copy(), self.board.copy()
        twin.moves, twin.movers, twin.players = self.moves.copy(), self.movers.copy(), self.players.copy()
        return twin

    @property
    def board(self) -> GameState:
        """It is set up when it is needed, so that loading a game replays it once and not for every undo."""
        if self._board is None:
            board = self.plugin.state(self.game, Opening(*self.settings.opening))
            for move in self.moves:
                board.play(move)
            self._board = board
        return self._board

    @property
    def version(self) -> int:
        return len(self.events)

    @property
    def to_move(self) -> int | None:
        return self.board.to_move if self.state == "playing" else None

    @property
    def in_lobby(self) -> bool:
        return self.settings.public and self.state == "waiting"

    def seat_of(self, player: Account | None) -> int | None:
        return next((seat for seat, own in self.players.items() if player and own.id == player.id), None)

    def bot_name(self, seat: int) -> str | None:
        """The bot that plays the seat now, which may be a stand-in."""
        return self.plugin.stand_in(self.game) if self.seats[seat].away else self.seats[seat].bot

    def bot_to_move(self) -> Bot | None:
        name = None if self.to_move is None else self.bot_name(self.to_move)
        return self.game.bot(BotSpec(name)) if name else None

    @property
    def deadline(self) -> int | None:
        """When the time of the person to move is over, with the game's grace for the move's way here."""
        if self.to_move is None or self.bot_name(self.to_move) or self.since is None:
            return None
        return self.since + 1000 * (self.settings.thinking_time or 0) + self.board.grace

    def is_overdue(self, now: int) -> bool:
        return (deadline := self.deadline) is not None and now >= deadline

    def join(self, player: Account, wanted: int | None, now: int) -> None:
        """Take a seat, or take one's own back from the bot that stands in."""
        if wanted is not None and wanted not in range(len(self.seats)):
            raise BadInput(f"there is no seat {wanted}: the seats are numbered 0 to {len(self.seats) - 1}")
        if (own := self.seat_of(player)) is not None:
            if self.seats[own].away and self.state == "playing":
                self._add_within_limit({"type": "returned", "seat": own})
            return
        self.check_not_over()
        free = [number for number, seat in enumerate(self.seats) if seat.open and wanted in (None, number)]
        if not free:
            raise Refusal("room_full", "no seat is open" if wanted is None else f"seat {wanted} is taken")
        if player.hidden and self.settings.strangers:
            raise Refusal("hidden", "this player can take no seat in a public room")
        self.players[free[0]] = player
        self._add_within_limit({"type": "joined", "seat": free[0]})
        if self.in_lobby:
            self.since = now  # the play clock must run while a seat depends on its player's presence
        if not any(seat.open for seat in self.seats):
            self.start(None, now)

    def start(self, bot: str | None, now: int) -> None:
        """Begin the game, with `bot` on the open seats."""
        bots = [bot if seat.open else seat.bot for seat in self.seats]
        identities = [self.game.bot(BotSpec(name)).identity if name else PERSON for name in bots]
        self.add({"type": "started", "bots": bots, "identities": identities})
        self._restart_clock(now, ())

    def leave(self, seat: int, reason: Departure = "left") -> None:
        if self.state == "over" or self.seats[seat].away:
            return
        if self.state == "waiting":
            del self.players[seat]
        self.add({"type": "left", "seat": seat, "reason": reason})
        if all(one.bot or one.open or one.away for one in self.seats):
            self._end(ABANDONED)

    def check_turn(self, seat: int, turn: int | None) -> None:
        """Refuse a move unless it is for this very turn, so that a retry never moves twice."""
        if self.state == "waiting":
            raise Refusal("not_started", "the game has not started yet")
        if turn not in (None, len(self.moves)):
            raise Refusal("stale_turn", f"the game's turn is {len(self.moves)}: get the game again")
        self.check_not_over()
        if self.seats[seat].away:
            raise Refusal("out_of_turn", "a bot plays your seat: join again to take it back")
        if seat != self.to_move:
            raise Refusal("out_of_turn", f"it is the turn of seat {self.to_move}")

    def lay(self, written: Any) -> None:
        """Keep what the person to move has laid so far."""
        laid = self.board.judge_laid(written)
        if list(map(list, laid)) != list(map(list, self.laid)):
            self._add_within_limit({"type": "laid", "seat": self._mover(), "move": laid})

    def move(self, written: Any, now: int) -> None:
        """Make the move of the person to move, or raise `BadInput`."""
        self._take_turn("moved", self.board.judge(written, self.laid), now)

    def move_bot(self, move: RoomMove, now: int) -> None:
        """A bot moves at once, so its frog only sets off when the earlier ones have landed."""
        self._take_turn("moved", move, max(now, self.since or 0) if self.settings.kind == "shared" else now)

    def time_out(self, now: int) -> None:
        seat = self._mover()
        self._take_turn("timed_out", self.laid or self.board.pass_move(), now)
        if self.settings.kind == "shared" and self.seats[seat].timeouts >= TIMEOUTS_TO_LEAVE:
            self.leave(seat, "timeouts")

    def undo(self) -> None:
        """Take back the last move of the person to move, and the replies to it."""
        if (seat := self._mover()) not in self.movers:
            raise IllegalMove("there is no move to take back")
        self._add_within_limit({"type": "undone", "turns": self.movers[::-1].index(seat) + 1})

    def count_hint(self) -> None:
        self._add_within_limit({"type": "hinted"})

    def resign(self) -> None:
        self._end(RESIGNED)

    def add(self, event: Event) -> None:
        self._apply(event)
        self.events.append(event)

    def _add_within_limit(self, event: Event) -> None:
        """For events that could be repeated without end. Moves have no limit, so any game can be finished."""
        if self.version >= MAX_EVENTS:
            raise Refusal("too_many_events", f"after {MAX_EVENTS:,} events, a game takes only moves")
        self.add(event)

    def _take_turn(self, kind: Literal["moved", "timed_out"], move: RoomMove, now: int) -> None:
        self.add({"type": kind, "seat": self._mover(), "move": move})
        self._restart_clock(now, move)
        if self.board.to_move is None:
            self._end()

    def _restart_clock(self, now: int, move: RoomMove) -> None:
        settings = self.settings
        if settings.kind == "shared":
            # A person may move before the earlier frogs have landed, but not at the next one's expense.
            self.since = max(now + self.board.landing(move, settings.tempo == "fast"), self.since or 0)
        elif settings.kind == "one_screen":
            self.since = now + 1000 * settings.pause

    def _end(self, early: str | None = None) -> None:
        """`early` is the reason why the game ends before the rules say so."""
        outcome = None
        if self.state == "playing":
            if early:
                self.board.stop(early)
            if self.settings.kind == "solo":
                outcome = self.board.solo_outcome(self.settings.bots.index(None), self.undos)
            else:
                outcome = self.board.outcome()
            outcome["points"] = [
                0 if s.away else n for s, n in zip(self.seats, outcome["points"], strict=True)
            ]
        self.add({"type": "ended", "outcome": outcome})
        self.since = None

    def _apply(self, event: Event) -> None:
        seat = event.get("seat", 0)
        match event["type"]:
            case "joined":
                self._change_seat(seat, open=False)
                self.host = seat if self.host is None else self.host
            case "left" if self.state == "waiting":
                self._change_seat(seat, open=True)
                if seat == self.host:
                    self.host = next(
                        (n for n, one in enumerate(self.seats) if not one.open and not one.bot), None
                    )
            case "left":
                self._change_seat(seat, away=True)
            case "returned":
                self._change_seat(seat, away=False, timeouts=0)
            case "started":
                self.state, self.identities = "playing", event["identities"]
                self.seats = [RoomSeat(bot, open=False) for bot in event["bots"]]
            case "laid":
                self.laid = event["move"]
            case "moved" | "timed_out":
                idle = event["type"] == "timed_out" and not self.laid
                if idle or self.seats[seat].timeouts:
                    self._change_seat(seat, timeouts=self.seats[seat].timeouts + 1 if idle else 0)
                if self._board:
                    self._board.play(event["move"])
                self.moves.append(event["move"])
                self.movers.append(seat)
                self.laid = ()
            case "undone":
                self.undos += 1
                kept = len(self.moves) - event["turns"]
                del self.moves[kept:], self.movers[kept:]
                self._board = None
            case "hinted":
                self.hints += 1
            case "ended":
                self.state, self.outcome = "over", event["outcome"]
                if self.outcome and self.board.to_move is not None:
                    self.board.stop(self.outcome["end_reason"])

    def _change_seat(self, seat: int, **changes: Any) -> None:
        self.seats[seat] = replace(self.seats[seat], **changes)

    def _mover(self) -> int:
        self.check_not_over()
        assert self.to_move is not None
        return self.to_move

    def check_not_over(self) -> None:
        if self.state == "over":
            raise Refusal("game_over", "the game is over")
