import asyncio
from threading import Event

import pytest

from engine.speedfrog.puzzle import coaches
from engine.speedfrog.puzzle.hints import Hint
from engine.speedfrog.puzzle.puzzle import Puzzle
from pipeline.play.coaching import REVIEW_STATES, Coaching

TODAY, *PAST = (Puzzle([14], [sleeper]) for sleeper in range(50, 56))


@pytest.fixture
def coach(monkeypatch):
    """It stands in for the real one, takes as much memory, and answers a review only after `go`."""

    class Fake:
        memory, go, made, asked = 120 * 10**6, Event(), [], []

        def __init__(self, puzzle):
            self.made.append(puzzle)

        def hint(self, played):
            self.asked.append(played)
            return Hint(None, len(played), True)

        def review(self, played, states):
            return self.go.wait(60) and states

    monkeypatch.setattr(coaches, "Coach", Fake)
    return Fake


def test_the_open_days_tables_outlast_questions_about_other_days(coach):
    async def scene(coaching):
        await coaching.hint(TODAY, [], client="al", open_day=True)
        for puzzle in (*PAST, PAST[0]):
            await coaching.hint(puzzle, [(14, 15 + len(coach.made))], client="bo", open_day=False)
        await coaching.hint(TODAY, [(14, 15)], client="al", open_day=True)

    asyncio.run(scene(Coaching()))
    assert coach.made == [TODAY, *PAST, PAST[0]]


def test_a_crowd_at_midnight_shares_one_search_and_waits_for_no_review(coach):
    async def scene(coaching):
        review = asyncio.create_task(coaching.review(TODAY, [], client="al", open_day=True))
        crowd = (coaching.hint(TODAY, [], client=str(n), open_day=True) for n in range(500))
        assert await asyncio.gather(*crowd) == [Hint(None, 0, True)] * 500 and not review.done()
        coach.go.set()
        assert await review == REVIEW_STATES

    asyncio.run(scene(Coaching()))
    assert (coach.made, coach.asked) == ([TODAY], [[]])
