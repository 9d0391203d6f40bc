"""One game, from its first position to its outcome."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from engine.errors import IllegalMove
from engine.game import Turns
from engine.speedfrog import referee
from engine.speedfrog.bitboard import SPOT, by_spot, pack, unpack
from engine.speedfrog.board import PADS, distances
from engine.speedfrog.movegen import PASS
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.scoring import Finish, Outcome, points, rank

_SPOT = dict(zip(PADS, SPOT.tolist(), strict=True))


class Match:
    """A game in progress. The clan to move in its first position is the starter.

    A game that is taken up in the middle gives the `round` that it has come to.
    """

    def __init__(self, position: Position | None = None, round: int = 1) -> None:
        self.first = position or Position.start()
        self.rules = self.first.rules
        self._first_round = round
        self._restart()

    def _restart(self) -> None:
        self._load(_first_state(self.first, self._first_round))

    def _load(self, state: bytes) -> None:
        # The bots' kernels play on `state` directly, and `_game` is a view of the same memory.
        self.state = np.frombuffer(bytearray(state), referee.STATE)
        self._game = self.state[0]

    def copy(self) -> Self:
        """The same game with its whole history. A move in one does not change the other."""
        return copy.copy(self)

    def __setstate__(self, values: dict[str, Any]) -> None:
        """Give each copy, deep copy and unpickled game its own state, and a view of that state."""
        vars(self).update(values)
        self._load(self.state.tobytes())

    @property
    def position(self) -> Position:
        clans = [unpack(words) for words in self._game["frogs"][: self.rules.clans]]
        return Position(clans, self.to_move, self.rules)

    @property
    def to_move(self) -> int:
        return int(self._game["to_move"])

    @property
    def round(self) -> int:
        """The round of the coming turn, from 1."""
        return int(self._game["round"])

    @property
    def over(self) -> bool:
        return bool(self._game["end"] != referee.PLAYING)

    @property
    def turns(self) -> Turns:
        game = self._game
        return Turns(
            game["paths"][: game["logged"]].tobytes(), game["path_lengths"][: game["turns"]].tobytes()
        )

    @property
    def moves(self) -> list[Move]:
        """Every turn so far, passes included."""
        return self.turns.unpacked()

    def play(self, move: Sequence[int]) -> None:
        """Make a move, given as a path or as its two ends, or raise `IllegalMove` with the rule it breaks."""
        self._check_not_over()
        if len(move) == 2 and move[0] in _SPOT and move[1] in _SPOT and self._try(move):
            return
        if path := self.position.judge(move):
            self._try(path)
        else:
            self.time_out()

    def time_out(self) -> None:
        """Pass, as a clan does when its thinking time runs out, whether or not it has a move."""
        self._check_not_over()
        referee.take_turn(self.state, PASS)

    def forfeit(self) -> None:
        """Give the side to move the last place. If others play on, its turns are still there to time out."""
        self._check_not_over()
        referee.forfeit(self.state)

    def resign(self) -> None:
        """End the game now. The side to move takes the last place, and the others rank as they stand."""
        self.forfeit()
        self._game["end"] = referee.RESIGNED

    def undo(self, turns: int = 1) -> None:
        """Take back the last turns, and any forfeit or resignation."""
        moves = self.moves
        if not 0 <= turns <= len(moves):
            raise IllegalMove(f"cannot take back {turns} turns of {len(moves)}")
        self._restart()
        for move in moves[: len(moves) - turns]:
            if move:
                self._try(move)
            else:
                self.time_out()

    @property
    def outcome(self) -> Outcome | None:
        """None until the game is over."""
        return self.outcome_as(referee.END_REASONS[self._game["end"]]) if self.over else None

    def outcome_as(self, end_reason: str) -> Outcome:
        """The outcome if the game ended now. Unfinished clans rank as they stand."""
        game, rules, clans = self._game, self.rules, self.standing()
        places = rank(rules, clans, game["places"].tolist(), game["forfeited"].tolist())
        paid = places.copy()
        if game["end"] == referee.RESIGNED:  # the last pair has a bonus, but not for giving up
            for clan in range(self.to_move % rules.sides, rules.clans, rules.sides):
                paid[clan] = 0
        return Outcome(
            end_reason=end_reason,
            rounds=int(game["rounds"]),
            places=tuple(places),
            points=tuple(points(rules, clan, place) for clan, place in zip(clans, paid, strict=True)),
            remaining=tuple(clan.remaining for clan in clans),
            own_moves=tuple(game["own_moves"][: rules.clans].tolist()),
            blocked=tuple(clan.blocked for clan in clans),
        )

    def standing(self) -> list[Finish]:
        """Each clan's figures as they are now."""
        figures = np.empty((self.rules.clans, len(Finish._fields)), np.int64)
        referee.standing(self.state, figures)
        return [Finish(a, b, c, bool(d), bool(e)) for a, b, c, d, e in figures.tolist()]

    def has_finished(self, clan: int) -> bool:
        return bool(self._game["finished"][clan])

    def _try(self, move: Sequence[int]) -> bool:
        return referee.try_turn(self.state, _SPOT[move[0]], _SPOT[move[-1]])

    def _check_not_over(self) -> None:
        if self.over:
            raise IllegalMove("the game is over")


@lru_cache(maxsize=64)
def _first_state(position: Position, round: int) -> bytes:
    state = np.zeros(1, referee.STATE)
    game, rules = state[0], position.rules
    for clan, pads in enumerate(position.clans):
        game["frogs"][clan] = pack(pads)
        game["goals"][clan] = pack(rules.goal_of(clan))
        game["distances"][clan] = by_spot(distances(rules.goal_of(clan)))
        game["occupied"][0] |= pack(pads)
    game["clans"], game["sides"] = rules.clans, rules.sides
    game["strict"], game["chain"] = rules.goal_lock == "strict", rules.jumps == "chain"
    game["end_at_first"], game["filled"] = rules.end == "first", rules.blocking == "filled"
    game["starter"] = game["to_move"] = position.to_move
    game["round"] = max(round, 1)
    referee.begin(state)
    return state.tobytes()
