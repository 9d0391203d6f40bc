"""The `matches` and `seats` tables.

Games lie in numbered *volumes*: a file of each table, under the same name. Only the last volume grows, by
being replaced, and when it is full the next is begun. So there are never small files to compact, and no
row ever moves to another file.

A game exists once its `matches` row does. Seats are written first and read last.
"""

import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import BadInput
from engine.game import Game, Opening, Record, Seat, Turns
from pipeline.store.files import Damaged, read_rows, write_rows
from pipeline.store.schemas import MATCHES, PATHS, SEATS, Table
from pipeline.store.store import Row, Store, Writer

VOLUME_BYTES = 16 * 2**20  # in memory: about 13,000 short games
SAVE_EVERY = 5.0  # seconds


class Games(NamedTuple):
    """Rows of both tables that belong together."""

    matches: pa.Table
    seats: pa.Table


class Played(NamedTuple):
    """A game on its way into the tables."""

    number: int
    opening: int
    seed: int
    names: Sequence[str]  # by seat
    identities: Sequence[str]
    record: Record


def match_id(tournament: str, number: int) -> str:
    return f"{tournament}-{number}"


def to_rows(tournament: str, game: Game, played: Sequence[Played]) -> Games:
    """Workers call this, so that the driver handles whole columns and never a single game."""
    ids = [match_id(tournament, one.number) for one in played]
    records = [one.record for one in played]
    same = {"tournament": tournament, "game": game.name, "pool": game.pool, "rules": json.dumps(game.options)}
    matches = {column: [value] * len(played) for column, value in same.items()} | {
        "match_id": ids,
        "number": [one.number for one in played],
        "opening": [one.opening for one in played],
        "seed": [one.seed for one in played],
        "setup": [record.opening.setup for record in records],
        "starter": [record.opening.starter for record in records],
        "moves": _nested([record.turns for record in records]),
        "rounds": [record.rounds for record in records],
        "end_reason": [record.end_reason for record in records],
    }
    figures = zip(*(seat for record in records for seat in record.seats), strict=True)
    seats = dict(zip(Seat._fields, figures, strict=True)) | {
        "match_id": [name for name in ids for _ in range(game.seats)],
        "tournament": [tournament] * (len(played) * game.seats),
        "number": [one.number for one in played for _ in range(game.seats)],
        "seat": list(range(game.seats)) * len(played),
        "side": [seat % game.sides for seat in range(game.seats)] * len(played),
        "bot": [name for one in played for name in one.names],
        "identity": [identity for one in played for identity in one.identities],
    }
    return Games(pa.table(matches, MATCHES.schema), pa.table(seats, SEATS.schema))


def _nested(games: Sequence[Turns]) -> pa.Array:
    def offsets(lengths: Any) -> Any:
        return np.concatenate([[0], np.cumsum(lengths, dtype=np.int32)]).astype(np.int32)

    numbers = np.frombuffer(b"".join(turns.numbers for turns in games), np.uint8).astype(np.int16)
    lengths = np.frombuffer(b"".join(turns.lengths for turns in games), np.uint8)
    every_turn = pa.ListArray.from_arrays(offsets(lengths), numbers)
    return pa.ListArray.from_arrays(offsets([len(turns.lengths) for turns in games]), every_turn, PATHS)


def to_record(match: Row, seats: Sequence[Row]) -> Record:
    return Record(
        Opening(match["starter"], match["setup"]),
        Turns.of(match["moves"]),
        match["rounds"],
        match["end_reason"],
        tuple(Seat(*(seat[column] for column in Seat._fields)) for seat in seats),
    )


def volumes(store: Store) -> list[str]:
    """The volumes' file names, oldest first, with any that are missing before the last."""
    names = {file.name for table in (MATCHES, SEATS) for file in store.files(table)}
    last = max((int(name[:6]) for name in names if name[:6].isdigit() and name[6:] == ".parquet"), default=0)
    return sorted(names | {_volume(number) for number in range(1, last)})


def _volume(number: int) -> str:
    return f"{number:06}.parquet"


def _file(store: Store, table: Table, volume: str) -> Path:
    return store.folder / table.name / volume


def read_volume(
    store: Store, volume: str, matches: Sequence[str] | None = None, seats: Sequence[str] | None = None
) -> Games:
    """A volume's games, with all columns or with those named, which must include `match_id`."""
    games = read_rows(_file(store, MATCHES, volume), MATCHES, matches)
    file = _file(store, SEATS, volume)
    if not len(games):
        return Games(games, SEATS.schema.empty_table().select(seats or SEATS.schema.names))
    rows = read_rows(file, SEATS, seats)
    rows = rows.filter(pc.is_in(rows["match_id"], games["match_id"]))
    if pc.count_distinct(rows["match_id"]).as_py() != len(games):
        raise Damaged(file, "its games are not those in matches")
    return Games(games, rows)


def read_matches(store: Store, columns: Sequence[str]) -> Iterator[pa.Table]:
    """Some columns of `matches`, a volume at a time."""
    for volume in volumes(store):
        yield read_rows(_file(store, MATCHES, volume), MATCHES, columns)


def find_game(store: Store, wanted: str) -> tuple[Row, list[Row]]:
    """A game's row of `matches` and its rows of `seats`."""
    for volume in reversed(volumes(store)):
        if pc.index(read_rows(_file(store, MATCHES, volume), MATCHES, ["match_id"])[0], wanted).as_py() >= 0:
            match, seats = (
                rows.filter(pc.equal(rows["match_id"], wanted)) for rows in read_volume(store, volume)
            )
            return match.to_pylist()[0], seats.to_pylist()
    raise BadInput(f"there is no game {wanted!r} in {store.folder}")


def stored_numbers(store: Store, tournament: str) -> Iterator[np.ndarray[Any, Any]]:
    """The numbers of a tournament's stored games, a volume at a time."""
    for rows in read_matches(store, ["tournament", "number"]):
        yield rows.filter(pc.equal(rows["tournament"], tournament))["number"].to_numpy()


class GameLog:
    """Adds games to the store. What is added in its `with` block is saved however the block ends."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._saved_at = time.monotonic()
        self._unsaved = False
        self._parts: list[Games] = []
        names = volumes(writer) or [_volume(1)]
        if strangers := [name for n, name in enumerate(names, start=1) if name != _volume(n)]:
            raise Damaged(_file(writer, MATCHES, strangers[-1]), "it is no volume of this store")
        self._number = len(names)
        if self._file(MATCHES).exists() or self._file(SEATS).exists():
            self._parts = [games := read_volume(writer, names[-1])]
            # A run that died between the two tables left seats without a game.
            seats = len(read_rows(self._file(SEATS), SEATS, ["seat"])) if self._file(SEATS).exists() else 0
            self._unsaved = seats != len(games.seats)
        self._bytes = sum(part.matches.nbytes for part in self._parts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.save()

    def add(self, games: Games) -> None:
        """Add games that are not stored yet."""
        if self._bytes >= VOLUME_BYTES:
            self.save()
            self._number, self._parts, self._bytes = self._number + 1, [], 0
        self._unsaved = True
        self._parts.append(games)
        self._bytes += games.matches.nbytes

    def save_if_due(self, busy_for: float = 0.0) -> None:
        """Save if the last time is long ago, or will be when the caller is back in `busy_for` seconds."""
        if time.monotonic() + busy_for - self._saved_at >= SAVE_EVERY:
            self.save()

    def save(self) -> None:
        if self._unsaved and self._parts:
            matches, seats = (pa.concat_tables(parts) for parts in zip(*self._parts, strict=True))
            if not self._file(MATCHES).exists():  # so that seats with no such file always mean a loss
                write_rows(self._file(MATCHES), MATCHES, MATCHES.schema.empty_table())
            write_rows(self._file(SEATS), SEATS, seats)
            write_rows(self._file(MATCHES), MATCHES, matches)
            self._unsaved, self._saved_at = False, time.monotonic()

    def _file(self, table: Table) -> Path:
        return _file(self._writer, table, _volume(self._number))
