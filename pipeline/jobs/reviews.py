"""Reviews of stored games, and their sums by phase, which show where a player tends to go wrong."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from engine.speedfrog.analysis.review import JudgedMove, Phase, Review
from pipeline.errors import MALFORMED, RunFailed
from pipeline.games.registry import plugin
from pipeline.games.stored import StoredGame


class PhaseTotals(NamedTuple):
    moves: int
    lost: float  # the chances thrown away, added up
    moves_lost: float
    inaccuracies: int
    mistakes: int
    blunders: int


def review_stored(game: StoredGame, nodes: int | None) -> Review:
    if plugin(game.row["game"]).has_reviews:
        try:
            game.turns()
        except MALFORMED:
            raise RunFailed(f"the game {game.row['match_id']!r} is damaged: run speedfrog audit") from None
    return game.review(nodes)


def own_moves(review: Review, seats: Iterable[int]) -> list[JudgedMove]:
    """The moves that these seats chose themselves, which those of a tournament's opening are not."""
    wanted = set(seats)
    return [move for move in review.moves if move.seat in wanted and not move.book]


def chance_at_start(review: Review, seats: Iterable[int]) -> float:
    """The best of these seats' chances after the moves of a tournament's opening, which may decide much."""
    chances = [review.chances, *(move.chances for move in review.moves if move.book)][-1]
    return max(chances[seat] for seat in seats)


def totals(moves: list[JudgedMove]) -> PhaseTotals:
    verdicts = [move.verdict for move in moves]
    return PhaseTotals(
        len(moves),
        round(sum(move.lost for move in moves), 4),
        round(sum(move.moves_lost for move in moves), 2),
        verdicts.count("inaccuracy"),
        verdicts.count("mistake"),
        verdicts.count("blunder"),
    )


def by_phase(moves: list[JudgedMove]) -> dict[str, PhaseTotals]:
    return {phase: totals([move for move in moves if move.phase == phase]) for phase in get_args(Phase)}


def worst(moves: list[JudgedMove]) -> JudgedMove | None:
    """The move that threw most away, if any did."""
    return max((move for move in moves if move.lost), key=lambda move: move.lost, default=None)
