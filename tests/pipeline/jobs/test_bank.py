"""The bank of practice puzzles, and the booklet."""

import re
import shutil
from datetime import date, timedelta

import pytest

from engine.errors import BadInput
from engine.speedfrog.board import mirrored
from engine.speedfrog.puzzle.generate import generator
from engine.speedfrog.puzzle.generate.recipe import Recipe
from engine.speedfrog.puzzle.generate.titles import translated
from engine.speedfrog.puzzle.puzzle import Puzzle
from pipeline.games.speedfrog import bank
from pipeline.games.speedfrog.bank import bank_puzzles
from pipeline.games.speedfrog.tables import BANK, PUZZLES
from pipeline.jobs import nightly
from pipeline.jobs.audit import audit
from pipeline.jobs.bank import make_bank
from pipeline.jobs.editor import set_day
from pipeline.report.pages import Report
from pipeline.settings import Settings
from pipeline.store.store import Store
from tests.helpers import puzzle_oracle
from tests.helpers.known_puzzle import stock
from tests.helpers.puzzles import puzzle_of

DAY = date(2099, 1, 5)


def settings_for(data, **more):
    return Settings(data=data, ray="off", seed="bank", **more)


def rows_of(data):
    return list(bank_puzzles(Store(data)).values())


@pytest.fixture(scope="module")
def seven(tmp_path_factory):
    """A bank with a puzzle of each level."""
    make_bank(settings_for(data := tmp_path_factory.mktemp("bank") / "data"), 7)
    return data


def test_the_bank_reaches_from_a_childs_puzzle_to_beyond_sunday(seven):
    rows = rows_of(seven)
    assert [len(row["frogs"]) for row in rows] == [3, 4, 5, 6, 6, 6, 6]
    difficulties = [row["difficulty"] for row in rows]
    assert difficulties == sorted(difficulties) and difficulties[-1] > Recipe().difficulty[-1][1]
    assert all(puzzle_oracle.solves(puzzle_of(row), row["solution"]) for row in rows)
    assert set(BANK.schema.names) - {"number"} == set(PUZZLES.schema.names) - {"date"}
    result = audit(Store(seven), prove=True)
    assert result.problems == [] and result.checked["bank"] == 7


def test_a_bank_goes_on_where_it_stopped_and_makes_lost_puzzles_again(seven, tmp_path, monkeypatch):
    monkeypatch.setattr(bank, "_PER_FILE", 2)
    settings = settings_for(data := tmp_path / "data")
    assert [make_bank(settings, count) for count in (1, 3, 3, 2)] == [1, 2, 0, 0]
    (data / "bank/000001.parquet").unlink()
    assert "has lost 2 rows" in audit(Store(data)).problems[0]
    assert make_bank(settings, 3) == 2 and rows_of(data) == rows_of(seven)[:3]


def test_searches_that_end_at_the_same_puzzle_still_give_different_ones(tmp_path, monkeypatch):
    practice = generator.practice
    monkeypatch.setattr(generator, "practice", lambda seed, number, taken: practice(1, 0, taken))
    make_bank(settings_for(tmp_path / "whole"), 3)
    for count in 1, 3:
        make_bank(settings_for(tmp_path / "resumed"), count)
    assert len(rows_of(tmp_path / "whole")) == 3 and rows_of(tmp_path / "whole") == rows_of(
        tmp_path / "resumed"
    )


@pytest.mark.parametrize("seen", [int, mirrored])
def test_the_bank_and_a_day_that_is_set_by_hand_never_share_a_pond(seven, tmp_path, seen):
    first = rows_of(seven)[0]
    puzzle = Puzzle([*map(seen, first["frogs"])], [*map(seen, first["sleepers"])])
    with pytest.raises(BadInput, match="the bank has the same sleepers"):
        set_day(settings_for(seven), DAY, None, puzzle, None, force=False)
    set_day(settings := settings_for(tmp_path), DAY, None, puzzle, None, force=False)
    make_bank(settings, 1)
    assert rows_of(tmp_path)[0]["sleepers"] != first["sleepers"]


def test_each_night_adds_some_until_the_bank_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(nightly, "write_report", lambda *_: Report(tmp_path, []))
    brief = {"tournaments": (), "nightly": {"days": 1}, "bank": {"count": 3, "per_night": 2}}
    settings, added = settings_for(stock(tmp_path / "data", [DAY]), **brief), []
    for _ in range(3):
        nightly.run_nightly(settings, night := nightly.Night(DAY))
        added.append(night.new_practice)
    assert added == [2, 1, 0]
    assert [Settings(bank=keys).bank.tonight for keys in ({}, {"count": 80})] == [28, 80]


def test_a_booklet_has_its_puzzles_and_then_their_solutions(speedfrog, seven, tmp_path):
    shutil.copytree(seven, tmp_path / "data")
    rows = [row for row in rows_of(seven) if len(row["frogs"]) == 6][1:]
    done = speedfrog(
        "puzzle", "sheet", "--out", "a.html", "--frogs", 6, "--skip", 1, "--lang", "de", "--json"
    )
    front, back = (tmp_path / "a.html").read_text().split("<h1>Lösungen</h1>")
    assert re.findall(r"sf1\w+", front) == done.rows[0]["ids"] == [row["id"] for row in rows]
    assert re.findall(r"<li>([\d-]+)</li>", back) == [
        "-".join(map(str, move)) for row in rows for move in row["solution"]
    ]
    assert all(translated(row["title"])["de"] in front for row in rows) and not re.search(r"<li>\d", front)

    set_day(settings_for(tmp_path / "data"), DAY, None, Puzzle([39, 52], [16, 27]), "<b>Ada", force=False)
    assert "not over" in speedfrog("puzzle", "sheet", "--out", "a.html", "--from", DAY).stderr
    assert "&lt;b&gt;Ada" in (tmp_path / "a.html").read_text()
    for arguments, cause in (
        (("--out", "a.pdf"), "an HTML page"),
        (("--out", "data/format"), "is not overwritten"),
        (("--out", "a.html", "--frogs", 2), "none of them fits"),
        (("--out", "a.html", "--days", 2, "--count", 2), "not both"),
        (("--out", "a.html", "--from", "2001-01-01"), "there are no puzzles"),
    ):
        assert cause in speedfrog("puzzle", "sheet", *arguments, code=2).stderr


def test_a_booklet_shows_an_open_or_coming_day_only_if_its_date_was_chosen(speedfrog, tmp_path):
    def printed(*options):
        return speedfrog("puzzle", "sheet", "--out", "-", *options).stdout.count('class="puzzle"')

    today = Settings().day()
    stock(tmp_path / "data", [today, today + timedelta(days=1)])
    for options in ((), ("--days", 2)):
        assert "is over yet" in speedfrog("puzzle", "sheet", "--out", "a.html", *options, code=2).stderr
    stock(tmp_path / "data", [yesterday := today - timedelta(days=1)])
    assert printed() == printed("--days", 3) == printed("--from", yesterday) == 1
    assert (printed("--from", yesterday, "--days", 3), printed("--from", today)) == (3, 2)
    assert [file.name for file in tmp_path.iterdir() if file.name in ("-", "a.html")] == []
