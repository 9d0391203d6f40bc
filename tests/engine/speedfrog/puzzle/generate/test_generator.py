from dataclasses import asdict, replace
from datetime import date, timedelta

import pytest

from engine.errors import BadInput
from engine.rng import Rng, derive
from engine.speedfrog.board import NEIGHBOURS, mirrored
from engine.speedfrog.puzzle.generate import climb
from engine.speedfrog.puzzle.generate.computer import ends_of, wastes_a_move
from engine.speedfrog.puzzle.generate.daily_puzzle import NoPuzzle
from engine.speedfrog.puzzle.generate.families import FAMILIES, Layout, is_practice_pond
from engine.speedfrog.puzzle.generate.generator import family_of, generate, practice
from engine.speedfrog.puzzle.generate.grade import grade
from engine.speedfrog.puzzle.generate.recipe import EASY, Recipe
from engine.speedfrog.puzzle.generate.themes import DESCRIBED, PROVEN
from engine.speedfrog.puzzle.generate.titles import title_of, translated
from tests.helpers import oracle, puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of

MONDAY = date(2027, 1, 4)
# With the secret "golden": a Monday and a Sunday. If they change, so must `GENERATOR`.
GOLDEN = {
    "2027-01-04": ("sf1vrxvcskn47hc67vahhm9r8g1m6544", 0.97, 0.888, "Skimming stones among the lilies"),
    "2027-01-10": ("sf16arzgjrgqxx2ce1rhbvknrk1wgkp5", 4.39, 0.288, "Homecoming behind the reeds"),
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
    graded = grade(puzzle, recipe, challenge.computer_moves)
    assert graded == (challenge.par, challenge.computer_moves, daily.difficulty, daily.win_rate, daily.themes)


def test_neighbours_differ_in_family_and_every_theme_suits_one():
    assert all(family_of(turn) != family_of(turn + 1) for turn in range(400))
    assert {theme for family in FAMILIES.values() for theme in family.themes} == {*PROVEN, *DESCRIBED}


def test_a_tuesday_shows_the_rare_theme_of_its_family():
    for seed, family, theme in (1, "ring", "springboard"), (1, "islands", "leapfrog"):
        tuesdays = (MONDAY + timedelta(days=1 + 7 * n) for n in range(5))
        day = next(day for day in tuesdays if family_of(day.toordinal()) == family)
        assert theme in generate(seed, day, Recipe()).themes


@pytest.mark.parametrize("theme", [None, *PROVEN, *DESCRIBED])
def test_no_title_repeats_within_four_weeks_even_if_all_days_have_one_theme(theme):
    titles = [title_of(turn, family_of(turn), theme, Rng(0)) for turn in range(400)]
    for language in "en", "de":
        own = [translated(title)[language] for title in titles]
        assert all(len(set(own[n : n + 29])) == 29 for n in range(370))
    assert all(translated(title)["de"] != title for title in titles)


def test_stored_titles_are_translated_and_an_editors_is_not():
    assert translated("Highway at the wall") == {"en": "Highway at the wall", "de": "Froschpfad an der Mauer"}
    assert translated("Für Ada") == {"en": "Für Ada", "de": "Für Ada"}


def test_days_and_the_bank_draw_on_different_ponds():
    days = [generate(n, MONDAY + timedelta(days=n), EASY).challenge.puzzle.sleepers for n in range(8)]
    bank = [practice(n, 7 * n).challenge.puzzle.sleepers for n in range(2)]
    assert not any(map(is_practice_pond, days)) and all(map(is_practice_pond, bank))
    assert all(is_practice_pond([*map(mirrored, pond)]) for pond in bank)
    assert practice(0, 0, taken={bank[0]}).challenge.puzzle.sleepers != bank[0]


def test_a_day_does_not_depend_on_the_solvers_limit():
    assert generate(1, MONDAY, replace(EASY, max_states=1)) == generate(1, MONDAY, EASY)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_pond_keeps_its_look_and_its_numbers_through_changes(name):
    for count in range(41):
        layout = first = Layout.drawn(rng := Rng(count), FAMILIES[name], 6, count, 2)
        for _ in range(3):
            layout = layout.changed(rng, idle=set())
            frogs, sleepers = layout.frogs, layout.sleepers
            assert len(set(sleepers)) == len(sleepers) == count and set(first.frame) <= set(sleepers)
            assert not set(frogs) & set(sleepers) and not oracle.POINTS[0] & {*frogs, *sleepers}
            if name == "mirrored" and count in (13, 15, 17):
                assert all(set(map(mirrored, pads)) == set(pads) for pads in (frogs, sleepers))
            touching = [not NEIGHBOURS[pad].isdisjoint(sleepers) for pad in sleepers]
            if count in (13, 15) and name in ("islands", "scattered"):
                assert set(touching) == {name == "islands"}


def test_the_released_keys_are_limits_even_where_they_rule_out_the_aims():
    recipe = replace(EASY, par=((7, 8),) * 7, sleepers=((12, 12),) * 7, goal="tip", min_chain=4)
    recipe = replace(recipe, difficulty=((9, 9),) * 7, computer_margin=(1, 1))
    daily = generate(1, MONDAY, replace(recipe, max_candidates=120))
    puzzle, par, computer_moves = daily.challenge.puzzle, daily.challenge.par, daily.challenge.computer_moves
    assert (len(puzzle.frogs), len(puzzle.sleepers), puzzle.goal, computer_moves - par) == (3, 12, "tip", 1)
    assert par in (7, 8) and daily.measures.longest_chain >= 4 and daily.difficulty < 9
    assert puzzle_oracle.solves(puzzle, daily.computer_solution)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"par": ((30, 40),) * 7}, "within max_candidates. Candidates rejected by par: "),
        ({"min_chain": 30}, "min_chain: "),
        ({"min_jumped_percent": 100}, "min_jumped_percent: "),
        ({"computer_margin": (40, 40), "max_proofs": 1}, "within max_proofs.*computer_margin: 1"),
    ],
)
def test_limits_that_nothing_meets_end_with_the_test_that_failed(settings, message):
    with pytest.raises(NoPuzzle, match=f"no Monday puzzle.*{message}"):
        generate(1, MONDAY, replace(EASY, max_candidates=20, **settings))


def test_a_puzzle_that_is_shorter_under_the_landing_lock_is_never_published(monkeypatch):
    case = next(case for case in cases("puzzles-edge.jsonl") if "the locks differ" in case["note"])
    monkeypatch.setattr(climb, "Puzzle", lambda *_: puzzle_of(case))
    anything = Recipe(par=((2, 40),) * 7, min_chain=0, min_jumped_percent=0, max_candidates=1, max_proofs=1)
    with pytest.raises(NoPuzzle, match="a shorter solution under the landing lock: 1"):
        generate(1, MONDAY, anything)


def test_a_family_that_the_limits_rule_out_gives_way(monkeypatch):
    tuesday, recipe = MONDAY + timedelta(days=1), replace(EASY, max_candidates=100)
    assert generate(1, tuesday, recipe).family == "walls"
    monkeypatch.setitem(FAMILIES, "walls", FAMILIES["walls"]._replace(frogs=((60,), (61,), (62,))))
    assert generate(1, tuesday, recipe).family == "scattered"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"par": ((10, 12),)}, "par needs 7 bands"),
        ({"par": ((10, 12),) * 6 + ((18, 16),)}, "par for Sunday"),
        ({"sleepers": ((0, 99),) * 7}, "sleepers for Monday"),
        ({"computer_margin": (-1, 2)}, "computer_margin"),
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
