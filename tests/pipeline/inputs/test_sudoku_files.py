import json
import random

import pytest

from engine.errors import BadInput
from engine.sudoku.generator import series
from engine.sudoku.solver import solve
from pipeline.inputs.sudokus import read_sudokus
from tests.helpers.command import ROOT

FILES = ROOT / "tests/cases/files"
FOUR, FOUR_SOLVED = "0413300002000304", "2413314242311324"
SIX, SIX_SOLVED = "050200020531000020500060010654405000", "351246624531136425542163213654465312"
ROWS = ["0413", "3000", "0200", "0304"]
CELLS = [list(map(int, row)) for row in ROWS]


def read(file):
    return [str(grid) for grid in read_sudokus(file)]


def laid_out(between=",", empty="", left="", right="", digit="{}"):
    cells = [[digit.format(cell) if cell else empty for cell in row] for row in CELLS]
    return "".join(f"{left}{between.join(row)}{right}\n" for row in cells)


@pytest.mark.parametrize(
    ("name", "solutions"),
    [
        ("week.csv", [FOUR_SOLVED, "2314413232411423", "3412214343211234", "3214412323411432"]),
        ("named.csv", [FOUR_SOLVED, "2413314243211234"]),
        ("floats.csv", [FOUR_SOLVED]),
        ("table.csv", [FOUR_SOLVED]),
        ("stars.ss", [SIX_SOLVED]),
        ("header.sdk", [SIX_SOLVED]),
        ("solo.txt", [SIX_SOLVED]),
    ],
)
def test_files_as_other_programs_write_them(name, solutions, caplog):
    assert [str(solve(grid).solution) for grid in read_sudokus(FILES / f"sudoku-{name}")] == solutions
    assert not caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "Monday,,,\n" + laid_out(),
        "sep=;\nSudoku 4x4;;;\n25.12.2026\n;;;\n" + laid_out(";", digit="{},0") + ";;;\n",
        "A,B,C,D\n" + laid_out(empty='""', digit='"{}"'),
        ",,,,,\n" + laid_out(left=",", right=","),
        laid_out(left=",,"),
        laid_out(right=","),
        laid_out("\t", "NaN", digit="{}.0"),
        laid_out(",", "-1"),
        "\t.4 | 13\t\n\t3. | ..\t\n\t.2 | ..\t\n\t.3 | .4\t",
        "|0 | 4/1 | 3\n|3 | 0/0 | 0\n|0 | 2/0 | 0\n|0 | 3/0 | 4",
        ",".join("\t".join(row) for row in ROWS),
        laid_out(digit='"{},00"'),
        laid_out(" ", "0.000e+00", digit="{}.000e+00"),
        f"```json\n{CELLS}\n```",
        "Puzzle,1,,\n" + laid_out(),
        laid_out(" ", "0.00", digit="{}.00"),
        laid_out(" ", "0", " [", "]").replace(" [", "[[", 1) + "]",
        *(laid_out("", mark) for mark in "_-*x?·□"),
        "+---+---+---+---+\n" + laid_out(" | ", " ", "| ", " |\n+---+---+---+---+"),
        "| | | | |\n|:-:|:-:|:-:|:-:|\n" + laid_out("|", " ", "|", "|"),
        ".-----.-----.\n| . 4 | 1 3 |\n| 3 . | . . |\n:-----+-----:\n"
        "| . 2 | . . |\n| . 3 | . 4 |\n'-----'-----'",
        "[Puzzle]\n" + laid_out("", ".") + "[State]\n2413\n3000\n0200\n0304\n",
        f"{FOUR} 3.4",
        f"{FOUR.replace('0', '-')}\tED=1.2/1.2/1.2",
        f"Monday: {FOUR} (easy)",
        f"7,2027-03-01,{FOUR_SOLVED},{FOUR},1798761600",
        f"grid;givens\n2413300002000304;{FOUR}",
        f"Day 1: {' '.join(ROWS)}  easy",
        "".join(chr(0xFF10 + int(digit)) for digit in FOUR),
        laid_out().replace("\n", ",")[:-1],
        json.dumps(CELLS, indent=1),
        json.dumps([CELLS]),
        json.dumps(ROWS),
        json.dumps([FOUR]),
        json.dumps([float(cell) or None for cell in FOUR], indent=0),
        "\n".join(map(json.dumps, CELLS)),
        json.dumps({"givens": [[float(cell) for cell in row] for row in CELLS]}),
    ],
)
def test_a_grid_as_people_post_it(saved, text, caplog):
    assert read(saved(text)) == [FOUR]
    assert read(saved(f"{text}\n\n{text}")) == [FOUR] * 2
    assert not caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{FOUR}\n04133000020003a4\n", "line 2: cell 15 is 'a'"),
        (f"{FOUR}\nMonday {FOUR[1:]}\n", "line 2: cannot tell the grid from the words"),
        (f"{FOUR}\n.DACC....B...C.D\n", "line 2: cell 2 is 'D'"),
        (f"{FOUR}\n" + laid_out("", ".", left="row: "), "line 5: .*words beside their cells"),
        (
            f"puzzle,solution\n{FOUR[1:]},{FOUR_SOLVED}",
            "line 2: .*spreadsheet may have taken it for a number",
        ),
        (f"{FOUR[1:]},{FOUR_SOLVED}", "line 1: .*16 or 36 cells, not 15"),
        (f"{FOUR} {FOUR}", "line 1: holds several grids"),
        (",4,12,3\n3,,,\n,2,,\n,3,,4", "line 1: a cell is one digit, not '12'"),
        ("0413\n3000\n0200\n\n" * 4, "from line 1 on has 3 rows, not 4"),
        ("0413\n3000\nTuesday\n0200\n0304", "from line 1 on ends after 2 of its 4 rows"),
        ("0413\n3000\n020\n0304", "line 3: has 3 cells, but the rows above it have 4"),
        (",#DIV/0!,1,3\n3,,,\n,2,,\n,3,,4\n,,,", "line 1: a cell is one digit, not '#DIV/0!'"),
        (",four,1,3\n3,,,\n,2,,\n,3,,4\n,,,", "line 1: a cell is one digit, not 'four'"),
        (",four,,\n3,,,\n,2,,\n,3,,4\n,,,", "line 1: a cell is one digit, not 'four'"),
        ("0" * 81, "16 or 36 cells, not 81"),
        ("3x2:a5a2c2a5_3_1d2a5c6b1a6_5_4_4a5c", "other way round"),
        ("2x3x:a5a2c2a5_3_1d2a5c6b1a6_5_4_4a5c", "another kind of puzzle"),
        (",,,\n1,,,\n,2,,\n,,3,\n,,,\n", "line 1: .*both readings fit"),
        (json.dumps(CELLS[:3]), "16 or 36 cells, not 12"),
        ("Dear all,\nno puzzle today.", "holds no grid"),
    ],
)
def test_what_might_be_misread_is_refused(saved, text, cause):
    with pytest.raises(BadInput, match=f"file: .*{cause}"):
        read_sudokus(saved(text))


def test_a_grids_own_empty_row_counts_whatever_the_gaps(saved, caplog):
    grids = [str(puzzle.givens) for puzzle in series(4, "hard", "gaps", 40)]
    assert sum(grid.startswith("0000") for grid in grids) > 2 < sum(grid.endswith("0000") for grid in grids)
    chance, outcomes = random.Random(1), []
    for _ in range(100):
        some, gap = chance.sample(grids, chance.randint(2, 5)), ",,,\n" * chance.randint(0, 2)
        rows = [[",".join(grid[top : top + 4]) + "\n" for top in range(0, 16, 4)] for grid in some]
        text = gap.join(map("".join, rows)).replace("0", "") + chance.choice(["", gap])
        caplog.clear()
        try:
            assert read(saved(text)) == some or "an empty row may be" in caplog.text, text
            outcomes.append(not caplog.text)
        except BadInput as error:
            assert "both readings fit" in str(error)
    assert sum(outcomes) > 75


def test_a_week_with_a_slip_is_read_with_a_warning(saved, caplog):
    week = (FILES / "sudoku-week.csv").read_text().replace(",4,1,3", "4,4,1,3")
    assert len(read(saved(week))) == 4 and "From line 5 on, an empty row may be" in caplog.text


def test_tall_groups_are_named(speedfrog):
    drawn = speedfrog("sudoku", "solve", FILES / "sudoku-tall.txt")
    assert "other way round" in drawn.stdout and "other way round" in drawn.stderr
    swapped = drawn.stdout.partition("rows and columns: ")[2][:36]
    assert speedfrog("sudoku", "solve", "-", "--json", input=swapped).rows[0]["solutions"] == 1


@pytest.mark.parametrize(
    "name", ['"Week 12, No 34"', "Week #12", '"a ""b"", #3"', "Mon; Tue | Wed", '"1,2,3,4"']
)
@pytest.mark.parametrize("row", ["{name},{grid},easy", "{grid},{name},easy"])
def test_other_columns_of_a_table_may_hold_anything(saved, name, row):
    header = row.format(name='"name, in full"', grid="puzzle")
    assert read(saved(f"{header}\n{row.format(name=name, grid=FOUR)}\n")) == [FOUR]
