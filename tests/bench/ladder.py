"""How precise the ladder makes the ratings, whether their intervals hold the truth, and what a round robin
gives for the same cost. The games are simulated; the planning and the rating are the product's own."""

from datetime import date, timedelta
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import default_rng

from engine.rng import derive
from pipeline.jobs.tournament import plan_tournament
from pipeline.rating.fit import Results, fit
from pipeline.rating.ladder import Aim, Belief, Ladder
from pipeline.rating.likelihood import ELO
from pipeline.settings import DEFAULT_TOURNAMENTS
from pipeline.tournament.costs import cost_of
from tests.bench.harness import finish, report

SEED = "ladder benchmark"  # nothing was tuned on what follows from it
BUDGET = DEFAULT_TOURNAMENTS[0].budget
MEASURED_ELO = {"greedy": 0, "easy": 362, "medium": 865} | {  # the levels by `tests.bench.levels`
    f"level{n}": elo for n, elo in enumerate([70, 379, 679, 949, 1300, 1618, 1942, 2241, 2516, 2731], start=1)
}
# With six clans, the Elo that each level's mean place among five of the level below stands for.
# The first step is taken to be that of two clans.
SIX_CLAN_ELO = {"greedy": 0} | {
    f"level{n}": elo for n, elo in enumerate(np.cumsum([70, 224, 215, 174, 152, 100, 136, 142, 174, 136]), 1)
}
MOVES = 48
GAME_COST = 0.005


class Field(NamedTuple):
    """The first bot is the anchor."""

    elos: np.ndarray
    move_costs: np.ndarray
    sides: int = 2


class SimulatedPool:
    """Games that follow Plackett-Luce. A third of them take their luck from the opening, by `luck`."""

    def __init__(self, field, rng, luck="seat"):
        self.field, self.rng, self.luck = field, rng, luck
        self.games = []
        self.openings = 0

    def play(self, tables):
        sides, rng = self.field.sides, self.rng
        entrants = np.stack([np.roll(tables, turn, axis=1) for turn in range(sides)], axis=1).reshape(
            -1, sides
        )
        samples = np.repeat(np.arange(len(tables)), sides)
        favoured = np.arange(sides) if self.luck == "seat" else entrants
        shared = rng.gumbel(size=(len(tables), max(len(self.field.elos), sides)))[samples[:, None], favoured]
        noise = np.where(rng.random((len(samples), 1)) < 1 / 3, shared, rng.gumbel(size=entrants.shape))
        places = (-(self.field.elos[entrants] / ELO + noise)).argsort().argsort() + 1
        self.games.append((entrants, places, self.openings + samples))
        self.openings += len(tables)
        return entrants, places

    def points(self):
        bots = len(self.field.elos)
        entrants, places, _ = self.all_games()
        ahead = places[:, :, None] < places[:, None, :]
        cells = (entrants[:, :, None] * bots + entrants[:, None, :])[ahead]
        return np.bincount(cells, minlength=bots**2).reshape(bots, bots) * (1.0 - np.eye(bots))

    def all_games(self):
        none = np.zeros((0, self.field.sides), int)
        self.games = [tuple(map(np.concatenate, zip((none, none, none[:, 0]), *self.games, strict=True)))]
        return self.games[0]

    def night(self, budget, precision=30):
        """Returns the ladder that was played."""
        costs, sides = self.field.move_costs, self.field.sides
        start = Belief.guessed(GAME_COST + MOVES * costs).after(self.points(), sides)
        ladder = Ladder(start, costs, np.full(len(costs), GAME_COST), sides, Aim(budget, precision, 0))
        while wave := ladder.next_wave(MOVES):
            entrants, places = self.play(np.array(wave))
            ladder.record(entrants, places, np.full(entrants.shape, MOVES))
        return ladder

    def round_robin(self, rounds):
        """Of duels. Returns its cost."""
        tables = np.array(list(combinations(range(len(self.field.elos)), 2)) * rounds)
        self.play(tables)
        return 2 * (GAME_COST + MOVES * self.field.move_costs)[tables].sum()

    def rated(self):
        """For each bot but the anchor: half the width of its interval, and the error of its rating."""
        names = [f"{number:03}" for number in range(len(self.field.elos))]
        results = Results(names, *self.all_games())
        ratings = sorted(fit(results, names[0]).ratings)[1:]
        margins = np.array([(rating.elo_high - rating.elo_low) / 2 for rating in ratings])
        return margins, np.array([rating.elo for rating in ratings]) - self.field.elos[1:]


def default_field(tournament=DEFAULT_TOURNAMENTS[0]):
    """The default night's bots, with their measured strengths and their nominal costs."""
    plan = plan_tournament(tournament, None)
    duel = (6 / plan.game.sides - 1) / 2  # three and four clans are taken to lie between two and six
    elos = [duel * MEASURED_ELO[name] + (1 - duel) * SIX_CLAN_ELO.get(name, 0) for name in plan.names]
    return Field(np.array(elos, float), np.array([cost_of(bot).move for bot in plan.bots]), plan.game.sides)


def fortnight(run):
    """Each pool's margins and errors after 14 default nights, by its number of clans."""
    pools, first = {}, date(2027, 1, 1) + timedelta(days=run)
    for day in (first + timedelta(days=n) for n in range(14)):
        for tournament in (each.on(day) for each in DEFAULT_TOURNAMENTS if each.game == "speedfrog"):
            if (clans := tournament.rules.get("clans", 2)) not in pools:
                rng = default_rng(derive(SEED, "fortnight", run, clans))
                pools[clans] = SimulatedPool(default_field(tournament), rng, ("seat", "bot")[run % 2])
            pools[clans].night(tournament.budget)
    return {clans: pool.rated() for clans, pool in pools.items()}


def report_fortnights(runs):
    fortnights = [fortnight(run) for run in range(runs)]
    for clans in 2, 3, 4, 6:
        rated = [pools[clans] for pools in fortnights]
        what = f"{clans} clans, night 14: median widest interval"
        report(what, np.median(widest(rated)), at_most=300, unit="Elo")
        report("  runs with every bot within 300", 100 * np.mean(widest(rated) <= 300), unit="%")
        report("  intervals that hold the truth", coverage(rated), at_least=90, unit="%")


def drawn_field(rng):
    """4 to 16 bots in steps of 20 to 400 Elo. Stronger ones mostly cost more. Any may be the anchor."""
    bots = rng.integers(4, 17)
    elos = rng.uniform(20, 400, bots).cumsum()
    costs = 0.05 * np.exp(rng.uniform(0, 7) * (elos / elos[-1] - 1) + rng.normal(0, 0.7, bots))
    order = rng.permutation(bots)
    return Field(elos[order] - elos[order[0]], costs[order], int(rng.choice([2, 2, 3, 4, 6])))


def nights(fields, count, label):
    """Each field's margins and errors after so many nights. Half have openings that favour a bot."""
    rated = []
    for number, field in enumerate(fields):
        pool = SimulatedPool(
            field, default_rng(derive(SEED, label, count, number)), ("seat", "bot")[number % 2]
        )
        for _ in range(count):
            pool.night(BUDGET)
        rated.append(pool.rated())
    return rated


def coverage(rated):
    return 100 * np.mean(np.concatenate([abs(errors) <= margins for margins, errors in rated]))


def widest(rated):
    return np.array([margins.max() for margins, _ in rated])


def against_round_robin(field, rounds, runs):
    """The median widest interval of each, for the cost of so many rounds."""
    ladders, robins = [], []
    for run in range(runs):
        ladder, robin = (SimulatedPool(field, default_rng(derive(SEED, kind, rounds, run))) for kind in "lr")
        ladder.night(robin.round_robin(rounds), precision=0)
        ladders.append(ladder.rated())
        robins.append(robin.rated())
    return np.median(widest(ladders)), np.median(widest(robins))


if __name__ == "__main__":
    field, rng = default_field(), default_rng(derive(SEED, "fields"))
    for count, runs, most in ((1, 300, 300), (30, 60, 60)):
        rated = nights([field] * runs, count, "default")
        report(
            f"Default bots, night {count}: median widest interval",
            np.median(widest(rated)),
            at_most=most,
            unit="Elo",
        )
        report(f"  runs with every bot within {most}", 100 * np.mean(widest(rated) <= most), unit="%")
        report("  intervals that hold the truth", coverage(rated), at_least=93, unit="%")
        report("  the same for the strongest bot", coverage([(m[-1:], e[-1:]) for m, e in rated]), unit="%")
        drawn = nights([drawn_field(rng) for _ in range(runs)], count, "drawn")
        report(
            f"Drawn fields, night {count}: intervals that hold the truth",
            coverage(drawn),
            at_least=93,
            unit="%",
        )
    report_fortnights(20)
    night = max(round(BUDGET / SimulatedPool(field, rng).round_robin(1)), 1)
    for rounds in (night, 30 * night):
        ladder, robin = against_round_robin(field, rounds, 30)
        what = f"For the cost of {rounds} rounds: {ladder:.0f} against a round robin's {robin:.0f} Elo"
        report(what, ladder / robin, at_most=round(1 / 3, 3))
    finish()
