"""Each press does what it was meant to do, and does it once."""

import pytest

from tests.helpers.page_play import answers, begin_solo, easy_sudoku

pytestmark = pytest.mark.drill


def double_tap(visitor, selector):
    visitor.page.locator(selector).scroll_into_view_if_needed()
    place = visitor.place(selector)
    visitor.page.touchscreen.tap(*place)
    visitor.page.wait_for_timeout(150)
    visitor.page.touchscreen.tap(*place)


def test_after_a_hint_each_stone_lands_where_it_was_meant(play):
    visitor = play("#/sudoku?grid=4-easy", "touch")
    visitor.button("Hint")
    hinted = int(visitor.page.get_attribute(".cell.hinted", "data-cell"))
    stones = sorted(easy_sudoku(visitor), key=lambda stone: stone[0] != hinted)[:3]
    for cell, symbol in stones:
        visitor.point(f"[data-symbol='{symbol}']")
        visitor.point(f"[data-cell='{cell}']")
    visitor.button("Check")
    visitor.sees(".status", "All right so far")
    assert sorted(
        int(cell.get_attribute("data-cell")) for cell in visitor.page.locator(".laid").all()
    ) == sorted(dict(stones))


def test_a_double_tap_on_done_does_not_start_the_next_minute(play):
    visitor = play("#/seats", "touch")
    visitor.button("Start the contest")
    visitor.button("Ready")
    visitor.lay(*answers(visitor.ask(f"sudoku/contests/{visitor.id}")["grid"])[0])
    double_tap(visitor, ".tools .main")
    visitor.sees(".status", "1 right!")
    visitor.sees(".tools .main[aria-disabled=false]", "Ready")


def test_a_double_tap_on_play_again_begins_one_game_even_if_its_answer_is_lost(play):
    visitor = play("#/solo", "touch")
    begin_solo(visitor)
    visitor.button("Resign")
    visitor.agree()
    visitor.sees(".closing form.name")
    visitor.fail("**/games", "lose", times=1)
    double_tap(visitor, ".closing .main")
    visitor.sees(".status", "Your turn")
    assert len(visitor.ask("games")["games"]) == 2
