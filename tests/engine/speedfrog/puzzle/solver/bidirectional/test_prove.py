import pytest

from engine.speedfrog.puzzle.solver.bidirectional.prove import prove
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of

PAR_14 = puzzle_of(cases("puzzles.jsonl")[14])


def test_the_small_cases_get_their_known_par():
    for case in cases("puzzles-small.jsonl"):
        assert prove(puzzle_of(case)).par == case["par"]


def test_the_solution_and_the_count_of_states_are_those_that_the_generators_depend_on():
    found = prove(PAR_14)
    assert (found.states, found.solution[0], found.solution[-1]) == (1076410, (48, 50), (42, 40, 17, 4))


@pytest.mark.parametrize("limit", [{"max_states": 10_000}, {"max_memory": 10**6}], ids=str)
def test_a_search_that_is_cut_short_gives_true_bounds(limit):
    answer = prove(PAR_14, **limit)
    assert answer.status == "bounded" and [f"max_{answer.limit}"] == list(limit)
    assert answer.lower_bound <= 14 and puzzle_oracle.solves(PAR_14, answer.solution)
