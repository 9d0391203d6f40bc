"""Whether a stored puzzle is what its row says."""

from collections.abc import Iterator
from dataclasses import replace

from engine.errors import BadInput
from engine.speedfrog.mover import Mover
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from engine.speedfrog.puzzle.solver import solve
from engine.speedfrog.rules import CHOICES
from pipeline.puzzles.daily import challenge_of
from pipeline.store.store import Row


def puzzle_faults(row: Row, prove: bool) -> Iterator[str]:
    puzzle = Puzzle(row["frogs"], row["sleepers"], row["goal"])
    if challenge_of(row) != Challenge(puzzle, row["par"], row["computer_moves"]):
        yield "its id describes another puzzle"
    for column, length in (("solution", "par"), ("computer_solution", "computer_moves")):
        frogs = frozenset(puzzle.frogs)
        try:
            for move in row[column]:
                Mover(frogs, frozenset(puzzle.sleepers), puzzle.goal_pads).judge(move)
                frogs ^= {move[0], move[-1]}
        except BadInput as error:
            yield f"its {column} does not replay: {error}"
            continue
        if len(row[column]) != row[length] or not frogs <= puzzle.goal_pads:
            yield f"its {column} does not solve it in {row[length]} moves"
    for lock in CHOICES["goal_lock"] if prove else ():
        if (par := solve(replace(puzzle, goal_lock=lock)).par) != row["par"]:
            yield f"its par is stored as {row['par']}, but is {par} under the {lock} lock"
