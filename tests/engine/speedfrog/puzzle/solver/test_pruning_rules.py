"""The pattern databases and each rule that drops states, held against search without them."""

from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest

from engine.speedfrog.board import mirrored
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver import heuristic, layers, patterns, search
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.children import Bound, costs, parents_of
from engine.speedfrog.puzzle.solver.heuristic import Heuristic, whole_table
from engine.speedfrog.puzzle.solver.layers import next_layer
from engine.speedfrog.puzzle.solver.patterns import UNREACHED, PatternDatabase, Reach
from engine.speedfrog.puzzle.solver.solve import solve
from engine.speedfrog.puzzle.solver.space import StateSpace, frogs_of, state_of
from engine.speedfrog.puzzle.solver.threads import Threads
from tests.helpers import puzzle_oracle
from tests.helpers.puzzles import small_pond
from tests.helpers.scattered import scattered

PONDS = [
    small_pond(seed, *shape) for seed, shape in enumerate([(3, 14), (4, 9), (5, 7), (6, 6), (7, 5), (10, 3)])
]


def space_of(puzzle):
    return StateSpace.of(puzzle)._replace(symmetric=False)


def layer_of(placements):
    return np.array(sorted(map(state_of, placements)), np.uint64)


def levels_of(table, frogs):
    terms = table.space.group_terms
    groups = combinations(sorted(frogs), table.size)
    return [int(table.distances[terms[range(table.size), group].sum()]) for group in groups]


def bound_of(table, moves):
    return Bound.of(moves, table.space.frogs, table.size, table.rows(moves))


def near_the_goal(seed, frogs):
    """Too large for the oracle, but with few enough pads for a database of fives."""
    rng = np.random.default_rng(seed)
    pads = rng.permutation([pad for pad in range(13, 56) if pad not in (21, 22, 23, 24, 33, 34, 35)]).tolist()
    free = {*range(10), *pads[:28]}
    return Puzzle(pads[:frogs], set(range(121)) - free, "point", ["strict", "landing"][seed % 2])


@pytest.mark.parametrize("puzzle", PONDS, ids=lambda puzzle: len(puzzle.frogs))
def test_moves_forwards_and_backwards_are_those_of_the_plain_rules(puzzle):
    space, graph = space_of(puzzle), puzzle_oracle.graph(puzzle)
    for frogs in list(graph)[::7]:
        assert frogs_of(state_of(frogs)) == frogs
        children = next_layer(space, layer_of([frogs]), Bound.without_database(100), [], MemoryBudget())
        assert set(map(frogs_of, children.tolist())) == graph[frogs]
        parents = {before for before, after in graph.items() if frogs in after}
        assert set(map(frogs_of, parents_of(space, state_of(frogs)).tolist())) == parents


@pytest.mark.parametrize("count", [1, 5, 10])
def test_moves_all_over_the_pond_are_those_of_the_plain_rules(count):
    for seed in range(20):
        pads = Random(seed).sample(range(121), count + 25)
        puzzle = Puzzle(pads[:count], pads[count:], "point", ["strict", "landing"][seed % 2])
        start, bound = layer_of([puzzle.frogs]), Bound.without_database(100)
        children = next_layer(space_of(puzzle), start, bound, [], MemoryBudget())
        assert np.array_equal(children, layer_of(puzzle_oracle.neighbours(puzzle, frozenset(puzzle.frogs))))


@pytest.mark.parametrize("puzzle", PONDS, ids=lambda puzzle: len(puzzle.frogs))
def test_no_database_and_no_count_of_frogs_drops_a_state_that_can_get_home_in_time(puzzle):
    space, graph, distances = space_of(puzzle), puzzle_oracle.graph(puzzle), puzzle_oracle.distances(puzzle)
    everything, reached = layer_of(graph), set().union(*graph.values())
    for size in range(2, min(5, len(puzzle.frogs)) + 1):
        table, dropped = whole_table(space, size, MemoryBudget()), 0
        worst = {frogs: max(levels_of(table, frogs)) for frogs in graph}
        assert all(worst[frogs] <= distance for frogs, distance in distances.items())
        for moves in range(max(distances.values()) + 1):
            # The rows, which judge all moves at once, drop just what the levels and the count of frogs would.
            rest = [frogs for frogs in reached if len(frogs - puzzle.goal_pads) <= moves]
            kept = next_layer(space, everything, bound_of(table, moves), [], MemoryBudget())
            assert np.array_equal(kept, layer_of(frogs for frogs in rest if worst[frogs] <= moves))
            dropped += len(rest) - len(kept)
        assert dropped or len(puzzle.frogs) > 7


@pytest.mark.parametrize(
    "puzzle", [small_pond(1, 4, 9), Puzzle([60, 61], range(20, 110, 7))], ids=["four", "two in a whole pond"]
)
def test_a_database_of_all_the_frogs_is_exact_but_for_the_lock(puzzle):
    table = whole_table(space_of(puzzle), 4, MemoryBudget())
    found = puzzle_oracle.distances(puzzle, lock=False)
    assert len(found) > 300
    for frogs in puzzle_oracle.graph(puzzle, lock=False):
        assert levels_of(table, frogs) == [found.get(frogs, UNREACHED)]


@pytest.mark.parametrize("size", [3, 4])
def test_in_a_whole_pond_the_rows_and_the_beams_costs_agree_with_the_levels(size):
    [puzzle] = scattered("rows", 1, frogs=7)
    table, rng = whole_table(space := space_of(puzzle), size, MemoryBudget()), Random(size)
    for _ in range(30):
        frogs = frozenset(rng.sample(space.pads.tolist(), 7))
        assert costs(table, layer_of([frogs])) == sum(levels_of(table, frogs))
        moves, after = (
            max(levels_of(table, frogs)) - rng.randrange(2),
            puzzle_oracle.neighbours(puzzle, frogs),
        )
        kept = next_layer(space, layer_of([frogs]), bound_of(table, moves), [], MemoryBudget())
        after = [one for one in after if len(one - puzzle.goal_pads) <= moves]
        assert np.array_equal(kept, layer_of(one for one in after if max(levels_of(table, one)) <= moves))


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_database_depends_neither_on_the_threads_nor_on_the_levels_that_are_kept(size, monkeypatch):
    space = space_of(near_the_goal(0, 7))
    monkeypatch.setattr(patterns, "_KEPT_OF_FIVES", UNREACHED)
    one = whole_table(space, size, MemoryBudget())
    monkeypatch.setattr(patterns, "_KEPT_OF_FIVES", 1)
    monkeypatch.setattr(patterns, "_SHARED_KEYS", 1)
    three = PatternDatabase(space, size, MemoryBudget())
    three.grow_to(threads=Threads(3))
    assert one.depth > 6 and np.array_equal(one.distances, three.distances)
    for level in range(one.depth + 1):
        assert np.array_equal(one.rows(level)[:-1], three.rows(level, Threads(3))[:-1])


@pytest.mark.parametrize("seed", range(1, 7))
def test_every_stage_finds_the_same_par_on_any_number_of_threads(seed, monkeypatch):
    puzzle, sizes, bound = near_the_goal(seed, 6), set(), Bound.of
    par = solve(puzzle).par
    for name in "_HARD", "_BEAM_SHARE", "_FIRST_WIDTH":
        monkeypatch.setattr(search, name, 1)
    monkeypatch.setattr(heuristic, "_KEYS_PER_STATE", 10**5 if seed % 2 else 500)
    monkeypatch.setattr(Bound, "of", lambda *given: sizes.add(given[2]) or bound(*given))
    monkeypatch.setattr(layers, "_TASK", 50)
    monkeypatch.setattr(layers, "_UNSORTED", 1000)
    one, three = solve(puzzle), solve(puzzle, workers=3)
    assert one.par == par and puzzle_oracle.solves(puzzle, one.solution)
    assert (5 if seed % 2 else 4) in sizes
    assert (one.solution, one.states) == (three.solution, three.states)
    monkeypatch.setattr(search.IterativeDeepening, "_beam", lambda *_: (None, False))
    assert solve(puzzle).par == par


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_search_without_databases_finds_the_same_par(seed, monkeypatch):
    puzzle = near_the_goal(seed, 5)
    pruned = solve(puzzle)
    monkeypatch.setattr(Heuristic, "bound", lambda _, moves, *__: Bound.without_database(moves))
    plain = solve(puzzle)
    assert plain.par == pruned.par and plain.states > pruned.states


def test_rows_that_give_way_to_a_limit_on_memory_change_no_answer(monkeypatch):
    puzzle, budgets, init = near_the_goal(2, 7), [], MemoryBudget.__init__
    monkeypatch.setattr(heuristic, "_KEYS_PER_STATE", 10**5)
    monkeypatch.setattr(patterns, "_KEPT_OF_FIVES", 5)  # so that these rows are most of the memory
    monkeypatch.setattr(
        MemoryBudget, "__init__", lambda self, *given: budgets.append(self) or init(self, *given)
    )
    free = solve(puzzle)
    kept = max(len(budget.cache) for budget in budgets)
    budgets.clear()
    tight = solve(puzzle, max_memory=12 * 10**6)
    assert max(len(budget.cache) for budget in budgets) < kept
    assert free.par and replace(free, seconds=0) == replace(tight, seconds=0)


@pytest.mark.parametrize("seed", [1, 2])
def test_fives_that_are_narrowed_to_one_start_lose_no_solution(seed):
    puzzle = near_the_goal(seed, 6)
    space, par = space_of(puzzle), solve(puzzle).par
    quads = PatternDatabase(space, 4, MemoryBudget(), puzzle.frogs)
    quads.grow_to()
    whole = whole_table(space, 5, MemoryBudget())
    for most in par, par + 1:
        narrow = PatternDatabase(space, 5, MemoryBudget())
        narrow.grow_to(most, reach=Reach(quads, most))
        assert (narrow.distances <= most).sum() < 0.8 * (whole.distances <= most).sum()
        assert states_on_solutions(puzzle, narrow, most) == states_on_solutions(puzzle, whole, most)


def states_on_solutions(puzzle, table, most):
    """For each number of moves, from the last, the states that a solution of `most` moves can be in."""
    found = [layer_of([puzzle.frogs])]
    for left in reversed(range(most)):
        found.append(next_layer(table.space, found[-1], bound_of(table, left), [], MemoryBudget()))
    states = [set(table.space.solved(found.pop()).tolist())]
    for layer in reversed(found):
        parents = {parent for state in states[-1] for parent in parents_of(table.space, state).tolist()}
        states.append(parents.intersection(layer.tolist()))
    assert all(states)
    return states


def mirror_pond(seed, frogs):
    rng = Random(seed)
    left = rng.sample([pad for pad in range(23, 90) if pad < mirrored(pad)], frogs // 2 + 5)
    pads = [pad for one in left for pad in (one, mirrored(one))]
    on_the_axis = [rng.choice([40, 60, 80])] * (frogs % 2)
    return Puzzle(
        pads[10:] + on_the_axis, pads[:10], ["point", "tip"][seed % 2], ["strict", "landing"][seed // 2 % 2]
    )


@pytest.mark.parametrize("seed", range(8))
def test_storing_mirror_images_as_one_keeps_par_and_halves_the_states(seed, monkeypatch):
    puzzle = mirror_pond(seed, 2 + seed % 4)
    space, start = StateSpace.of(puzzle), layer_of([puzzle.frogs])
    halved = whole = start
    for _ in range(3):
        halved, whole = (
            next_layer(one, layer, Bound.without_database(100), [], MemoryBudget())
            for one, layer in ((space, halved), (space_of(puzzle), whole))
        )
    images = {min(state, state_of(map(mirrored, frogs_of(state)))) for state in whole.tolist()}
    assert halved.tolist() == sorted(images) and len(halved) < 0.6 * len(whole)
    answer = solve(puzzle)
    monkeypatch.setattr(StateSpace, "stored", lambda _, states: states)
    assert answer.par == solve(puzzle).par and puzzle_oracle.solves(puzzle, answer.solution)
