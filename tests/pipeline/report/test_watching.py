"""The report tells the truth about the nights, in a real browser."""

import shutil
import signal
import sys
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from pipeline.games.registry import GAMES
from pipeline.jobs.tournament import run_tournament
from pipeline.jobs.work import recording
from pipeline.report.pages import Report, write_report
from pipeline.settings import RatingSettings, Settings, TournamentSettings
from pipeline.store import games
from pipeline.store.reader import Reader
from pipeline.store.store import Store
from tests.drills.night import start
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import stock
from tests.helpers.processes import wait_for
from tests.helpers.quick_night import TOY
from tests.helpers.tables import table

DAY = timedelta(days=1)


@pytest.fixture
def page(browser, tmp_path):
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.show = lambda name: (page.goto((tmp_path / f"data/report/{name}.html").as_uri()), page)[1]
    yield page
    page.close()
    assert not errors


def report(nights, centre=None, **changes):
    write_report(Reader(nights.store), nights.settings.model_copy(update=changes), nights.today, centre)


@pytest.mark.parametrize("number", [signal.SIGKILL, pytest.param(signal.SIGTERM, marks=pytest.mark.drill)])
def test_a_night_that_is_stopped_leaves_no_green_page(page, tmp_path, number):
    today = Settings().day()
    data, config = stock(tmp_path / "data", [today + n * DAY for n in range(7)]), tmp_path / "night.toml"
    write_report(Reader(Store(data)), Settings(), today)
    assert page.show("index").inner_text("#status") == "All is well"
    config.write_text(
        'seed = 1\nbank.count = 0\n[[tournaments]]\nname = "long"\nbots = ["greedy"]\nopenings = 5000000'
    )
    with start(["nightly", "--data", data, "--config", config, "--ray", "off"]) as night:
        wait_for(lambda: any(data.glob("tournaments/*")), 300)
        night.send_signal(number)
        assert night.wait(60) in (-number, 128 + number)
    for name in ("index", "runs"):
        text = page.show(name).inner_text("main")
        assert "began at" in text and "did not end" in text and "All is well" not in text
    assert page.show("index").locator("#stage .frog").count() == 6  # the rest is still there


def test_a_page_notices_its_age_and_tells_local_time(page, reporting_nights):
    reporting_nights.run(timezone="Asia/Tokyo", ahead=1)
    page.show("index")
    assert not page.is_visible("#stale") and "missing" not in page.inner_text("main")
    started = table(reporting_nights.data, "runs").started[0].astimezone(ZoneInfo("Asia/Tokyo"))
    assert f"{started:%Y-%m-%d %H:%M} JST ok" in page.inner_text(".tiles")
    page.clock.set_fixed_time(datetime.now(UTC) + 10 * DAY)
    assert page.show("ratings").is_visible("#stale")
    assert page.show("index").inner_text("#status") == "Night missing"


def test_a_page_names_the_missing_night_and_counts_the_days_by_its_own_clock(page, nights):
    now = datetime.now(UTC)
    zone = (
        f"Etc/GMT{now.hour - 5:+}" if now.hour < 18 else f"Etc/GMT{now.hour - 29:+}"
    )  # it is 5 o'clock there
    settings = Settings(data=nights.data, timezone=zone)
    today = settings.day()
    stock(nights.data, [today + n * DAY for n in range(7)])
    GAMES["speedfrog"] = "pipeline.games.speedfrog.plugin"
    with recording("nightly", Settings(data=nights.data, timezone=zone, seed="1"), today):
        pass
    write_report(Reader(nights.store), settings, today)

    def after(hours):
        page.clock.set_fixed_time(now + timedelta(hours=hours))
        page.show("index")
        missing = page.inner_text("#missing") if page.is_visible("#stale") else None
        (marked,) = page.locator(".day.today").all()
        assert page.inner_text("#stage .when") == "today"
        assert page.get_attribute("#stage .when", "data-date") == marked.get_attribute("data-date")
        return (
            page.inner_text("#status"),
            page.inner_text("#ahead"),
            marked.get_attribute("data-date"),
            missing,
        )

    assert after(1) == ("All is well", "7", str(today), None)
    assert after(22) == ("All is well", "6", str(today + DAY), None)
    for hours in (28, 37):
        assert after(hours) == (
            "Night missing",
            "6",
            str(today + DAY),
            f"The night of {today + DAY} is missing",
        )
    assert after(76)[1:] == (
        "4",
        str(today + 3 * DAY),
        f"The nights from {today + DAY} to {today + 3 * DAY} are missing",
    )


@pytest.mark.drill
def test_the_report_follows_a_veto_and_a_stored_test(page, speedfrog, tmp_path):
    shutil.copytree(ROOT / "tests/cases/release-1.1/data", data := tmp_path / "data")
    (data / "report").mkdir()
    (data / "report/index.html").touch()
    reason = "Too <b>like</b> Monday's"
    (new,) = speedfrog(
        "puzzle", "veto", "2026-12-30", "--track", "easy", "--force", "--reason", reason, "--json"
    ).rows
    page.show("puzzles").click(".track-days a[data-date='2026-12-30']")
    page.wait_for_selector("#stage q")
    assert new["id"] in page.inner_text("#stage") and page.inner_text("#stage q") == reason
    assert page.locator(".track-days .edit").all_inner_texts() == ["vetoed", "by hand"]
    assert page.locator("main > .calendar .edit").all_inner_texts() == ["vetoed"]

    speedfrog("compare", "random", "greedy", "--name", "new", "--max-games", 2, "--ray", "off", code=None)
    lost = [game["match_id"] for game in speedfrog("games", "--tournament", "new", "--lost", "--json").rows]
    links = page.show("ratings").locator("#tests tr", has_text="random").locator(".losses a")
    assert links.count() == len(lost) == 2
    links.last.click()
    page.wait_for_url("**/games.html#*")
    page.wait_for_load_state()
    assert page.inner_text("#stage h2") == lost[-1]


def test_another_date_moves_only_the_calendar(page, nights):
    nights.run()
    report(nights, centre=nights.today + 7 * DAY)
    assert page.show("index").inner_text("#status") == "All is well"
    assert page.show("sudokus").get_attribute(".chosen", "href") == f"#{nights.today + 3 * DAY}"


def test_a_missed_night_takes_its_place_in_the_history(page, reporting_nights):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.jobs.nightly.write_report", lambda *_: Report(None, []))
        reporting_nights.run(ahead=-2)
        reporting_nights.run()
    reporting_nights.run(ahead=-1)
    assert table(reporting_nights.data, "ratings").groupby("date").games.max().tolist() == [6, 12, 12]
    assert f"All is well\non {reporting_nights.today}" in page.show("index").inner_text(".tiles")


def test_a_new_anchor_leaves_the_history_level(page, nights):
    many = (TOY.model_copy(update={"openings": 150}),)
    for ahead, anchor in [(-3, "greedy"), (-2, "greedy"), (-1, "greedy"), (0, "random")]:
        nights.run(ahead, tournaments=many, ratings=RatingSettings(anchor=anchor))
    report(nights, ratings=RatingSettings(anchor="random"))
    heights = page.show("ratings").eval_on_selector_all(
        "svg[aria-label*=nights] use[style*='--c']",
        "dots => dots.map(dot => dot.getBoundingClientRect()).filter(box => box.width < 9).map(box => box.y)",
    )
    greedy, random = heights[:4], heights[4:]
    assert len(set(random)) == 1 and len(heights) == 8
    assert all(abs(one - other) < (random[0] - greedy[0]) / 3 for one, other in pairwise(greedy))


@pytest.mark.drill
def test_a_phone_shows_every_pool_name_and_broken_bot(page, nights, monkeypatch):
    monkeypatch.setattr(games, "VOLUME_BYTES", 1)  # so that the first pools lie in old volumes
    monkeypatch.setattr("pipeline.report.ratings.MAX_CHARTED", 1)
    nights.run()
    for players in range(3, 7):
        asked = TOY.model_copy(update={"name": f"{players}", "rules": {"players": players}, "openings": 1})
        run_tournament(nights.settings, asked)
    GAMES["speedfrog"] = "pipeline.games.speedfrog.plugin"
    crash = f"mine=ccp:{sys.executable} {ROOT}/tests/pipeline/ccp/misbehaving.py exits"
    run_tournament(nights.settings, TournamentSettings(name="c", bots=("greedy", crash), frogs=6, openings=1))
    bots = [f"medium:nodes={nodes}" for nodes in range(1, 12)]
    run_tournament(nights.settings, TournamentSettings(name="m", bots=bots, openings=1, schedule="gauntlet"))
    report(nights)
    assert "The bot 'mine' failed in every game" in page.show("index").inner_text("#problems")

    pools = set(table(nights.data, "matches").pool)
    assert len(pools) == 7 and all(pool in page.show("games").inner_text(".films") for pool in pools)
    assert page.show("ratings").locator(".pool").count() == 7
    headings = page.locator("#pool-1 .cross thead th")
    assert sorted(headings.all_inner_texts()) == sorted(bots)
    assert headings.evaluate_all("cells => cells.every(cell => cell.scrollWidth <= cell.clientWidth)")
    for box in page.locator("#pool-1 .scroll").all():
        name = box.locator("tbody th").first
        before = name.bounding_box()["x"]
        assert box.evaluate("box => { box.scrollLeft = 9999; return box.scrollLeft }") > 50
        assert abs(name.bounding_box()["x"] - before) < 4
    assert page.locator("#pool-1 .swipe:visible").count() == 2
