"""The store remembers its time zone, so a command without settings publishes nothing early."""

import json
import shutil
import time
from datetime import timedelta

import pytest

from pipeline import site
from pipeline.inputs.dates import TIMEZONE, today
from pipeline.jobs.work import recording
from pipeline.settings import Settings
from pipeline.store.timezone import known_timezone
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import stock
from tests.helpers.serving import Pond
from tests.helpers.tables import table

DAY = timedelta(days=1)


@pytest.fixture
def zone():
    """One in which the date is now not that of the default zone."""
    return next(name for name in ("Etc/GMT+12", "Pacific/Kiritimati") if today(name) != today(TIMEZONE))


def night_in(data, zone):
    with recording("nightly", Settings(data=data, timezone=zone, seed="1"), today(zone)):
        pass


@pytest.fixture
def data(tmp_path, zone):
    return stock(tmp_path / "data", [today(zone) + n * DAY for n in range(-1, 4)])


@pytest.mark.parametrize("known_by", ["its file", "its last night"])
def test_everything_defaults_to_the_stores_zone(speedfrog, tmp_path, data, zone, known_by):
    night_in(data, zone)
    if known_by == "its last night":  # as in a store of an earlier release
        (data / "timezone").unlink()
    speedfrog("puzzle", "export", "--out", "public", "--solutions-past")
    site.export(data, tmp_path / "called", solutions_past=True)
    for folder in ("public", "called"):
        days = {file.stem: json.loads(file.read_text()) for file in (tmp_path / folder).glob("2*.json")}
        solved = {day: "solution" in keys for day, keys in days.items()}
        assert solved == {str(today(zone) - DAY): True, str(today(zone)): False}
    assert site.day(data)["date"] == speedfrog("status", "--json").rows[0]["date"] == str(today(zone))
    with pytest.raises(site.BadInput, match="has not come yet"):
        site.day(data, today(zone) + DAY)


def test_a_service_that_started_before_the_first_night_learns_the_zone(data, zone):
    with Pond(data, now=time.time()) as pond:
        night_in(data, zone)
        pond.now += 3 * DAY.total_seconds()
        assert pond.get("/v1/days/today")["date"] == str(today(zone) + 3 * DAY)


def test_another_zone_is_refused_until_it_is_accepted(speedfrog, tmp_path, data, zone):
    night_in(data, zone)
    (tmp_path / "other.toml").write_text('timezone = "asia/tokyo"')
    for command in ("puzzle export --out public", "serve", "puzzle generate"):
        refusal = speedfrog(*command.split(), "--config", "other.toml", code=2).stderr
        assert zone in refusal and "speedfrog accept timezone Asia/Tokyo" in refusal
    with pytest.raises(site.BadInput, match="accept timezone"):
        site.day(data, timezone="Asia/Tokyo")
    assert not (tmp_path / "public").exists()
    assert "name the new zone" in speedfrog("accept", "timezone", code=2).stderr
    speedfrog("accept", "timezone", "--config", "other.toml")
    assert site.day(data, timezone="Asia/Tokyo")["date"] == str(today("Asia/Tokyo"))
    changed = speedfrog("accept", "timezone", "UTC", "--config", "other.toml", "--json").rows
    assert changed == [{"timezone": "UTC", "before": "Asia/Tokyo"}]


def test_a_night_in_another_zone_works_in_the_stores_and_fails(speedfrog, tmp_path, data, zone):
    night_in(data, zone)
    settings = (
        f'timezone = "{TIMEZONE}"\nseed = 1\nray = "off"\ntournaments = []\nnightly.days = 1\nbank.count = 0'
    )
    (tmp_path / "other.toml").write_text(settings)
    shutil.rmtree(data / "sudokus"), shutil.rmtree(data / "manifest"), shutil.rmtree(data / "spares")
    (night,) = speedfrog("nightly", "--config", "other.toml", "--json", code=1).rows
    assert night["new_days"]["sudokus"] == [str(today(zone))] and "accept timezone" in night["failures"][0]
    assert known_timezone(data) == zone


@pytest.mark.parametrize("settings", ['[export]\nout = "public', None, 'data = "elsewhere"\nray = off'])
def test_a_night_with_unreadable_settings_is_recorded_in_the_stores_zone(
    speedfrog, tmp_path, data, zone, settings
):
    night_in(data, zone)
    if settings:
        (tmp_path / "night.toml").write_text(settings)
    if "elsewhere" in str(settings):
        data = data.rename(tmp_path / "elsewhere")
    speedfrog("nightly", "--config", "night.toml", code=2)
    (status,) = speedfrog("status", "--data", data, "--json", code=1).rows
    assert "night.toml" in status["problems"][0] and status["last_run"]["date"] == str(today(zone))
    assert "Needs a look" in (data / "report/index.html").read_text()
    assert len(table(data, "runs")) == 1  # the next run moves the row into the table


def test_only_a_night_or_the_first_puzzles_decide_the_zone(tmp_path):
    def run(command, data, **settings):
        with recording(command, Settings(data=data, **settings), today(TIMEZONE)):
            return (data / "timezone").read_text().strip() if (data / "timezone").exists() else None

    assert run("tournament", tmp_path / "new", timezone="UTC") is None
    assert run("puzzle generate", tmp_path / "new", timezone="Asia/Tokyo") == "Asia/Tokyo"
    old = shutil.copytree(ROOT / "tests/cases/release-1.1/data", tmp_path / "old")
    assert run("puzzle veto", old, timezone="UTC") is None and known_timezone(old) == "America/Los_Angeles"
    assert run("nightly", old, timezone="UTC") == "UTC"
