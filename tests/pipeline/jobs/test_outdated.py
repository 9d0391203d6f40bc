"""Stored days never change with the settings, and the operator is told so."""

import shutil
from datetime import date

import pytest

from pipeline.config import load_settings
from pipeline.jobs.dailies import generate_days
from pipeline.settings import Settings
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


def test_days_that_predate_the_settings_are_named_with_the_way_to_replace_them(generate):
    assert generate() == []
    for _ in range(2):  # the run that made no day does not count as their maker
        (notice,) = generate("[puzzles]", f"[puzzles]\npar = {[[9, 20]] * 7}")
        assert "3 days from 2026-12-30 to 2027-01-01" in notice and "[puzzles] had another par" in notice
        assert "`speedfrog puzzle veto 2026-12-31 --days 2`" in notice
    (notice,) = generate("skill = 0.5", "skill = 1")  # the track's last day was set by hand
    assert "another skill" in notice and "`speedfrog puzzle veto 2026-12-31 --days 1 --track easy`" in notice
