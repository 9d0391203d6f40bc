from dataclasses import asdict, replace
from datetime import date, timedelta
from itertools import pairwise

import pytest

from engine.rng import Rng, derive
from engine.speedfrog.board import mirrored
from engine.speedfrog.puzzle.generate import by_difficulty
from engine.speedfrog.puzzle.generate.beams import beam_path
from engine.speedfrog.puzzle.generate.by_difficulty import family_of
from engine.speedfrog.puzzle.generate.computer import ends_of, wastes_a_move
from engine.speedfrog.puzzle.generate.daily_puzzle import NoPuzzle
from engine.speedfrog.puzzle.generate.families import FAMILIES, Layout
from engine.speedfrog.puzzle.generate.generator import generate
from engine.speedfrog.puzzle.generate.recipe import EASY, Recipe
from engine.speedfrog.puzzle.solver.bidirectional.search import Search
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from tests.helpers import oracle, puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of

MONDAY = date(2027, 1, 4)
# With the secret "golden": a Monday and a Sunday. A change that gives other puzzles needs a new generator.
GOLDEN = {
    "2027-01-04": ("sf11141hskjkkt2qk947t12z8f1cy9rz", 1.03, 0.888, "Highway on the open pond"),
    "2027-01-10": ("sf195wkcqgsc8y6s9k3tg8rk1w3t48", 4.62, 0.319, "Quiet start at the wall"),
}


@pytest.mark.parametrize("text", GOLDEN)
def test_a_date_gives_its_pinned_puzzle_which_keeps_every_promise(text):
    day, recipe = date.fromisoformat(text), Recipe()
    daily = generate(derive("golden", "speedfrog", text), day, recipe)
    challenge, puzzle = daily.challenge, daily.challenge.puzzle
    assert (challenge.id, daily.difficulty, daily.win_rate, daily.title) == GOLDEN[text]
    measures = puzzle_oracle.check_daily(puzzle, daily.solution, daily.computer_solution)
    assert measures.items() < asdict(daily.measures).items()
    assert len(daily.solution) == challenge.par <= len(daily.computer_solution) - 2
    assert not wastes_a_move(puzzle, ends_of(daily.computer_solution))
    least, most = recipe.difficulty[day.weekday()]
    assert least <= daily.difficulty <= most
    assert daily.win_rate == pytest.approx(recipe.win_rate[day.weekday()], abs=0.06)
    assert set(FAMILIES[daily.family].themes or daily.themes).intersection(daily.themes)


def test_neighbours_differ_in_family_and_any_five_days_aim_at_four_themes():
    families = [family_of(MONDAY + timedelta(days=n)) for n in range(400)]
    assert all(one != other for one, other in pairwise(families))
    for n in range(395):
        aims = [set(FAMILIES[name].themes) for name in families[n : n + 5] if FAMILIES[name].themes]
        assert len(aims) >= 4 and sum(map(len, aims)) == len(set().union(*aims))


@pytest.mark.parametrize("name", FAMILIES)
def test_a_pond_keeps_its_look_and_its_numbers_through_changes(name):
    for count in range(41):
        layout = first = Layout.drawn(rng := Rng(count), FAMILIES[name], 6, count, 2)
        for _ in range(3):
            layout = layout.changed(rng, idle=())
            frogs, sleepers = layout.frogs, layout.sleepers
            assert len(set(sleepers)) == len(sleepers) == count and set(first.frame) <= set(sleepers)
            assert not set(frogs) & set(sleepers) and not oracle.POINTS[0] & {*frogs, *sleepers}
            if name == "mirrored" and 14 <= count <= 18:
                assert all(set(map(mirrored, pads)) == set(pads) for pads in (frogs, sleepers))


def test_the_released_keys_are_limits_even_where_they_rule_out_the_aims():
    recipe = replace(EASY, par=((7, 8),) * 7, sleepers=((12, 12),) * 7, goal="tip", min_chain=4)
    recipe = replace(recipe, difficulty=((9, 9),) * 7, computer_width=1, computer_margin=(1, 1))
    daily = generate(1, MONDAY, replace(recipe, max_candidates=120))
    puzzle, par, computer_moves = daily.challenge.puzzle, daily.challenge.par, daily.challenge.computer_moves
    assert (len(puzzle.frogs), len(puzzle.sleepers), puzzle.goal, computer_moves - par) == (3, 12, "tip", 1)
    assert par in (7, 8) and daily.measures.longest_chain >= 4 and daily.difficulty < 9
    assert computer_moves == len(beam_path(Search(puzzle, MemoryBudget()), 1)) - 1
    assert puzzle_oracle.solves(puzzle, daily.computer_solution)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"par": ((30, 40),) * 7}, "within max_candidates. Candidates rejected by par: "),
        ({"min_chain": 30}, "min_chain: "),
        ({"computer_margin": (30, 30), "computer_width": 8}, "computer_margin: "),
        ({"max_states": 1, "max_proofs": 1}, "within max_proofs.*max_states: 1"),
    ],
)
def test_limits_that_nothing_meets_end_with_the_test_that_failed(settings, message):
    with pytest.raises(NoPuzzle, match=f"no Monday puzzle.*{message}"):
        generate(1, MONDAY, replace(EASY, max_candidates=20, **settings))


def test_a_puzzle_that_is_shorter_under_the_landing_lock_is_never_published(monkeypatch):
    case = next(case for case in cases("puzzles-edge.jsonl") if "the locks differ" in case["note"])
    monkeypatch.setattr(by_difficulty, "Puzzle", lambda *_: puzzle_of(case))
    anything = Recipe(par=((2, 40),) * 7, min_chain=0, min_jumped_percent=0, max_candidates=1, max_proofs=1)
    with pytest.raises(NoPuzzle, match="a shorter solution under the landing lock: 1"):
        generate(1, MONDAY, anything)


def test_a_family_that_the_limits_rule_out_gives_way(monkeypatch):
    tuesday, recipe = MONDAY + timedelta(days=1), replace(EASY, max_candidates=100)
    assert generate(1, tuesday, recipe).family == "walls"
    monkeypatch.setitem(FAMILIES, "walls", FAMILIES["walls"]._replace(frogs=[(60,), (61,), (62,)]))
    assert generate(1, tuesday, recipe).family == "scattered"
