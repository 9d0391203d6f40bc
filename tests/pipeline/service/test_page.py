"""The page in Chromium: against the real command, or a server in a thread where a test needs its clock."""

import shutil
from datetime import timedelta

import pytest

from engine.api import Position, Rules
from engine.game import BotSpec
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.puzzle.hints import Coach, Hint, ReviewedMove
from engine.sudoku.grid import Grid
from engine.sudoku.solver import solve
from pipeline.inputs import dates
from tests.helpers.browsing import DEVICES, Visitor, listening
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, THERE_AND_BACK, stock
from tests.helpers.serving import DAY, NOON, served

either_device = pytest.mark.parametrize("device", DEVICES)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    days = [dates.today("Europe/Berlin") + timedelta(n) for n in (-1, 0, 1)]
    with served(stock(tmp_path_factory.mktemp("page"), days)) as (_, address):
        yield address


@pytest.fixture
def visit(browser):
    """Every visit ends with a look at the console. `fails` allows the lines of refused requests."""
    visitors = []

    def visit(url, address="", device="mouse", fails=False, **options):
        visitors.append((visitor := Visitor(browser, url, device, **options), fails))
        return visitor.open(address)

    yield visit
    for visitor, fails in visitors:
        visitor.context.close()
        assert [line for line in visitor.errors if not (fails and "Failed to load resource" in line)] == []


@pytest.fixture(scope="module")
def regulars(browser, url):
    return {device: Visitor(browser, url, device).open() for device in DEVICES}


@pytest.fixture
def play(regulars):
    """As `visit`, on the real command and in a tab that is open already."""
    yield lambda address="", device="mouse": regulars[device].start_afresh(address)
    for visitor in regulars.values():
        errors, visitor.errors[:] = visitor.errors[:], []
        assert errors == []


def resume(visitor, moves, day=DAY):
    """Spare a test the clicks that others have tried."""
    attempt = {"id": CHALLENGE.id, "moves": moves}
    visitor.page.evaluate(
        f"saved => localStorage['speedfrog.attempt.{day}.'] = JSON.stringify(saved)", attempt
    )
    visitor.page.reload()
    visitor.sees(".count", str(len(moves)))


def begin_solo(visitor, clans=2):
    visitor.press(f"[name=clans][value='{clans}']")
    visitor.press("[name=frogs][value='6']")
    visitor.page.select_option("[name=rival0]", "greedy")
    visitor.button("Start the game")
    visitor.sees(".status", "Your turn")
    return visitor.ask(f"games/{visitor.id}")


def answers(grid):
    cells, right = Grid.parse(grid).cells, solve(Grid.parse(grid)).solution.cells
    return [(cell, symbol) for cell, symbol in enumerate(right) if not cells[cell]]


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
    visitor.give_name(name)
    visitor.sees(".result", "Rank 1 of")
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
        position = Position(game["position"]["clans"], game["seat"], Rules(**game["rules"]))
        with visitor.page.expect_response("**/moves") as answer:
            visitor.move(choose(make_bot(BotSpec("medium")), position))
        game = answer.value.json()
    place, points = (game["outcome"][key][game["seat"]] for key in ("places", "points"))
    assert game["undos"] == 1
    visitor.expect(".closing .own :is(td:first-child, b)").to_have_text([str(place), str(points)])
    visitor.sees(".closing", "The game ended")
    visitor.give_name(device)
    visitor.sees(".closing", f"listed as {device}")
    visitor.press("nav [href='#/mine']")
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


def test_the_hourglass_hands_in_the_stones_and_a_reload_keeps_them(visit, url):
    visitor = visit(url, "#/seats")
    visitor.page.clock.install()
    visitor.button("Start the contest")
    visitor.button("Ready")
    visitor.lay(*answers(visitor.ask(f"sudoku/contests/{visitor.id}")["grid"])[0])
    visitor.page.reload()
    visitor.sees(".cell.laid")
    visitor.page.clock.fast_forward(61_000)
    visitor.sees(".status", "1 right!")


def test_a_mouse_shows_the_way_and_the_frog_hops_along_it(visit, url):
    visitor = visit(url, reduced_motion="no-preference")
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
    visitor = play("#/solo")
    game = begin_solo(visitor)
    assert visitor.pads(".stuck") == game["stuck"]
    visitor.page.keyboard.press("r")
    visitor.sees(".suggested")
    visitor.expect(".round.bad, .warning, button:has-text('Pass'):visible").to_have_count(0)
    frogs = game["position"]["clans"][game["seat"]]
    walled_in = game | {"round": 140, "warning": True, "legal": [], "hops": [], "stuck": frogs}
    visitor.page.route(f"**/games/{game['id']}", lambda route: route.fulfill(json=walled_in))
    visitor.page.route("**/moves", lambda route: route.fulfill(json=game))
    visitor.page.reload()
    visitor.sees(".round.bad", "Round 140 of 160")
    visitor.sees(".warning", "21 rounds")
    assert visitor.pads(".stuck") == sorted(frogs)
    with visitor.page.expect_request("**/moves") as request:
        visitor.button("Pass")
    assert request.value.post_data_json == {"move": [], "turn": game["turn"]}
    visitor.button("Resign")
    visitor.agree()
    visitor.sees(".closing", "because you resigned")


def test_help_says_its_price_first_and_keeps_the_attempt_off_the_list(visit, data, monkeypatch):
    """The solver has its own tests, and its databases would take longer than all of these."""
    reviewed = [
        ReviewedMove(move, 14 - n, int(n == 2), SOLUTION[3] if n == 2 else None, True)
        for n, move in enumerate(SOLUTION)
    ]
    monkeypatch.setattr(Coach, "_whole_table", lambda *_: None)
    monkeypatch.setattr(Coach, "hint", lambda *_: Hint(SOLUTION[-1], 1, True))
    monkeypatch.setattr(Coach, "review", lambda *_: reviewed)
    with listening(data, lambda: NOON) as url:
        visitor = visit(url, locale="de-AT")
        resume(visitor, SOLUTION[:-1])
        for help in ("Analyse", "Tipp"):
            visitor.button(help)
            visitor.sees("dialog", "aus der heutigen Liste")
            visitor.button("Abbrechen")
        assert visitor.ask("days/today/ranking")["own"] is None
        visitor.button("EN")
        visitor.button("Hint")
        visitor.agree()
        visitor.point(".suggested .ring")
        visitor.sees(".result", "stay off today")
        visitor.button("Review")
        visitor.sees(".status", "Move 3 of 15. The dotted way lost a move.")
        visitor.expect("form.name").to_have_count(0)
        assert visitor.ask("days/today/ranking")["entries"] == []
        visitor.button("Past days")
        visitor.press(".calendar a")
        visitor.button("Computer: 17 moves")
        visitor.press(".steps button:last-child")
        visitor.sees(".status", "Move 17 of 17")
        assert max(visitor.pads(".frog")) < 10


def test_moves_are_kept_while_the_server_is_away(visit, data):
    with listening(data, lambda: NOON) as url:
        solo, puzzle = visit(url, "#/solo", fails=True), visit(url, fails=True)
        game = begin_solo(solo)
        resume(puzzle, SOLUTION[:-1])
        puzzle.sees(".own")
    solo.move(game["legal"][0])
    puzzle.move(SOLUTION[-1])
    for visitor in (solo, puzzle):
        visitor.sees("#notice", "The server does not answer. Your moves are kept")
    solo.page.goto("about:blank")
    with listening(data, lambda: NOON, int(url.rpartition(":")[2])):
        puzzle.sees(".result", "You beat the computer!")
        puzzle.expect("#notice").not_to_contain_text("does not answer")
        solo.open(f"#/game?id={game['id']}").sees(".round", "Round 2 of")
        assert solo.ask(f"games/{game['id']}")["moves"][game["turn"]] == game["legal"][0]


def test_a_solution_after_midnight_is_told_that_the_list_is_closed(visit, data):
    now = NOON
    with listening(data, lambda: now) as url:
        visitor = visit(url)
        resume(visitor, THERE_AND_BACK + SOLUTION[:-1])
        visitor.sees(".list", "Be the first")
        now += 86_400
        visitor.move(SOLUTION[-1])
        visitor.sees(".result", "Level with the computer")
        visitor.sees(".result", "list is closed")
        visitor.button("To today")
        visitor.sees(".date", "28 March")


def test_an_empty_store_and_a_refusal_are_said_in_plain_words(visit, stocked, tmp_path):
    with listening(tmp_path, lambda: NOON, guests=False) as url:
        visitor = visit(url, fails=True)
        visitor.sees(".empty", "speedfrog puzzle generate")
        shutil.copytree(stocked, tmp_path, dirs_exist_ok=True)
        visitor.button("Look again")
        visitor.sees(".own")
        assert visitor.errors == []
        visitor.open("#/solo").button("Start the game")
        visitor.sees("#notice", "takes no guests")
