from dataclasses import replace

import pytest

from engine.speedfrog.board import COORDINATES
from engine.speedfrog.puzzle.solver.prover import Prover
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of, small_pond

SHAPES = [(1, 12), (2, 10), (3, 9), (4, 7), (5, 5), (6, 4), (7, 4), (10, 2)]
BANS = [None, lambda origin, _: origin < 10, lambda origin, end: COORDINATES[end][1] > COORDINATES[origin][1]]


@pytest.mark.parametrize("seed", range(24))
def test_the_answers_are_those_of_plain_search_with_and_without_forbidden_moves(seed):
    puzzle = small_pond(seed, *SHAPES[seed // 3])
    prover = Prover(puzzle)
    for lock in "landing", "strict":
        for forbidden in BANS:
            par = puzzle_oracle.par(replace(puzzle, goal_lock=lock), forbidden)
            for moves in (0, 12) if par is None else (par - 1, par, par + 2):
                assert prover.solvable_within(moves, lock, forbidden) == (par is not None and moves >= par)


def test_the_locks_are_told_apart():
    prover = Prover(puzzle_of(cases("puzzles-edge.jsonl")[3]))
    answers = [[prover.solvable_within(n, lock) for n in (11, 12, 13)] for lock in ("strict", "landing")]
    assert answers == [[False, False, True], [False, True, True]]
