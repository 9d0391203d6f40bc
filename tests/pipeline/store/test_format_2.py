"""A store of format 2 opens in every later release. `tests/cases/format-2` is never regenerated."""

import shutil
from datetime import date

import pyarrow as pa
import pytest

from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.jobs.audit import audit
from pipeline.jobs.lookup import find_stored_game
from pipeline.jobs.results import stats
from pipeline.settings import Settings
from pipeline.store.schemas import ROOMS, SOLOS
from pipeline.store.solos import add_solo
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.manual import code_block
from tests.helpers.people import attempt, solo

DAY = date(2027, 3, 27)


def test_it_opens_whole_and_grows(tmp_path):
    store = Store(shutil.copytree(ROOT / "tests/cases/format-2", tmp_path / "data"))
    settings, checked = Settings(data=store.folder), audit(store)
    assert checked.problems == []
    assert checked.checked == {"puzzles": 1, "attempts": 4, "solos": 2, "rooms": 2, "erasures": 1}
    assert stats(settings, DAY, None)["histogram"] == {15: 2}  # one player is hidden, and one erased
    rooms = [find_stored_game(settings, id) for id in store.read(ROOMS)["match_id"].to_pylist()]
    names = [[seat["bot"] for seat in room.seats] for room in rooms]
    assert names == [["Ann", "(erased)"], ["Ann", "Bo", "medium"]] and all(
        room.replay().turns for room in rooms
    )
    assert add_solo(store, solo(1, "new", DAY)) == "solo.20270327.3"
    with store.writing("test") as writer:
        writer.add(ATTEMPTS, [attempt(1, "new", DAY, extra=2)])
    assert stats(settings, DAY, None)["histogram"] == {15: 2, 19: 1} and audit(store).problems == []


@pytest.mark.parametrize("library", ["pandas", "polars", "duckdb"])
def test_the_documented_recipes_read_files_of_both_formats_together(tmp_path, monkeypatch, library):
    store = Store(shutil.copytree(ROOT / "tests/cases/format-2", tmp_path / "data"))
    for table in (ATTEMPTS, SOLOS):
        for file in Store(ROOT / "tests/cases/release-1.1/data").files(table):
            shutil.copy(file, store.folder / table.name / file.name.replace("2027", "2025"))
    monkeypatch.chdir(tmp_path)
    exec(code_block("data/README.md", f"import {library}"), names := {})
    for table, column in [(ATTEMPTS, "attempt"), (SOLOS, "moves"), (ROOMS, "player_ids")]:
        rows = names["read"](table.name)
        rows = rows.to_arrow_table() if library == "duckdb" else pa.table(rows)
        assert rows[column].to_pylist() == store.read(table)[column].to_pylist()
