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
from engine.speedfrog.analysis.chances import CALIBRATION, finishing_times, table_of, terms, win_chances
from engine.speedfrog.match import Match
from engine.speedfrog.openings import opening
from engine.speedfrog.position import Position
from engine.speedfrog.rules import WARNING_ROUND, Rules
from tests.bench.harness import finish, report

TABLES = [(2, False), (3, False), (4, False), (6, False), (4, True), (6, True)]
VARIANTS = [(6, "chain"), (10, "single"), (6, "single")]
# The rules, the number of games, and the nodes a move.
FIT = [
    (Rules(2), 200, 5_000),
    (Rules(2), 150, 1_000),
    (Rules(3), 40, 800),
    (Rules(4), 160, 800),
    (Rules(6), 25, 800),
]
FIT += [(Rules(clans, pairs=True), 20, 500) for clans in (4, 6)]
FIT += [
    (Rules(clans, frogs, jumps=jumps, pairs=pairs), *((30, 1_500) if clans == 2 else (8, 400)))
    for (clans, pairs), (frogs, jumps) in product(TABLES, VARIANTS)
]
# These begin in the round of the warning, or with three frogs too few.
FIT += [
    (Rules(clans), games, 500, round, missing)
    for (clans, games), (round, missing) in product([(2, 50), (4, 12)], [(WARNING_ROUND, 0), (1, 3)])
]
CHECK = [(Rules(2), 400, 2_000), (Rules(4), 400, 800)]


def play(rules, nodes, seed, number, round=1, missing=0):
    """Each position with its forecast until the winner is known, and each side's share of the win."""
    starter, moves = opening(rules, derive(seed), number)
    match, seen = Match(Position.start(rules, starter)), []
    for move in moves:
        match.play(move)
    if round > 1 or missing:
        match = Match(Position([pads[missing:] for pads in match.position.clans], starter, rules), round)
    analyst = Analyst(nodes, seed=derive(seed, number))
    while not match.over and not match.state[0]["places"].any():
        seen.append((match.copy(), forecast := analyst.look(match)))
        match.play(forecast.line[0])
    return seen, win_chances(match, forecast)[: rules.sides]


def samples(rules, games, nodes, *start):
    for number in range(games):
        seen, won = play(rules, nodes, "fit", number, *start)
        yield from (sample(match, finishing_times(match, one), won) for match, one in seen if not one.solved)


def sample(match, times, won):
    """The spread's terms, the power's, each side's time behind the first, and who won, all for six sides."""
    absent = 0, 6 - len(times)
    behind = np.pad(np.subtract(times, min(times)), absent, constant_values=1e3)
    return terms(match, min(times)), {f"{table_of(match.rules)} power": 1}, behind, np.pad(won, absent)


def fit(rows):
    """The weights under which the results are most likely. A slight pull to zero steadies rare terms."""
    names = sorted({name for row in rows for name in row[0] | row[1]})
    of_spread, of_power = (
        np.array([[row[n].get(name, 0) for name in names] for row in rows]) for n in (0, 1)
    )
    behind, won = np.log(np.array([row[2] for row in rows]) + 1e-30), np.array([row[3] for row in rows])

    def loss(weights):
        power = np.exp(of_power @ weights)[:, None]
        exponents = power * (behind - (of_spread @ weights)[:, None])
        logits = -np.exp(exponents)
        logs = logits - logsumexp(logits, axis=1, keepdims=True)
        pull = (won - np.exp(logs)) * logits
        slope = (pull * power).sum(axis=1) @ of_spread - (pull * exponents).sum(axis=1) @ of_power
        return 5 * weights @ weights - (won * logs).sum(), 10 * weights + slope

    bounds = [(-1, 1) if name.endswith("power") else (-4, 4) for name in names]
    weights = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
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
        fitted = fit([row for games in FIT for row in samples(*games)])
        CALIBRATION.write_text(json.dumps(fitted, indent=2) + "\n")
        print(f"Wrote {CALIBRATION}")
    else:
        for games in CHECK:
            check(*games)
        finish()
