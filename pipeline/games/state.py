"""A game's side of a room: whose turn it is, which moves are allowed, and what the players may see."""

from abc import ABC, abstractmethod
from typing import Any, Self

from engine.errors import BadInput
from engine.game import Bot, Record

Json = dict[str, Any]
# A move is whatever `judge` returned. It is stored as JSON, so `play` may get its tuples back as lists.
RoomMove = Any

ABANDONED = "abandoned"  # the end reason of a game in which only bots were left
RESIGNED = "resigned"
PERSON = "person"  # the identity of a seat that no bot has


class GameState(ABC):
    """One game under way. It knows nothing of players, clocks or storage."""

    grace = 0  # the milliseconds that a move may still take to arrive after the thinking time

    @property
    @abstractmethod
    def to_move(self) -> int | None:
        """The seat whose turn it is, or None once the game is over."""

    @property
    @abstractmethod
    def round(self) -> int: ...

    @abstractmethod
    def copy(self) -> Self:
        """A move in the copy must not change the original."""

    @abstractmethod
    def judge(self, written: Any, laid: RoomMove) -> RoomMove:
        """The move that a player sent, or `BadInput`. `laid` is what `judge_laid` last gave in this turn."""

    def judge_laid(self, written: Any) -> RoomMove:
        """The part of a move that a player has made so far. It counts if the time runs out."""
        raise BadInput("this game has no stones to lay: send the whole move")

    def pass_move(self) -> RoomMove:
        """What is played for someone whose time has run out."""
        return ()

    @abstractmethod
    def play(self, move: RoomMove) -> None: ...

    @abstractmethod
    def stop(self, end_reason: str) -> None:
        """End the game early, as `ABANDONED` or as `RESIGNED` by the seat to move."""

    @abstractmethod
    def bot_move(self, bot: Bot, seed: int) -> RoomMove:
        """The bot's move for the seat to move. It runs in a thread, and must not change the state."""

    def bot_seconds(self, bot: Bot) -> float:
        """About how long `bot_move` takes."""
        return 0.0

    def landing(self, move: RoomMove, fast: bool) -> int:
        """For how many milliseconds the players watch this move, before the next thinking time begins."""
        return 0

    @abstractmethod
    def view(self, may_move: bool) -> Json:
        """The `position` and any further keys for a player. With `may_move`, it has the `legal` moves."""

    def waiting_view(self) -> Json:
        """The same keys before the game has started."""
        return self.view(may_move=False)

    @abstractmethod
    def record(self) -> Record:
        """The finished game."""

    def outcome(self) -> Json:
        """The finished game's figures, as lists by seat."""
        record = self.record()
        return {
            "end_reason": record.end_reason,
            "rounds": record.rounds,
            "places": [seat.place for seat in record.seats],
            "points": [seat.points for seat in record.seats],
            "remaining": [seat.remaining for seat in record.seats],
            "own_moves": [seat.own_moves for seat in record.seats],
            "blocked": [seat.blocked for seat in record.seats],
            "fast_win": False,
        }

    def solo_outcome(self, seat: int, undos: int) -> Json:
        """The outcome of a solo game, in which undos may cost points and a win may count as fast."""
        return self.outcome()
