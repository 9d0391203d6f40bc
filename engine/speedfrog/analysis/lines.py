"""The best moves of a position, each with its score, its chance of winning and the play that follows."""

from dataclasses import dataclass, replace
from itertools import accumulate

from engine.errors import BadInput
from engine.speedfrog.analysis.analyst import STRONG, Analyst
from engine.speedfrog.analysis.chances import lead, rounded, win_chances
from engine.speedfrog.analysis.readout import Forecast, estimate
from engine.speedfrog.match import Match
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import MAX_ROUNDS

DEFAULT_LINES, DEFAULT_NODES = 3, 20_000
MAX_NODES = 10**8
_SHORTLIST = 10  # further moves that get a quick search, as the evaluation alone may underrate them
_QUICK = 10  # a quick search gets one in this many of the nodes
RACE_NODES = 40_000  # enough for the widest beam in a solved race, whatever the budget


@dataclass(frozen=True)
class AnalysedMove:
    move: Move
    score: float  # the mover's lead in moves
    chance: float  # of winning, from 0 to 1
    line: tuple[Move, ...]  # this move, and the best play after it
    exact: bool  # whether the search saw the first place decided. It is selective, so this is no proof


def analyse(
    position: Position, lines: int = DEFAULT_LINES, nodes: int = DEFAULT_NODES, round: int = 1
) -> list[AnalysedMove]:
    """The best `lines` moves, best first, each searched with `nodes`. A finished clan or game has none."""
    if lines < 1:
        raise BadInput(f"lines must be 1 or more, not {lines}")
    check_nodes(nodes)
    if not 1 <= round <= MAX_ROUNDS:
        raise BadInput(f"round must be from 1 to {MAX_ROUNDS}, not {round}")
    match = Match(position, round)
    if match.over or match.has_finished(clan := position.to_move):
        return []
    after = {move: played(match, move) for move in position.moves() or [()]}
    analyst, quick = Analyst(nodes, RACE_NODES), Analyst(max(nodes // _QUICK, 1))

    def best_first(forecasts: dict[Move, Forecast]) -> list[Move]:
        def worth(move: Move) -> tuple[float, float]:
            return win_chances(after[move], forecasts[move])[clan], lead(after[move], forecasts[move], clan)

        return sorted(forecasts, key=worth, reverse=True)

    favourite = analyst.look(match).line[0]
    shortlist = best_first({move: estimate(STRONG, after[move]) for move in after})[: lines + _SHORTLIST]
    others = best_first({move: quick.look(after[move]) for move in shortlist if move != favourite})
    forecasts = {move: analyst.look(after[move]) for move in [favourite, *others[:lines]]}

    found: list[AnalysedMove] = []
    for move in best_first(forecasts):
        chance = win_chances(after[move], forecasts[move])[clan]
        score = _hundredths(lead(after[move], forecasts[move], clan))
        line = (move, *analyst.whole_line(after[move], forecasts[move]))
        found.append(AnalysedMove(move, score, rounded(chance), line, chance in (0, 1) or after[move].over))
    found.sort(key=lambda one: (one.chance, one.score), reverse=True)
    # The chance also depends on the weaker rivals and on the game's length, which a lead knows nothing of.
    # So a move's score is capped by those of the better moves, and both figures give the same order.
    scores = accumulate((one.score for one in found), min)
    return [replace(one, score=score) for one, score in zip(found, scores, strict=True)][:lines]


def check_nodes(nodes: int) -> None:
    if not 1 <= nodes <= MAX_NODES:
        raise BadInput(f"nodes must be from 1 to {MAX_NODES:,}, not {nodes}")


def played(match: Match, move: Move) -> Match:
    """A copy of the game after a move. An empty move is a pass, even if the clan could move."""
    after = match.copy()
    after.play((move[0], move[-1])) if move else after.time_out()
    return after


def _hundredths(score: float) -> float:
    return round(score, 2) + 0.0  # without a minus before zero
