import math
import random
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from engine.errors import BadInput
from pipeline.rating.sequential import MODELS, Test
from tests.bench.calibration import SCORES, error_rate
from tests.helpers.known import cases

CASES = cases("ratings.json")["sequential"]


@pytest.mark.parametrize("case", CASES)
def test_known_answers(case):
    judged = Test(case["elo0"], case["elo1"], case["model"]).judge(case["counts"])
    assert judged.llr == pytest.approx(case["llr"], abs=0.01)
    assert judged.elo == pytest.approx(case["elo"], abs=0.011)
    assert (judged.elo_high - judged.elo_low) / 2 == pytest.approx(case["elo_half_width"], abs=0.011)
    assert judged.los == pytest.approx(case["los"], abs=0.0002)
    assert judged.verdict == ("H1" if case["llr"] > 2.95 else "H0" if case["llr"] < -2.95 else "undecided")


@pytest.mark.parametrize("seed", range(5))
def test_wide_normalized_bounds_agree_with_a_general_optimizer(seed):
    counts = np.random.default_rng(seed).integers(1, 30, 5)

    def best(elo):
        def excess(p):
            deviation = math.sqrt(p @ (SCORES - p @ SCORES) ** 2)
            return [p.sum() - 1, p @ SCORES - 0.5 - elo * math.log(10) / 800 * math.sqrt(2) * deviation]

        rules = {"bounds": [(1e-6, 1)] * 5, "constraints": {"type": "eq", "fun": excess}, "tol": 1e-10}
        return -minimize(lambda p: -counts @ np.log(p), counts / counts.sum(), **rules).fun

    judged = Test(-50, 150, "normalized").judge(counts.tolist())
    assert judged.llr == pytest.approx(best(150) - best(-50), abs=0.001)


@pytest.mark.parametrize("model", MODELS)
def test_any_counts_give_finite_figures(model):
    rng = random.Random(3)
    limit = MODELS[model]
    for counts in product([0, 1, 10**9], repeat=5):
        elo0, elo1 = sorted(rng.sample([-limit, -50, 0, 0.5, 5, 100, limit], 2))
        judged = Test(elo0, elo1, model).judge(counts)
        assert all(math.isfinite(figure) for figure in judged if not isinstance(figure, str))
        assert judged.elo_low <= judged.elo <= judged.elo_high


@pytest.mark.parametrize("model", MODELS)
def test_two_pairs_decide_nothing(model):
    for counts in product(range(3), repeat=5):
        if sum(counts) <= 2:
            judged = Test(0, 100, model).judge(counts)
            assert judged.verdict == "undecided"
            assert judged.elo_low < 0 < judged.elo_high or sum(counts) == 2


@pytest.mark.parametrize("model", MODELS)
def test_a_lopsided_test_ends(model):
    assert Test(model=model).judge([0, 0, 0, 0, 250]).verdict == "H1"
    assert Test(model=model).judge([144, 3, 1, 0, 0]).llr < -2
    assert Test(model=model).judge([288, 6, 2, 0, 0]).verdict == "H0"


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("pairs", [50, 5000])
def test_identical_bots_stay_undecided(model, pairs):
    judged = Test(model=model).judge([0, 0, pairs, 0, 0])
    assert (judged.verdict, judged.elo, judged.los) == ("undecided", 0, 0.5)
    assert judged.elo_low < 0 < judged.elo_high


@pytest.mark.parametrize(
    "options",
    [{"elo0": 5}, {"elo1": math.nan}, {"elo1": 1e9}, {"model": "bayes"}, {"alpha": 0}, {"beta": 0.5}],
)
def test_bad_settings(options):
    with pytest.raises(BadInput, match=next(iter(options))):
        Test(**options)


@pytest.mark.parametrize("counts", [[], [1, 2, 3], [1, 2, -3, 4, 5], [10**400, 0, 0, 0, 0]])
def test_bad_counts(counts):
    with pytest.raises(BadInput):
        Test().judge(counts)


@pytest.mark.parametrize("truth", ["H0", "H1"])
def test_error_rates(truth):
    assert 0.01 <= error_rate(Test(0, 80), truth, runs=400) <= 0.07
