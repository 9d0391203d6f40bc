from dataclasses import asdict, replace
from datetime import date

import pytest

from engine.errors import BadInput
from engine.rng import derive
from engine.speedfrog.puzzle.generate import by_length
from engine.speedfrog.puzzle.generate.by_length import generate
from engine.speedfrog.puzzle.generate.daily_puzzle import NoPuzzle
from engine.speedfrog.puzzle.generate.recipe import GENERATOR_1, Recipe
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of

# As the first release made them, with the secret "golden".
GOLDEN = {
    "2027-01-04": ("sf11dne5r8wshh3y0jn0bh90c8c1c2r97", (52, 50)),
    "2027-01-05": ("sf154eamttzyxdkzrs6bf8rrf1gk743", (92, 69)),
    "2027-01-06": ("sf115zc7keqhqg1w9g5hpnc38f1m38jv", (35, 36)),
    "2027-01-07": ("sf12290717yzmrdsgh4db2x8f1r4p5p", (44, 54)),
    "2027-01-10": ("sf11drermhjk349k2wk26j8j20mx58", (114, 105)),
}


def recipe_with(**settings):
    return Recipe(**GENERATOR_1 | settings)


@pytest.mark.parametrize("day", GOLDEN)
def test_a_date_gives_its_pinned_puzzle_which_keeps_every_promise(day):
    weekday = date.fromisoformat(day).weekday()
    daily = generate(derive("golden", "speedfrog", day), weekday, recipe_with())
    challenge = daily.challenge
    assert (challenge.id, daily.solution[0]) == GOLDEN[day]
    measures = puzzle_oracle.check_daily(challenge.puzzle, daily.solution, daily.computer_solution)
    assert 10 <= challenge.par - weekday <= 12 and challenge.computer_moves - challenge.par <= 3
    assert measures.items() < asdict(daily.measures).items() and daily.measures.greedy_over_par > 0
    assert (challenge.par, challenge.computer_moves) == (len(daily.solution), len(daily.computer_solution))


def test_max_states_rejects_the_candidates_that_the_first_release_rejected():
    free, tight = (generate(1, 0, recipe_with(max_states=n)) for n in (40_000_000, 250_000))
    assert (free.candidate, tight.candidate) == (11, 14)
    assert tight.challenge.id == "sf1v5qvbb5j5s0sd3q3e9g8qrd1chndc"
    assert [move[-1] for move in tight.solution] == [48, 62, 8, 5, 78, 39, 52, 7, 4, 2, 3]


def test_the_settings_shape_the_puzzle():
    recipe = recipe_with(
        par=((12, 13),) * 7, sleepers=((17, 17),) * 7, goal="tip", computer_margin=(2, 2), min_chain=7
    )
    daily = generate(1, 6, recipe)
    puzzle, par, computer_moves = daily.challenge.puzzle, daily.challenge.par, daily.challenge.computer_moves
    assert (len(puzzle.sleepers), puzzle.goal, computer_moves - par) == (17, "tip", 2)
    assert par in (12, 13) and daily.measures.longest_chain >= 7
    assert puzzle_oracle.solves(puzzle, daily.solution)


def test_a_puzzle_that_is_shorter_under_the_landing_lock_is_never_published(monkeypatch):
    case = next(case for case in cases("puzzles-edge.jsonl") if "the locks differ" in case["note"])
    monkeypatch.setattr(by_length, "scatter", lambda *_: puzzle_of(case))
    anything = recipe_with(par=((6, 40),) * 7, computer_margin=(0, 40), min_chain=0, min_jumped_percent=0)
    with pytest.raises(NoPuzzle, match="a shorter solution under the landing lock: 1"):
        generate(1, 0, replace(anything, max_candidates=1))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"par": ((30, 40),) * 7}, "within max_candidates. Candidates rejected by par: 20"),
        ({"min_chain": 30}, "min_chain: "),
        ({"min_jumped_percent": 100}, "min_jumped_percent: "),
        ({"computer_margin": (20, 20)}, "computer_margin: "),
        ({"max_states": 1, "max_proofs": 1}, "within max_proofs.*max_states: 1"),
    ],
)
def test_settings_that_nothing_meets_end_with_the_test_that_failed(settings, message):
    with pytest.raises(NoPuzzle, match=f"no Wednesday puzzle.*{message}"):
        generate(1, 2, recipe_with(max_candidates=20, **settings))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"par": ((10, 12),)}, "par needs 7 bands"),
        ({"par": ((10, 12),) * 6 + ((18, 16),)}, "par for Sunday"),
        ({"sleepers": ((0, 99),) * 7}, "sleepers for Monday"),
        ({"computer_margin": (-1, 2)}, "computer_margin"),
        ({"computer_width": 0}, "computer_width must be from 1"),
        ({"generator": 3}, "generator must be from 1 to 2"),
        ({"generator": 1, "frogs": 4}, "6 frogs only"),
        ({"win_rate": (80,) * 7}, "win_rate for Monday must be from 0 to 1"),
        ({"win_rate": (0.8,)}, "win_rate needs 7 numbers"),
        ({"difficulty": ((2, 1),) * 7}, "difficulty for Monday"),
        ({"skill": float("nan")}, "skill must be from 0"),
        ({"goal": "pond"}, "unknown goal"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(BadInput, match=cause):
        Recipe(**settings)
