from itertools import islice
from statistics import fmean

import pytest
from scipy.stats import spearmanr

from engine.speedfrog.puzzle.generate.computer import ends_of, paths_of, wastes_a_move
from engine.speedfrog.puzzle.generate.grade import grade, made_by_hand
from engine.speedfrog.puzzle.generate.grading import forecast
from engine.speedfrog.puzzle.generate.players import GAVE_UP, crowd, move_counts
from engine.speedfrog.puzzle.generate.recipe import CASUAL, EXPERT, KEEN, Recipe
from engine.speedfrog.puzzle.puzzle import Puzzle
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, THERE_AND_BACK
from tests.helpers.puzzles import puzzle_of

GRADED = cases("difficulty.jsonl")
PINNED = [18, 18, 17, 17, 19, 18, 18, 16]


def over_par(skill, players):
    return [fmean(move_counts(puzzle_of(row), skill, 0, players)) - row["par"] for row in GRADED]


def test_the_players_have_another_model_s_scale_and_order():
    keen = over_par(KEEN, 8)
    assert spearmanr(keen, [row["keen"] for row in GRADED]).statistic > 0.6
    for column, ours in ("casual", over_par(CASUAL, 4)), ("keen", keen), ("expert", over_par(EXPERT, 4)):
        assert fmean(ours) == pytest.approx(fmean(row[column] for row in GRADED), abs=0.5)


def test_a_seed_gives_its_pinned_moves():
    assert move_counts(CHALLENGE.puzzle, KEEN, 1, 8) == PINNED
    assert move_counts(CHALLENGE.puzzle, KEEN, 2, 8) != PINNED


@pytest.mark.parametrize("skill", [0, 1.5, 4])
def test_players_keep_the_rules(skill):
    for case in cases("puzzles-small.jsonl")[::3] + cases("puzzles-edge.jsonl"):
        puzzle = puzzle_of(case)
        for line in islice(crowd(puzzle, skill, 0), 0 if case.get("status") == "unsolvable" else 4):
            assert line is None or puzzle_oracle.solves(puzzle, paths_of(puzzle, line))
            assert line is not None or skill < 4, case


def test_a_player_gives_up_where_there_is_no_way():
    for shut_in in Puzzle([120], [115, 117, 118, 119]), Puzzle([14], [*range(10)]):
        assert move_counts(shut_in, CASUAL, 0, 4) == [GAVE_UP] * 4


def test_a_forecast_is_less_sure_than_the_crowd():
    assert [round(forecast(share), 2) for share in (0, 0.22, 0.5, 0.94, 1)] == [0, 0.35, 0.5, 0.8, 1]


def test_skill_moves_the_number_to_beat_but_not_the_difficulty():
    puzzle = puzzle_of(next(row for row in GRADED if row["par"] == 10))
    keen, casual = (grade(puzzle, Recipe(skill=skill)) for skill in (KEEN, CASUAL))
    assert (
        keen.difficulty == casual.difficulty and keen.par + 2 <= keen.computer_moves < casual.computer_moves
    )
    assert grade(puzzle, Recipe(), computer_moves=keen.par).win_rate == 0


def test_padding_is_told_from_a_real_solution():
    puzzle, line = CHALLENGE.puzzle, ends_of(SOLUTION)
    assert not wastes_a_move(puzzle, line)
    assert wastes_a_move(puzzle, (*THERE_AND_BACK, *line))
    assert wastes_a_move(puzzle, (*line[:3], (88, 90), (90, 30), *line[4:]))


def test_a_puzzle_on_which_nobody_errs_still_gets_a_computer_above_par():
    daily = made_by_hand(Puzzle([14]), 0, Recipe())
    assert (daily.challenge.par, daily.difficulty, daily.win_rate) == (1, 0, 1)
    assert len(daily.computer_solution) > 1 and puzzle_oracle.solves(Puzzle([14]), daily.computer_solution)
