"""What it is worth to go first, between players who are otherwise alike."""

from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from engine.errors import BadInput
from engine.rng import derive
from engine.sudoku.bots import Model
from engine.sudoku.contest import Contest

MOST_CONTESTS = 100_000
_Z95 = NormalDist().inv_cdf(0.975)


class Fairness(NamedTuple):
    """`wins` and `points` go by turn order, the first player's first. A shared win is split."""

    level: str
    players: int
    contests: int
    wins: tuple[float, ...]
    points: tuple[float, ...]
    advantage: float  # the first player's share of the wins, less a fair share
    margin: float  # of the advantage, at 95%


def fairness(contest: Contest, bot: Model, contests: int, key: str) -> Fairness:
    if not 2 <= contests <= MOST_CONTESTS:
        raise BadInput(f"the number of contests is 2 to {MOST_CONTESTS:,}, not {contests}")
    seed = derive(key, "fairness", contest.level)
    wins, points = [], []
    for number in range(contests):
        opening = contest.opening(seed, number)._replace(starter=0)
        seats = contest.play(opening, [bot] * contest.players, derive(seed, number)).seats
        winners = sum(seat.place == 1 for seat in seats)
        wins.append([(seat.place == 1) / winners for seat in seats])
        points.append([seat.points for seat in seats])
    first = [shares[0] for shares in wins]
    return Fairness(
        contest.level,
        contest.players,
        contests,
        wins=_means(wins),
        points=_means(points),
        advantage=round(fmean(first) - 1 / contest.players, 3),
        margin=round(_Z95 * stdev(first) / contests**0.5, 3),
    )


def _means(rows: list[list[float]] | list[list[int]]) -> tuple[float, ...]:
    return tuple(round(fmean(column), 3) for column in zip(*rows, strict=True))
