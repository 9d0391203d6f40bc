"""Keeps a `Coach` for each of the ponds that players last asked about."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from engine.speedfrog.puzzle.hints import Coach
from engine.speedfrog.puzzle.puzzle import Puzzle

POND_MEMORY = 150 * 10**6  # the room that is cleared for a new coach
KEPT_MEMORY = 500 * 10**6


class Coaches:
    """Coaches within `max_memory` bytes. Safe from threads.

    A coach that is in use is never dropped. If no other can go, a new pond's question waits for its turn.
    """

    def __init__(self, max_memory: int = KEPT_MEMORY) -> None:
        self._max_memory = max_memory
        self._kept: dict[Puzzle, Coach] = {}  # the least recently used first
        self._users: Counter[Puzzle] = Counter()
        self._changes = threading.Condition()
        self._making = threading.Lock()  # one at a time, so that room for one is enough

    def __contains__(self, puzzle: Puzzle) -> bool:
        return puzzle in self._kept

    @property
    def memory(self) -> int:
        with self._changes:
            return sum(coach.memory for coach in self._kept.values())

    @contextmanager
    def of(self, puzzle: Puzzle) -> Iterator[Coach]:
        coach = self._take(puzzle) or self._make(puzzle)
        try:
            yield coach
        finally:
            with self._changes:
                del coach
                self._users -= Counter([puzzle])
                self._changes.notify_all()

    def _take(self, puzzle: Puzzle, new: Coach | None = None) -> Coach | None:
        with self._changes:
            if coach := self._kept.pop(puzzle, new):
                self._kept[puzzle] = coach
                self._users[puzzle] += 1
            return coach

    def _make(self, puzzle: Puzzle) -> Coach:
        with self._making:
            if coach := self._take(puzzle):  # another thread has just made it
                return coach
            with self._changes:
                while self._kept and self.memory + POND_MEMORY > self._max_memory:
                    if idle := [pond for pond in self._kept if not self._users[pond]]:
                        del self._kept[idle[0]]
                    else:
                        self._changes.wait()
            self._take(puzzle, coach := Coach(puzzle))
            return coach
