"""Speedfrog as a tournament sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Protocol

from engine.errors import BadInput, IllegalMove
from engine.game import BotSpec, Fault, Opening, Record, Seat, Turn
from engine.speedfrog import openings
from engine.speedfrog.bots import play
from engine.speedfrog.bots.levels import BOTS, BuiltInBot, make_bot
from engine.speedfrog.match import Match
from engine.speedfrog.notation import Move, format_move, parse_move
from engine.speedfrog.position import Position
from engine.speedfrog.replay import Faults, replay
from engine.speedfrog.rules import Rules


class ExternalBot(Protocol):
    """A player that is not built in."""

    cpu_seconds: float

    def choose(self, position: Position, ply: int) -> Move | None:
        """Its move, or None if its time ran out. It may raise `Fault`."""


@dataclass(frozen=True)
class Speedfrog:
    rules: Rules
    name = "speedfrog"

    def __post_init__(self) -> None:
        if self.rules.clans < 2:
            raise BadInput("a game needs rivals: choose 2, 3, 4 or 6 clans")

    @property
    def options(self) -> dict[str, Any]:
        return self.rules.stored()

    @cached_property
    def pool(self) -> str:
        rules = self.rules
        changed = {rule: value for rule, value in rules.changed().items() if rule not in ("clans", "frogs")}
        others = [rule if value is True else f"{rule}={value}" for rule, value in changed.items()]
        return ", ".join([f"speedfrog {rules.clans} clans", f"{rules.frogs} frogs", *others])

    @property
    def seats(self) -> int:
        return self.rules.clans

    @property
    def sides(self) -> int:
        return self.rules.sides

    def bots(self) -> Mapping[str, str]:
        return BOTS

    def bot(self, spec: BotSpec) -> BuiltInBot:
        return make_bot(spec, self.rules)

    def warm_up(self, bots: Sequence[BuiltInBot]) -> None:
        play.warm_up(bots)
        self.play(self.opening(0, 0), [make_bot(BotSpec("greedy"))] * self.seats, 0)

    def opening(self, seed: int, number: int) -> Opening:
        starter, moves = openings.opening(self.rules, seed, number)
        return Opening(starter, " ".join(map(format_move, moves)))

    def play(self, opening: Opening, players: Sequence[BuiltInBot | ExternalBot], seed: int) -> Record:
        match = Match(_start(self.rules, opening.starter))
        for move in opening.setup.split():
            match.play(_parsed(move))
        faults: Faults = {}
        seconds = take_turns(match, players, faults, seed)
        return record_of(match, opening, faults, seconds)

    def replay(self, record: Record) -> Record:
        match, faults = self._replay(record)
        if not match.over:
            raise IllegalMove("the moves stop before the game is over")
        replayed = record_of(match, record.opening, faults, [0.0] * self.seats)
        # In older stores, `blocked` says only that a clan lacked room on the final board.
        if (stored := [seat.blocked for seat in record.seats]) == [c.lacks_room for c in match.standing()]:
            seats = (seat._replace(blocked=b) for seat, b in zip(replayed.seats, stored, strict=True))
            return replayed._replace(seats=tuple(seats))
        return replayed

    def turns(self, record: Record) -> list[Turn]:
        turns: list[Turn] = []
        self._replay(record, turns.append)
        return turns

    def _replay(self, record: Record, note: Callable[[Turn], None] | None = None) -> tuple[Match, Faults]:
        claimed = {clan: (s.fault, s.fault_turn or 0) for clan, s in enumerate(record.seats) if s.fault}
        return replay(_start(self.rules, record.opening.starter), record.turns, claimed, note)


def take_turns(
    match: Match, players: Sequence[BuiltInBot | ExternalBot | None], faults: Faults, seed: int
) -> list[float]:
    """Play until the game is over or a clan without a player is to move, and add to `faults`.

    Returns each clan's CPU seconds.
    """
    bots = [player if isinstance(player, BuiltInBot) else None for player in players]
    seconds, sides = [0.0] * len(players), match.rules.sides
    while True:
        seconds = [sum(both) for both in zip(seconds, play.play_on(match, bots, seed), strict=True)]
        if match.over or (external := players[clan := match.to_move]) is None:
            return seconds
        assert not isinstance(external, BuiltInBot)
        if any(other % sides == clan % sides for other in faults):
            match.time_out()
        elif fault := _ask(external, match):
            faults[clan] = (fault, len(match.turns.lengths))
            match.forfeit()
        seconds[clan] = external.cpu_seconds


def record_of(
    match: Match, opening: Opening, faults: Faults, seconds: Sequence[float], stopped: str | None = None
) -> Record:
    """`stopped` is the end reason of a game that was given up before its end."""
    end = match.outcome_as(stopped) if stopped else match.outcome
    assert end
    figures = zip(end.places, end.points, end.remaining, end.own_moves, end.blocked, strict=True)
    seats = tuple(
        Seat._make((*own, *faults.get(clan, (None, None)), seconds[clan])) for clan, own in enumerate(figures)
    )
    return Record(opening, match.turns, end.rounds, end.end_reason, seats)


_start = lru_cache(maxsize=64)(Position.start)
_parsed = lru_cache(maxsize=4096)(parse_move)


def _ask(external: ExternalBot, match: Match) -> str | None:
    """Let an external bot take its turn. Returns the kind of its fault, if it commits one."""
    try:
        move = external.choose(match.position, len(match.turns.lengths))
        if move is None:
            match.time_out()
        else:
            match.play(move)
    except Fault as fault:
        return fault.kind
    except IllegalMove:
        return "illegal_move"
    return None
