"""The search for par. Beams bring the upper bound down, while each iteration raises the lower bound by one.

An iteration is a breadth-first search for a solution of at most so many moves. It drops the states that a
pattern database puts too far from the goal.
"""

import numpy as np

from engine.intrinsics import Array
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.heuristic import Heuristic
from engine.speedfrog.puzzle.solver.layers import cheapest, next_layer, path_back
from engine.speedfrog.puzzle.solver.space import StateSpace
from engine.speedfrog.puzzle.solver.threads import ALONE, Threads

_LONGEST = 1000  # no beam looks further, as no attempt may be longer
_FIRST_WIDTH, _WIDEST = 16, 30_000  # of beams. The widest bounds the time that one takes.
# Layers of this size get a probe, a beam of this share of their states.
_PROBED, _PROBE_SHARE = 512, 64
# After an iteration of this many states, a beam of this share of them looks for a better upper bound.
_HARD, _BEAM_SHARE = 150_000, 1000


class IterativeDeepening:
    """From `start` to the goal. `best` and `lower_bound` are always true, also after `OverBudget`."""

    def __init__(
        self,
        space: StateSpace,
        start: int,
        heuristic: Heuristic,
        budget: MemoryBudget,
        threads: Threads = ALONE,
    ) -> None:
        self.best: list[int] | None = None
        self.lower_bound = 1
        self.done = False
        self._space, self._heuristic, self._budget, self._threads = space, heuristic, budget, threads
        self._start = np.array([start], np.uint64)

    def run(self) -> None:
        """Go on until `best` is proven shortest, or is None because there is no solution."""
        width = _FIRST_WIDTH
        self._improve(width, MemoryBudget())  # outside the limits, so that even the tightest leaves an answer
        while not self.done and not self._proven:
            before = self._budget.states
            if layers := self.within(self.lower_bound):
                self.best = path_back(self._space, layers)
                break
            self.lower_bound += 1
            states = self._budget.states - before
            if not self.best:  # there may be no solution, which only a wide enough beam can show
                width *= 2 if states else 1
                self._improve(width, self._budget)
            elif states >= _HARD and not self._proven:
                self._improve(min(states // _BEAM_SHARE, _WIDEST), self._budget, progress=True)
        self.done = True

    def within(self, most: int) -> list[Array] | None:
        """One iteration: the layers of a solution of at most `most` moves, if there is one."""
        layers, probed, expected = [self._start], _PROBED, 0
        while len(parents := layers[-1]):
            if len(home := self._space.solved(parents)):
                return [*layers[:-1], home]
            if len(layers) > most:
                break
            # If there is a solution, a beam mostly finds it, and spares the largest iteration of all.
            if len(parents) >= probed:
                probed, width = 4 * len(parents), min(len(parents) // _PROBE_SHARE, _WIDEST)
                if found := self._beam(layers, most, width, self._budget)[0]:
                    return found
            bound = self._heuristic.bound(most - len(layers), expected, self._threads)
            layers.append(next_layer(self._space, parents, bound, layers[-2:], self._budget, self._threads))
            expected = len(layers[-1]) * max(1, len(layers[-1]) // len(parents))
            del bound  # its rows may be large
        return None

    @property
    def _proven(self) -> bool:
        return self.best is not None and len(self.best) - 1 == self.lower_bound

    def _improve(self, width: int, budget: MemoryBudget, progress: bool = False) -> None:
        """Look for a solution that is shorter than the best."""
        most = len(self.best) - 2 if self.best else _LONGEST
        found, saw_all = self._beam([self._start], most, width, budget, progress)
        if found:
            self.best = path_back(self._space, found)
            self._heuristic.longest = len(self.best) - 2
        self.done = saw_all and not self.best

    def _beam(
        self, layers: list[Array], most: int, width: int, budget: MemoryBudget, progress: bool = False
    ) -> tuple[list[Array] | None, bool]:
        """Go on from `layers` with only the most promising states, to a solution of at most `most` moves.

        Also tells whether it came to an end without ever passing a state over.
        """
        layers, seen, saw_all = list(layers), layers[-1][:0], True
        while len(layers[-1]) and len(layers) <= most:
            left, saw_all = most - len(layers), saw_all and len(layers[-1]) <= width
            layers[-1] = cheapest(self._heuristic.guide(left + 1), layers[-1], width, progress, self._threads)
            seen = np.sort(np.concatenate([seen, layers[-1]]), kind="stable")
            bound = self._heuristic.bound(left)
            layers.append(next_layer(self._space, layers[-1], bound, [seen], budget, self._threads))
            if len(home := self._space.solved(layers[-1])):
                return [*layers[:-1], home], False
        return None, saw_all and not len(layers[-1])
