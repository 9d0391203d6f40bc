"""Which games teach most for their cost. docs/rating-maths.md has the reasoning.

Strengths are natural logarithms of odds here, and a table is the bots' numbers, one for each side.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit

from pipeline.rating.likelihood import ELO, Z95
from pipeline.rating.results import Floats, Integers, laplacian

# Before any game, a bot is taken to gain this much with each doubling of its cost, give or take a lot.
# It only picks the first rivals: no rating rests on it.
_GUESS_A_DOUBLING, _GUESS_DOUBT = 100 / ELO, 800 / ELO
_NEIGHBOURS = 6  # how far apart in the order of strength the bots of a table may be
_WAVE_SHARE = 0.2  # a wave costs at most this share of all before it, or of a quarter of the budget
_WORTH_PLAYING = 0.25  # of the gain of a table that has to wait for the next wave
_NEWCOMERS_SHARE = 0.75  # of the budget, for tables with a bot that is new to a pool that knows others
_HOPELESS = 0.002  # a chance of an upset below which a duel is not worth trying


@dataclass(frozen=True)
class Belief:
    """A normal distribution of the bots' strengths, and how many games of each it rests on."""

    means: Floats
    information: Floats  # the inverse of the covariance
    games: Floats

    @classmethod
    def guessed(cls, costs: Floats) -> Self:
        bots = len(costs)
        return cls(_GUESS_A_DOUBLING * np.log2(costs), np.eye(bots) / _GUESS_DOUBT**2, np.zeros(bots))

    def after(self, points: Floats, sides: int) -> Self:
        """With these results: `points[a, b]` is how often a finished ahead of b, and a tie is half."""
        wins = points * _meeting_worth(sides)
        meetings, means = wins + wins.T, self.means
        for _ in range(200):
            chances = expit(means[:, None] - means)
            gradient = (wins - meetings * chances).sum(axis=1) - self.information @ (means - self.means)
            information = self.information + laplacian(meetings * chances * chances.T)
            step = np.linalg.solve(information, gradient)
            if (length := np.abs(step).max()) < 1e-9:
                break
            means = means + step * min(1, 1 / length)  # a longer step can overshoot
        return type(self)(means, information, self.games + (points + points.T).sum(axis=1) / (sides - 1))

    def of_first(self, bots: int) -> Self:
        """Of the first bots alone, with all that their games against the others tell."""
        covariance = np.linalg.inv(self.information)[:bots, :bots]
        return type(self)(self.means[:bots], np.linalg.inv(covariance), self.games[:bots])

    def listed(self) -> dict[str, Any]:
        """For JSON. Rounding hides the last bits, which differ between machines."""
        return {name: (np.round(values, 6) + 0.0).tolist() for name, values in vars(self).items()}

    @classmethod
    def unlisted(cls, values: dict[str, Any]) -> Self:
        return cls(*(np.array(values[name]) for name in ("means", "information", "games")))


class Aim(NamedTuple):
    budget: float  # nominal CPU seconds
    precision: float  # in Elo: a bot whose 95% interval is within this needs no more games
    anchor: int


class Ladder:
    """Plans wave after wave. Each follows from `start` and from the results that were `record`ed before."""

    def __init__(self, start: Belief, move_costs: Floats, game_costs: Floats, sides: int, aim: Aim) -> None:
        """A side costs its bot's `game_costs`, and its `move_costs` for each move, both in seconds."""
        self._start, self._sides, self._aim = start, sides, aim
        self._move_costs, self._game_costs = move_costs, game_costs
        self._points = np.zeros((len(move_costs),) * 2)
        self._new = (start.games == 0) & (np.count_nonzero(start.games) > 1)
        self._moves, self._seats = np.zeros((2, len(move_costs)))
        self._spent_on_known = 0.0
        self.spent = 0.0

    def record(self, entrants: Integers, places: Integers, moves: Integers) -> None:
        """A wave's games. Each has a row, with a column for each side."""
        ahead = (np.sign(places[:, None, :] - places[:, :, None]) + 1) / 2
        np.add.at(self._points, (entrants[:, :, None], entrants[:, None, :]), ahead)
        np.fill_diagonal(self._points, 0)
        np.add.at(self._moves, entrants, moves)
        np.add.at(self._seats, entrants, 1)
        costs = (self._game_costs[entrants] + self._move_costs[entrants] * moves).sum(axis=1)
        self.spent += float(costs.sum())
        self._spent_on_known += float(costs[~self._new[entrants].any(axis=1)].sum())

    def side_costs(self, typical_moves: float) -> Floats:
        """What each bot is expected to cost in one game."""
        return self._game_costs + self._move_costs * (self._moves + typical_moves) / (self._seats + 1)

    def next_wave(self, typical_moves: float) -> list[tuple[int, ...]]:
        """A table for each of its openings, to be played in every rotation. Empty at the end."""
        belief = self._start.after(self._points, self._sides)
        tables = np.array(sorted(set(_tables(belief.means, self._sides))))
        costs = self._sides * self.side_costs(typical_moves)[tables].sum(axis=1)
        seated = (tables[:, :, None] == np.arange(len(belief.means))).any(axis=1)  # [table, bot]
        has_newcomer = seated[:, self._new].any(axis=1)
        design = _Design(belief, tables, self._aim)

        left = self._aim.budget - self.spent
        room = _WAVE_SHARE * max(self.spent, self._aim.budget / 4)
        left_for_known = (1 - _NEWCOMERS_SHARE) * self._aim.budget - self._spent_on_known
        # At most as many games again as a bot has had: what is planned on little is mostly wasted.
        allowance = np.maximum(belief.games / self._sides, 2)
        unseen = belief.games == 0  # each gets one opening, whatever it costs
        wave: list[tuple[int, ...]] = []
        while room > 0 or unseen.any():
            settling = design.unsettled(self._new)
            gains = design.gains(settling) / costs
            if unseen.any():
                gains = wanted = np.where(seated[:, unseen].any(axis=1), gains + 1e-20, 0)
            else:
                affordable = costs <= np.where(
                    has_newcomer | ~settling.any(), left, min(left, left_for_known)
                )
                wanted = np.where(affordable, gains, 0)
                gains = np.where(seated[:, allowance < 1].any(axis=1), 0, wanted)
            best = int(gains.astype(np.float32).argmax())  # so that machines break ties alike
            if gains[best] <= _WORTH_PLAYING * wanted.max():
                break
            # Cheap tables come in handfuls, which spares most of the planning.
            most = min(allowance[seated[best]].min(), min(room, left) / costs[best] / 4)
            count = max(int(min(most, belief.games[seated[best]].min() / self._sides / 8)), 1)
            design.add(best, count)
            wave += [tuple(tables[best].tolist())] * count
            allowance[seated[best]] -= count
            unseen &= ~seated[best]
            left, room = left - count * costs[best], room - count * costs[best]
            left_for_known -= count * costs[best] * (not has_newcomer[best])
        # A pool that needs nothing still gets one opening, so that the run leaves its trace.
        return wave if wave or self.spent else [tuple(tables[costs.argmin()].tolist())]


class _Design:
    """How uncertain the ratings will be once the openings that are planned so far have been played."""

    def __init__(self, belief: Belief, tables: Integers, aim: Aim) -> None:
        sides = tables.shape[1]
        first, second = np.array(list(combinations(range(sides), 2))).T
        self._a, self._b = tables[:, first], tables[:, second]  # [table, meeting]
        chances = expit(belief.means[self._a] - belief.means[self._b])
        worth = (chances * (1 - chances) - _HOPELESS).clip(0) * _meeting_worth(sides) * sides
        self._worth = np.where(self._a == self._b, 0, worth)  # the information in one opening
        self._information, self._anchor = belief.information.copy(), aim.anchor
        self._enough = (aim.precision / ELO / Z95) ** 2

    def add(self, table: int, openings: int) -> None:
        links = np.zeros_like(self._information)
        np.add.at(links, (self._a[table], self._b[table]), openings * self._worth[table])
        self._information += laplacian(links + links.T)

    def unsettled(self, bots: Any) -> Any:
        """Those of these bots whose place among their own rivals is not yet precise."""
        return bots & (1 / np.diag(self._information) > self._enough)

    def gains(self, favoured: Any) -> Floats:
        """By how much one opening at each table lowers the variances, with the largest counting most."""
        covariance = np.linalg.inv(self._information)
        from_anchor = covariance - covariance[self._anchor]
        variances = np.diag(from_anchor) - from_anchor[:, self._anchor]
        weights = np.where((variances > self._enough) | favoured, variances, 0)
        lowered = _of_differences(from_anchor.T @ (weights[:, None] * from_anchor), self._a, self._b)
        doubts = _of_differences(covariance, self._a, self._b)
        repeats = (self._a[:, :, None] == self._a[:, None, :]) & (self._b[:, :, None] == self._b[:, None, :])
        repeats |= (self._a[:, :, None] == self._b[:, None, :]) & (self._b[:, :, None] == self._a[:, None, :])
        together = (repeats * self._worth[:, None, :]).sum(axis=2)
        return (self._worth * lowered / (1 + together * doubts)).sum(axis=1)


def _tables(means: Floats, sides: int) -> Iterator[tuple[int, ...]]:
    """Pairs of near neighbours, and runs of them. Where there are more sides than bots, the bots repeat."""
    order = np.argsort(means.astype(np.float32), kind="stable").tolist()
    for first in range(len(order)):
        near = order[first : first + _NEIGHBOURS + 1]
        pairs = [[near[0], other] for other in near[1:]]
        runs = [near[:length] for length in range(3, sides + 1) if length <= len(near)]
        yield from (tuple((sorted(bots) * sides)[:sides]) for bots in pairs + runs)


def _meeting_worth(sides: int) -> float:
    """What two equals at a table of that size tell of each other under Plackett-Luce, against a duel."""
    return 4 * sum(1 - 1 / field for field in range(2, sides + 1)) / (sides * (sides - 1))


def _of_differences(matrix: Any, a: Integers, b: Integers) -> Floats:
    return matrix[a, a] + matrix[b, b] - matrix[a, b] - matrix[b, a]
