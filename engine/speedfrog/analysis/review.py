"""The review of a game: what each move did to the mover's chance of winning, and what would have been better.

A first pass searches every position. A move that seems to have lost something is then searched more deeply,
and so is the move that seems better. Half of the nodes go to each pass, so no game costs more than that.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.game import Record
from engine.speedfrog.analysis.analyst import Analyst
from engine.speedfrog.analysis.chances import lead, rounded, win_chances
from engine.speedfrog.analysis.lines import check_nodes, played
from engine.speedfrog.analysis.readout import Forecast, is_playing
from engine.speedfrog.bots.search.sides import is_race
from engine.speedfrog.match import Match
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules

Judgement = Literal["inaccuracy", "mistake", "blunder"]
Phase = Literal["opening", "middle", "race"]

REVIEW_NODES = 600_000
# The least chance that a move must throw away to get each verdict.
VERDICTS: dict[Judgement, float] = {"blunder": 0.3, "mistake": 0.15, "inaccuracy": 0.05}
OPENING_ROUNDS = 8
_NOISE = 0.03  # a smaller loss says more about the search than about the move
_DEEPER = 4  # at most this many times the first pass's nodes go to a position in the second


class JudgedMove(NamedTuple):
    turn: int  # how many came before it
    seat: int
    move: Move
    chance: float  # the mover's, after the move
    lost: float  # the chance thrown away
    better: Move | None
    verdict: Judgement | None
    chances: tuple[float, ...]  # every seat's, after the move
    moves_lost: float  # the lead thrown away. It still tells good from bad when the chance is 0 or 1
    phase: Phase
    book: bool  # whether a tournament's opening prescribed the move


class Review(NamedTuple):
    start: tuple[tuple[int, ...], ...]  # each clan's pads
    chances: tuple[float, ...]  # every seat's, before the first move
    moves: tuple[JudgedMove, ...]


class _Step(NamedTuple):
    before: Match
    move: Move
    after: Match


class _Loss(NamedTuple):
    chance: float = 0.0
    moves: float = 0.0


def review(rules: Rules, record: Record, nodes: int = REVIEW_NODES) -> Review:
    """Judge every move of a game, with about `nodes` for all of them together."""
    check_nodes(nodes)
    start = Match(Position.start(rules, record.opening.starter))
    steps = list(_steps(start, record))
    each = max(nodes // 2 // (len(steps) + 1), 1)
    analyst = Analyst(each)
    forecasts = [analyst.look(match) for match in (start, *(step.after for step in steps))]

    first_pass = [(step, forecasts[turn], forecasts[turn + 1]) for turn, step in enumerate(steps)]
    suspects = sum(_loss(*seen).chance >= _noise(rules) for seen in first_pass)
    deeper = Analyst(max(min(nodes // 2 // (3 * suspects or 1), _DEEPER * each), 1))
    verdicts = VERDICTS.copy()
    verdicts["inaccuracy"] *= _scale(rules)
    book, moves = len(record.opening.setup.split()), []
    for turn, (step, before, after) in enumerate(first_pass):
        if (loss := _loss(step, before, after)).chance >= _noise(rules):
            before, after, loss = _look_closer(deeper, step)
        seat, chances = step.before.to_move, _shown(step.after, after)
        lost = rounded(loss.chance) if loss.chance >= _noise(rules) else 0.0
        verdict = next((name for name, least in verdicts.items() if lost >= least), None)
        better = before.line[0] if lost else None
        judged = JudgedMove(
            turn=turn,
            seat=seat,
            move=step.move,
            chance=chances[seat],
            lost=lost,
            better=better,
            verdict=verdict,
            chances=chances,
            moves_lost=round(loss.moves, 2),
            phase=_phase(step.before),
            book=turn < book,
        )
        moves.append(judged)
    return Review(start.first.clans, _shown(start, forecasts[0]), tuple(moves))


def _scale(rules: Rules) -> float:
    """Among more sides, a poor move costs less chance, so the smallest loss that counts shrinks too."""
    return 2 / rules.sides


def _noise(rules: Rules) -> float:
    return _NOISE * _scale(rules)


def _steps(match: Match, record: Record) -> Iterator[_Step]:
    for turn, move in enumerate(record.turns.unpacked()):
        if (seat := record.seats[match.to_move]).fault and seat.fault_turn == turn:
            (match := match.copy()).forfeit()
        yield _Step(match, move, after := played(match, move))
        match = after


def _loss(step: _Step, before: Forecast, after: Forecast) -> _Loss:
    """How much worse the mover stands after the move than the search expected before it."""
    if not is_playing(step.before, step.before.to_move) or _ends(before.line[0]) == _ends(step.move):
        return _Loss()
    return _difference(step, step.before, before, after)


def _look_closer(analyst: Analyst, step: _Step) -> tuple[Forecast, Forecast, _Loss]:
    """A move only loses what the better move really keeps, when both are searched alike."""
    before, after = analyst.look(step.before), analyst.look(step.after)
    if (loss := _loss(step, before, after)).chance >= _noise(step.before.rules):
        instead = played(step.before, before.line[0])
        loss = _Loss(*map(min, loss, _difference(step, instead, analyst.look(instead), after)))
    return before, after, loss


def _difference(step: _Step, other: Match, forecast: Forecast, after: Forecast) -> _Loss:
    clan = step.before.to_move
    chance = win_chances(other, forecast)[clan] - win_chances(step.after, after)[clan]
    return _Loss(max(chance, 0.0), max(lead(other, forecast, clan) - lead(step.after, after, clan), 0.0))


def _ends(move: Move) -> Move:
    return move[:1] + move[-1:]


def _shown(match: Match, forecast: Forecast) -> tuple[float, ...]:
    return tuple(map(rounded, win_chances(match, forecast)))


def _phase(match: Match) -> Phase:
    return "opening" if match.round <= OPENING_ROUNDS else "race" if is_race(match.state) else "middle"
