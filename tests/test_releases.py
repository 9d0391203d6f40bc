"""A store, a database and a settings file of each earlier release open whole, and grow.

Those releases wrote `release-1.1`, `format-1` and `settings` in `tests/cases`. They are never regenerated.
"""

import json
import shutil
from datetime import date, datetime

import pyarrow.parquet as pq
import pytest

from pipeline.config import load_settings
from pipeline.jobs.audit import audit
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.serving import Pond, finish

CASES = ROOT / "tests/cases"
BRIEF = 'ray = "off"\nbank.count = 0\nnightly = { days = 1, low_days = 0 }\n'
TOURNAMENT = '[[tournaments]]\nname = "later"\nbots = ["greedy", "random"]\nopenings = 1\n'


def rows(data):
    """By table."""
    found = {}
    for file in sorted(data.glob("[!.]*/*.parquet")):
        found.setdefault(file.parent.name, []).extend(pq.read_table(file).to_pylist())
    return found


def assert_all_kept(old, data):
    """Only the name of a site's player changes, since it was the site's private id."""
    new = rows(data)
    for name, earlier in rows(old).items():
        for row in earlier:
            kept = {key: value for key, value in row.items() if value != "ann@example.org"}
            assert any(is_within(kept, later) for later in new[name]), (name, row)


def is_within(old, new):
    """Whether `new` is `old`, but for added columns."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(is_within(value, new.get(key)) for key, value in old.items())
    if isinstance(old, list):
        return isinstance(new, list) and len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("file", sorted((CASES / "settings").iterdir()), ids=lambda file: file.stem)
def test_a_released_settings_file_is_read(file):
    settings = load_settings(file)
    assert settings.nightly.days == 7 and settings.tournaments
    assert bool(settings.tracks) == ("children" in file.stem)


@pytest.mark.drill
def test_the_store_of_1_0_grows(speedfrog, tmp_path):
    data = shutil.copytree(CASES / "format-1", tmp_path / "data")
    (tmp_path / "night.toml").write_text(f"seed = 1\n{BRIEF}{TOURNAMENT}")
    speedfrog("backup", "--to", "vault")
    day = date.fromordinal(max(row["date"] for row in rows(data)["puzzles"]).toordinal() + 1)
    (night,) = speedfrog("nightly", "--config", "night.toml", "--date", day, "--json").rows
    assert night["new_days"]["puzzles"] == [str(day)] and night["games"] == {f"later-{day}": 2}
    assert_all_kept(CASES / "format-1", data)
    assert audit(Store(data)).problems == []


def test_the_store_database_and_settings_of_1_1_grow(speedfrog, tmp_path):
    old = CASES / "release-1.1"
    data = shutil.copytree(old / "data", tmp_path / "data")
    speedfrog("backup", "--to", "vault")  # as the changelog advises, so that 1.1 can still open the original
    assert (data / "format").read_text() == "1\n"
    assert (data / "service.db").read_bytes() == (old / "data/service.db").read_bytes()

    (tmp_path / "night.toml").write_text(
        (old / "settings.toml").read_text().replace("\ndays = 2", "\ndays = 1") + "[bank]\ncount = 0"
    )
    (night,) = speedfrog("nightly", "--config", "night.toml", "--date", "2027-01-02", "--json").rows
    assert all(days == ["2027-01-02"] for days in night["new_days"].values()) and len(night["new_days"]) == 3
    assert (night["copied"]["attempts"], night["copied"]["solos"]) == (2, 1)
    assert_all_kept(old / "data", data)
    assert audit(Store(data)).problems == []

    guest = json.loads((old / "guest.json").read_text())
    with Pond(data, now=datetime.fromisoformat("2027-01-01T23:00-08:00").timestamp()) as pond:
        assert pond.get("/v1/days/today")["date"] == "2027-01-01"  # in Berlin, it is a day later
        assert [name for _, name, _ in pond.listed(day="2026-12-30")][1:] == ["Bo", "Jörg"]
        (running,) = [game for game in pond.get("/v1/games", guest)["games"] if not game.get("outcome")]
        finish(pond, guest, pond.get(f"/v1/games/{running['id']}", guest))
        assert pond.get("/v1/players/me", guest)["statistics"]["games"] == 2
