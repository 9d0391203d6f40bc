from collections import Counter

import pytest

from engine.rng import Rng
from engine.speedfrog.puzzle.attempts import check
from engine.speedfrog.puzzle.generate.beams import beam_search, with_fewest_hops
from engine.speedfrog.puzzle.generate.families import FAMILIES, Layout
from engine.speedfrog.puzzle.generate.grade import grade
from engine.speedfrog.puzzle.generate.recipe import Recipe
from engine.speedfrog.puzzle.generate.themes import DESCRIBED, PROVEN, arranged, frog_moves
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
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
    assert [DESCRIBED[theme].shortfall(frog_moves(puzzle, line)) > 0 for line in (moves, cut_short)] == [0, 1]


def test_every_theme_has_an_example():
    assert {case[0] for case in EXAMPLES} == set(DESCRIBED)


def test_a_theme_is_proven_just_when_plain_search_needs_more_moves_without_it():
    found = Counter()
    for puzzle in PUZZLES:
        goal, graded = puzzle_oracle.goal_of(puzzle), grade(puzzle, Recipe())
        banned = {
            "shuffle": lambda origin, _, goal=goal: origin in goal,
            "step back": lambda origin, end: oracle.CELLS[end][0] > oracle.CELLS[origin][0],
        }
        needed = [name for name, ban in banned.items() if puzzle_oracle.par(puzzle, ban) != graded.par]
        assert [theme for theme in graded.themes if theme in PROVEN] == needed, puzzle
        found.update(needed)
    assert 0 < min(found[name] for name in banned) <= max(found.values()) < len(PUZZLES)


def test_an_arranged_solution_has_the_same_moves_and_still_solves_the_puzzle():
    reordered = 0
    for seed, family in enumerate([*FAMILIES.values()] * 12):
        layout = Layout.drawn(Rng(seed), family, 6, 15, 2)
        solution = beam_search(puzzle := Puzzle(layout.frogs, layout.sleepers), 64)
        order = arranged(frog_moves(puzzle, solution))
        assert sorted(order) == sorted(solution)
        # A solution that is not the shortest may have moves inside the goal to spare, which can come last.
        needed = max(n for n, move in enumerate(order, start=1) if move[0] not in puzzle.goal_pads)
        assert check(Challenge(puzzle, 0, 0), order[:needed]).solved
        assert puzzle_oracle.solves(puzzle, with_fewest_hops(puzzle, order[:needed]))
        reordered += tuple(order) != solution
    assert reordered > 10
