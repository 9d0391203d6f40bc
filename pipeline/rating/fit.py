"""Elo ratings with intervals, from games of any number of entrants. docs/rating-maths.md explains them."""

from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from engine.errors import BadInput, unknown
from pipeline.rating.likelihood import ELO, Z95
from pipeline.rating.prior import maximum_with_prior
from pipeline.rating.results import Duel, Floats, Outcomes, Results, cross_table
from pipeline.rating.sandwich import sandwich

__all__ = ["DEFAULT_PRIOR", "Duel", "Rating", "Ratings", "Results", "check_prior", "cross_table", "fit"]

DEFAULT_PRIOR = 1.0  # imaginary drawn games for each bot


class Rating(NamedTuple):
    bot: str
    elo: float
    elo_low: float
    elo_high: float
    games: int
    group: int  # 0 is the anchor's. Bots of different groups never met, not even through others.
    # "lower" if the games say only that it is at least so strong, and "upper" likewise.
    bound: str | None = None


@dataclass(frozen=True)
class Ratings:
    """`ratings` is by group, then best first. The 95% intervals are of the difference from the anchor."""

    ratings: tuple[Rating, ...]
    anchor: str
    _names: list[str] = field(repr=False, compare=False)
    _elos: Floats = field(repr=False, compare=False)
    _covariance: Floats = field(repr=False, compare=False)

    def los(self, a: str, b: str) -> float:
        """Likelihood of superiority: the chance that bot `a` is truly stronger than bot `b`."""
        i, j = _number(a, self._names), _number(b, self._names)
        if i == j:
            return 0.5
        variance = self._covariance[i, i] + self._covariance[j, j] - 2 * self._covariance[i, j]
        return round(NormalDist().cdf((self._elos[i] - self._elos[j]) / variance**0.5), 4)


def check_prior(prior: float) -> None:
    if prior != 0 and not 1e-6 <= prior <= 1e6:
        raise BadInput(f"the prior is a number of drawn games, 0 or from 0.000001 to 1000000, not {prior}")


def fit(results: Results, anchor: str | None = None, prior: float = DEFAULT_PRIOR) -> Ratings:
    """Rate the bots. The anchor, by default the first bot by name, is exactly 0."""
    check_prior(prior)
    if not len(results.entrants):
        raise BadInput("there are no games to rate")
    outcomes = Outcomes(results)
    names = outcomes.names
    zero = 0 if anchor is None else _number(anchor, names)
    points = outcomes.points()
    groups = _groups(points, zero)
    if prior == 0:
        _check_finite(points, groups, names)

    strengths, information = maximum_with_prior(outcomes.shapes, len(names), prior)
    elos = ELO * (strengths[: len(names)] - strengths[zero])
    covariance = ELO**2 * sandwich(outcomes, results.samples, strengths, information)
    covariance = covariance - covariance[zero] - covariance[:, [zero]] + covariance[zero, zero]
    margins = Z95 * np.sqrt(np.diag(covariance).clip(0))
    margins = np.where(np.arange(len(names)) == zero, 0, margins.clip(0.01))  # rounding must leave a width
    games = outcomes.counts @ outcomes.entered()
    # Rounding hides the last bits, which differ between machines. Adding 0 turns -0.0 into 0.0.
    figures = (np.round([elos, elos - margins, elos + margins], 2) + 0.0).T.tolist()
    ratings = [
        Rating(name, elo, low, high, int(count), int(group), bound)
        for name, (elo, low, high), count, group, bound in zip(
            names, figures, games, groups, _bounds(points, zero), strict=True
        )
    ]
    ratings.sort(key=lambda rating: (rating.group, -rating.elo, rating.bot))
    return Ratings(tuple(ratings), names[zero], names, elos, covariance)


def _groups(points: Floats, anchor: int) -> list[int]:
    """Each bot's group: the anchor's first, the others by their first name."""
    labels = connected_components(points > 0, directed=False)[1].tolist()
    numbers = {label: number for number, label in enumerate(dict.fromkeys([labels[anchor], *labels]))}
    return [numbers[label] for label in labels]


def _bounds(points: Floats, anchor: int) -> list[str | None]:
    """A chain of wins or ties from a bot to the anchor bounds it from below, and one back from above."""
    wins = sparse.csr_array(points > 0)
    below, above = (
        set(breadth_first_order(way, anchor, return_predecessors=False)) for way in (wins.T, wins)
    )
    sides = {(True, False): "lower", (False, True): "upper"}
    return [sides.get((bot in below, bot in above)) for bot in range(len(points))]


def _check_finite(points: Floats, groups: list[int], names: list[str]) -> None:
    """Plain maximum likelihood needs a chain of wins or ties from every bot to every other."""
    count, labels = connected_components(points > 0, connection="strong")
    if count == 1:
        return
    if any(groups):
        inside, cause = np.array(groups) == 0, "never met"
    else:
        beaten = labels[((points > 0) & (labels[:, None] != labels)).any(axis=0)]
        inside, cause = ~np.isin(labels, beaten), "always finished ahead of"
    these, those = (", ".join(np.array(names, dtype=object)[side]) for side in (inside, ~inside))
    raise BadInput(f"no finite ratings without a prior: {these} {cause} {those}; use a prior above 0")


def _number(bot: str, names: list[str]) -> int:
    if bot not in names:
        raise unknown("bot", bot, names)
    return names.index(bot)
