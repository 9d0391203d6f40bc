"""Closing tables, reviews, leaderboards, and the player's account."""

import json

import pytest

from tests.helpers.page_play import best_move, play_out, sign_in, solve_day
from tests.helpers.serving import solution

pytestmark = pytest.mark.drill


def test_a_leaderboard_has_the_last_filters_rows_the_players_own_and_more(
    visit, own_site, tmp_path, speedfrog
):
    site = own_site()
    rows = "".join(f"p{n},Name {n},{500 + n},9,1\n" for n in range(27))
    (tmp_path / "standings.csv").write_text(f"id,name,points,games,wins\n{rows}")
    speedfrog("players", "import", "standings.csv", "--data", site.settings.data)
    guest = sign_in(site, visitor := visit(site=site))
    game = site.ask("games", guest, rules={"frogs": 6}, bots=["level1"])
    site.ask(f"games/{game['id']}/resign", guest, turn=game["turn"])
    visitor.go("mine")
    board = "[data-board=points]"
    visitor.expect(f"{board} .own td:first-child").to_have_text("28")
    visitor.expect(f"{board} tbody tr").to_have_count(11)
    visitor.press(f"{board} button")
    visitor.expect(f"{board} tbody tr").to_have_count(28)

    held = []
    visitor.context.route("**/points?against=level2*", lambda route: held.append(route))
    visitor.page.select_option("[name=against]", "level2")
    visitor.page.select_option("[name=against]", "level1")
    visitor.expect(f"{board} tbody bdi").to_have_text(["Mia"])
    with visitor.page.expect_response("**/points?against=level2*") as slow:
        held[0].continue_()
    slow.value.finished()
    visitor.page.wait_for_timeout(100)
    assert visitor.page.locator(f"{board} tbody bdi").all_inner_texts() == ["Mia"]


def test_a_fastest_win_shows_its_hints(play, site):
    guest = sign_in(site, visitor := play())
    game = site.ask("games", guest, bots=["greedy"])
    for _ in range(2):
        site.ask(f"games/{game['id']}/hint", guest, "POST")
    game = play_out(site, guest, game, lambda game: best_move(game, "level8"))
    assert game["outcome"]["fast_win"]
    visitor.open(f"#/game?id={game['id']}").sees(".closing", "You took 2 hints")
    visitor.go("mine")
    visitor.sees("[data-board=fastest] .own", "2 hints")


def test_a_player_who_blocks_a_goal_is_told_that_it_was_them(play, site):
    guest = sign_in(site, visitor := play())
    game = site.ask("games", guest, rules={"frogs": 6}, bots=["greedy"])
    home = game["clans"][1 - game["seat"]]["goal_pads"]

    def stay_at_home(game):
        return max(game["legal"], key=lambda move: move[-1] in home, default=[])

    game = play_out(site, guest, game, stay_at_home)
    visitor.open(f"#/game?id={game['id']}").sees(".closing", "Your frogs blocked the goal of Hasty")


def test_a_partner_is_no_rival(play, site):
    guest = sign_in(site, visitor := play())
    site.ask("games", guest, rules={"clans": 4, "pairs": True}, bots=["level1", "level2", "level1"])
    visitor.go("mine")
    visitor.sees(".games", "With Level 2 against Level 1 ·")


def test_a_review_has_the_graph_the_turning_points_and_the_better_moves(play, site, monkeypatch):
    monkeypatch.setattr("engine.speedfrog.analysis.review.REVIEW_NODES", 5000)
    guest = sign_in(site, visitor := play())
    first = site.ask("games", guest, rules={"frogs": 6}, bots=["medium"])
    game = first
    for _ in range(4):
        game = site.ask(f"games/{game['id']}/moves", guest, move=best_move(game), turn=game["turn"])
    for _ in range(2):
        backwards = max(game["legal"], key=lambda move: move[-1] - move[0])
        game = site.ask(f"games/{game['id']}/moves", guest, move=backwards, turn=game["turn"])
    site.ask(f"games/{game['id']}/resign", guest, turn=game["turn"])
    visitor.open(f"#/game?id={game['id']}").button("Review")
    visitor.sees(".chances")
    moves = site.ask(f"games/{game['id']}/review", guest, "POST")["moves"]
    marked = [n for n, move in enumerate(moves) if move["verdict"]]
    visitor.expect(".chances .verdict").to_have_count(len(marked))
    worst = max((n for n in marked if moves[n]["seat"] == game["seat"]), key=lambda n: moves[n]["lost"])
    visitor.press(f".turning-points [data-move='{worst}']")
    visitor.sees(".status", f"Move {worst + 1} of {len(moves)}. You: {moves[worst]['verdict']}")
    visitor.expect(".way.better, .way.worse").to_have_count(2)
    frogs = set(first["position"]["clans"][game["seat"]])
    for move in (one["move"] for one in moves[:worst] if one["seat"] == game["seat"]):
        frogs ^= {move[0], move[-1]}
    assert visitor.pads(".frog[data-clan='0']") == sorted(frogs)


def test_a_recovery_code_brings_the_results_to_a_new_device(play):
    old, new = play(), play("#/mine", "touch")
    solve_day(old, detours=2)
    old.give_name("Traveller")
    old.sees(".list .own", "Traveller")
    old.go("mine")
    old.button("Get a recovery code")
    code = old.page.inner_text("dialog .share p")
    old.agree()
    old.sees(".account", "You have a recovery code")
    for entered, selector, words in [
        ("wrong", ".recover", "No player has this code"),
        (code, "h1", "Traveller"),
    ]:
        new.page.fill("#code", entered)
        new.button("Use the code")
        new.sees(selector, words)
    new.sees(".games", "19 moves")
    new.button("Past days")
    new.sees(".calendar .solved", "19")


def test_my_games_has_the_export_and_all_earlier_results(play, site):
    guest = sign_in(site, visitor := play())
    site.ask("days/today/attempts", guest, moves=solution())
    for _ in range(53):
        game = site.ask("games", guest, rules={"frogs": 6}, bots=["random"])
        site.ask(f"games/{game['id']}/resign", guest, turn=game["turn"])
    visitor.go("mine")
    for count in (25, 45, 53):
        visitor.press(".growing:has([href*='#/game']) button")
        visitor.expect("[href*='#/game']").to_have_count(count)
    visitor.expect(".growing button:visible").to_have_count(0)
    with visitor.page.expect_download() as download:
        visitor.button("Download my data")
    export = json.loads(download.value.path().read_text())
    assert (export["name"], len(export["attempts"]), len(export["games"])) == ("Mia", 1, 53)


def test_the_page_can_be_installed(play):
    visitor = play("#/mine")
    manifest = visitor.context.new_cdp_session(visitor.page).send("Page.getAppManifest")
    assert manifest["errors"] == [] and manifest["manifest"]["startUrl"] == f"{visitor.url}/"
    assert manifest["manifest"]["display"] == "kStandalone"
    size = "async src => { const one = new Image(); one.src = src; await one.decode(); return one.width }"
    assert [visitor.page.evaluate(size, icon["url"]) for icon in manifest["manifest"]["icons"]] == [192, 512]
    visitor.button("Add to the home screen")
    visitor.sees("dialog", "Add to Home Screen")


# Words that break in the middle, and whatever leaves the screen or lies under something else.
_FLAWS = """selector => {
  const flaws = [], range = new Range();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const word of node.parentElement.closest('.share') ? [] : node.data.matchAll(/\\p{L}+/gu)) {
      range.setStart(node, word.index), range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(box => Math.round(box.top))).size > 1) flaws.push(word[0]);
    }
  }
  for (const element of document.querySelectorAll(selector)) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const isSeen = element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    const excess = [right - innerWidth, bottom - innerHeight, element.scrollWidth - element.clientWidth];
    if (!isSeen || Math.max(...excess) > 1) flaws.push(element.textContent);
  }
  return document.documentElement.scrollWidth > screen.width ? [...flaws, 'too wide'] : flaws;
}"""


@pytest.mark.parametrize("size", [(320, 600), (375, 667), (667, 375)])
def test_in_german_on_a_phone_words_are_whole_and_the_tools_in_sight(visit, site, size):
    screen = dict(zip(("width", "height"), size, strict=True))
    visitor = visit("#/solo", "touch", locale="de-DE", viewport=screen, screen=screen)
    guest = sign_in(site, visitor)

    def check(selector):
        visitor.sees(selector)
        assert visitor.page.evaluate(_FLAWS, f"header nav > *, .language, {selector}") == []

    game = site.ask("games", guest, rules={"clans": 6}, bots=["level5"])
    visitor.open(f"#/game?id={game['id']}")
    check(".toolbar button")
    site.ask(f"games/{game['id']}/resign", guest, turn=game["turn"])
    visitor.reopen()
    check(".round")
    for name in ("ben", "Charlotte-Sophie"):
        site.ask("players/me", name, "PATCH", name=name)
    room = site.ask("rooms", guest, rules={"clans": 4}, seats=["me", "open", "open", "level5"])["id"]
    for name, route in [("ben", "join"), ("Charlotte-Sophie", "join"), (guest, "leave")]:
        site.ask(f"rooms/{room}/{route}", name, "POST")
    visitor.open(f"#/room?id={room}")
    check(".standing li, .hourglass, .suggestion button")
    visitor.open("#/sudoku")
    check(".toolbar button")
    visitor.open(f"#/contest?id={site.ask('sudoku/contests', level='easy')['id']}").sees(".hourglass")
    visitor.fail("**/stones")
    visitor.press(".cell:not(.fixed)")
    visitor.press(".stone[aria-disabled=false]")
    visitor.sees("#notice p")
    visitor.page.evaluate("scrollTo(0, 0)")
    check(".hourglass, .tools .main")
