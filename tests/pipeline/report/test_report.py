import errno
import os
import shutil
import sys
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest

from pipeline.errors import RunFailed
from pipeline.games.speedfrog.calendar import PUZZLE_DAYS
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.jobs.dailies import days_from
from pipeline.jobs.nightly import Night, run_nightly
from pipeline.report.pages import write_report
from pipeline.settings import Settings, TournamentSettings
from pipeline.store.games import find_game
from pipeline.store.reader import Reader
from pipeline.store.store import Store
from tests.helpers import oracle
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import SEED, SOLUTION, stock

PAGES = ("index", "puzzles", "sudokus", "ratings", "games", "runs")
TODAY = date(2027, 1, 1)
NAME = "</script><img src=x onerror=alert(1)>$\\x$ '\"蛙"
CHEAT = f"{NAME}=ccp:{sys.executable} {ROOT}/tests/pipeline/ccp/misbehaving.py cheats"
TOURNAMENTS = (
    TournamentSettings(name="<b>pond", bots=("greedy", "random", CHEAT), openings=1),
    TournamentSettings(name="grid", game="sudoku", bots=("random", "easy"), openings=1),
)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A night with a fault and a contest, in a store with more days than the calendar shows."""
    data = stock(tmp_path_factory.mktemp("data"), days_from(TODAY - timedelta(days=60), 67))
    run_nightly(
        Settings(data=data, ray="off", seed="hush", tournaments=TOURNAMENTS, bank={"count": 0}),
        night := Night(TODAY),
    )
    assert night.report == data / "report/index.html"
    return data


@pytest.fixture
def copy(data, tmp_path):
    return shutil.copytree(data, tmp_path / "data")


@pytest.fixture
def visit(browser, data):
    """Opens a page from disk. The test fails on any console message, or any request but for the pages."""
    page, trouble = browser.new_page(viewport={"width": 360, "height": 740}, reduced_motion="reduce"), []
    pages = {(data / f"report/{name}.html").as_uri() for name in PAGES}
    page.on("request", lambda request: request.url in pages or trouble.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))

    def open_page(name):
        page.goto((data / f"report/{name}.html").as_uri())
        return page

    yield open_page
    page.close()
    assert not trouble


def frogs(page):
    """The pads under the frogs, by where the browser has drawn them."""
    return set(
        page.eval_on_selector_all(
            "#stage .frog",
            """frogs => frogs.map(frog => {
                const {e, f} = frog.ownerSVGElement.getCTM().inverse().multiply(frog.getCTM());
                return XY.findIndex(([x, y]) => Math.hypot(x - e, y - f) < 1);
            })""",
        )
    )


def test_a_solution_is_stepped_hop_by_hop_into_the_goal(visit):
    page = visit("puzzles")
    page.click("a[href='#2027-01-03']")
    page.wait_for_selector("#stage h2:has-text('3 January')")
    expected = start = {46, 55, 59, 82, 88, 117}
    for move in SOLUTION:
        for here, there in zip(move, move[1:], strict=False):  # noqa: RUF007
            assert frogs(page) == expected
            page.click("text=Next hop") if here == move[0] == 46 else page.keyboard.press("ArrowRight")
            expected = expected - {here} | {there}
    assert len(frogs(page) & oracle.POINTS[0]) == 6
    assert page.inner_text(".caption") == "Move 15 of 15: 17 to 4"
    page.keyboard.press("ArrowLeft")
    assert 17 in frogs(page)
    page.keyboard.press("Home")
    assert frogs(page) == start


def test_every_game_plays_to_its_stored_end(visit, data):
    page, kinds = visit("games"), set()
    for link in page.locator(".films a").all():
        link.click()
        page.wait_for_selector(f".chosen[href='{link.get_attribute('href')}']")
        game, seats = find_game(Store(data), page.inner_text("#stage h2"))
        page.keyboard.press("End")
        if game["game"] == "sudoku":
            assert page.locator(".stone.laid:not(.miss)").count() == sum(seat["points"] for seat in seats)
        else:
            pads = oracle.POINTS[0] | oracle.POINTS[3]
            for move in filter(None, game["moves"]):
                pads = pads - {move[0]} | {move[-1]}
            assert frogs(page) == pads
        assert any(f", {seat['bot']}" in page.inner_text(".caption") for seat in seats)
        kinds.add(game["end_reason"])
    assert {"solved", "forfeit"} < kinds


def test_every_page_fits_a_phone_warns_and_shows_names_as_text(visit):
    for name in PAGES:
        page = visit(name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name
        assert "coming puzzles" in page.inner_text(".notice") and not page.locator("img, #damage").count()
        assert NAME in page.inner_text("main") or name not in ("index", "ratings", "games")
    assert f"{NAME}: illegal move" in visit("ratings").inner_text("main")
    assert "at most" in (page := visit("ratings")).inner_text("table") and "at most" in page.text_content(
        ".chart"
    )
    assert visit("runs").inner_text(".pill") == "ok"
    page = visit("sudokus")
    assert page.locator(".givens:visible").count() == 6 and not page.locator(".solution:visible").count()
    page.check("#reveal")
    assert page.locator(".solution:visible").count() == 6


def pages(data):
    return {file.name: file.read_text() for file in (data / "report").iterdir()}


def test_the_calendar_is_bounded_and_no_seed_is_shown(data):
    written = pages(data)
    assert written["puzzles.html"].count("<template") == PUZZLE_DAYS
    assert "All 67 stored puzzles" in written["puzzles.html"]
    assert not any(secret in text for text in written.values() for secret in (str(SEED), "hush"))
    assert "greedy" in ElementTree.fromstring(written["ratings.svg"]).itertext()


def test_an_empty_store_has_a_report(speedfrog, tmp_path):
    assert "there is no data folder" in speedfrog("report", "--data", "typo", code=2).stderr
    assert not (tmp_path / "typo").exists()
    (tmp_path / "data").mkdir()
    assert speedfrog("report").stdout == "Report: data/report/index.html\n"
    assert [text.count("There are no ") for text in pages(tmp_path / "data").values()] == [1] * len(PAGES)


def test_damaged_files_are_named_and_the_rest_is_shown(copy):
    files = [copy / "puzzles/2026.parquet", copy / "seats/000001.parquet", *(copy / "runs").iterdir()]
    for file in files:
        file.write_bytes(file.read_bytes()[:300])
    assert len(write_report(Reader(Store(copy)), Settings(), TODAY).damage) == 3
    assert all(f"{file} is damaged" in pages(copy)[f"{page}.html"] for file in files for page in PAGES)
    assert pages(copy)["puzzles.html"].count("<template") == 7


def test_a_night_that_failed_says_so_in_its_own_report(copy):
    broken = (TournamentSettings(name="t", bots=("greedy", "x=ccp:/no/such/bot")),)
    with pytest.raises(RunFailed):
        run_nightly(
            Settings(data=copy, ray="off", seed="hush", tournaments=broken, bank={"count": 0}), Night(TODAY)
        )
    assert "The last nightly run" in pages(copy)["index.html"] and "/no/such/bot" in pages(copy)["runs.html"]


def test_a_full_disk_leaves_every_page_whole(copy, monkeypatch):
    before, calls, fsync = pages(copy), [], os.fsync

    def filling(handle):
        calls.append(handle)
        if len(calls) > 4:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(handle)

    monkeypatch.setattr(os, "fsync", filling)
    with pytest.raises(RunFailed, match="No space left"):
        write_report(Reader(Store(copy)), Settings(), TODAY + timedelta(days=1))
    after = pages(copy)
    assert after.keys() == before.keys() and after != before and after["index.html"] == before["index.html"]
    assert all(after[f"{page}.html"].endswith("</html>") for page in PAGES)


def test_the_calendar_shows_a_day_s_grade(copy):
    day = TODAY + timedelta(days=1)
    graded = {"difficulty": 3.25, "win_rate": 0.416, "themes": ["step back", "ladder"], "title": "<i>Mine"}
    assert "Difficulty through the week" not in pages(copy)["puzzles.html"]
    with Store(copy).writing("test") as writer:
        writer.replace(PUZZLES, [writer.rows(PUZZLES, day, day)[0] | graded], by=["date"])
    write_report(Reader(Store(copy)), Settings(data=copy), TODAY)
    page = pages(copy)["puzzles.html"]
    cell = page.partition(f'href="#{day}"')[2].partition("</a>")[0]
    assert all(text in cell for text in ("3.2", "42%", "step back, ladder", "&lt;i&gt;Mine"))
    assert "The difficulty of each day of the week" in page and "<i>Mine" not in page


def test_a_replay_has_a_graph_of_chances_and_marks_on_poor_moves(visit):
    page = visit("games")
    assert page.locator("#stage .chances polyline").count() == 2
    marked = page.locator("#stage .turns [data-verdict]")
    assert marked.count() == page.locator("#stage .chances circle").count() > 0
    marked.first.click()
    assert f"This {marked.first.get_attribute('data-verdict')} threw away" in page.inner_text(
        "#stage .judged"
    )
    cursor, mark = (
        page.locator(f"#stage .chances {part}").first.bounding_box() for part in (".cursor", "circle")
    )
    assert mark["x"] < cursor["x"] + cursor["width"] / 2 < mark["x"] + mark["width"]
    turns = page.locator("#stage .turns li").count()
    page.click("#stage .chances rect")
    assert abs(int(page.inner_text("#stage .caption").split()[1]) - turns / 2) <= 1
