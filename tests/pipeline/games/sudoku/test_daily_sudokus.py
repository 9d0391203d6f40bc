from datetime import date

import pytest

from pipeline.games.sudoku.plugin import PLUGIN
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.health import judge_health
from pipeline.jobs.audit import audit
from pipeline.jobs.dailies import days_from, fill
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.store import Store

DAYS = days_from(date(2026, 12, 31), 2)


def filled(folder, days=DAYS, seed="frog"):
    with Store(folder).writing("test") as writer:
        fill(writer, Reader(writer), None, PLUGIN.daily, days, Settings(seed=seed))
        return writer.read(SUDOKUS).to_pylist()


def test_a_day_has_one_puzzle_for_each_size_and_level_and_keeps_it(tmp_path):
    rows = filled(tmp_path / "a")
    assert len({(row["date"], row["size"], row["level"]) for row in rows}) == len(rows) == 12
    assert len({row["givens"] for row in rows}) == 12
    assert filled(tmp_path / "a", seed="toad") == rows
    assert filled(tmp_path / "b", DAYS[1:]) == rows[6:]
    assert filled(tmp_path / "c", seed="toad") != rows
    assert audit(Store(tmp_path / "a")).problems == []
    assert judge_health(Store(tmp_path / "a"), Settings(), DAYS[0]).days_ahead["sudokus"] == 2


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda rows: {"solution": rows[4]["solution"]}, "does not solve"),
        (lambda rows: {"givens": "0" * 36}, "several solutions"),
        (lambda rows: {"givens": "x"}, "16 or 36 cells"),
        (lambda rows: {"givens": rows[4]["givens"], "solution": rows[4]["solution"]}, "are hard"),
        (lambda rows: {"givens": rows[0]["givens"], "solution": rows[0]["solution"]}, "are 4×4"),
    ],
)
def test_audit_finds_a_changed_row(tmp_path, change, problem):
    rows = filled(tmp_path, DAYS[:1])
    with Store(tmp_path).writing("test") as writer:
        writer.replace(SUDOKUS, [rows[3] | change(rows)], SUDOKUS.key)
    (found,) = audit(Store(tmp_path)).problems
    assert "6, easy" in found and problem in found
