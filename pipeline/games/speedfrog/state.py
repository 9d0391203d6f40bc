"""Speedfrog's side of a room."""

import copy
from dataclasses import asdict
from typing import Any, Self

from engine.errors import NotationError
from engine.game import Bot, Opening, Record
from engine.speedfrog.bots.levels import BuiltInBot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.game import record_of
from engine.speedfrog.match import Match
from engine.speedfrog.mover import hops
from engine.speedfrog.notation import Move, format_move, parse_move
from engine.speedfrog.position import Position, stuck
from engine.speedfrog.replay import Faults
from engine.speedfrog.rules import MAX_ROUNDS, WARNING_ROUND, Rules
from engine.speedfrog.scoring import after_undos
from engine.speedfrog.solo import is_fast_win
from pipeline.games.state import RESIGNED, GameState, Json, RoomMove

# In milliseconds, at the normal and the fast tempo. The page animates moves at the same pace.
_HOP = {False: 240, True: 120}
_PAUSE = {False: 300, True: 100}
_SECONDS_A_NODE = 1e-6  # a rough figure is enough to queue a search


class FrogState(GameState):
    def __init__(self, rules: Rules, opening: Opening) -> None:
        self._opening, self._rule_keys = opening, asdict(rules)
        self._match = Match(Position.start(rules, opening.starter))
        self._faults: Faults = {}
        self._stopped: str | None = None

    @property
    def to_move(self) -> int | None:
        return None if self._stopped or self._match.over else self._match.to_move

    @property
    def round(self) -> int:
        end = self._match.outcome
        return end.rounds if end else min(self._match.round, MAX_ROUNDS)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._match = self._match.copy()
        return twin

    def judge(self, written: Any, laid: RoomMove) -> Move:
        if not isinstance(written, str) and not all(isinstance(pad, int) for pad in written):
            raise NotationError("a move is a list of pads such as [97, 71, 50], or text such as 97-71-50")
        text = written if isinstance(written, str) else format_move(written)
        return self._match.position.judge(parse_move(text))

    def play(self, move: RoomMove) -> None:
        if move:
            self._match.play((move[0], move[-1]))
        else:
            self._match.time_out()

    def stop(self, end_reason: str) -> None:
        if end_reason == RESIGNED:
            self._faults = {self._match.to_move: (RESIGNED, len(self._match.turns.lengths))}
            self._match.resign()
        else:
            self._stopped = end_reason

    def bot_move(self, bot: Bot, seed: int) -> Move:
        assert isinstance(bot, BuiltInBot)
        return choose(bot, self._match.position, seed, self._match.round, self._match.moves)

    def bot_seconds(self, bot: Bot) -> float:
        assert isinstance(bot, BuiltInBot)
        return _SECONDS_A_NODE * (bot.budget.nodes or 0)

    def landing(self, move: RoomMove, fast: bool) -> int:
        return _HOP[fast] * max(len(move) - 1, 0) + _PAUSE[fast]

    def view(self, may_move: bool) -> Json:
        match, rules, position = self._match, self._match.rules, self._match.position
        legal = position.moves() if may_move else []
        where = {"clans": position.clans, "to_move": position.to_move, "round": self.round}
        return {
            "position": self._rule_keys | where,
            "clans": [
                {
                    "home_point": rules.point_of(clan),
                    "goal_point": (rules.point_of(clan) + 3) % 6,
                    "goal_pads": sorted(rules.goal_of(clan)),
                    "in_goal": standing.in_goal,
                    "remaining": standing.remaining,
                }
                for clan, standing in enumerate(match.standing())
            ],
            "legal": legal,
            "hops": [hops(move) for move in legal],
            "stuck": stuck(position.clans[position.to_move], legal) if may_move else [],
            "max_rounds": MAX_ROUNDS,
            "warning_round": WARNING_ROUND,
            "warning": self.to_move is not None and match.round >= WARNING_ROUND,
        }

    def record(self) -> Record:
        no_time = [0.0] * self._match.rules.clans
        return record_of(self._match, self._opening, self._faults, no_time, self._stopped)

    def solo_outcome(self, seat: int, undos: int) -> Json:
        outcome, record = self.outcome(), self.record()
        outcome["points"][seat] = after_undos(outcome["points"][seat], undos)
        own = record.seats[seat]
        return outcome | {"fast_win": is_fast_win(self._match.rules, own.place, own.remaining, undos)}
