"""The days that may be shown, ready to send. A changed file of the store is noticed by the next request."""

import hashlib
import json
import os
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.database.connection import Database
from pipeline.errors import RunFailed
from pipeline.games.plugin import Json
from pipeline.games.speedfrog.tables import PUZZLES, TRACKS
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.inputs import dates
from pipeline.inputs.names import MAX_NAME
from pipeline.jobs.export import stored_day
from pipeline.play.day_lists import ListKey
from pipeline.play.executors import BoundedExecutor
from pipeline.play.refusals import Refusal
from pipeline.play.today import Today
from pipeline.settings import Settings
from pipeline.store.files import read_rows
from pipeline.store.open_day import exported_day
from pipeline.store.reader import Reader
from pipeline.store.store import Store
from pipeline.store.timezone import remembered_timezone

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
    def __init__(
        self, settings: Settings, clock: Callable[[], float], executor: BoundedExecutor, database: Database
    ) -> None:
        self._settings, self._executor, self._zone = settings, executor, settings.timezone
        self._today = Today(self._timezone, clock, database)
        self._folders = [f"{settings.data / table.name}/" for table in (PUZZLES, TRACKS, SUDOKUS)]
        self._days: dict[tuple[date, str | None, bool], tuple[object, ServedDay]] = {}
        self._days_of: tuple[date, str] | None = None  # the day and zone in which `_days` were read
        self._had_puzzles = (settings.data / PUZZLES.name).is_dir()
        self.today()

    def today(self) -> date:
        if (now := (today := self._today(), self._today.timezone)) != self._days_of:
            self._days_of, self._days = now, {}
            self.next_at = dates.next_midnight(today, self._today.timezone).isoformat()
        return today

    async def day(self, when: str, track: str | None, *, partial: bool = False) -> ServedDay:
        """With `partial`, a day whose puzzle cannot be read still gives its Sudokus."""
        await self._refresh()
        today = self.today()
        wanted = today if when == "today" else dates.parse_date(when, on=today)
        if wanted > today:  # the same answer whether it is stored or not
            raise Refusal("no_puzzle", f"{wanted} has not come yet")
        if track and len(track) > MAX_NAME:
            raise Refusal("no_puzzle", "there is no such track")
        days, stamp = self._days, self._stamp(wanted.year)
        seen, day = days.get((wanted, track, partial), (None, None))
        if day is None or seen != stamp:
            day = await self._executor.run(self._read, wanted, track, partial, wanted == today, self.next_at)
            await self._today.keep_from(min(today, wanted + timedelta(1)))
            if len(days) >= _KEPT:
                days.clear()
            if "damaged" not in day.keys:  # the cause may pass without a change to the file
                days[wanted, track, partial] = stamp, day
        return day

    async def index(self, track: str | None) -> Json:
        """Its `days` has each day's puzzle ID by date."""
        await self._refresh()
        today, next_at = self.today(), self.next_at
        index = await self._executor.run(self._index, today, track)
        if today in index["days"]:
            await self._today.keep_from(today)
        return index | {"today": today, "next_at": next_at}

    async def _refresh(self) -> None:
        """An export may have seen midnight while no request came, and the clock may have gone back since."""
        await self._today.refresh()
        if (exported := exported_day(self._settings.data)) > self._today():
            await self._today.keep_from(exported)

    def _timezone(self) -> str:
        """While the data folder is away, the zone stays as it was."""
        self._zone = remembered_timezone(self._settings.data) or self._zone
        return self._zone

    def close(self) -> None:
        self._today.close()

    def store(self) -> Store:
        """The store, or `RunFailed` while its folder is away, as when a disk is not mounted."""
        data = self._settings.data
        try:
            if (data / PUZZLES.name).is_dir():
                self._had_puzzles = True
            elif self._had_puzzles:
                raise RunFailed(f"the folder {data / PUZZLES.name} has disappeared")
            return Store(data)
        except OSError as error:
            raise RunFailed(f"cannot read the data folder {data}: {error.strerror}") from None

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

    def _read(self, day: date, track: str | None, partial: bool, is_open: bool, next_at: str) -> ServedDay:
        if not (keys := stored_day(self.store(), day, not is_open, track, partial=partial)):
            where = f" in the track {track!r}" if track else ""
            raise Refusal("no_puzzle", f"there is no puzzle for {day}{where}")
        body = json.dumps(keys | {"open": is_open, "next_at": next_at}).encode()
        puzzle = (
            (ListKey(day, track or "", keys["id"]), Challenge.from_id(keys["id"])) if "id" in keys else None
        )
        etag = f'"{hashlib.blake2b(body, digest_size=12).hexdigest()}"'
        return ServedDay(json.loads(body), body, etag, puzzle)

    def _index(self, today: date, track: str | None) -> Json:
        """A damaged file costs only its own days. If it leaves none, that is an error and no empty list."""
        store = self.store()
        readers = {table: Reader(store) for table in (PUZZLES, TRACKS)}
        rows = []
        for table, reader in readers.items():
            for file in store.expected_files(table):
                if int(file.stem) <= today.year:
                    with reader.trying(str(file)):
                        rows += read_rows(file, table, [*table.key, "id"]).to_pylist()
        begun = [(row["date"], row.get("track"), row["id"]) for row in rows if row["date"] <= today]
        if not (days := dict(sorted((day, id) for day, own, id in begun if own == track))):
            readers[TRACKS if track else PUZZLES].raise_damage()
        return {"days": days, "tracks": sorted({own for _, own, _ in begun if own})}
