"""A daily puzzle with a solution in par, and a store that holds it."""

from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.games.sudoku.daily import add_sudokus
from pipeline.store.store import Store

CHALLENGE = Challenge(
    Puzzle([46, 55, 59, 82, 88, 117], [26, 28, 42, 51, 58, 62, 64, 66, 80, 89, 93, 103]), 15, 17
)
SOLUTION = [
    tuple(map(int, move.split("-")))
    for move in """46-47 117-113 113-104 88-90-112-92-94-71-53-30 104-102-77-56-37-14 82-72 30-17
    55-73-71-53-30-8 47-37 72-52-50-68-48-25-27-29-9-7 59-68 68-48-25-27-29-9 14-6 37-14-3 17-4""".split()  # noqa: SIM905
]
THERE_AND_BACK = [(117, 119), (119, 117)]
SEED = 4_242_424_242_424_242


def text(moves):
    return " ".join("-".join(map(str, move)) for move in moves)


def stock(data, days):
    """Store the puzzle, and real Sudokus, on each of these days."""
    puzzle = CHALLENGE.puzzle
    row = {"id": CHALLENGE.id, "frogs": puzzle.frogs, "sleepers": puzzle.sleepers, "goal": puzzle.goal}
    row |= {"par": 15, "solution": SOLUTION, "computer_moves": 17, "seed": SEED, "generator": 1}
    row |= {"computer_solution": THERE_AND_BACK + SOLUTION}
    with Store(data).writing("test") as writer:
        writer.add(PUZZLES, [row | {"date": day} for day in days])
        add_sudokus(writer, days, "secret")
    return data
