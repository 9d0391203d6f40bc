"""What the page says about a day is true: at midnight, after a veto, with help, and when it has no puzzle."""

import shutil
import time
from datetime import timedelta

import pytest

from pipeline.games.speedfrog.tables import PUZZLES, TRACKS
from pipeline.store.store import Store
from tests.helpers.known_puzzle import SOLUTION
from tests.helpers.page_play import all_but_the_last_move, attempts_of, solve_day
from tests.helpers.serving import DAY, other_puzzle, solution

pytestmark = pytest.mark.drill

YESTERDAY = DAY - timedelta(1)


@pytest.mark.parametrize("outage", [True, False])
def test_the_screen_follows_the_servers_midnight(visit, own_site, outage):
    visitor = visit(site=(site := own_site()))
    all_but_the_last_move(visitor, detours=1)
    visitor.sees(".date", "Today")
    if outage:
        visitor.fail("**/v1/**")
        visitor.move(SOLUTION[-1])
    site.skip(86_400)
    visitor.mend()
    visitor.sees("#notice", "A new day has begun")
    visitor.expect(".date").to_have_text("Saturday, 27 March 2027")
    if not outage:
        visitor.move(SOLUTION[-1])
    visitor.sees(".result", "list is closed")
    visitor.has_sent_all()
    visitor.expect("#notice :text('after midnight')").to_have_count(int(outage))
    visitor.button("To today")
    visitor.sees(".date", "Today · Sunday 28 March")


def test_a_device_clock_that_runs_fast_closes_nothing(visit):
    visitor = visit("#/solo")
    visitor.page.clock.install(time=time.mktime(DAY.timetuple()))
    visitor.go("puzzle")
    visitor.sees(".own")
    with visitor.page.expect_response(f"**/days/{DAY}"):
        visitor.page.clock.fast_forward(2 * 86_400_000)
    visitor.move(SOLUTION[0])
    visitor.sees(".status", "Choose a frog")
    visitor.sees(".date", "Today")
    visitor.expect("#notice p").to_have_count(0)


def test_the_result_has_the_histogram_the_streak_and_practice(visit, own_site):
    site = own_site()
    for n, extra in enumerate([0, 1, 1, 6]):
        site.ask("days/today/attempts", f"other{n}", moves=solution(extra))
    solve_day(visitor := visit(site=site), detours=1)
    visitor.sees(".result", "Rank 2 of 5")
    visitor.expect(".histogram .bar").to_have_text(["1", "", "3", *[""] * 5, "1"])
    visitor.expect(".own-bar b").to_have_text("17")
    site.skip(86_400)
    visitor.reopen()
    solve_day(visitor, day=DAY + timedelta(1))
    visitor.sees(".streak", "2 days in a row")
    visitor.sees(".result .suggestion", "recovery code")
    visitor.sees(".result a[href='#/practice']")


def test_the_open_day_says_why_it_has_no_hint_and_offers_practice(play):
    visitor = play()
    visitor.button("Hint")
    visitor.sees("dialog", "hints and reviews open at midnight")
    visitor.agree()
    visitor.sees(".empty", "no practice puzzles yet")


def test_the_share_line_describes_the_attempt(play):
    visitor = play(f"#/puzzle?day={YESTERDAY}")
    solve_day(visitor, detours=1, day=YESTERDAY)
    visitor.sees(".share", "17 moves (computer")
    visitor.button("Review")
    visitor.sees(".status", "of 17. The dotted way lost")
    visitor.button("Close")
    visitor.sees(".share", "17 moves (computer")
    visitor.button("Undo")
    visitor.move(SOLUTION[-1])
    visitor.sees(".share", "17 moves with help")


def test_help_that_a_site_allows_says_its_price_first(visit, own_site):
    visitor = visit(site=own_site(guest_hints=True), locale="de-AT")
    all_but_the_last_move(visitor)
    for help in ("Analyse", "Rat"):
        visitor.press(f".toolbar :text-is('{help}')")
        visitor.sees("dialog", "aus der Tagesliste")
        visitor.button("Abbrechen")
    assert visitor.saved("player") is None
    visitor.press(".language")
    visitor.button("Hint")
    visitor.agree()
    visitor.point(".suggested .ring")
    visitor.sees(".result", "stay off today")
    visitor.has_sent_all()
    visitor.expect("form.name").to_have_count(0)
    assert visitor.ask("days/today/ranking")["entries"] == []


def test_a_forced_veto_is_explained_and_ticks_nothing(visit, own_site, data):
    solve_day(visitor := visit(site=own_site()))
    visitor.sees(".result", "Rank 1")
    all_but_the_last_move(visitor, detours=1)
    with Store(data).writing("test") as writer:
        writer.replace(PUZZLES, [other_puzzle(DAY)], by=["date"])
    visitor.move(SOLUTION[-1])
    visitor.sees("#notice", "has been given another puzzle, with a new list")
    visitor.sees("#notice", "Your solution for 27 March could not be listed")
    visitor.expect(".frog").to_have_attribute("data-pad", "14")
    visitor.button("Past days")
    visitor.sees(".calendar")
    visitor.expect(".calendar .solved").to_have_count(0)


def test_a_newcomers_past_day_is_counted(play):
    solve_day(visitor := play(f"#/puzzle?day={YESTERDAY}"), day=YESTERDAY)
    visitor.has_sent_all()
    assert attempts_of(visitor) == [15]
    visitor.expect("#notice p").to_have_count(0)
    visitor.go("mine")
    visitor.sees(".games", "Friday, 26 March")


def test_a_site_without_guests_asks_for_no_name(visit, own_site):
    solve_day(visitor := visit(site=own_site(guests=False)))
    visitor.sees(".result", "keeps no results of guests")
    visitor.expect("form.name, #notice p").to_have_count(0)
    visitor.button("Past days")
    visitor.sees(".calendar .solved", "15")
    visitor.go("solo")
    visitor.button("Start the game")
    visitor.sees("#notice", "takes no guests")


def test_what_a_site_lacks_is_said_in_plain_words(visit, own_site, stocked, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    visitor = visit(site=own_site(empty))
    visitor.sees(".empty", "There are no puzzles yet")
    visitor.expect("pre").to_be_hidden()
    visitor.press("summary")
    visitor.sees("pre", "speedfrog nightly")
    shutil.copytree(stocked, empty, dirs_exist_ok=True)
    with Store(empty).writing("test") as writer:
        writer.add(TRACKS, [other_puzzle(DAY) | {"track": "easy"}])
    visitor.button("Look again")
    visitor.sees(".own")
    visitor.open("#/puzzle?track=Easy").sees(".own[data-pad='14']")
    for address, words in {
        "puzzle?track=nothing": "no such series",
        f"puzzle?day={DAY + timedelta(1)}": "has not come yet",
        f"sudoku?day={DAY + timedelta(1)}": "no Sudokus for this day",
    }.items():
        visitor.open(f"#/{address}").sees(".empty", words)
        visitor.expect("pre").to_have_count(0)
