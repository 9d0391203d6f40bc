"""The search for a puzzle: a pond is changed, a little at a time, until model players find it right.

A recipe has *limits*, which a puzzle never breaks, and *aims*: its difficulty, its win rate and a theme. A
candidate's *miss* says how far it is from both. The next candidate is a change to the one that missed least.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from math import ceil, inf, sqrt
from typing import NamedTuple

from engine.rng import Rng
from engine.speedfrog.bitboard import SPOT
from engine.speedfrog.puzzle.generate.daily_puzzle import DailyPuzzle, NoPuzzle
from engine.speedfrog.puzzle.generate.distances import lone_distances
from engine.speedfrog.puzzle.generate.families import FAMILIES, PLAINEST, Layout
from engine.speedfrog.puzzle.generate.grading import BEAMS, Grading
from engine.speedfrog.puzzle.generate.players import CROWD
from engine.speedfrog.puzzle.generate.recipe import Recipe
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.rules import goal_pads

_NARROW, _MIDDLE, _WIDE = BEAMS
# Ever closer looks at a candidate, each with the width of its beam and its number of players. Most candidates
# fail at the first, which costs a thousandth of the last.
_LOOKS = (
    (_NARROW, 0),
    *((_MIDDLE, players) for players in (0, 1, 2, 4)),
    *((_WIDE, players) for players in (4, 8, 16, 32, 64, CROWD)),
)
_PARENT_PLAYERS = 4  # so many try a candidate before it becomes the parent
_SURE_PLAYERS = 16
_EASING = 0.05  # with each candidate, since the parent may owe its small miss to lucky players
_STALE = 150  # changes in a row that bring nothing, before a new pond is drawn
_PATIENCE = (
    4_000  # candidates and players before the aims begin to give way. After twice as many, they are gone.
)
_THEME_PATIENCE = 0.5  # the share of that after which the theme is given up
_SHORTENINGS = 4  # changes that are tried without a beam, for each move that the parent is too long
_DRAWS = 20  # for one candidate, until it is a new one that fits
_REPEAT = "a repeat"
_MAX_DISAGREEMENT = 2  # moves between two kinds of player. Beyond that, the grade says little about others.
# A miss counts in moves of difficulty. These are worth as much:
_WIN_RATE_MISS = 8  # a win rate that is off by 1
_THEME_MISS = 2  # each unit of its shortfall
_LIMIT_MISS = 10  # each move, hop or sleeper beyond a limit


class Target(NamedTuple):
    """The puzzle that is wanted."""

    name: str  # for messages
    recipe: Recipe
    weekday: int  # picks one of each seven values of the recipe
    family: str
    theme: str | None
    permits: Callable[[Collection[int]], bool]  # whether it may have these sleepers


class Miss(NamedTuple):
    size: float
    test: str  # named after the setting behind it, if there is one
    doubt: float = 0  # how much of it may well be gone at a closer look
    is_limit: bool = False


class _Parent(NamedTuple):
    layout: Layout
    idle: set[int]  # the sleepers that nobody jumps over and, if the way is too long, its slowest frog
    excess: int  # moves above the band of par


class _Rejected(Exception):
    """A candidate that is of no use as a parent either. The text names the test."""


class HillClimb:
    def __init__(self, seed: int, target: Target) -> None:
        self.family = target.family
        self.rejected: Counter[str] = Counter()
        self._rng, self._target, self._recipe = Rng(seed), target, target.recipe
        self._limits_kept = False  # by any candidate so far
        self._seen: set[Puzzle] = set()
        self._candidates = self._players = self._proofs = 0

    def run(self) -> DailyPuzzle:
        recipe, parent, stale = self._recipe, None, 0
        bar = least_miss = inf  # the miss that a new parent must not exceed, and the least of this pond
        while self._candidates < recipe.max_candidates and self._proofs < recipe.max_proofs:
            if self.family != PLAINEST and self._allowance and not self._limits_kept:
                self.family, stale = PLAINEST, _STALE  # the limits seem to rule the family out
            if stale >= _STALE:
                parent, bar, least_miss, stale = None, inf, inf, 0
            stale += 1
            bar += _EASING
            try:
                layout, puzzle = self._candidate(parent)
                grading = Grading(puzzle, recipe)
                if not (misses := self._examine(grading, bar)):
                    return self._finish(grading)
            except _Rejected as test:
                self._reject(str(test))
                stale = _STALE if str(test) == _REPEAT else stale  # the parent has no new children left
                continue
            self._reject(misses[0].test)
            self._limits_kept |= not any(miss.is_limit for miss in misses)
            if (size := sum(miss.size for miss in misses)) <= bar:
                parent, bar = self._as_parent(layout, grading), size
            if size < least_miss:
                least_miss, stale = size, 0
        limit = "max_proofs" if self._proofs == recipe.max_proofs else "max_candidates"
        tests = ", ".join(f"{test}: {count}" for test, count in self.rejected.most_common())
        raise NoPuzzle(
            f"no {self._target.name} puzzle meets the settings within {limit}. Candidates rejected by {tests}"
        )

    def _reject(self, test: str) -> None:
        self.rejected[test] += 1
        self._candidates += 1

    def _candidate(self, parent: _Parent | None) -> tuple[Layout, Puzzle]:
        """One that was not seen before."""
        for _ in range(_DRAWS):
            layout = parent.layout.changed(self._rng, parent.idle) if parent else self._new_pond()
            if parent and parent.excess > 0:
                layout = self._shortened(layout, parent.idle, _SHORTENINGS * parent.excess)
            if len(layout.frogs) < self._recipe.frogs:
                test = "min_frog_spacing"
            elif not self._target.permits(layout.sleepers):
                test = "a pond that is taken"
            elif (puzzle := Puzzle(layout.frogs, layout.sleepers, self._recipe.goal)) in self._seen:
                test = _REPEAT
            else:
                self._seen.add(puzzle)
                return layout, puzzle
        raise _Rejected(test)

    def _shortened(self, layout: Layout, idle: set[int], tries: int) -> Layout:
        """Keep those of some changes that bring lone frogs nearer to the goal, which is cheap to tell."""
        fewest = self._lone_moves(layout)
        for _ in range(tries):
            if (moves := self._lone_moves(changed := layout.changed(self._rng, idle))) < fewest:
                layout, fewest = changed, moves
        return layout

    def _lone_moves(self, layout: Layout) -> float:
        if len(frogs := layout.frogs) < self._recipe.frogs:
            return inf
        _, moves = lone_distances(tuple(sorted(layout.sleepers)), goal_pads(0, self._recipe.goal))
        return int(moves[SPOT[frogs]].sum())

    def _new_pond(self) -> Layout:
        recipe, family = self._recipe, FAMILIES[self.family]
        fewest, most = recipe.sleepers[self._target.weekday]
        counts = [n for n in range(fewest, most + 1) if n in family.counts] or range(fewest, most + 1)
        sleepers = counts[self._rng.below(len(counts))]
        return Layout.drawn(self._rng, family, recipe.frogs, sleepers, recipe.min_frog_spacing)

    def _as_parent(self, layout: Layout, grading: Grading) -> _Parent:
        idle = set(layout.sleepers).difference(*(move.sleepers for move in grading.moves))
        if (excess := len(grading.moves) - self._recipe.par[self._target.weekday][1]) > 0:
            idle.add(Counter(move.frog for move in grading.moves).most_common(1)[0][0])
        return _Parent(layout, idle, excess)

    def _examine(self, grading: Grading, bar: float) -> list[Miss]:
        """Look ever closer, until something is amiss. One lucky player does not make a new parent."""
        allowance, of_solution, searched = self._allowance, [], 0
        for width, players in _LOOKS:
            if width > searched:
                grading.search(searched := width)
                if not grading.solution:
                    raise _Rejected("a beam that found no solution")
                of_solution = list(self._of_solution(grading, width))
            self._players += players - len(grading.played)
            grading.play(players)
            if grading.is_beaten:
                raise _Rejected("a shorter solution than the beams found")
            misses = [miss for miss in (*of_solution, *self._of_players(grading)) if miss.size > 0]
            sure = [miss for miss in misses if miss.size > miss.doubt]
            excess = sum(inf if miss.is_limit else miss.size - miss.doubt for miss in sure)
            is_promising = 0 < players < _PARENT_PLAYERS and sum(miss.size for miss in misses) <= bar
            if (excess == inf or excess > allowance) and not is_promising:
                return sure + [miss for miss in misses if miss not in sure]
        self._proofs += 1
        # The landing lock allows all that the strict one does, so its proof holds for both.
        if grading.prover.solvable_within(len(grading.solution) - 1, "landing"):
            raise _Rejected("a shorter solution under the landing lock")
        return []

    def _of_solution(self, grading: Grading, width: int) -> Iterator[Miss]:
        recipe, moves, theme = self._recipe, grading.moves, self._target.theme
        least, most = recipe.par[self._target.weekday]
        longest_chain = max(move.hops for move in moves)
        jumped = len(set().union(*(move.sleepers for move in moves)))
        to_jump = ceil(recipe.min_jumped_percent * len(grading.puzzle.sleepers) / 100)
        yield Miss(_LIMIT_MISS * (least - len(moves)), "par", is_limit=True)
        yield Miss(_LIMIT_MISS * (len(moves) - most), "par", _LIMIT_MISS * (width == _NARROW), is_limit=True)
        excesses = {
            "min_chain": recipe.min_chain - longest_chain,
            "min_jumped_percent": to_jump - jumped,
        }
        yield from (Miss(_LIMIT_MISS * excess, test, is_limit=True) for test, excess in excesses.items())
        if theme and width > _NARROW and self._spent < _THEME_PATIENCE:
            yield Miss(_THEME_MISS * grading.shortfall(theme, width), "a theme")

    def _of_players(self, grading: Grading) -> Iterator[Miss]:
        recipe, weekday = self._recipe, self._target.weekday
        if not grading.played:
            return
        # How far the mean of so few players may be from the crowd's, if one player is a move or so from it.
        # A candidate that is still on the edge after many players is not worth the rest of them.
        doubt = sqrt(max(0, 1 / len(grading.played) - 1 / _SURE_PLAYERS))
        yield Miss(recipe.difficulty_miss(weekday, grading.difficulty), "difficulty", 0.5 * doubt)
        if len(grading.played) >= 8:
            # Among few players, one winner more or less changes the rate by more than its tolerance.
            slack = 0 if len(grading.played) == CROWD else 0.75
            rates = (
                grading.win_rate(n, more) for n in grading.allowed_numbers for more in (-slack, 0, slack)
            )
            miss = _WIN_RATE_MISS * min(recipe.win_rate_miss(weekday, rate) for rate in rates)
            yield Miss(miss, "win_rate", _WIN_RATE_MISS * 0.4 * doubt)
            yield Miss((grading.disagreement - _MAX_DISAGREEMENT) / 2, "players who disagree", doubt)

    @property
    def _spent(self) -> float:
        """The share of its patience that the search has used up."""
        return max(
            (len(self._seen) + self._players) / _PATIENCE,
            2.5 * self._candidates / self._recipe.max_candidates,
            2 * (self._proofs + 1) / self._recipe.max_proofs,
        )

    @property
    def _allowance(self) -> float:
        """By how much the aims may be missed. A recipe whose limits rule them out still gets its days."""
        return inf if (spent := self._spent) >= 2 else 2 * max(0, spent - 1)

    def _finish(self, grading: Grading) -> DailyPuzzle:
        numbers = grading.numbers_to_beat(self._recipe.win_rate[self._target.weekday])
        if not (computer := grading.computer(numbers if self._allowance else numbers[:1])):
            raise _Rejected("computer_margin")
        return grading.daily(computer)
