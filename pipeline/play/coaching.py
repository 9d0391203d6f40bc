"""Hints and reviews of puzzles, for many players at once.

Making a pond's tables takes seconds, a review up to a few seconds, and a hint milliseconds. Each of the three
has a thread of its own, so a hint never waits behind the others. The open day's tables are kept apart from
all others, so no question about a past day can displace them.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.coaches import Coaches
from engine.speedfrog.puzzle.hints import Coach, Hint, ReviewedMove
from engine.speedfrog.puzzle.puzzle import Puzzle
from pipeline.play.executors import BoundedExecutor

T = TypeVar("T")

OPEN_MEMORY = 800 * 10**6
OTHER_MEMORY = 500 * 10**6
_EACH = 2  # questions that one player may have under way


class Coaching:
    def __init__(self) -> None:
        self._open, self._others = Coaches(OPEN_MEMORY), Coaches(OTHER_MEMORY)
        self._hints = BoundedExecutor("hints", 1, 1_000, _EACH)
        self._reviews = BoundedExecutor("reviews", 1, 64, _EACH)
        self._new_ponds = BoundedExecutor("questions about other puzzles", 1, 32, _EACH)

    async def hint(self, puzzle: Puzzle, played: Sequence[Move], *, client: str, open_day: bool) -> Hint:
        return await self._ask(self._hints, puzzle, partial(Coach.hint, played=played), client, open_day)

    async def review(
        self, puzzle: Puzzle, played: Sequence[Move], *, client: str, open_day: bool
    ) -> list[ReviewedMove]:
        return await self._ask(self._reviews, puzzle, partial(Coach.review, played=played), client, open_day)

    def close(self) -> None:
        for executor in (self._hints, self._reviews, self._new_ponds):
            executor.close()

    async def _ask(
        self,
        executor: BoundedExecutor,
        puzzle: Puzzle,
        ask: Callable[[Coach], T],
        client: str,
        open_day: bool,
    ) -> T:
        coaches = self._open if open_day or puzzle in self._open else self._others

        def answer() -> T:
            with coaches.of(puzzle) as coach:
                return ask(coach)

        return await (executor if open_day or puzzle in coaches else self._new_ponds).run(
            answer, client=client
        )
