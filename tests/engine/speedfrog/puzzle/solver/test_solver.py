import subprocess
import sys
import weakref
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.deadlock import is_deadlocked
from engine.speedfrog.puzzle.solver.solve import solve
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import NEAR_THE_GOAL, RULES, puzzle_of

PAR_14 = puzzle_of(cases("puzzles.jsonl")[14])


@st.composite
def small_ponds(draw):
    """One to six frogs with so little room that plain search can see every placement."""
    frogs = draw(st.integers(1, 6))
    free = draw(st.permutations(NEAR_THE_GOAL))[: 15 if frogs > 3 else 20]
    free += [pad for pad in draw(st.sets(st.integers(0, 9), max_size=3)) if pad not in free]
    return puzzle_of({"frogs": free[:frogs], "sleepers": set(range(121)) - set(free), **draw(RULES)})


@st.composite
def whole_ponds(draw):
    pads, frogs = draw(st.permutations(range(121))), draw(st.integers(1, 2))
    sleepers = pads[frogs : frogs + draw(st.integers(0, 70))]
    return puzzle_of({"frogs": pads[:frogs], "sleepers": sleepers, **draw(RULES)})


def check(puzzle, par):
    answer = solve(puzzle)
    if par is None:
        assert (answer.status, answer.par, answer.solution) == ("unsolvable", None, None)
    else:
        assert (answer.status, answer.par, answer.lower_bound) == ("proven", par, par)
        assert len(answer.solution) == par and puzzle_oracle.solves(puzzle, answer.solution)


def test_the_small_cases_get_their_known_par():
    for case in cases("puzzles-small.jsonl"):
        check(puzzle_of(case), case["par"])


@pytest.mark.parametrize("case", cases("puzzles-edge.jsonl"), ids=lambda case: case["note"][:30])
def test_the_edge_cases_get_their_known_answer(case):
    check(puzzle_of(case), case.get("par"))


@pytest.mark.parametrize("case", cases("puzzles.jsonl")[:8], ids=lambda case: case["par"])
def test_six_frogs_get_their_known_par_under_both_locks(case):
    check(puzzle_of(case), case["par"])
    check(puzzle_of(case | {"goal_lock": "landing"}), case["par_landing"])


@pytest.mark.parametrize("case", cases("puzzles-large.jsonl"), ids=lambda case: len(case["frogs"]))
def test_seven_to_nine_frogs_get_their_known_par(case):
    check(puzzle_of(case), case["par"])


def test_the_warm_up_loads_every_kernel_that_a_search_calls():
    script = f"""
import gc, numba
from engine.speedfrog.puzzle.solver import heuristic
from engine.speedfrog.puzzle.solver.solve import Puzzle, solve, warm_up
kernels = [one for one in gc.get_objects() if isinstance(one, numba.core.dispatcher.Dispatcher)]
warm_up()
loaded = [len(kernel.signatures) for kernel in kernels]
heuristic._KEYS_PER_STATE = 10**5
solve(Puzzle([26, 31, 39, 40, 41, 42], range(60, 121)), workers=2)
solve({PAR_14}, max_states=1000)
assert sum(loaded) > 8 and loaded == [len(kernel.signatures) for kernel in kernels]"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.drill
def test_a_beam_finds_27_moves_for_ten_frogs():
    puzzle = puzzle_of({"frogs": range(111, 121)})
    answer = solve(puzzle, max_states=15_000_000)
    assert len(answer.solution) == 27 and puzzle_oracle.solves(puzzle, answer.solution)


def test_ten_frogs_get_true_bounds():
    puzzle = puzzle_of({"frogs": range(111, 121)})
    answer = solve(puzzle, max_states=20_000)
    assert answer.status == "bounded" and puzzle_oracle.solves(puzzle, answer.solution)
    assert 12 < answer.lower_bound <= 27 <= len(answer.solution)


@settings(max_examples=80)
@given(small_ponds() | whole_ponds())
def test_par_is_that_of_plain_search(puzzle):
    par = puzzle_oracle.par(puzzle)
    check(puzzle, par)
    if puzzle.goal_lock == "strict":
        assert is_deadlocked(puzzle) == (par is None)


def test_a_hopeless_puzzle_that_only_search_can_tell_is_unsolvable():
    # To make room, the frog on 6 would have to get to 9, and it cannot without stopping outside the goal.
    sleepers = set(range(121)) - {6, 9, 14, 28, 29}
    puzzle = puzzle_of({"frogs": [6, 14], "sleepers": sleepers, "goal_lock": "landing"})
    assert puzzle_oracle.par(puzzle) is None and not is_deadlocked(puzzle)
    check(puzzle, None)


@pytest.mark.parametrize(
    "limit",
    [{"max_states": n} for n in (0, 100, 10_000)] + [{"max_memory": n} for n in (0, 10**6, 2 * 10**6)],
    ids=str,
)
def test_a_search_that_is_cut_short_gives_true_bounds(limit):
    answer = solve(PAR_14, **limit)
    assert (answer.status, answer.par) == ("bounded", None)
    assert [f"max_{answer.limit}"] == list(limit)
    assert 1 <= answer.lower_bound <= 14 <= len(answer.solution)
    assert answer.states <= limit.get("max_states", answer.states)
    assert puzzle_oracle.solves(PAR_14, answer.solution)


def test_the_arrays_that_a_budget_keeps_are_freed_with_it():
    budget = MemoryBudget()
    budget.cache[0] = budget.zeros(100, "u1")
    kept = weakref.ref(budget.cache[0])
    del budget
    assert kept() is None


def test_the_solution_is_the_same_everywhere_and_under_any_limit_that_lets_it_be_proven():
    free, tight = solve(PAR_14), solve(PAR_14, max_memory=100 * 10**6, max_states=2_000_000)
    assert replace(free, seconds=0) == replace(tight, seconds=0)
    # A signature: it moves with any change to the order or the pruning of the search.
    assert (free.states, free.solution[0], free.solution[-1]) == (193218, (48, 50), (15, 6))
