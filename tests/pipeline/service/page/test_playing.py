"""The plain ways through the page's puzzles, solo games and Sudokus, by mouse, finger and keys."""

import pytest

from tests.helpers.known_puzzle import SOLUTION, THERE_AND_BACK
from tests.helpers.page_play import answers, begin_solo, best_move

either_device = pytest.mark.parametrize("device", ["touch", pytest.param("mouse", marks=pytest.mark.drill)])


@either_device
def test_a_solved_puzzle_is_on_the_list(play, device):
    visitor, name = play(device=device), f"<img src=x> $& {device}"
    visitor.move(THERE_AND_BACK[0])
    visitor.button("Undo")
    visitor.move(*SOLUTION[:3])
    visitor.page.reload()
    visitor.sees(".count", "3")
    visitor.expect("form.name").to_have_count(0)
    visitor.move(*SOLUTION[3:])
    visitor.sees(".result", "You beat the computer!")
    visitor.sees(".result", "Rank 1 of")
    visitor.give_name(name)
    visitor.expect(".list .own td").to_have_text(["1", name, "15"])
    visitor.sees(".share", "15 moves (computer 17, par 15)")
    entries = visitor.ask("days/today/ranking")["entries"]
    assert [(entry["name"], entry["moves"]) for entry in entries if entry["own"]] == [(name, 15)]


@either_device
def test_a_solo_game_with_an_undo(play, device):
    visitor = play("#/solo", device)
    first = game = begin_solo(visitor)
    visitor.move(game["legal"][0])
    visitor.sees(".round", "Round 2 of 160")
    visitor.button("10 points")
    visitor.agree()
    visitor.sees(".status", "cost you 10 points")
    assert visitor.pads(".frog[data-clan='0']") == sorted(first["position"]["clans"][first["seat"]])
    while not game["outcome"]:
        with visitor.page.expect_response("**/moves") as answer:
            visitor.move(best_move(game))
        game = answer.value.json()
    place, points = (game["outcome"][key][game["seat"]] for key in ("places", "points"))
    assert game["undos"] == 1
    visitor.expect(".closing .own :is(td:first-child, b)").to_have_text([str(place), str(points)])
    visitor.sees(".closing", "The game ended")
    visitor.give_name(device)
    visitor.sees("#toast", "Your name is saved")
    visitor.go("mine")
    visitor.expect("[data-board=points] .own :is(bdi, b)").to_have_text([device, str(points)])
    visitor.sees(".games", f"Place {place}, {points} points")


@either_device
def test_a_sudoku_with_check_and_hint(play, device):
    visitor = play("#/sudoku?grid=4-easy", device)
    [sudoku] = [
        one for one in visitor.ask("days/today")["sudokus"] if (one["size"], one["level"]) == (4, "easy")
    ]
    (cell, symbol), *rest = answers(sudoku["givens"])
    visitor.lay(cell, symbol % 4 + 1)
    visitor.button("Check")
    visitor.expect(".cell.wrong").to_have_attribute("data-cell", str(cell))
    visitor.lay(cell, symbol)
    visitor.page.reload()
    visitor.button("Hint")
    hinted = int(visitor.page.get_attribute(".cell.hinted", "data-cell"))
    for stone in sorted(rest, key=lambda stone: stone[0] != hinted):
        visitor.lay(*stone)
    visitor.sees(".status", "Well done!")
    visitor.press("[name=theme][value=numbers]")
    visitor.expect(f"[data-cell='{cell}']").to_have_text(str(symbol))


@either_device
def test_a_contest_with_a_wrong_stone(play, device):
    visitor = play("#/seats", device)
    for seat, name in enumerate(names := ["<i>Ada", "Bo"]):
        visitor.page.fill(f"[name=name{seat}]", name)
    visitor.button("Start the contest")
    visitor.button("Ready")
    contest = visitor.ask(f"sudoku/contests/{visitor.id}")
    first, (stone, *rest) = contest["to_move"], answers(contest["grid"])
    visitor.lay(next(cell for cell, symbol in rest if symbol != stone[1]), stone[1])
    visitor.button("Done")
    visitor.sees(".status", f"{names[first]}: 0 right, 1 wrong. {names[1 - first]} has one try")
    visitor.button("Ready")
    visitor.point(f"[data-cell='{stone[0]}']")
    visitor.button("Done")
    visitor.expect(".track b").to_have_text(["1", "0"] if first else ["0", "1"])
    visitor.button("Ready")
    for stone in rest:
        visitor.lay(*stone)
    visitor.button("Done")
    visitor.sees(".closing h2", f"{names[1 - first]} wins!")
    visitor.expect(".closing td b").to_have_text([str(len(rest) + 1), "0"])


@pytest.mark.drill
def test_the_hourglass_hands_in_the_stones_and_a_reload_keeps_them(visit):
    visitor = visit("#/seats")
    visitor.page.clock.install()
    visitor.button("Start the contest")
    visitor.button("Ready")
    visitor.lay(*answers(visitor.ask(f"sudoku/contests/{visitor.id}")["grid"])[0])
    visitor.page.reload()
    visitor.sees(".cell.laid")
    visitor.page.clock.fast_forward(61_000)
    visitor.sees(".status", "1 right!")


@pytest.mark.drill
def test_a_mouse_shows_the_way_and_the_frog_hops_along_it(visit):
    visitor = visit(reduced_motion="no-preference")
    offered = visitor.ask("days/today/moves", moves=[])
    own = {
        move[-1]: (move, n)
        for move, n in zip(offered["moves"], offered["hops"], strict=True)
        if move[0] == 88
    }
    visitor.point(".own[data-pad='88'] .ring")
    visitor.expect(".target").to_have_text([str(n or "") for _, n in own.values()])
    visitor.expect(".target .dot").to_have_count(sum(not n for _, n in own.values()))
    path, hops = max(own.values(), key=lambda pair: pair[1])
    visitor.page.mouse.move(*visitor.place(f".target[data-pad='{path[-1]}'] .ring"))
    assert visitor.page.get_attribute(".way .edge", "d").count("Q") == hops > 0
    visitor.page.evaluate(
        "document.addEventListener('click', () => { window.hop = document.getAnimations() })"
    )
    visitor.point(f".target[data-pad='{path[-1]}'] .ring")
    frames = visitor.page.evaluate(
        "hop.flatMap(one => one.effect.getKeyframes().map(frame => frame.transform))"
    )
    assert len({frame for frame in frames if frame and frame.endswith("scale(1)")}) == len(path)
    visitor.sees(".status", "Choose a frog")


def test_a_finger_draws_the_pond_nearer_and_moves_with_the_second_tap(play):
    visitor = play(device="touch")
    frog, target = ".own[data-pad='46'] .ring", ".target[data-pad='47'] .ring"
    width = visitor.page.locator(frog).bounding_box()["width"]
    visitor.point(frog)
    assert visitor.page.locator(frog).bounding_box()["width"] > 1.5 * width
    visitor.point(target)
    visitor.expect(".way").to_have_count(1)
    visitor.expect(".count").to_have_text("0")
    visitor.point(target)
    visitor.expect(".count").to_have_text("1")


def test_home_is_at_the_bottom_or_on_a_sideways_phone_at_the_left(play):
    visitor = play("#/solo", "touch")
    game = begin_solo(visitor, clans=3)  # none of which starts at the bottom of the board
    frog = f".frog[data-pad='{game['position']['clans'][game['seat']][0]}']"
    (x, y), (goal_x, goal_y) = visitor.place(frog), visitor.place(".blossom")
    assert abs(x - goal_x) < 30 and y > goal_y + 300
    visitor.page.set_viewport_size({"width": 800, "height": 370})
    visitor.expect(".pond").to_have_attribute("style", "--turn: 270deg;")
    (x, y), (goal_x, goal_y) = visitor.place(frog), visitor.place(".blossom")
    assert abs(y - goal_y) < 30 and x < goal_x - 300


def test_the_keyboard_alone_plays(play):
    visitor = play()
    visitor.sees(".own")
    for key in ["ArrowUp", "Enter", "Escape", "Enter", "ArrowRight", "ArrowRight", "Enter"]:
        visitor.page.keyboard.press(key)
    visitor.expect(".own:focus").to_have_attribute("data-pad", "47")
    visitor.page.keyboard.press("u")
    visitor.expect(".own:focus").to_have_attribute("data-pad", "46")
    visitor.open("#/sudoku?grid=4-easy")
    cell = int(visitor.page.locator(".cell:not(.fixed)").first.get_attribute("data-cell"))
    for key in ["ArrowUp", *["ArrowDown"] * (cell // 4), *["ArrowRight"] * (cell % 4), "2"]:
        visitor.page.keyboard.press(key)
    visitor.expect(".cell.laid").to_have_attribute("data-cell", str(cell))
    visitor.page.keyboard.press("Delete")
    visitor.expect(".cell.laid").to_have_count(0)


def test_late_rounds_warn_and_a_clan_without_a_move_passes(play):
    """No real game comes to this in a test's time, so the page is shown an altered one."""
    visitor = play("#/solo")
    game = begin_solo(visitor)
    assert visitor.pads(".stuck") == game["stuck"]
    visitor.page.keyboard.press("r")
    visitor.sees(".suggested")
    visitor.expect(".round.bad, .warning, button:has-text('Pass'):visible").to_have_count(0)
    frogs = game["position"]["clans"][game["seat"]]
    walled_in = game | {"round": 140, "warning": True, "legal": [], "hops": [], "stuck": frogs}
    visitor.context.route(f"**/games/{game['id']}", lambda route: route.fulfill(json=walled_in))
    visitor.context.route("**/moves", lambda route: route.fulfill(json=game))
    visitor.reopen()
    visitor.sees(".round.bad", "Round 140 of 160")
    visitor.sees(".warning", "21 rounds")
    assert visitor.pads(".stuck") == sorted(frogs)
    with visitor.page.expect_request("**/moves") as request:
        visitor.button("Pass")
    assert request.value.post_data_json == {"move": [], "turn": game["turn"]}
    visitor.button("Resign")
    visitor.agree()
    visitor.sees(".closing", "because you resigned")


def test_a_past_day_plays_its_solutions(play):
    visitor = play()
    visitor.button("Past days")
    visitor.press(".calendar a")
    visitor.button("Computer: 17 moves")
    visitor.press(".steps button:last-child")
    visitor.sees(".status", "Move 17 of 17")
    assert max(visitor.pads(".frog")) < 10
