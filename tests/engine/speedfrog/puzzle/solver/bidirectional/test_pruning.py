"""Each rule by which the solver drops states, held against the search without it."""

from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest

from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.bidirectional import bfs
from engine.speedfrog.puzzle.solver.bidirectional.bfs import BreadthFirst
from engine.speedfrog.puzzle.solver.bidirectional.prove import moves_of
from engine.speedfrog.puzzle.solver.bidirectional.pruning.groups import NO_FILTER, filter_of
from engine.speedfrog.puzzle.solver.bidirectional.pruning.lookahead import lookahead_filter
from engine.speedfrog.puzzle.solver.bidirectional.pruning.pairs import narrow, pairs_of
from engine.speedfrog.puzzle.solver.bidirectional.search import Search
from engine.speedfrog.puzzle.solver.bidirectional.state import PLACEMENT, pads_of, size, states_of
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of

SEEDS = range(24)


def random_puzzle(seed, rows=56):
    """Mostly six frogs, in and near the goal, where the lock and the crowd matter most."""
    rng = Random(seed)
    frogs = rng.choice([6, 6, 6, 5, 4])
    pads = [pad for pad in range(rows) if pad < 10 or pad % 47 > 13]
    chosen = rng.sample(pads, frogs)
    sleepers = rng.sample([pad for pad in range(10, rows + 20) if pad not in chosen], rng.randint(4, 22))
    return Puzzle(chosen, sleepers, ["point", "tip"][seed % 2], ["strict", "landing"][seed // 2 % 2])


def placements(layer):
    return np.concatenate(layer) & PLACEMENT


def held(layer):
    return set(placements(layer).tolist())


def plainly_grown(side, groups=NO_FILTER):
    """States that have forgotten their last move have no move pruned."""
    return side.keeping([placements(side.frontier)]).grown(groups)[0]


def rooted(side, states):
    return replace(side, layers=([np.array(sorted(states), np.uint64)],))


def within(side, states, moves):
    side = rooted(side, states)
    for _ in range(moves):
        side = plainly_grown(side)
    return set().union(*map(held, side.layers))


def frontiers(seed):
    """Two sides, with samples of states for frontiers, of which some are within two moves of each other."""
    start, goal = BreadthFirst.both(random_puzzle(seed), MemoryBudget())
    near = Random(seed).sample(sorted(within(start, held(start.frontier), 3)), 12)
    around = sorted(within(start, near[:3], 3))
    return rooted(start, near), rooted(goal, Random(seed).sample(around, min(400, len(around))))


def plain_par(puzzle):
    sides = list(BreadthFirst.both(puzzle, MemoryBudget()))
    while not held(sides[0].frontier) & held(sides[1].frontier):
        near = int(size(sides[0].frontier) > size(sides[1].frontier))
        sides[near] = plainly_grown(sides[near])
    return sides[0].depth + sides[1].depth


@pytest.mark.parametrize("seed", SEEDS)
def test_moves_forwards_and_backwards_are_those_of_the_plain_rules(seed):
    puzzle = random_puzzle(seed)
    start, goal = BreadthFirst.both(puzzle, MemoryBudget())
    here, frogs = held(start.frontier), frozenset(puzzle.frogs)
    assert set(map(pads_of, within(start, here, 1) - here)) == puzzle_oracle.neighbours(puzzle, frogs)
    free = set(range(121)) - frogs - set(puzzle.sleepers)
    one_away = {frogs ^ {frog, pad} for frog in frogs for pad in free}
    before = {other for other in one_away if frogs in puzzle_oracle.neighbours(puzzle, other)}
    assert set(map(pads_of, within(goal, here, 1) - here)) == before


@pytest.mark.parametrize("seed", SEEDS)
def test_dropping_repeated_moves_loses_no_state(seed):
    for pruned in BreadthFirst.both(random_puzzle(seed, rows=80), MemoryBudget()):
        plain = pruned
        while 0 < size(plain.frontier) < 20_000:
            plain, pruned = plainly_grown(plain), pruned.grown()[0]
            assert np.array_equal(np.sort(placements(pruned.frontier)), np.sort(placements(plain.frontier)))


@pytest.mark.parametrize("group", [3, 4])
@pytest.mark.parametrize("seed", SEEDS[:8])
def test_a_filter_passes_just_the_states_that_share_a_group(seed, group):
    def groups_in(state):
        return combinations(state.to_bytes(6, "little"), group)

    start, goal = frontiers(seed)
    far = sorted(held(goal.frontier))[-1:]
    noted = {found for state in within(goal, far, 1) for found in groups_in(state)}
    groups = filter_of(MemoryBudget(), goal.onward, rooted(goal, far).frontier, group)
    sharing = {state for state in held(plainly_grown(start).frontier) if noted.intersection(groups_in(state))}
    assert held(plainly_grown(start, groups).frontier) == sharing


def test_the_last_filters_keep_every_state_within_two_moves_and_few_others():
    kept = dropped = 0
    for seed in range(40):
        start, goal = frontiers(seed)
        near, far = held(start.frontier), held(plainly_grown(goal).frontier)
        far_needed = far & within(start, near, 2)
        near_needed = near & within(goal, far_needed, 2)

        quads = filter_of(MemoryBudget(), goal.onward, goal.frontier, 4)
        layer, shared = narrow(MemoryBudget(), start.onward, start.frontier, quads.table)
        pairs, listed = pairs_of(MemoryBudget(), start.onward, layer, shared, quads)
        arrived = plainly_grown(
            goal, lookahead_filter(MemoryBudget(), start.onward, pairs, listed, quads)
        ).frontier
        assert held(arrived) >= far_needed, seed
        matched, shared = narrow(MemoryBudget(), goal.onward, arrived, pairs)
        assert held(matched) >= far_needed, seed
        pairs, _ = pairs_of(MemoryBudget(), goal.onward, matched, shared, shared)
        assert held(narrow(MemoryBudget(), start.onward, layer, pairs)[0]) >= near_needed, seed
        kept, dropped = kept + len(far_needed), dropped + len(far) - size(matched)
    assert 500 < kept < dropped


@pytest.mark.parametrize("seed", SEEDS)
def test_the_lookahead_covers_all_that_two_moves_can_do_to_one_state(seed):
    start, goal = BreadthFirst.both(random_puzzle(seed, rows=80), MemoryBudget())
    reached = within(start, held(start.frontier), 2)
    goal = rooted(goal, reached)
    quads = filter_of(MemoryBudget(), goal.onward, goal.frontier, 4)
    layer, shared = narrow(MemoryBudget(), start.onward, start.frontier, quads.table)
    fives = lookahead_filter(
        MemoryBudget(), start.onward, *pairs_of(MemoryBudget(), start.onward, layer, shared, quads), quads
    )
    filtered, plain = (held(goal.grown(groups, since=1)[0].frontier) for groups in (fives, NO_FILTER))
    assert filtered & reached == plain & reached and filtered < plain


@pytest.fixture
def without_beams(monkeypatch):
    """The exhaustive search alone, from a given upper bound, and with holes in its layers."""
    monkeypatch.setattr(Search, "improve", lambda *_: None)
    monkeypatch.setattr(bfs, "_LARGE", 2000)

    def check(puzzle, par, too_many):
        search = Search(
            puzzle, MemoryBudget(), best=states_of([puzzle.frogs]).tolist() * (par + too_many + 1)
        )
        search.run()
        solution = moves_of(puzzle, search.best)
        assert len(solution) == search.lower_bound == par and puzzle_oracle.solves(puzzle, solution)

    return check


@pytest.mark.parametrize("seed", SEEDS)
def test_all_rules_together_find_the_par_of_the_search_without_them(seed, without_beams):
    puzzle = random_puzzle(seed, rows=44)
    par = plain_par(puzzle)
    for too_many in 1, 2, 3:
        without_beams(puzzle, par, too_many)


@pytest.mark.parametrize("case", cases("puzzles.jsonl")[:6], ids=lambda case: case["par"])
def test_all_rules_together_find_a_known_par(case, without_beams):
    without_beams(puzzle_of(case), case["par"], too_many=1)
