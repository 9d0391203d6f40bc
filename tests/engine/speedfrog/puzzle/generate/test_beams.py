from engine.speedfrog.puzzle.generate.beams import beam_search
from engine.speedfrog.puzzle.generate.computer import greedy_moves
from engine.speedfrog.puzzle.generate.themes import PROVEN
from engine.speedfrog.puzzle.puzzle import Puzzle
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.known_puzzle import CHALLENGE
from tests.helpers.puzzles import puzzle_of


def test_a_wide_beam_finds_par_with_few_frogs_and_nothing_shorter():
    for case in cases("puzzles-small.jsonl"):
        solution = beam_search(puzzle := puzzle_of(case), 4096)
        assert len(solution) == case["par"] and puzzle_oracle.solves(puzzle, solution)
        assert not case["par"] or beam_search(puzzle, 64, case["par"] - 1) is None


def test_every_solution_keeps_the_rules():
    for case in cases("puzzles-edge.jsonl") + cases("puzzles-large.jsonl"):
        solution = beam_search(puzzle := puzzle_of(case), 100)
        assert solution is None or puzzle_oracle.solves(puzzle, solution)
        assert (solution is None) == (case.get("status") == "unsolvable"), case


def test_a_beam_makes_no_forbidden_move():
    for forbidden in (by_goal["point"] for by_goal in PROVEN.values()):
        solution = beam_search(CHALLENGE.puzzle, 8, forbidden=forbidden)
        assert solution and not any(forbidden(move[0], move[-1]) for move in solution)
    assert beam_search(CHALLENGE.puzzle, 8, forbidden=lambda _origin, end: end < 10) is None


def test_the_greedy_player_takes_the_longest_way_forward_and_gives_up_when_shut_in():
    assert greedy_moves(Puzzle([26], [14])) == 1 and greedy_moves(Puzzle([60])) == 5
    assert greedy_moves(Puzzle([120], [115, 117, 118, 119])) is None
