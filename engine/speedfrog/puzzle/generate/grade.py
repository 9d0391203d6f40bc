"""Grading any puzzle, such as one made by hand. A generated day gets the grade that it was stored with."""

from dataclasses import replace
from typing import NamedTuple

from engine.errors import BadInput
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.generate.daily_puzzle import DailyPuzzle
from engine.speedfrog.puzzle.generate.grading import BEAMS, Grading
from engine.speedfrog.puzzle.generate.players import CROWD
from engine.speedfrog.puzzle.generate.recipe import Recipe
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.deadlock import is_deadlocked
from engine.speedfrog.puzzle.solver.solve import solve

_MIDWEEK = 3
_UNSOLVABLE = "the puzzle is unsolvable: its frogs cannot all reach the goal"


class Grade(NamedTuple):
    par: int
    computer_moves: int
    difficulty: float
    win_rate: float
    themes: tuple[str, ...]


def grade(puzzle: Puzzle, recipe: Recipe, computer_moves: int | None = None) -> Grade:
    """Under the puzzle's own lock. Unless it is given, the number to beat is that of a Thursday."""
    grading, _ = _graded(puzzle, recipe)
    par = len(grading.solution)
    if computer_moves is None or computer_moves < par:
        computer_moves = len(_computer(grading, recipe.win_rate[_MIDWEEK]) or grading.solution)
    return Grade(par, computer_moves, grading.difficulty, grading.win_rate(computer_moves), grading.themes)


def made_by_hand(puzzle: Puzzle, weekday: int, recipe: Recipe) -> DailyPuzzle:
    """A puzzle as a day's, or `BadInput` with the reason why it cannot be one."""
    grading, landing_par = _graded(replace(puzzle, goal_lock="strict"), recipe)
    if not (par := len(grading.solution)):
        raise BadInput("the puzzle is solved already")
    if landing_par != par:
        raise BadInput(
            f"the puzzle has par {par} under the strict lock but {landing_par} under the landing lock, "
            "and a day's par must hold under both"
        )
    if not (computer := _computer(grading, recipe.win_rate[weekday])):
        raise BadInput("the computer finds no solution above par, so nobody could beat it")
    return grading.daily(computer)


def _graded(puzzle: Puzzle, recipe: Recipe) -> tuple[Grading, int]:
    """Also returns par under the landing lock."""
    if is_deadlocked(puzzle):
        raise BadInput(_UNSOLVABLE)
    grading = Grading(puzzle, recipe)
    for width in BEAMS:
        grading.search(width)
    # The landing lock allows all that the strict one does, so its proof mostly holds for both.
    shortest = _shortest(replace(puzzle, goal_lock="landing"), recipe)
    landing_par = len(shortest)
    if landing_par != len(grading.solution) and puzzle.goal_lock != "landing":
        shortest = _shortest(puzzle, recipe)
    if len(shortest) != len(grading.solution):
        grading.adopt(shortest)
    grading.play(CROWD)
    return grading, landing_par


def _shortest(puzzle: Puzzle, recipe: Recipe) -> tuple[Move, ...]:
    proof = solve(puzzle, max_states=recipe.max_states)
    if proof.limit == "memory":
        raise MemoryError
    if proof.status == "unsolvable":
        raise BadInput(_UNSOLVABLE)
    if proof.par is None or proof.solution is None:
        found = f" and at most {len(proof.solution)}" if proof.solution else ""
        raise BadInput(
            f"the puzzle's par cannot be proven within max_states = {recipe.max_states:,}: "
            f"it is at least {proof.lower_bound}{found}"
        )
    return proof.solution


def _computer(grading: Grading, win_rate: float) -> tuple[Move, ...] | None:
    """If no solution has a margin that the recipe allows, a small one must do."""
    par = len(grading.solution)
    return grading.computer([*grading.numbers_to_beat(win_rate), par + 2, par + 3, par + 1])
