"""The `matches` and `seats` tables.

Games lie in numbered *volumes*: a file of each table, under the same name. Only the last volume grows, by
being replaced, and when it is full the next is begun. So there are never small files to compact, and no
row ever moves to another file.

A game exists once its `matches` row does. Seats are written first and read last. A volume that is
damaged or has lost games is never written to again, so a backup of it can still be put back.
"""

import logging
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import BadInput
from pipeline.errors import RunFailed
from pipeline.store import manifest
from pipeline.store.files import Damaged, Lost, count_rows, no_rows, read_rows, without, write_rows
from pipeline.store.folders import held, make_folder
from pipeline.store.reader import Reader
from pipeline.store.runs import read_runs
from pipeline.store.schemas import MATCHES, SEATS, TOURNAMENTS, Table
from pipeline.store.store import Row, Store, Writer

VOLUME_BYTES = 16 * 2**20  # in memory: about 13,000 short games
SAVE_EVERY = 5.0  # seconds

log = logging.getLogger(__name__)


class GameRows(NamedTuple):
    """Rows of both tables that belong together."""

    matches: pa.Table
    seats: pa.Table


def volumes(store: Store) -> list[str]:
    """The volumes' file names, oldest first, with any that are missing."""
    names = {file.name for table in (MATCHES, SEATS) for file in store.expected_files(table)}
    last = max((int(name[:6]) for name in names), default=0)
    return [_volume(number) for number in range(1, last + 1)]


def _volume(number: int) -> str:
    return f"{number:06}.parquet"


def volume_file(store: Store, table: Table, volume: str) -> Path:
    return store.folder / table.name / volume


def read_volume(
    store: Store, volume: str, matches: Sequence[str] | None = None, seats: Sequence[str] | None = None
) -> GameRows:
    """A volume's games, with all columns or with those named, which must include `match_id`."""
    games = read_rows(volume_file(store, MATCHES, volume), MATCHES, matches)
    file = volume_file(store, SEATS, volume)
    if not len(games):
        return GameRows(games, no_rows(SEATS).select(seats or SEATS.schema.names))
    rows = read_rows(file, SEATS, seats)
    rows = rows.filter(pc.is_in(rows["match_id"], games["match_id"]))
    if pc.count_distinct(rows["match_id"]).as_py() != len(games):
        raise Damaged(file, "it lacks the seats of some games in the table `matches`")
    return GameRows(games, rows)


def readable_volumes(
    reader: Reader,
    names: Sequence[str],
    matches: Sequence[str] | None = None,
    seats: Sequence[str] | None = None,
) -> Iterator[GameRows]:
    """`read_volume` for each of them that is not damaged."""
    for volume in names:
        games = None
        with reader.trying(volume):
            games = read_volume(reader.store, volume, matches, seats)
        if games:
            yield games


def expected_games(store: Store, volume: str) -> pa.Table:
    """The keys of the games that a volume should hold."""
    file, seats = volume_file(store, MATCHES, volume), volume_file(store, SEATS, volume)
    if manifest.manifest_of(file).exists():
        return manifest.recorded_keys(file, MATCHES)
    # Version 1.0 kept no manifest. Its seats tell, unless its last run died between the two tables.
    if seats.exists() and all(run["status"] == "ok" for run in read_runs(Reader(store))[-1:]):
        rows = read_rows(seats, SEATS, SEATS.key)
        return rows.filter(pc.equal(rows["seat"], 0)).select(MATCHES.key)
    return read_rows(file, MATCHES, MATCHES.key)


def read_whole_volume(store: Store, volume: str) -> GameRows:
    """Like `read_volume`, but a volume that has lost games raises `Lost`."""
    file, expected = volume_file(store, MATCHES, volume), expected_games(store, volume)
    if not file.exists():
        manifest.check_complete(file, MATCHES, expected, no_rows(MATCHES), "game")
    games = read_volume(store, volume)
    manifest.check_complete(file, MATCHES, expected, games.matches, "game")
    return games


def gameless_tournaments(reader: Reader) -> dict[str, Row]:
    """The rows of `tournaments` that have no game, by name."""
    rows = {
        row["tournament"]: row for row in reader.read(TOURNAMENTS, ["date", "tournament", "pool"]).to_pylist()
    }
    for volume in volumes(reader.store):
        names = read_rows(volume_file(reader.store, MATCHES, volume), MATCHES, ["tournament"])[0]
        for name in names.unique().to_pylist():
            rows.pop(name, None)
    return rows


def find_game(store: Store, wanted: str) -> tuple[Row, list[Row]]:
    """A game's row of `matches` and its rows of `seats`."""
    reader = Reader(store)
    for volume in reversed(volumes(store)):
        with reader.trying(volume):
            ids = read_rows(volume_file(store, MATCHES, volume), MATCHES, ["match_id"])[0]
            if pc.index(ids, wanted).as_py() >= 0:
                match, seats = (
                    rows.filter(pc.equal(rows["match_id"], wanted)) for rows in read_volume(store, volume)
                )
                return match.to_pylist()[0], seats.to_pylist()
    reader.raise_damage()  # it may be in there
    raise BadInput(f"there is no game {wanted!r} in {store.folder}")


def stored_numbers(store: Store, tournament: str, begun: bool) -> Iterator[np.ndarray[Any, Any]]:
    """The numbers of a tournament's stored games, a volume at a time.

    If some of its games cannot be read this raises: played again, they would count twice after a restore.
    """

    def own(rows: pa.Table) -> pa.Table:
        return rows.filter(pc.equal(rows["tournament"], tournament))

    for volume in volumes(store):
        file, may_hold_some = volume_file(store, MATCHES, volume), begun
        try:
            expected = own(expected_games(store, volume))
            may_hold_some = len(expected) > 0
            stored = own(read_rows(file, MATCHES, MATCHES.key))
            manifest.check_complete(file, MATCHES, expected, stored, "game")
        except RunFailed:
            if may_hold_some:
                raise
        else:
            yield stored["number"].to_numpy()


class GameLog:
    """Adds games to the store, beside any other log. What its `with` block adds is saved however it ends."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._saved_at = time.monotonic()
        self._unsaved: list[GameRows] = []
        self._room = VOLUME_BYTES  # in the last volume, as far as we know

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.save()

    def add(self, games: GameRows) -> None:
        """Add games that are not stored yet."""
        self._unsaved.append(games)
        self._room -= games.matches.nbytes
        if self._room <= 0:
            self.save()

    def save_if_due(self, busy_for: float = 0.0) -> None:
        """Save if the last time is long ago, or will be when the caller is back in `busy_for` seconds."""
        if time.monotonic() + busy_for - self._saved_at >= SAVE_EVERY:
            self.save()

    def save(self) -> None:
        if not self._unsaved:
            return
        with held(self._writer.folder / MATCHES.name):
            new = GameRows(*(pa.concat_tables(parts) for parts in zip(*self._unsaved, strict=True)))
            volume, old = self._open_volume(new)
            # A save that was interrupted at its very end has stored them already.
            games = GameRows(
                pa.concat_tables([old.matches, without(new.matches, old.matches, ["match_id"])]),
                pa.concat_tables([old.seats, without(new.seats, old.matches, ["match_id"])]),
            )
            write_volume(self._writer, volume, games)
            self._unsaved, self._saved_at = [], time.monotonic()
        self._room = max(VOLUME_BYTES - games.matches.nbytes, 0) or VOLUME_BYTES

    def _open_volume(self, new: GameRows) -> tuple[str, GameRows]:
        """The last volume with its games if it may grow, or else the next."""
        names = volumes(self._writer)
        for last in names[-1:]:
            try:
                games = read_whole_volume(self._writer, last)
            except (Damaged, Lost) as trouble:
                log.warning("Beginning a new volume of games, since %s", trouble)
                break
            seats = volume_file(self._writer, SEATS, last)
            if seats.exists() and count_rows(seats) > len(games.seats):  # a run died between the two tables
                self._writer.set_aside(seats)
                write_rows(seats, SEATS, games.seats)
            if (
                games.matches.nbytes < VOLUME_BYTES
                or pc.any(pc.is_in(new.matches[0], games.matches[0])).as_py()
            ):
                return last, games
        return _volume(len(names) + 1), GameRows(no_rows(MATCHES), no_rows(SEATS))


def write_volume(writer: Writer, volume: str, games: GameRows) -> None:
    """Hold the lock of `matches`."""
    file, seats = volume_file(writer, MATCHES, volume), volume_file(writer, SEATS, volume)
    if not file.exists():  # so that seats without this file or its manifest always mean a loss
        write_rows(file, MATCHES, no_rows(MATCHES))
        manifest.record(file, MATCHES, no_rows(MATCHES))
    make_folder(seats.parent)
    write_rows(seats, SEATS, games.seats)
    write_rows(file, MATCHES, games.matches)
    manifest.record(file, MATCHES, games.matches)
