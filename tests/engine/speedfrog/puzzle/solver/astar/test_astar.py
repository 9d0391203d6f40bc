"""The pattern databases and each rule that drops states, held against plain search on the plain rules."""

from itertools import combinations

import numpy as np
import pytest

from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.astar import layers, search
from engine.speedfrog.puzzle.solver.astar.children import TOO_FAR, costs, parents_of
from engine.speedfrog.puzzle.solver.astar.layers import next_layer
from engine.speedfrog.puzzle.solver.astar.patterns import UNREACHED, PatternDatabase
from engine.speedfrog.puzzle.solver.astar.space import StateSpace
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.solve import solve
from engine.speedfrog.puzzle.solver.threads import Threads
from tests.helpers import puzzle_oracle
from tests.helpers.puzzles import small_pond

PONDS = [
    small_pond(seed, *shape) for seed, shape in enumerate([(3, 14), (4, 9), (5, 7), (6, 6), (7, 5), (10, 3)])
]


def whole_table(space, size, workers=1):
    table = PatternDatabase(space, size, MemoryBudget())
    table.grow_to(threads=Threads(workers))
    return table


def layer_of(space, placements):
    return np.array(sorted(map(space.state_of, placements)), np.uint64)


def near_the_goal(seed, frogs):
    """Too large for the oracle, but with few enough pads for a database of fives."""
    rng = np.random.default_rng(seed)
    pads = rng.permutation([pad for pad in range(13, 56) if pad not in (21, 22, 23, 24, 33, 34, 35)]).tolist()
    free = {*range(10), *pads[:28]}
    return Puzzle(pads[:frogs], set(range(121)) - free, "point", ["strict", "landing"][seed % 2])


@pytest.mark.parametrize("puzzle", PONDS, ids=lambda puzzle: len(puzzle.frogs))
def test_moves_forwards_and_backwards_are_those_of_the_plain_rules(puzzle):
    space, graph = StateSpace.of(puzzle), puzzle_oracle.graph(puzzle)
    empty = PatternDatabase(space, 2, MemoryBudget())
    for frogs in list(graph)[::7]:
        state = space.state_of(frogs)
        assert space.frogs_of(state) == frogs
        children = next_layer([empty], np.array([state], np.uint64), 100, [], MemoryBudget())
        assert set(map(space.frogs_of, children.tolist())) == graph[frogs]
        parents = {before for before, after in graph.items() if frogs in after}
        assert set(map(space.frogs_of, parents_of(space, state).tolist())) == parents


@pytest.mark.parametrize("puzzle", PONDS, ids=lambda puzzle: len(puzzle.frogs))
def test_no_database_and_no_count_of_frogs_drops_a_state_that_can_get_home_in_time(puzzle):
    space, graph, distances = (
        StateSpace.of(puzzle),
        puzzle_oracle.graph(puzzle),
        puzzle_oracle.distances(puzzle),
    )
    everything, reached = layer_of(space, graph), set().union(*graph.values())
    for size in range(2, min(5, len(puzzle.frogs)) + 1):
        table, dropped = whole_table(space, size), 0
        for moves in range(max(distances.values()) + 1):
            near = [frogs for frogs, distance in distances.items() if distance <= moves]
            assert TOO_FAR not in costs(table, layer_of(space, near), moves)
            kept = next_layer([table], everything, moves, [], MemoryBudget())
            assert np.isin(layer_of(space, reached.intersection(near)), kept).all()
            # The rows, which judge all moves at once, drop just what the distances and the count would.
            # Only the last levels, which share their rows, may drop less.
            rest = layer_of(space, (frogs for frogs in reached if len(frogs - puzzle.goal_pads) <= moves))
            assert np.array_equal(kept, rest[costs(table, rest, moves) != TOO_FAR]) or moves > table.depth / 2
            dropped += len(rest) - len(kept)
        assert dropped or len(puzzle.frogs) > 7


def test_a_database_of_all_the_frogs_is_exact_but_for_the_lock():
    puzzle = small_pond(1, 4, 9)
    space, graph = StateSpace.of(puzzle), puzzle_oracle.graph(puzzle, lock=False)
    table, found = whole_table(space, 4), puzzle_oracle.distances(puzzle, lock=False)
    assert len(found) > 300
    for frogs in graph:
        assert costs(table, layer_of(space, [frogs]), UNREACHED)[0] == found.get(frogs, TOO_FAR)


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_database_does_not_depend_on_the_threads(size):
    space = StateSpace.of(near_the_goal(0, 7))
    one, three = whole_table(space, size), whole_table(space, size, workers=3)
    assert np.array_equal(one.distances, three.distances) and np.array_equal(one.levels, three.levels)
    assert one.depth > 6 and (one.distances < UNREACHED).sum() > len(list(combinations(range(30), size)))


@pytest.mark.parametrize("seed", range(1, 7))
def test_every_stage_finds_the_same_par_on_any_number_of_threads(seed, monkeypatch):
    puzzle = near_the_goal(seed, 6)
    par, sizes, new_table = solve(puzzle).par, set(), search.new_table
    for name in "_HARD", "_VERY_HARD", "_BEAM_SHARE", "_FIRST_WIDTH":
        monkeypatch.setattr(search, name, 1)
    monkeypatch.setattr(search, "_LEVEL_STATES", 100 * (seed % 3))
    monkeypatch.setattr(search, "new_table", lambda *given: sizes.add(given[1]) or new_table(*given))
    monkeypatch.setattr(layers, "_TASK", 50)
    one, three = solve(puzzle), solve(puzzle, workers=3)
    assert one.par == par and puzzle_oracle.solves(puzzle, one.solution) and sizes == {3, 4, 5}
    assert (one.solution, one.states) == (three.solution, three.states)
    monkeypatch.setattr(search.IterativeDeepening, "_beam", lambda *_: None)
    assert solve(puzzle).par == par
