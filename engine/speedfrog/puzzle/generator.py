"""A day's puzzle: the first candidate, by its number, that passes every test. Cheap tests come first."""

from collections import Counter
from dataclasses import dataclass, replace

from engine.errors import BadInput, IllegalMove
from engine.rng import Rng, derive
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.beam import beam, steps_guide
from engine.speedfrog.puzzle.measures import Measures, measure
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from engine.speedfrog.puzzle.recipe import WEEKDAYS, Recipe
from engine.speedfrog.puzzle.room import OutOfRoom, Room
from engine.speedfrog.puzzle.scatter import scatter
from engine.speedfrog.puzzle.search import LONGEST, Search
from engine.speedfrog.puzzle.solver import moves_of, warm_up

__all__ = ["GENERATOR", "Daily", "Measures", "NoPuzzle", "generate", "warm_up"]

GENERATOR = 1  # goes up whenever the same seed and recipe would give another `Daily`


@dataclass(frozen=True)
class Daily:
    challenge: Challenge
    solution: tuple[Move, ...]
    computer_solution: tuple[Move, ...]
    candidate: int  # how many were rejected before this one
    measures: Measures


class NoPuzzle(BadInput):
    """No candidate met the recipe."""


class _Rejected(Exception):
    """Its text names the test, by the setting behind it."""


def generate(seed: int, weekday: int, recipe: Recipe) -> Daily:
    """The puzzle for a seed. `weekday` is 0 for Monday."""
    rejected: Counter[str] = Counter()
    for candidate in range(recipe.max_candidates):
        try:
            puzzle = scatter(Rng(derive(seed, candidate)), weekday, recipe)
            if not puzzle:
                raise _Rejected("min_frog_spacing")
            return _try(puzzle, candidate, weekday, recipe)
        except _Rejected as test:
            rejected[str(test)] += 1
    tests = ", ".join(f"{test}: {count}" for test, count in rejected.most_common())
    raise NoPuzzle(f"no {WEEKDAYS[weekday]} puzzle among {rejected.total()} candidates; rejected by {tests}")


def _try(puzzle: Puzzle, candidate: int, weekday: int, recipe: Recipe) -> Daily:
    search = Search(puzzle, Room())
    computer = beam(search.sides[0], search.sides[1], search.guide, recipe.computer_width, LONGEST)
    greedy = beam(search.sides[0], search.sides[1], steps_guide(), 1, LONGEST)
    if not computer or not greedy:
        raise _Rejected("no solution found")
    search.best = computer
    low, high = recipe.par[weekday]

    def judge(slack: int) -> Daily:
        assert search.best
        par = len(search.best) - 1
        if not low <= par <= high + slack:
            raise _Rejected("par")
        if not recipe.computer_margin[0] - slack <= len(computer) - 1 - par <= recipe.computer_margin[1]:
            raise _Rejected("computer_margin")
        solution = moves_of(puzzle, search.best)
        measures = measure(puzzle, solution, len(greedy) - 1)
        if measures.longest_chain < recipe.min_chain:
            raise _Rejected("min_chain")
        if 100 * measures.sleepers_jumped < recipe.min_jumped_percent * len(puzzle.sleepers):
            raise _Rejected("min_jumped_percent")
        return Daily(
            Challenge(puzzle, par, len(computer) - 1),
            solution,
            moves_of(puzzle, computer),
            candidate,
            measures,
        )

    for width, slack in (256, 1), (4096, 0):
        search.improve(width)
        judge(slack)
    proof = Search(replace(puzzle, goal_lock="landing"), Room(max_states=recipe.max_states))
    proof.best = search.best
    try:
        proof.run()
        search.best = proof.best
        return judge(0)
    except OutOfRoom:
        raise _Rejected("max_states") from None
    except IllegalMove:
        raise _Rejected("the locks differ") from None
