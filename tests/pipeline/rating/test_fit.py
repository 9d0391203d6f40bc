import math
import random
from itertools import permutations, product

import choix
import numpy as np
import pytest

from engine.errors import BadInput
from pipeline.rating import likelihood
from pipeline.rating.fit import Results, cross_table, fit
from tests.bench.calibration import coverage
from tests.helpers.known import cases

CASES = cases("ratings.json")["ratings"]
ELO = 400 / math.log(10)
WIN, LOSS, DRAW = ([("a", a), ("b", b)] for a, b in [(1, 2), (2, 1), (1, 1)])


def results(games, per_sample=1):
    """Each game is a list of (bot, place)."""
    bots = list(dict.fromkeys(bot for game in games for bot, _ in game))
    entrants = np.full((len(games), max(map(len, games))), -1)
    places = entrants.copy()
    for row, game in enumerate(games):
        entrants[row, : len(game)] = [bots.index(bot) for bot, _ in game]
        places[row, : len(game)] = [place for _, place in game]
    return Results(bots, entrants, places, np.arange(len(games)) // per_sample)


def rated(games, per_sample=1, **options):
    return {rating.bot: rating for rating in fit(results(games, per_sample), **options).ratings}


def random_games(seed, count=60):
    """Tables of mixed sizes, with ties and repeated bots."""
    rng = random.Random(seed)
    sizes = [rng.randint(2, 5) for _ in range(count)]
    return [[(rng.choice("abcde"), rng.randint(1, 5)) for _ in range(size)] for size in sizes]


@pytest.mark.parametrize("case", CASES)
def test_known_ratings(case):
    games = [list(game["places"].items()) for game in case["games"] for _ in range(game["count"])]
    ratings = rated(games, anchor=case["anchor"], prior=0)
    assert {bot: rating.elo for bot, rating in ratings.items()} == pytest.approx(case["elo"], abs=0.01)
    assert list(ratings) == sorted(case["elo"], key=case["elo"].get, reverse=True)
    assert ratings[case["anchor"]][1:4] == (0, 0, 0)


def test_a_tie_is_an_equal_mix_of_its_orders_as_choix_rates_them():
    rng = random.Random(1)
    games = [[(bot, rng.randint(1, 4)) for bot in rng.sample("abcde", rng.randint(2, 4))] for _ in range(30)]
    rankings = []
    for game in games:
        ties = [["abcde".index(bot) for bot, at in game if at == place] for place in range(1, 5)]
        orders = [sum(order, ()) for order in product(*map(permutations, ties))]
        rankings += orders * (24 // len(orders))
    strengths = choix.ilsr_rankings(5, rankings, tol=1e-10)
    ratings = rated(games, prior=0)
    assert [ratings[bot].elo for bot in "abcde"] == pytest.approx(ELO * (strengths - strengths[0]), abs=0.01)


def test_each_seat_of_a_repeated_bot_is_an_entrant():
    # Of a, a and b, with odds x on a: b wins 1 / (2x + 1), and is last 2x² / ((2x + 1)(x + 1)).
    # For x = 2, b is first, second and last 3, 4 and 8 times in 15.
    orders = ["baa"] * 3 + ["aba"] * 4 + ["aab"] * 8
    ratings = rated([list(zip(order, (1, 2, 3), strict=True)) for order in orders], anchor="b", prior=0)
    assert ratings["a"].elo == pytest.approx(ELO * math.log(2), abs=0.01)
    assert ratings["a"].games == 15


def test_two_winners_rate_the_same_above_the_third():
    a, b, c, d, e = (
        rating.elo for rating in rated([list(zip("abcde", (1, 1, 3, 4, 5), strict=True))]).values()
    )
    assert a == b > c > d > e


def test_a_tie_too_large_to_list_is_close_to_exact(monkeypatch):
    rng = random.Random(2)
    bots = "abcdefghijklmnop"
    games = [[(bot, 1 + (rng.random() < n / 16)) for n, bot in enumerate(bots)] for _ in range(10)]
    games += [[(bot, 1 + (bot == "p")) for bot in bots]] * 5
    near = rated(games)
    monkeypatch.setattr(likelihood, "_MOST_SUBSETS", 10**6)
    monkeypatch.setattr(likelihood, "_choices", likelihood._choices.__wrapped__)
    exact = rated(games)
    assert 0 < max(abs(near[bot].elo - exact[bot].elo) for bot in bots) < 6


def test_a_hundred_entrants_can_tie():
    ratings = rated([[(f"bot{n:03}", 1 if n == 0 else 2) for n in range(101)]])
    assert len({rating.elo for rating in ratings.values()}) == 2


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_and_names_changes_nothing(seed):
    games = [*random_games(seed), [("a", 1), ("b", 2), ("c", 2), ("d", 2)]]
    rng = random.Random(seed)
    shuffled = [rng.sample(game, len(game)) for game in rng.sample(games, len(games))]
    assert fit(results(shuffled)) == fit(results(games))
    new = dict(zip("abcde", "zyxwv", strict=True))
    renamed = rated([[(new[bot], place) for bot, place in game] for game in games], anchor="z")
    assert all(renamed[new[bot]][1:] == rating[1:] for bot, rating in rated(games).items())


def test_the_anchor_only_shifts_the_scale():
    from_a, from_c = (fit(results(random_games(7)), anchor) for anchor in "ac")
    shifts = [one.elo - other.elo for one, other in zip(from_a.ratings, from_c.ratings, strict=True)]
    assert max(shifts) - min(shifts) < 0.021
    assert from_a.los("b", "d") == from_c.los("b", "d") == pytest.approx(1 - from_a.los("d", "b"))


@pytest.mark.parametrize("prior", [1e-6, 1, 1e6])
def test_an_unbeaten_bot_has_a_finite_rating(prior):
    rating = rated([WIN] * 100, 2, anchor="b", prior=prior)["a"]
    assert rating.elo_low < rating.elo < rating.elo_high < math.inf
    assert rating.elo > 0


@pytest.mark.parametrize(
    ("games", "per_sample", "must_hold"),
    [
        ([WIN], 1, -200),
        ([WIN, WIN], 2, 0),
        ([WIN] * 100, 2, 600),  # a 97% bot sweeps a hundred games one time in twenty
        ([WIN, LOSS] * 50, 2, 15),
        ([DRAW] * 10, 1, 80),
    ],
)
def test_scant_or_one_sided_games_leave_an_honest_interval(games, per_sample, must_hold):
    rating = rated(games, per_sample, anchor="b")["a"]
    assert rating.elo_low < must_hold < rating.elo_high


def test_games_that_all_went_one_way_give_only_a_bound():
    def beats(winner, loser):
        return [(winner, 1), (loser, 2)]

    games = [WIN, LOSS, beats("up", "b"), beats("top", "up"), beats("up", "top"), beats("a", "down")]
    games += [beats("top", "aside"), beats("x", "y")]
    bounds = {bot: rating.bound for bot, rating in rated(games, anchor="a").items() if rating.bound}
    assert bounds == {"up": "lower", "top": "lower", "down": "upper"}


@pytest.mark.parametrize("wins", [4, 48, 1_000])
def test_a_sweeps_lower_bound_is_one_that_the_binomial_allows(wins):
    chance = 0.025 ** (1 / wins)
    exact = ELO * math.log(chance / (1 - chance))
    assert exact - 300 < rated([WIN] * wins, anchor="b")["a"].elo_low < exact + 25


def test_the_prior_does_not_shorten_a_long_ladder():
    games = [
        [(f"{n:02}", 1 + (game >= 8)), (f"{n + 1:02}", 1 + (game < 8))]
        for n in range(12)
        for game in range(40)
    ]
    plain, default = (rated(games, prior=prior)["12"].elo for prior in (0, 1))
    assert plain == pytest.approx(12 * ELO * math.log(32 / 8), abs=0.1)
    assert default == pytest.approx(12 * ELO * math.log(32.25 / 8.25), abs=2)  # half a draw for each link


def test_repeating_the_games_of_an_opening_does_not_narrow_the_interval():
    games = [WIN] * 120 + [LOSS] * 80
    once = rated(games, prior=0)["b"]
    assert once.elo_high - once.elo == pytest.approx(1.96 * ELO / math.sqrt(200 * 0.6 * 0.4), rel=0.02)
    repeated = rated([game for game in games for _ in range(10)], 10, prior=0)["b"]
    assert repeated.elo_high == pytest.approx(once.elo_high, abs=1)


def test_groups_that_never_met_are_told_apart():
    games = [WIN, LOSS, [("c", 1), ("d", 2)], [("d", 1), ("e", 1)], [("f", 1), ("f", 2)]]
    ratings = rated(games, anchor="d")
    assert [ratings[bot].group for bot in "abcdef"] == [1, 1, 0, 0, 0, 2]
    assert all(math.isfinite(rating.elo_high) for rating in ratings.values())


@pytest.mark.parametrize("prior", [0, 1])
@pytest.mark.parametrize("game", [[("a", 1), ("a", 2)], [("a", 1)]])
def test_one_bot_alone(game, prior):
    assert rated([game] * 3, prior=prior) == {"a": ("a", 0, 0, 0, 3, 0, None)}


@pytest.mark.parametrize(
    ("games", "options", "message"),
    [
        ([DRAW, [("b", 1), ("c", 2)]], {"prior": 0}, "a, b always finished ahead of c"),
        ([DRAW, [("c", 1), ("d", 1)]], {"prior": 0}, "a, b never met c, d"),
        ([WIN], {"prior": -1}, "prior"),
        ([WIN], {"prior": math.nan}, "prior"),
        ([WIN], {"anchor": "nobody"}, "unknown bot 'nobody'"),
    ],
)
def test_bad_input(games, options, message):
    with pytest.raises(BadInput, match=message):
        rated(games, **options)


def test_cross_table():
    table = cross_table(results([WIN, WIN, DRAW, LOSS, [("a", 1), ("c", 2), ("a", 3), ("c", 3)]]))
    assert table == {
        ("a", "b"): (0.625, 4),
        ("b", "a"): (0.375, 4),
        ("a", "c"): (0.625, 4),
        ("c", "a"): (0.375, 4),
    }


@pytest.mark.parametrize(("clans", "luck"), [(2, "seat"), (4, "bot")])
def test_intervals_cover_the_true_rating(clans, luck):
    assert 0.92 <= coverage(clans, 30, luck, runs=250) <= 0.98
