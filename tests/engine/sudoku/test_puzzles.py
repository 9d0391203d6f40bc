import json
import random
import re
from itertools import islice
from pathlib import Path

import pytest

from engine.errors import BadInput, NotationError
from engine.sudoku.explain import faults, steps
from engine.sudoku.generator import generate, series
from engine.sudoku.grid import LEVELS, SIZES, Grid
from engine.sudoku.solver import solve
from tests.helpers import sudoku_oracle as oracle

# Puzzles graded by Simon Tatham's Solo. They are not ours to ship, so they lie beside the project.
SOLO_CASES = Path(__file__).parents[4] / "shared/cases/sudoku.jsonl"
EXPERT = [
    "031040500000200050000100000320000004",
    "005000030006000000000234040012100000",
    "500000016500000060030400004300000005",
    "000000000140006002405600301004000010",
]


@pytest.fixture(scope="module")
def all_levels():
    """Expert and hard puzzles, and proper ones that come of moving a given of the hard ones."""
    rng, grids = random.Random(1), [Grid.parse(givens) for givens in EXPERT]
    for puzzle in series(6, "hard", "varied", 60):
        grids.append(puzzle.givens)
        for _ in range(40):
            cell, given = rng.choice(puzzle.givens.empty), rng.randrange(36)
            moved = puzzle.givens.with_stone(cell, puzzle.solution.cells[cell]).with_stone(given, 0)
            if puzzle.givens.cells[given] and solve(moved).solution:
                grids.append(moved)
    return grids


@pytest.mark.skipif(not SOLO_CASES.exists(), reason="the puzzles graded by Solo are not here")
def test_grades_agree_with_solo():
    cases = [json.loads(line) for line in SOLO_CASES.read_text().splitlines()]
    assert len(cases) >= 120
    assert [solve(Grid.parse(case["givens"])).level for case in cases] == [case["level"] for case in cases]


def test_grades_agree_with_the_oracle(all_levels):
    levels = [solve(grid).level for grid in all_levels]
    assert levels == [oracle.level(str(grid)) for grid in all_levels]
    assert set(levels) == {*LEVELS, "expert"}


@pytest.mark.parametrize("size", SIZES)
def test_solutions_are_counted_as_by_brute_force(size):
    rng, counts = random.Random(size), set()
    for puzzle in series(size, "medium", "count", 150):
        grid = puzzle.givens
        for _ in range(rng.randrange(3)):
            grid = grid.with_stone(rng.randrange(size * size), rng.randint(0, size))
        found, expected = solve(grid).solutions, list(islice(oracle.solutions(str(grid)), 2))
        assert len(set(found)) == len(expected)
        assert all(list(oracle.solutions(str(each))) == [str(each)] for each in found)
        counts.add(len(found))
    assert counts == {0, 1, 2}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("size", SIZES)
def test_a_request_gets_one_solution_and_exactly_its_level(size, level):
    puzzles = list(series(size, level, "request", 100))
    assert len({puzzle.givens for puzzle in puzzles}) == 100
    for puzzle in puzzles:
        assert list(oracle.solutions(str(puzzle.givens))) == [str(puzzle.solution)]
        assert solve(puzzle.givens).level == level
        assert size == 4 or oracle.level(str(puzzle.givens)) == level


def test_a_seed_keeps_its_puzzle():
    """If this changes, so must `GENERATOR`."""
    assert [str(generate(size, level, 1).givens) for size in SIZES for level in LEVELS] == [
        "0020023421030300",
        "0020003021030300",
        "0004003010000410",
        "006020000005040102000400001004300000",
        "006000000005040102000400001204300000",
        "060100320400040600000002030210000006",
    ]


@pytest.mark.parametrize(
    ("size", "level", "count"),
    [(5, "easy", 1), (6, "expert", 1), (6, "hrad", 1), (6, "easy", 0), (4, "hard", 10**6)],
)
def test_requests_that_cannot_be_met(size, level, count):
    with pytest.raises(BadInput):
        next(series(size, level, "", count))


@pytest.mark.parametrize(
    ("givens", "count", "fault"),
    [
        ("0000010010430310", 2, "more than one solution"),
        ("0" * 36, 2, "more than one solution"),
        ("1001" + "0" * 12, 0, "row 1 has the 1 in row 1, column 1 and in row 1, column 4"),
        ("2000" + "0200" + "0" * 8, 0, "the top left group has the 2"),
        ("1230" + "0004" + "0" * 8, 0, "no way to fill"),
    ],
)
def test_improper_puzzles_are_explained(givens, count, fault):
    grid = Grid.parse(givens)
    answer = solve(grid)
    assert (len(answer.solutions), answer.solution, answer.level) == (count, None, None)
    (text,) = faults(grid, answer)
    assert fault in text


def test_steps_lead_to_the_solution_by_the_levels_techniques(all_levels):
    level_of = {"group_place": 0, "line_place": 1, "last_symbol": 1, "locked": 2, "subset": 2, "trial": 3}
    seen = set()
    for givens in all_levels:
        answer, grid = solve(givens), givens
        told = list(steps(givens, answer.solution))
        for step in told:
            if step.symbol:
                assert not grid.cells[step.cell]
                assert grid.where(step.cell) in step.text and f"the {step.symbol}" in step.text
                grid = grid.with_stone(step.cell, step.symbol)
            elif step.technique == "subset":
                spots = re.findall(r"row (\d), column (\d)", step.text)
                held = {answer.solution.cells[int(row) * 6 + int(column) - 7] for row, column in spots}
                assert held == set(map(int, re.findall(r"the (\d)", step.text)))
        assert grid == answer.solution
        assert (*LEVELS, "expert")[max(level_of[step.technique] for step in told)] == answer.level
        seen |= {step.technique for step in told}
    assert seen == set(level_of)


@pytest.mark.parametrize(
    "text",
    ["1.3....2....4…", "1030\n0002\n0000\n4000\n", "1 . | 3 .\n. . | . 2\n----+----\n. . | . .\n4 . | . ."],
)
def test_notation(text):
    assert str(Grid.parse(text)) == "1030000200004000"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "not 0"), ("0" * 81, "not 81"), ("05" + "0" * 14, "column 2 holds 5"), ("1z" + "0" * 14, "cell 2")],
)
def test_bad_notation(text, cause):
    with pytest.raises(NotationError, match=cause):
        Grid.parse(text)
