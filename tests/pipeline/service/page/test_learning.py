"""The tutorial, the rules and practice."""

import pytest

from pipeline.games.speedfrog.bank import store_puzzles
from pipeline.games.speedfrog.tables import TRACKS
from pipeline.store.store import Store
from tests.helpers import oracle
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, THERE_AND_BACK
from tests.helpers.serving import DAY, OTHER, other_puzzle

pytestmark = pytest.mark.drill

LESSONS = {"A step": (112, 104), "A jump": (104, 81), "A chain": (81, 39), "The goal": (39, 5)}


def test_a_first_visit_offers_a_tutorial_whose_moves_follow_the_rules(visit):
    visitor = visit(device="touch", newcomer=True)
    visitor.button("Learn it in a minute")
    visitor.move((112, 111))
    visitor.sees(".status", "Choose the frog again")
    for title, (origin, destination) in LESSONS.items():
        visitor.sees("h1", title)
        visitor.point(f".own[data-pad='{origin}'] .ring")
        legal = oracle.moves(visitor.pads(".frog"), visitor.pads(".pond [role=img]"), oracle.POINTS[0])
        lit = visitor.page.locator(".target").evaluate_all(
            "all => all.map(one => [+one.dataset.pad, +one.textContent])"
        )
        assert dict(lit) == {to: hops for (start, to), hops in legal.items() if start == origin}
        for _ in range(2):
            visitor.point(f".target[data-pad='{destination}'] .ring")
    visitor.sees("h1", "All your frogs are home")
    assert set(visitor.pads(".frog")) <= set(oracle.POINTS[0])
    visitor.button("To today")
    visitor.sees(".date", "Today")
    visitor.expect("#notice p").to_have_count(0)


def test_the_rules_and_the_tips_are_one_tap_away_on_every_screen(play):
    visitor = play(device="touch")
    for screen in ["puzzle", "days", "practice", "friends", "solo", "mine", "sudoku", "seats"]:
        visitor.open(f"#/{screen}").page.reload()  # or the next tap could count as half of a double tap
        visitor.button("Rules")
        is_sudoku = screen in ("sudoku", "seats")
        visitor.sees("dialog h2", "Sudoku Junior" if is_sudoku else "Speedfrog")
        visitor.expect("dialog .tips li:visible").to_have_count(0 if is_sudoku else 3)
        visitor.page.keyboard.press("Escape")


def test_practice_goes_on_by_difficulty_and_theme_and_has_hints(visit, own_site, data):
    small = {key: value for key, value in other_puzzle(DAY).items() if key != "date"}
    large = {
        "id": CHALLENGE.id,
        "frogs": CHALLENGE.puzzle.frogs,
        "sleepers": CHALLENGE.puzzle.sleepers,
        "goal": "point",
    }
    large |= {
        "par": 15,
        "solution": SOLUTION,
        "computer_moves": 17,
        "computer_solution": THERE_AND_BACK + SOLUTION,
    }
    with Store(data).writing("test") as writer:
        store_puzzles(
            writer,
            [
                small | {"number": 0, "difficulty": 0.1, "themes": []},
                large | {"number": 1, "difficulty": 9.0, "themes": ["ladder"]},
            ],
        )
    visitor = visit("#/practice", site=own_site())
    visitor.page.select_option("[name=difficulty]", "easy")
    visitor.sees(".own[data-pad='14']")
    assert visitor.id == OTHER.id
    visitor.button("Hint")
    visitor.point(".suggested .ring")
    visitor.sees(".result", "That is par")
    visitor.has_sent_all()
    visitor.page.select_option("[name=theme]", "detour")
    visitor.sees("#notice", "No practice puzzle has both")
    visitor.page.select_option("[name=difficulty]", "")
    visitor.page.select_option("[name=theme]", "ladder")
    visitor.move(SOLUTION[0])
    visitor.go("puzzle")
    visitor.button("Practice")
    visitor.sees(".date", "Practice")
    visitor.expect(".count").to_have_text("1")


def test_a_german_share_line_names_the_track_in_german(visit, own_site, data):
    with Store(data).writing("test") as writer:
        writer.add(TRACKS, [other_puzzle(DAY) | {"track": "easy"}])
    visitor = visit("#/puzzle?track=easy", site=own_site(), locale="de-DE")
    visitor.move((14, 6))
    visitor.sees(".share", "(Leicht)")
