"""Hints and reviews of puzzles, for many players at once.

A hint usually takes milliseconds, and a review up to a few seconds. Hints on the open day have a thread and
tables of their own, so reviews and other puzzles can neither delay them nor displace their tables.
"""

from collections.abc import Sequence

from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.coaches import POND_MEMORY, Coaches
from engine.speedfrog.puzzle.hints import Hint, ReviewedMove
from engine.speedfrog.puzzle.puzzle import Puzzle
from pipeline.play.executors import BoundedExecutor

REVIEW_STATES = 6_000_000  # about two seconds. What a review has not proven by then, it marks as not exact
_EACH = 2  # questions of one kind that a player may have under way
_KEPT_HINTS = 10_000


class Coaching:
    def __init__(self) -> None:
        self._open, self._others = Coaches(3 * POND_MEMORY), Coaches(2 * POND_MEMORY)
        self._open_hints = BoundedExecutor("hints", 1, 1_000, _EACH)
        self._other_hints = BoundedExecutor("hints", 1, 256, _EACH)
        self._reviews = BoundedExecutor("reviews", 1, 64, _EACH)
        self._known: dict[Pond, Hint] = {}  # many players ask about the same positions, above all the first

    async def hint(self, puzzle: Puzzle, played: Sequence[Move], *, client: str, open_day: bool) -> Hint:
        pond = Pond.of(puzzle).after(played)

        def search() -> Hint:
            if hint := self._known.get(pond):  # it was found while this request waited
                return hint
            with self._coaches(puzzle, open_day).of(puzzle) as coach:
                hint = coach.hint(played)
            if len(self._known) >= _KEPT_HINTS:
                self._known.clear()
            return self._known.setdefault(pond, hint)

        executor = self._open_hints if open_day else self._other_hints
        return self._known.get(pond) or await executor.run(search, client=client)

    async def review(
        self, puzzle: Puzzle, played: Sequence[Move], *, client: str, open_day: bool
    ) -> list[ReviewedMove]:
        def search() -> list[ReviewedMove]:
            with self._coaches(puzzle, open_day).of(puzzle) as coach:
                return coach.review(played, REVIEW_STATES)

        return await self._reviews.run(search, client=client)

    def close(self) -> None:
        for executor in (self._open_hints, self._other_hints, self._reviews):
            executor.close()

    def _coaches(self, puzzle: Puzzle, open_day: bool) -> Coaches:
        """Yesterday's tables are used for as long as they are still there."""
        return self._open if open_day or puzzle in self._open else self._others
