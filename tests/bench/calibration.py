"""Do the intervals cover the true rating, and does the sequential test keep its error rates?"""

from itertools import combinations, permutations, product
from math import log, sqrt

import numpy as np
from scipy.optimize import brentq

from pipeline.rating.fit import Results, fit
from pipeline.rating.sequential import Test
from tests.bench.harness import finish, report

TRUE_ELO = {"a": 0, "b": 60, "c": 150, "d": 300}
SCORES = np.linspace(0, 1, 5)


def tournament(rng, clans, openings, luck):
    """A round robin whose games follow Plackett-Luce exactly, yet hang together within an opening.

    With `luck` "seat", an opening favours some seats, so rotated games cancel out. With "bot", it suits
    some bots, so its games repeat each other. Either way half of the draws are the opening's own.
    """
    tables = combinations(range(len(TRUE_ELO)), clans)
    orders = [order for table in tables for order in permutations(table) if order[0] == table[0]][:6]
    seatings = np.array([np.roll(order, turn) for order in orders for turn in range(clans)])
    entrants = np.tile(seatings, (openings, 1))
    samples = np.repeat(np.arange(openings), len(seatings))
    favoured = np.arange(clans) if luck == "seat" else entrants
    shared = rng.gumbel(size=(openings, len(TRUE_ELO)))[samples[:, None], favoured]
    noise = np.where(rng.random((len(samples), 1)) < 0.5, shared, rng.gumbel(size=entrants.shape))
    form = np.array(list(TRUE_ELO.values()))[entrants] * log(10) / 400 + noise
    return Results(list(TRUE_ELO), entrants, (-form).argsort().argsort() + 1, samples)


def coverage(clans, openings, luck, runs):
    """The share of 95% intervals that hold the true rating."""
    rng = np.random.default_rng([clans, openings])
    return np.mean(
        [
            rating.elo_low <= TRUE_ELO[rating.bot] <= rating.elo_high
            for _ in range(runs)
            for rating in fit(tournament(rng, clans, openings, luck), "a").ratings
            if rating.bot != "a"
        ]
    )


def pair_chances(model, elo):
    """Pairs as in a game with few draws, tilted until A leads by `elo`."""

    def tilted(tilt):
        weights = np.array([0.18, 0.04, 0.56, 0.04, 0.18]) * np.exp(tilt * SCORES)
        return weights / weights.sum()

    def lead(chances):
        mean = chances @ SCORES
        if model == "logistic":
            return 400 * np.log10(mean / (1 - mean))
        return (mean - 0.5) / sqrt(2 * chances @ (SCORES - mean) ** 2) * 800 / log(10)

    return tilted(brentq(lambda tilt: lead(tilted(tilt)) - elo, -10, 10))


def error_rate(test, truth, runs):
    """How often the test, judging after every pair, rejects the hypothesis that is true."""
    rng = np.random.default_rng(int(truth == "H1"))
    chances = pair_chances(test.model, test.elo1 if truth == "H1" else test.elo0)
    verdicts, wrong = {}, 0  # short tests pass through the same counts again and again
    for _ in range(runs):
        counts, verdict = [0] * 5, "undecided"
        while verdict == "undecided":
            counts[chances.cumsum().searchsorted(rng.random())] += 1
            if (key := tuple(counts)) not in verdicts:
                verdicts[key] = test.judge(key).verdict
            verdict = verdicts[key]
        wrong += verdict != truth
    return wrong / runs


if __name__ == "__main__":
    for clans, luck, openings in product((2, 4), ("seat", "bot"), (10, 30, 200)):
        what = f"Coverage: {clans} clans, {openings} openings that favour a {luck}"
        report(what, 100 * coverage(clans, openings, luck, runs=1000), at_least=93, at_most=97, unit="%")
    runs = 2000
    for test in (Test(0, 50, "logistic"), Test(0, 60, "normalized")):
        for truth, stated in (("H0", test.alpha), ("H1", test.beta)):
            limit = stated + 2 * sqrt(stated * (1 - stated) / runs)  # the simulation has its own error
            what = f"Wrong verdicts: {test.model} [{test.elo0}, {test.elo1}], {truth} true"
            report(what, 100 * error_rate(test, truth, runs), at_most=round(100 * limit, 1), unit="%")
    finish()
