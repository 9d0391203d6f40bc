"""Trouble around a night costs no puzzle, and never passes for health."""

import socket
from contextlib import closing, suppress
from datetime import date

import pytest

from pipeline.database.connection import DatabaseAway
from pipeline.database.ownership import open_database, remember_database
from pipeline.errors import RunFailed
from pipeline.games.speedfrog import plugin
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.jobs import nightly
from pipeline.jobs.dailies import generate_days
from pipeline.report import follow
from pipeline.settings import EASY, BackupSettings, ExportSettings, Settings
from pipeline.store.store import Store
from tests.helpers.serving import other_puzzle


def test_a_night_goes_on_without_its_cluster(nights, tmp_path):
    places = {"export": ExportSettings(out=tmp_path / "out"), "backup": BackupSettings(to=tmp_path / "vault")}
    with socket.socket() as closed, suppress(RunFailed):
        closed.bind(("127.0.0.1", 0))
        settings = nights.settings.model_copy(update=places | {"ray": f"127.0.0.1:{closed.getsockname()[1]}"})
        nightly.run_nightly(settings, night := nightly.Night(nights.today))
    assert len(night.new_days["sudokus"]) == 4 and night.export and night.backup and not night.tournaments
    assert len(night.failures) == 1 and "no Ray cluster answers" in nights.problems()


def test_damaged_edits_hold_up_no_puzzle(tmp_path, monkeypatch):
    def generate(_executor, seeds, _recipe, _track, keep):
        for day in seeds:
            keep(other_puzzle(day))

    monkeypatch.setattr(plugin, "generate_puzzles", generate)
    settings = Settings(data=tmp_path, ray="off", seed="1")
    (tmp_path / "edits").mkdir()
    (tmp_path / "edits/2020.parquet").write_text("cut")
    with pytest.raises(RunFailed, match=r"edits/2020\.parquet is damaged"):
        generate_days(settings, [date(2020, 1, 1)], None)
    assert len(Store(tmp_path).read(PUZZLES)) == 1


@pytest.mark.parametrize(
    ("words", "cause"), [(["--workers", "two", "--data=data"], "workers"), (["--wrokers", "2"], "wrokers")]
)
def test_a_night_whose_command_line_is_refused_has_failed(speedfrog, nights, words, cause):
    nights.run()
    speedfrog("nightly", "--help")
    assert nights.problems() == ""
    speedfrog("nightly", *words, code=2)
    assert cause in nights.problems()


def test_an_editors_command_keeps_the_reports_problems(nights, tmp_path, monkeypatch):
    with closing(open_database(nights.settings)) as database:
        remember_database(nights.settings, database)
    nights.run(backup=BackupSettings(to=tmp_path / "vault"))
    (nights.data / "service.db").unlink()
    (tmp_path / "vault").rename(tmp_path / "gone")
    follow.rewrite_report(Settings(data=nights.data))
    page = (nights.data / "report/index.html").read_text()
    assert "service.db is missing" in page and "no backup of this store" in page

    def refuse(*_, **__):
        raise DatabaseAway("cannot use the database: fe_sendauth: no password supplied")

    monkeypatch.setattr("pipeline.database.ownership.open_database", refuse)
    follow.rewrite_report(Settings(data=nights.data))
    assert "password" not in (nights.data / "report/index.html").read_text()


def test_the_report_watches_the_nights_tracks():
    recorded = Settings(tracks={"easy": EASY}).model_dump_json()
    assert follow._with_nights_sections(Settings(), recorded).tracks == {"easy": EASY}
