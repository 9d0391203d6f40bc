"""Winning chances: whether they come true in fresh games, and with `--fit`, their calibration.

Run `make chances` after any change to the networks or the searches. The fit and the check share no seed.
In these games every clan plays the move of the same search that gives the chances, so a game costs no more
than playing it.
"""

import json
import sys
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from engine.rng import derive
from engine.speedfrog.analysis.analyst import Analyst
from engine.speedfrog.analysis.chances import CALIBRATION, finishing_times, terms, win_chances
from engine.speedfrog.match import Match
from engine.speedfrog.openings import opening
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from tests.bench.harness import finish, report

TABLES = [(2, False), (3, False), (4, False), (6, False), (4, True), (6, True)]
VARIANTS = [(10, "chain"), (6, "chain"), (10, "single"), (6, "single")]
# Each rule set's games, and the nodes a move.
FIT = {
    Rules(clans, frogs, jumps=jumps, pairs=pairs): (30 if clans == 2 else 8, 1_500 if clans == 2 else 500)
    for (clans, pairs), (frogs, jumps) in product(TABLES, VARIANTS)
} | {Rules(2): (200, 5_000), Rules(3): (40, 1_500), Rules(4): (100, 1_500), Rules(6): (25, 1_500)}
CHECK = {Rules(2): (600, 3_000), Rules(4): (400, 1_000)}


def play(rules, nodes, seed, number):
    """Each position with its forecast until the winner is known, and each side's share of the win."""
    starter, moves = opening(rules, derive(seed), number)
    match, seen = Match(Position.start(rules, starter)), []
    for move in moves:
        match.play(move)
    analyst = Analyst(nodes, seed=derive(seed, number))
    while not match.over and not match.state[0]["places"].any():
        seen.append((match.copy(), forecast := analyst.look(match)))
        match.play(forecast.line[0])
    return seen, win_chances(match, forecast)[: rules.sides]


def samples(rules, games, nodes):
    """For each unsolved position: the spread's terms, each side's time behind the first, and who won."""
    for number in range(games):
        seen, won = play(rules, nodes, "fit", number)
        for match, forecast in seen:
            if not forecast.solved:
                times = np.array(finishing_times(match, forecast))
                behind, absent = times - times.min(), (0, 6 - rules.sides)
                yield (
                    terms(rules, times.min()),
                    np.pad(behind, absent, constant_values=1e3),
                    np.pad(won, absent),
                )


def fit(rows):
    """The weights under which the results are most likely. A slight pull to zero steadies rare terms."""
    names = sorted({name for row in rows for name in row[0]})
    values = np.array([[row[0].get(name, 0) for name in names] for row in rows], float)
    behind, won = (np.array([row[column] for row in rows]) for column in (1, 2))

    def loss(weights):
        logits = -behind / np.exp(values @ weights)[:, None]
        logs = logits - logsumexp(logits, axis=1, keepdims=True)
        slope = ((won - np.exp(logs)) * logits).sum(axis=1) @ values
        return 10 * weights @ weights - (won * logs).sum(), 20 * weights + slope

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def tenths(games):
    """Print each tenth of the chances beside its share of wins, and return the largest gap in points.

    A game is a list of each position's chances by side, and each side's share of the win.
    """
    counts, gaps, wins = (np.zeros((len(games), 10)) for _ in range(3))
    for game, (chances, won) in enumerate(games):
        tenth = np.minimum(np.array(chances) * 10, 9).astype(int)
        for sums, values in (counts, 1), (wins, won), (gaps, np.subtract(won, chances)):
            sums[game] = np.bincount(tenth.ravel(), np.broadcast_to(values, tenth.shape).ravel(), 10)
    total = counts.sum(axis=0)
    gap, share = gaps.sum(axis=0) / total, wins.sum(axis=0) / total
    error = np.sqrt(((gaps - gap * counts) ** 2).sum(axis=0)) / total  # a game's positions are one sample
    for n in range(10):
        print(
            f"  predicted {share[n] - gap[n]:6.1%}, won {share[n]:6.1%} ± {error[n]:.1%} of {total[n]:,.0f}"
        )
    return 100 * np.abs(gap).max()


def check(rules, games, nodes):
    played = (play(rules, nodes, "check", number) for number in range(games))
    gap = tenths([([win_chances(*one)[: rules.sides] for one in seen], won) for seen, won in played])
    what = f"{rules.clans} clans, {games} games at {nodes:,} nodes: largest gap of a tenth"
    report(what, gap, at_most=7, unit="points")


if __name__ == "__main__":
    if "--fit" in sys.argv:
        fitted = fit([row for rules, size in FIT.items() for row in samples(rules, *size)])
        CALIBRATION.write_text(json.dumps(fitted, indent=2) + "\n")
        print(f"Wrote {CALIBRATION}")
    else:
        for rules, size in CHECK.items():
            check(rules, *size)
        finish()
