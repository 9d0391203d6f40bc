import asyncio
from threading import Event

import pytest

from engine.game import BotSpec, Opening
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.rules import Rules
from pipeline.games.speedfrog.state import FrogState
from pipeline.play.executors import BoundedExecutor, SearchQueue
from pipeline.play.refusals import Refusal

DEAR, CHEAP = (
    FrogState(Rules(), Opening(0, "")).bot_seconds(make_bot(BotSpec(name))) for name in ("level10", "level5")
)


async def queued(*calls):
    tasks = [asyncio.create_task(call) for call in calls]
    await asyncio.sleep(0)
    return tasks


async def occupied(searches):
    """Keep the thread for dear searches busy, until the event that this returns is set."""
    begun, go = Event(), Event()
    [task] = await queued(searches.run(lambda: (begun.set(), go.wait(60)), client="first", cost=DEAR))
    await asyncio.to_thread(begun.wait, 60)
    return go, task


def test_a_cheap_search_passes_a_full_queue_of_dear_ones():
    async def scene():
        go, first = await occupied(searches := SearchQueue(1, 1))
        [second] = await queued(searches.run(str, 2, client="al", cost=DEAR))
        with pytest.raises(Refusal, match="too many searches"):
            await searches.run(str, 3, client="bo", cost=DEAR)
        assert await searches.run(str, 4, client="bo", cost=CHEAP) == "4" and not first.done()
        go.set()
        assert await second == "2"

    asyncio.run(scene())


def test_clients_take_turns_and_none_fills_the_queue():
    async def scene():
        go, _ = await occupied(searches := SearchQueue(1, 32))
        order = []
        tasks = await queued(*(searches.run(order.append, c, client=c, cost=DEAR) for c in "aaaaabbc"))
        go.set()
        results = await asyncio.gather(*tasks, return_exceptions=True)
        assert "".join(order) == "abcabaa"
        assert [result and result.code for result in results] == [None] * 4 + ["rate_limited"] + [None] * 3
        assert searches.load == 0

    asyncio.run(scene())


def test_cancelled_work_never_begins():
    async def scene():
        go, _ = await occupied(searches := SearchQueue(1, 32))
        done = []
        gone, kept = await queued(*(searches.run(done.append, c, client=c, cost=DEAR) for c in "ab"))
        gone.cancel()
        await asyncio.wait([gone])
        go.set()
        await kept
        assert done == ["b"]

    asyncio.run(scene())


def test_an_error_reaches_the_caller():
    with pytest.raises(ValueError, match="frog"):
        asyncio.run(BoundedExecutor("sums", 1, 0).run(int, "frog"))
