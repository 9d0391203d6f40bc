"""Stored days never change with the settings, and the operator is told so."""

import shutil
from datetime import date, timedelta

import pytest

from pipeline.config import load_settings
from pipeline.errors import RunFailed
from pipeline.jobs import outdated
from pipeline.jobs.dailies import days_from, generate_days
from pipeline.jobs.work import recording
from pipeline.settings import Settings
from pipeline.store.store import Store
from tests.helpers.command import ROOT

OLD = ROOT / "tests/cases/release-1.1"
DAYS = [date(2026, 12, 30), date(2026, 12, 31), date(2027, 1, 1)]


@pytest.fixture
def generate(tmp_path, caplog, monkeypatch):
    """Asks for the stored days again, on the first of them, under changed settings. Gives the notices."""
    data = shutil.copytree(OLD / "data", tmp_path / "data")
    monkeypatch.setattr(Settings, "day", lambda *_: DAYS[0])

    def run(old="", new=""):
        (tmp_path / "settings.toml").write_text((OLD / "settings.toml").read_text().replace(old, new))
        caplog.clear()
        assert not any(
            generate_days(load_settings(tmp_path / "settings.toml", data=data), DAYS, None).values()
        )
        return [message for message in caplog.messages if "predate" in message]

    return run


def test_days_that_predate_the_settings_are_named_with_the_way_to_replace_them(generate, tmp_path):
    in_use = f"--config {tmp_path / 'settings.toml'} --data {tmp_path / 'data'}"
    assert generate() == []
    for _ in range(2):  # the run that made no day does not count as their maker
        (notice,) = generate("[puzzles]", f"[puzzles]\npar = {[[9, 20]] * 7}")
        assert "3 days from 2026-12-30 to 2027-01-01" in notice and "[puzzles] had another par" in notice
        assert f"`speedfrog puzzle veto 2026-12-31 --days 2 {in_use}`" in notice
    (notice,) = generate("skill = 0.5", "skill = 1")  # the track's last day was set by hand
    assert "another skill" in notice and f"veto 2026-12-31 --days 1 --track easy {in_use}`" in notice


@pytest.mark.parametrize(("failure", "made"), [("backup: the disk is full", True), ("puzzles: no", False)])
def test_a_night_that_failed_in_another_step_made_its_days(tmp_path, monkeypatch, caplog, failure, made):
    days = days_from(Settings().day() + timedelta(days=1), 4)
    with pytest.raises(RunFailed), recording("nightly", Settings(data=tmp_path), days[0]):
        raise RunFailed(failure)
    rows = [{"date": day, "seed": None if day == days[2] else 1} for day in days]
    monkeypatch.setattr(outdated, "stored_puzzles", lambda *_: rows)
    outdated.warn_of_outdated_days(Store(tmp_path), Settings(puzzles={"skill": 0.123}), days, None)
    around_the_set_day = f"veto {days[0]} --days 2` and `speedfrog puzzle veto {days[3]} --days 1`"
    assert (around_the_set_day in caplog.text) == bool(caplog.text) == made
