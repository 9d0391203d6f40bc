import re
from random import Random

import pytest

from engine.errors import BadInput
from engine.sudoku.explain import Progress
from engine.sudoku.generator import generate
from engine.sudoku.grid import Grid
from engine.sudoku.words import ENGLISH, GERMAN
from pipeline.games.sudoku.themes import THEMES, symbol_names
from tests.helpers import sudoku_oracle

SMALL, SOLVED = Grid.parse("0410010203010034"), Grid.parse("2413314243211234")
EXPERT = "031040500000200050000100000320000004"


def test_following_the_hints_solves_the_grid_and_every_hint_is_true():
    seen = set()
    for givens in [*(generate(6, "hard", seed).givens for seed in range(25)), Grid.parse(EXPERT)]:
        [solution] = sudoku_oracle.solutions(str(givens))
        grid = givens
        while not (progress := Progress(givens, grid)).solved:
            hints, german = progress.hints(), progress.hints(symbol_names("colours", "de"), "de")
            assert [hint[:3] for hint in hints] == [hint[:3] for hint in german]
            for technique, cells, symbols, text in hints:
                there = {int(solution[cell]) for cell in cells}
                assert set(cells) <= set(grid.empty) and all(f"the {symbol}" in text for symbol in symbols)
                assert there > set(symbols) if technique == "locked" else there == set(symbols)
                seen.add(technique)
            assert not any(re.search(r"\b(the|row|None)\b|[{}]", hint.text) for hint in german)
            grid = grid.with_stone(*hints[-1].cells, *hints[-1].symbols)
        assert str(grid) == solution and progress.hints()[0].technique == "solved"
    assert seen == {"group_place", "line_place", "last_symbol", "locked", "subset", "trial"}


def test_wrong_stones_come_first_and_one_that_can_be_seen_leads():
    chance = Random(1)
    for seed in range(30):
        _, givens, solution = generate(6, "medium", seed)
        grid = Grid(
            tuple(
                given or chance.choice([0, 0, 0, 0, right, right, 1])
                for given, right in zip(givens.cells, solution.cells, strict=True)
            )
        )
        wrong = [cell for cell in givens.empty if grid.cells[cell] not in (0, solution.cells[cell])]
        progress = Progress(givens, grid)
        hint = progress.hints()[0]
        assert list(progress.wrong_cells) == wrong and (hint.technique == "mistake") == bool(wrong)
        if wrong:
            clashing = {
                cell for cell in wrong if str(grid)[cell] not in sudoku_oracle.fitting(str(grid), cell)
            }
            assert sorted(hint.cells) == wrong and hint.cells[0] in (clashing or wrong)
            assert grid.where(hint.cells[0]) in hint.text and ("more than once" in hint.text) == bool(
                clashing
            )


def test_german_declines_its_symbols():
    names = symbol_names("colours", "de")
    assert Progress(SMALL, SMALL).hints(names, "de")[0].text == (
        "Schau dir die Gruppe unten rechts an. Dort fehlt nur noch der blaue Stein. "
        "Lege den blauen Stein in Zeile 3, Spalte 3."
    )
    assert GERMAN.sentences.keys() == ENGLISH.sentences.keys()
    assert all(re.match(r"d(er|ie|as) |\d", name) for theme in THEMES for name in symbol_names(theme, "de"))


def test_a_grid_may_leave_out_the_givens_but_not_change_them():
    own = Grid(tuple(0 if given else right for given, right in zip(SMALL.cells, SOLVED.cells, strict=True)))
    assert Progress(SMALL, own).solved and Progress(SMALL, own.with_stone(1, 3)).wrong_cells == (1,)
    with pytest.raises(BadInput, match="36"):
        Progress(SMALL, Grid.parse("0" * 36))
