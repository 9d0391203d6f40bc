"""A puzzle's par, how model players fare at it, and a fair number for them to beat."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import sqrt
from statistics import fmean

from engine.rng import derive
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.generate.beams import LONGEST, beam_search, with_fewest_hops
from engine.speedfrog.puzzle.generate.computer import computer_solution, greedy_moves
from engine.speedfrog.puzzle.generate.daily_puzzle import DailyPuzzle
from engine.speedfrog.puzzle.generate.measures import measure
from engine.speedfrog.puzzle.generate.players import GAVE_UP, KINDS, Line, crowd
from engine.speedfrog.puzzle.generate.recipe import KEEN, Recipe
from engine.speedfrog.puzzle.generate.themes import DESCRIBED, PROVEN, FrogMove, arranged, frog_moves
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from engine.speedfrog.puzzle.solver.prover import Prover

BEAMS = (24, 128, 1024)  # widths
_MOST_FROGS = 6  # with more, proving a theme would take minutes
_LOST = 30  # no player counts as more moves over par than this, nor does one who gave up


def forecast(share: float) -> float:
    """The share of winners to expect among other players, when this share of the model's won.

    No two kinds of player agree on a puzzle, so the model is too sure of itself. The square root of its odds
    makes up for that.
    """
    return sqrt(share) / (sqrt(share) + sqrt(1 - share))


class Grading:
    """What is known of a puzzle so far. Each call adds to it, so that a poor candidate can be dropped early.

    The same calls give the same answers for the same puzzle, whichever day it is for.
    """

    def __init__(self, puzzle: Puzzle, recipe: Recipe) -> None:
        self.puzzle, self._recipe = puzzle, recipe
        self.solution: tuple[Move, ...] = ()  # the shortest known
        self.moves: list[FrogMove] = []  # the same, as themes look at it
        # The best solution of each keen player, who set the scale, and of each with the recipe's skill.
        self.keen: list[Line | None] = []
        self.played = self.keen if recipe.skill == KEEN else []

    def search(self, width: int) -> None:
        """Look for a shorter solution with a beam. The first beam's is not worth arranging yet."""
        found = beam_search(self.puzzle, width, len(self.solution) - 1 if self.solution else LONGEST)
        if width == BEAMS[0]:
            self._keep(found or ())
        elif found or width == BEAMS[1]:
            self.adopt(found or self.solution)

    def adopt(self, solution: tuple[Move, ...]) -> None:
        if solution != self.solution:
            self._keep(solution)
        if (order := arranged(self.moves)) != list(solution):
            self._keep(with_fewest_hops(self.puzzle, order))

    def _keep(self, solution: tuple[Move, ...]) -> None:
        self.solution, self.moves = solution, frog_moves(self.puzzle, solution)

    def play(self, players: int) -> None:
        """Let model players try it, until there have been so many."""
        for skill, lines in (KEEN, self.keen), (self._recipe.skill, self.played):
            if players > len(lines):
                lines += islice(self._crowds[skill], players - len(lines))

    @property
    def is_beaten(self) -> bool:
        """Whether a player found a shorter solution than ours."""
        return any(count < len(self.solution) for count in _counts(self.keen + self.played))

    @property
    def difficulty(self) -> float:
        par = len(self.solution)
        return round(sum(min(count - par, _LOST) for count in _counts(self.keen)) / len(self.keen), 2)

    @property
    def disagreement(self) -> float:
        """The moves between the kind of player that does best, on average, and the one that does worst."""
        means = [fmean(_counts(self.keen[kind :: len(KINDS)])) for kind in range(len(KINDS))]
        return max(means) - min(means)

    def win_rate(self, computer_moves: int, more_winners: float = 0) -> float:
        winners = sum(count < computer_moves for count in _counts(self.played)) + more_winners
        return round(forecast(min(max(winners / len(self.played), 0), 1)), 3)

    @property
    def allowed_numbers(self) -> range:
        """The numbers to beat that the recipe allows."""
        (least, most), par = self._recipe.computer_margin, len(self.solution)
        return range(par + least, par + most + 1)

    def numbers_to_beat(self, win_rate: float) -> list[int]:
        """The allowed ones, with the one that comes nearest to `win_rate` first."""
        numbers = self.allowed_numbers
        # Of numbers that nobody beats the highest is best, and of those that all beat the lowest.
        rates = {number: self.win_rate(number) for number in numbers}
        return sorted(numbers, key=lambda n: (abs(rates[n] - win_rate), n if rates[n] > win_rate else -n))

    def computer(self, numbers: list[int]) -> tuple[Move, ...] | None:
        """A solution whose length is as early among `numbers` as can be found."""
        return computer_solution(self.puzzle, self.solution, self.played, self._recipe.skill, numbers)

    def shortfall(self, theme: str, width: int) -> int:
        """How far the solution is from a theme. A proven theme counts if a beam cannot do without it."""
        if theme in DESCRIBED:
            return DESCRIBED[theme].shortfall(self.moves)
        forbidden = PROVEN[theme][self.puzzle.goal]
        if not any(forbidden(move[0], move[-1]) for move in self.solution):
            return 2
        return 1 if beam_search(self.puzzle, width, len(self.solution), forbidden) else 0

    @cached_property
    def themes(self) -> tuple[str, ...]:
        """To be asked once par is proven."""
        puzzle, par = self.puzzle, len(self.solution)
        proven = [
            theme
            for theme, forbidden in PROVEN.items()
            if len(puzzle.frogs) <= _MOST_FROGS
            and not self.shortfall(theme, BEAMS[-1])
            and not self.prover.solvable_within(par, puzzle.goal_lock, forbidden[puzzle.goal])
        ]
        return (*proven, *(theme for theme in DESCRIBED if not DESCRIBED[theme].shortfall(self.moves)))

    def daily(self, computer: tuple[Move, ...]) -> DailyPuzzle:
        return DailyPuzzle(
            Challenge(self.puzzle, len(self.solution), len(computer)),
            self.solution,
            computer,
            measure(self.puzzle, self.solution, greedy_moves(self.puzzle)),
            difficulty=self.difficulty,
            win_rate=self.win_rate(len(computer)),
            themes=self.themes,
        )

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.puzzle)

    @cached_property
    def _crowds(self) -> dict[float, Iterator[Line | None]]:
        seed = derive("crowd", *self.puzzle.frogs, *self.puzzle.sleepers)
        return {skill: crowd(self.puzzle, skill, seed) for skill in (KEEN, self._recipe.skill)}


def _counts(lines: list[Line | None]) -> list[int]:
    return [GAVE_UP if line is None else len(line) for line in lines]
