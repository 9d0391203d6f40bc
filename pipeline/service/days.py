"""The days that may be shown, ready to send. A changed file of the store is noticed by the next request."""

import hashlib
import json
import os
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from engine.errors import BadInput
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline import site
from pipeline.database.lists import ListKey
from pipeline.games.plugin import Json
from pipeline.games.speedfrog.tables import PUZZLES, TRACKS
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.inputs import dates
from pipeline.inputs.names import MAX_NAME
from pipeline.play.executors import BoundedExecutor
from pipeline.play.refusals import Refusal
from pipeline.settings import Settings
from pipeline.store.store import Store

_KEPT = 4_096


class ServedDay(NamedTuple):
    keys: Json
    body: bytes
    etag: str
    puzzle: tuple[ListKey, Challenge] | None  # a day may have Sudokus only

    @property
    def open(self) -> bool:
        return self.keys["open"]


class ServedDays:
    def __init__(self, settings: Settings, clock: Callable[[], float], executor: BoundedExecutor) -> None:
        self._settings, self._clock, self._executor = settings, clock, executor
        self._folders = [f"{settings.data / table.name}/" for table in (PUZZLES, TRACKS, SUDOKUS)]
        self._days: dict[tuple[date, str | None], tuple[object, ServedDay | None]] = {}
        self._began = self._ends = 0.0
        self.today()

    def today(self) -> date:
        if not self._began <= (now := self._clock()) < self._ends:
            zone = self._settings.timezone
            self._today = dates.today(zone, datetime.fromtimestamp(now, UTC))
            began, ends = (
                datetime.combine(self._today + timedelta(n), time(), ZoneInfo(zone)) for n in (0, 1)
            )
            self._began, self._ends, self.next_at = began.timestamp(), ends.timestamp(), ends.isoformat()
            self._days = {}
        return self._today

    async def day(self, when: str, track: str | None) -> ServedDay:
        today = self.today()
        wanted = today if when == "today" else dates.parse_date(when, self._settings.timezone)
        if wanted > today:  # the same answer whether it is stored or not
            raise Refusal("no_puzzle", f"{wanted} has not come yet")
        if track and len(track) > MAX_NAME:
            raise Refusal("no_puzzle", "there is no such track")
        days, stamp = self._days, self._stamp(wanted.year)
        seen, day = days.get((wanted, track), (None, None))
        if seen != stamp:
            day = await self._executor.run(self._read, wanted, track, wanted == today, self.next_at)
            if len(days) >= _KEPT:
                days.clear()
            days[wanted, track] = stamp, day
        if day is None:
            where = f" in the track {track!r}" if track else ""
            raise Refusal("no_puzzle", f"there is no puzzle for {wanted}{where}")
        return day

    async def index(self, track: str | None) -> Json:
        today, next_at = self.today(), self.next_at
        return await self._executor.run(self._index, today, track) | {"today": today, "next_at": next_at}

    def _stamp(self, year: int) -> list[tuple[int, int] | None]:
        """The store only ever replaces a whole file."""
        stamps: list[tuple[int, int] | None] = []
        for folder in self._folders:
            try:
                status = os.stat(f"{folder}{year}.parquet")  # noqa: PTH116  # a Path would double the time
                stamps.append((status.st_ino, status.st_ctime_ns))
            except OSError:
                stamps.append(None)
        return stamps

    def _read(self, day: date, track: str | None, today: bool, next_at: str) -> ServedDay | None:
        try:
            keys = site.day(self._settings.data, day, solutions=not today, future=True, track=track)
        except BadInput:
            return None
        keys = keys | {"open": today, "next_at": next_at}
        body = json.dumps(keys).encode()
        puzzle = (
            (ListKey(day, track or "", keys["id"]), Challenge.from_id(keys["id"])) if "id" in keys else None
        )
        return ServedDay(keys, body, f'"{hashlib.blake2b(body, digest_size=12).hexdigest()}"', puzzle)

    def _index(self, today: date, track: str | None) -> Json:
        store = Store(self._settings.data)
        rows = [row for table in (PUZZLES, TRACKS) for row in store.read(table, table.key).to_pylist()]
        begun = [(row["date"], row.get("track")) for row in rows if row["date"] <= today]
        tracks = {own for _, own in begun if own}
        return {"days": sorted(day for day, own in begun if own == track), "tracks": sorted(tracks)}
