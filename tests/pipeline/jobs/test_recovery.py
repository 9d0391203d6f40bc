"""A lost day comes back as it was, or is named. It never gets another puzzle unnoticed."""

import shutil
from datetime import date, timedelta

import pytest

from engine.speedfrog.puzzle.generate.recipe import EASY
from pipeline.games.speedfrog.tables import PUZZLES, TRACKS
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.jobs.accept import accept_losses
from pipeline.jobs.audit import audit
from pipeline.jobs.dailies import generate_days
from pipeline.jobs.recovery import DaysLost
from pipeline.settings import Settings
from pipeline.store.store import Store
from tests.helpers.command import ROOT


class OldStore(Store):
    def __init__(self, name, folder):
        super().__init__(shutil.copytree(ROOT / "tests/cases" / name, folder))
        self.file, self.spare = (folder / place / "2027.parquet" for place in ("puzzles", "spares/puzzles"))
        seed = None if self.secret_file.exists() else "any"
        self.settings = Settings(data=folder, ray="off", seed=seed).model_copy(update={"puzzles": EASY})
        self.days = [row["date"] for row in self.puzzles() if row["date"].year == 2027]
        self.next = self.days[-1] + timedelta(days=1)

    def generate(self, *days):
        return generate_days(self.settings, days, None)["puzzles"]

    def puzzles(self):
        return self.read(PUZZLES).to_pylist()


@pytest.fixture(params=["format-1", "release-1.1/data"])
def store(request, tmp_path):
    return OldStore(request.param, tmp_path / "data")


def test_the_days_of_an_earlier_release_come_back_after_their_files_are_deleted(store, caplog):
    before = {table: store.read(table) for table in (PUZZLES, TRACKS, SUDOKUS)}
    store.generate(*store.days)
    for table in before:
        shutil.rmtree(store.folder / table.name, ignore_errors=True)
    assert store.generate(*store.days) == [] and "Restored the lost days" in caplog.text
    assert {table: store.read(table) for table in before} == before
    assert audit(store, prove=True).problems == []


def test_a_day_that_was_lost_before_it_had_a_spare_is_named_until_it_is_given_up(store):
    store.file.unlink()
    shutil.rmtree(store.folder / "edits", ignore_errors=True)  # an edit would bring its day back
    for _ in range(2):
        with pytest.raises(DaysLost, match=f"of {store.days[0]}.* are lost and cannot be recovered"):
            store.generate(*store.days, store.next)
        assert [row["date"] for row in store.puzzles() if row["date"].year == 2027] == [store.next]
    assert f"{store.file} has lost" in accept_losses(store.settings)[0]
    assert store.generate(*store.days, store.next) == store.days


def test_an_older_or_damaged_file_never_spoils_its_spare(store):
    older = store.file.read_bytes()
    store.generate(store.next)
    puzzles = store.puzzles()
    store.file.write_bytes(older)
    assert store.generate(store.next) == [] and store.puzzles() == puzzles
    store.file.write_bytes(torn := older[:-50])
    store.generate(date(2028, 1, 3))
    assert store.file.read_bytes() == torn
    accept_losses(store.settings)
    assert store.puzzles()[:-1] == puzzles and audit(store).problems == []


def test_a_damaged_spare_is_made_again(store):
    store.generate(*store.days)
    store.spare.write_bytes(b"torn")
    store.generate(*store.days)
    assert store.spare.read_bytes() == store.file.read_bytes()
