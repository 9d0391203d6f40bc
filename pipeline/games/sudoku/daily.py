"""The Sudokus of the day, one for each size and level: from the secret to rows of `sudokus`, and back."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import product

from engine.rng import derive
from engine.sudoku.grid import LEVELS, SIZES, Grid
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.store.store import Row, Writer


def sudoku_seed(secret: str, day: date, size: int, level: str) -> int:
    return derive(secret, "sudoku", day.isoformat(), size, level)


def add_sudokus(writer: Writer, days: Sequence[date], secret: str) -> None:
    """Generate and store these days. A day takes milliseconds, less than handing it to a worker would."""
    from engine.sudoku.generator import GENERATOR, generate  # slow to load, and readers have no need of it

    rows = []
    for day, size, level in product(days, SIZES, LEVELS):
        seed = sudoku_seed(secret, day, size, level)
        puzzle = generate(size, level, seed)
        grids = {"givens": str(puzzle.givens), "solution": str(puzzle.solution)}
        rows.append(
            {"date": day, "size": size, "level": level, **grids, "seed": seed, "generator": GENERATOR}
        )
    writer.add(SUDOKUS, rows)


def easiest_first(sudoku: Row) -> tuple[int, int]:
    return sudoku["size"], LEVELS.index(sudoku["level"])


def sudoku_faults(row: Row) -> Iterator[str]:
    """What is wrong with a stored row. The check rests on the grids alone, so it outlives the generator."""
    from engine.sudoku.solver import solve

    givens = Grid.parse(row["givens"])
    answer = solve(givens)
    if givens.size != row["size"]:
        yield f"the givens are {givens.size}×{givens.size}, which is not the stored size"
    if answer.solution is None:
        yield f"the givens have {'several solutions' if answer.solutions else 'no solution'}"
        return
    if str(answer.solution) != row["solution"]:
        yield "the stored solution does not solve the givens"
    if answer.level != row["level"]:
        yield f"the givens are {answer.level}, which is not the stored level"
