"""Nothing is lost to an outage, a fault, another screen, a reload or a second tab."""

import random
from collections import Counter
from datetime import timedelta

import pytest

from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, THERE_AND_BACK
from tests.helpers.page_play import (
    all_but_the_last_move,
    answers,
    attempts_of,
    begin_solo,
    easy_sudoku,
    sign_in,
    solve_day,
)
from tests.helpers.serving import DAY

API = "**/v1/**"


@pytest.mark.drill
def test_a_solution_outlasts_an_outage_and_another_screen(visit, own_site):
    visitor = visit(site=(site := own_site()))
    all_but_the_last_move(visitor)
    site.stop()
    visitor.move(SOLUTION[-1])
    visitor.sees("#notice", "The server does not answer. Your moves are kept")
    visitor.go("sudoku")
    site.start()
    visitor.has_sent_all()
    assert [entry["moves"] for entry in site.ask("days/today/ranking")["entries"]] == [15]
    visitor.expect("#notice p").to_have_count(0)


@pytest.mark.drill
def test_a_restart_during_the_last_hop_keeps_the_solution(visit):
    visitor = visit(reduced_motion="no-preference")
    all_but_the_last_move(visitor)
    visitor.page.evaluate(
        """document.querySelector('.pond').addEventListener('click', () => {
          if (document.querySelector('.count').textContent !== '15') return;
          document.querySelector('[title=N]').click()
        })"""
    )
    visitor.move(SOLUTION[-1])
    visitor.sees(".list .own", "15")
    visitor.expect(".count").to_have_text("0")


@pytest.mark.parametrize("how", [500, "lose"])
def test_a_solution_is_sent_again_after_a_fault_and_the_notice_goes(play, how):
    visitor = play()
    visitor.fail("**/attempts", how)
    solve_day(visitor)
    visitor.sees("#notice", "the page keeps trying")
    visitor.sees(".result", "on its way")
    visitor.mend()
    visitor.sees(".result", "Rank 1")
    visitor.expect("#notice p, .result :text('on its way')").to_have_count(0)
    assert attempts_of(visitor) == [15]


@pytest.mark.drill
def test_a_solo_move_outlasts_a_closed_tab(play):
    visitor = play("#/solo")
    game = begin_solo(visitor)
    tab = visitor.new_tab(f"#/game?id={game['id']}")
    visitor.fail("**/moves")
    tab.move(game["legal"][0])
    tab.sees("#notice", "Your moves are kept")
    tab.page.close()
    visitor.mend()
    visitor.sees(".round", "Round 2 of")
    assert visitor.ask(f"games/{game['id']}")["moves"][game["turn"]] == game["legal"][0]


def test_a_move_whose_answer_is_lost_is_made_once_and_not_called_lost(play):
    visitor = play("#/solo")
    game = begin_solo(visitor)
    visitor.fail("**/moves", "lose", times=1)
    visitor.move(game["legal"][0])
    visitor.sees(".round", "Round 2 of")
    visitor.sees(".status", "Your turn")
    visitor.expect("#notice p").to_have_count(0)
    assert visitor.ask(f"games/{game['id']}")["turn"] == game["turn"] + 2


@pytest.mark.drill
def test_a_browser_that_cannot_save_says_so(visit):
    visitor = visit()
    all_but_the_last_move(visitor)
    visitor.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    visitor.fail("**/attempts")
    visitor.move(SOLUTION[-1])
    visitor.sees("#notice", "cannot save your moves, so keep the page open")
    visitor.sees(".result", "keep the page open")
    visitor.mend()
    visitor.sees(".result", "Rank 1")


@pytest.mark.drill
def test_an_erasure_outlasts_an_outage_and_signs_nobody_up_again(play, site):
    visitor = play()
    sign_in(site, visitor, "Erased")
    solve_day(visitor)
    visitor.sees(".list .own", "Erased")
    other = visitor.new_tab()
    other.sees(".list .own")
    visitor.go("mine")
    visitor.button("Erase my data")
    visitor.fail("**/players/me")
    visitor.agree()
    visitor.sees("#notice", "being erased")
    visitor.go("puzzle")
    other.sees(".count", "0")
    assert "Erased" in str(site.ask("days/today/ranking"))
    visitor.mend()
    visitor.sees("#notice", "Your data has been erased")
    visitor.expect("#notice :text('being erased')").to_have_count(0)
    other.go("mine")
    other.sees(".account", "You need no sign-up")
    assert "Erased" not in str(site.ask("days/today/ranking?limit=500")) and visitor.saved("player") is None


@pytest.mark.drill
def test_a_refused_token_is_kept_with_what_waits_for_it(visit, site):
    visitor = visit()
    guest = sign_in(site, visitor)
    visitor.fail("**/attempts", 401)
    solve_day(visitor)
    visitor.sees("#notice", "does not recognise you")
    assert visitor.saved("player")["token"] == guest["token"]
    visitor.mend()
    visitor.page.reload()
    visitor.sees(".list .own", "Mia")


@pytest.mark.drill
def test_a_guest_whom_the_server_has_lost_chooses_to_begin_anew(visit):
    visitor = visit()
    visitor.store({"player": {"token": "unknown"}})
    solve_day(visitor)
    visitor.sees(".result", "You beat the computer")
    visitor.button("What now?")
    visitor.button("Begin as a new player")
    assert visitor.saved("player")["token"] == "unknown"
    visitor.agree()
    visitor.has_sent_all()
    assert attempts_of(visitor) == [15]
    visitor.expect("#notice p").to_have_count(0)


def test_two_tabs_share_a_puzzle_and_a_sudoku(play):
    visitor = play()
    older = visitor.new_tab()
    older.sees(".own")
    solve_day(visitor)
    older.sees(".count", "15")
    older.button("Undo")
    visitor.sees(".count", "14")
    visitor.has_sent_all()
    assert attempts_of(visitor) == [15] and visitor.saved(f"attempt.{DAY}.")["fewest"] == 15
    stones = easy_sudoku(visitor)[:2]
    for tab in (visitor, older):
        tab.open("#/sudoku?grid=4-easy").sees(".cell")
    for tab, stone in zip((visitor, older), stones, strict=True):
        tab.lay(*stone)
        visitor.sees(f".laid[data-cell='{stone[0]}']")
        older.sees(f".laid[data-cell='{stone[0]}']")
    visitor.expect(".cell.laid").to_have_count(2)


@pytest.mark.parametrize("action", ["10 points", "Resign"])
def test_a_stale_solo_game_catches_up_and_says_so(play, action):
    visitor = play("#/solo")
    game = begin_solo(visitor)
    visitor.move(game["legal"][0])
    visitor.sees(".round", "Round 2")
    game = visitor.ask(f"games/{game['id']}")
    visitor.ask(f"games/{game['id']}/moves", move=game["legal"][0], turn=game["turn"])
    visitor.button(action)
    visitor.agree()
    visitor.sees(".status", "This game has moved on")
    visitor.sees(".round", "Round 3")
    game = visitor.ask(f"games/{game['id']}")
    assert (game["undos"], game["outcome"]) == (0, None)


@pytest.mark.drill
def test_a_contests_stones_count_as_they_are_laid(visit, own_site):
    visitor = visit("#/seats", site=(site := own_site()))
    visitor.button("Start the contest")
    visitor.button("Ready")
    contest = site.ask(path := f"sudoku/contests/{visitor.id}")
    for stone in answers(contest["grid"])[:3]:
        visitor.lay(*stone)
    visitor.has_sent_all()
    visitor.fail(API)
    visitor.lay(*answers(contest["grid"])[3])
    visitor.button("Done")
    visitor.go("solo")
    site.skip(200)
    visitor.mend()
    visitor.has_sent_all()
    assert site.ask(path)["points"][contest["to_move"]] == 3
    visitor.sees("#notice", "Some of your stones reached the server after your turn")
    visitor.press("#notice .close")

    visitor.open(f"#/contest?id={contest['id']}").button("Ready")
    visitor.lay(*answers(site.ask(path)["grid"])[0])
    visitor.go("solo")
    visitor.has_sent_all()
    site.skip(200)
    visitor.page.go_back()
    visitor.sees(".status", "1 right!")
    visitor.expect("#notice p").to_have_count(0)


def test_what_the_released_page_left_in_a_browser_still_opens(visit, site):
    visitor, guest = visit(), site.ask("players", name="Old")
    game = site.ask("games", guest, rules={"frogs": 6}, bots=["greedy"])
    contest = site.ask("sudoku/contests", level="easy", pause=20)
    (cell, symbol), *_ = answers(contest["grid"])
    [givens] = [
        one["givens"]
        for one in site.ask("days/today")["sudokus"]
        if (one["size"], one["level"]) == (4, "easy")
    ]
    attempt = {"moves": SOLUTION[:2], "fewest": 15, "unsent": SOLUTION, "date": str(DAY), "track": None}
    visitor.store(
        {
            "player": {"token": guest["token"], "name": "Old"},
            f"attempt.{DAY}.": attempt | {"id": CHALLENGE.id},
            f"move.{game['id']}": {"move": game["legal"][0], "turn": game["turn"]},
            "contest": {"id": contest["id"], "turn": 0, "laid": {cell: symbol}, "begins": 1, "ends": 2},
            f"sudoku.{givens}": {"laid": {givens.index("0"): 1}, "solved": False},
            "solo": {"rules": {"clans": 3, "frogs": 6}, "bots": ["level7", "easy"]},
            "theme": "numbers",
            "grid": "4-easy",
        }
    )
    visitor.page.reload()
    visitor.sees(".count", "2")
    visitor.sees(".list .own", "Old")
    visitor.has_sent_all()
    assert site.ask(f"games/{game['id']}", guest)["moves"][game["turn"]] == game["legal"][0]
    visitor.go("sudoku")
    visitor.expect(".cell.laid").to_have_text("1")
    visitor.go("solo")
    visitor.expect("[name=rival0]").to_have_value("level7")
    visitor.open(f"#/contest?id={contest['id']}").sees(".status", "1 right!")


TROUBLES = ["outage", "500", "lost answers", "screen", "reload", "other tab", "mend"]


@pytest.mark.parametrize("seed", range(1, 5))
@pytest.mark.drill
def test_every_solution_arrives_once_or_the_player_is_told(visit, own_site, seed):
    """Troubles come before and after each last move. Midnight passes while a solution waits."""
    rng, site = random.Random(seed), own_site()
    tabs = [visitor := visit(site=site), visitor.new_tab("#/solo")]
    troubles = rng.sample(TROUBLES * 2, 2 * len(TROUBLES))
    solved, late, is_up, today = [], set(), True, DAY

    def mend():
        nonlocal is_up
        if not is_up:
            site.start()
        is_up = True
        tabs[0].mend()

    def suffer(trouble):
        nonlocal is_up
        if trouble == "outage" and is_up:
            site.stop()
            is_up = False
        elif trouble == "500" or (trouble == "lost answers" and is_up):
            tabs[0].fail("**/attempts", 500 if trouble == "500" else "lose", times=rng.randint(1, 3))
        elif trouble == "screen":
            tabs[0].go(rng.choice(["solo", "sudoku", "mine"]))
        elif trouble == "reload" and is_up:
            tabs[0].page.reload()
        elif trouble == "other tab":
            tabs.reverse()
        elif trouble == "mend":
            mend()

    for detours in range(5):
        tab = tabs[0].open(f"#/puzzle?day={today}")
        all_but_the_last_move(tab, detours, today)
        before = rng.choice(["outage", "500", "lost answers"])
        suffer("outage" if detours == 2 else before)
        for kind, pad in zip(("own", "target"), SOLUTION[-1], strict=True):
            tab.page.press(f".{kind}[data-pad='{pad}']", "Enter")  # a notice may move the board under a click
        tab.sees(".status", "Solved")
        solved.append((str(today), len(THERE_AND_BACK * detours + SOLUTION)))
        if detours == 2:
            site.skip(86_400)
            late.add(solved[-1])
            today += timedelta(1)
        for trouble in troubles[3 * detours : 3 * detours + 3]:
            suffer(trouble)
        if not is_up:
            site.start()
            is_up = True
    mend()
    tabs[0].has_sent_all()
    stored = tabs[0].ask("players/me/export")["attempts"]
    assert Counter((one["date"], one["moves"]) for one in stored) == Counter(solved)
    assert late <= {(one["date"], one["moves"]) for one in stored if one["late"]}
    assert site.ask(f"days/{today}/ranking")["players"] == 1
    tabs[0].page.reload()
    tabs[0].sees("#notice", "Your solution for 27 March reached the server after midnight")
