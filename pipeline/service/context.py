"""What one process of the service holds: the database, the days, the rooms, the limits and the threads."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from fastapi import Request

from pipeline.database.ownership import open_database
from pipeline.errors import RunFailed
from pipeline.play import day_lists, moderation, players
from pipeline.play.clock import PlayClock
from pipeline.play.coaching import Coaching
from pipeline.play.contests import Contests
from pipeline.play.executors import BoundedExecutor, SearchQueue
from pipeline.play.leaderboards import Filter, LeaderboardPage, Leaderboards, Order
from pipeline.play.lobby import Lobby
from pipeline.play.players import Account
from pipeline.play.reviews import Reviews
from pipeline.play.rooms import Rooms
from pipeline.play.solo import SoloGames
from pipeline.play.streams import Streams
from pipeline.play.timekeeper import Timekeeper
from pipeline.play.transactions import DATABASE_SECONDS, MAX_WAITING, QueryBatcher, Transactions
from pipeline.service.days import ServedDays
from pipeline.service.erasures import Erasures
from pipeline.service.limits import Rate
from pipeline.settings import Settings

MAX_WAITING_LEADERBOARDS = 64

log = logging.getLogger(__name__)


class Service:
    def __init__(
        self, settings: Settings, key: str | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        """`key` is that of the site's own back end."""
        own = settings.service
        self.settings, self.key, self.clock = settings, key, clock
        self.database = open_database(settings, DATABASE_SECONDS)
        self.requests = Rate(own.requests_per_minute, "requests", clock)
        self.signups = Rate(own.signups_per_minute, "new players and contests", clock)
        self.wrong_tokens = Rate(min(own.requests_per_minute, 120), "requests with a wrong token", clock)
        self.recoveries = Rate(10, "recovery codes", clock)
        self.exports = Rate(10, "exports", clock)

        # Each kind of work has an executor of its own, so that none waits behind a slower kind.
        self._transactions = transactions = Transactions(self.database)
        self.read, self.read_much, self.write = transactions.read, transactions.read_much, transactions.write
        self.chores = BoundedExecutor("chores", 2, MAX_WAITING)  # such as reading Parquet
        self.searches = SearchQueue(own.search_threads, own.waiting_searches)
        self.erasures = Erasures(settings.data, self.database)
        self._ranking = BoundedExecutor("leaderboards", 1, MAX_WAITING_LEADERBOARDS)
        self.coaching = Coaching()
        self.reviews = Reviews(self.searches)

        self.days = ServedDays(settings, clock, self.chores, self.database)
        self.find_account = QueryBatcher(self.read, players.find_accounts)
        self.submit = QueryBatcher(self.write, day_lists.store_attempts)
        self._leaderboards = Leaderboards()
        play_clock, today = PlayClock(transactions, self.now), self.days.today
        self.rooms = Rooms(
            transactions, play_clock, self.searches, today, lambda: self.new_seed(), own.open_games
        )
        self.solo, self.contests, self.lobby = SoloGames(self.rooms), Contests(self.rooms), Lobby(self.rooms)
        self.streams = Streams(self.rooms, self.lobby)
        self.timekeeper = Timekeeper(self.rooms, self.lobby, self.streams, today)

    def now(self) -> int:
        """In milliseconds since 1970."""
        return round(self.clock() * 1000)

    def new_seed(self) -> int:
        """It never comes from the settings' seed: whoever knew a game's seed could play it in advance."""
        return secrets.randbits(63)

    async def leaderboard(
        self, order: Order, among: Filter, offset: int, limit: int, asker: Account | None
    ) -> LeaderboardPage:
        own = asker.id if asker else None
        return await self.read(
            self._leaderboards.read, order, among, offset, limit, own, executor=self._ranking
        )

    async def erase(self, player: str) -> None:
        await self.write(moderation.erase_player, player, self.now(), self.days.today())
        self.erasures.wake()

    def start(self) -> None:
        """Begin the work that needs no request."""
        self.timekeeper.start()
        self.erasures.start(self.now(), self.days.today())
        self._warming = asyncio.create_task(self._read_totals())

    async def stop(self) -> None:
        self._warming.cancel()
        await self.timekeeper.stop()
        self.close()

    def close(self) -> None:
        for executor in vars(self).values():
            if isinstance(executor, BoundedExecutor | SearchQueue | Transactions):
                executor.close()
        self.erasures.close()
        self.coaching.close()
        self.days.close()
        self.database.close()

    async def _read_totals(self) -> None:
        """On a popular site this takes seconds, which the first request for a leaderboard should not pay."""
        with suppress(RunFailed):
            await self.read(self._leaderboards.catch_up, executor=self._ranking)


def service_of(request: Request) -> Service:
    return request.app.state.service
