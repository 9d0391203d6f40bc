from collections import Counter

import pytest

from engine.speedfrog.puzzle.generate.themes import DESCRIBED, described_themes, proven_themes
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.bidirectional.prove import prove
from tests.helpers import oracle, puzzle_oracle

# A theme, the frogs, the sleepers, and moves that show it only with the last of them, or its last hop.
EXAMPLES = [
    ("ladder", [56, 57, 59, 61], [], "56-58-60-62"),
    ("grand chain", [56], [57, 59, 61, 63, 54, 42, 40, 38], "56-58-60-62-64-43-41-39-37"),
    ("crossing", [56], [57, 59, 61, 63], "56-58-60-62-64"),
    ("detour", [49], [58, 79, 91, 81, 62, 43], "49-68-90-92-71-53-33"),
    ("quiet start", [60, 100], [], "60-61 61-62 62-63 63-64"),
    ("leapfrog", [56, 57], [], "56-58 57-59 58-60"),
    ("highway", [56, 46, 65], [57, 59, 61], "56-58-60-62 62-63 46-56 56-58-60-62 62-53 65-56 56-58-60-62"),
    ("springboard", [60, 59, 69, 70, 46], [], "59-61 69-51 70-50 46-47 47-48 48-49 49-59 61-62 59-61"),
    ("homecoming", [26, 27, 28, 29], [14, 15, 16, 17], "26-6 27-7 28-8 29-9"),
]
# The stored solution of each has a shuffle or a step back, which only some of them need.
PUZZLES = [
    Puzzle([32, 49], [15, 29, 39, 41, 42, 43, 52]),
    Puzzle([41, 52], [14, 15, 16, 25, 26, 37, 40]),
    Puzzle([32, 53], [15, 17, 18, 29, 31, 37, 41]),
    Puzzle([18, 41, 42], [14, 16, 26, 30, 31, 40, 50]),
    Puzzle([41, 51, 53], [15, 17, 28, 29, 31, 48, 52]),
]


@pytest.mark.parametrize(("theme", "frogs", "sleepers", "text"), EXAMPLES, ids=[case[0] for case in EXAMPLES])
def test_a_solution_shows_a_theme_only_when_it_is_complete(theme, frogs, sleepers, text):
    puzzle, moves = Puzzle(frogs, sleepers), [tuple(map(int, move.split("-"))) for move in text.split()]
    cut_short = moves[:-1] if len(moves) > 1 else [moves[0][:-1]]
    assert theme in described_themes(puzzle, moves) and theme not in described_themes(puzzle, cut_short)


def test_every_theme_has_an_example():
    assert {case[0] for case in EXAMPLES} == set(DESCRIBED)


def test_a_theme_is_proven_just_when_plain_search_needs_more_moves_without_it():
    found = Counter()
    for puzzle in PUZZLES:
        goal, solution = puzzle_oracle.goal_of(puzzle), prove(puzzle).solution
        banned = {
            "shuffle": lambda origin, _, goal=goal: origin in goal,
            "step back": lambda origin, end: oracle.CELLS[end][0] > oracle.CELLS[origin][0],
        }
        needed = [name for name, ban in banned.items() if puzzle_oracle.par(puzzle, ban) != len(solution)]
        assert proven_themes(puzzle, solution) == needed, puzzle
        found.update(needed)
    assert 0 < min(found[name] for name in banned) <= max(found.values()) < len(PUZZLES)
