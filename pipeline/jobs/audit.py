"""Reads and replays everything that is stored, and names what is wrong. It changes nothing."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import BadInput
from engine.game import Game, Record
from engine.speedfrog.scoring import after_undos
from pipeline.errors import MALFORMED, RunFailed
from pipeline.games.plugin import RowCheck
from pipeline.games.registry import game_tables, stored_game, yearly_tables
from pipeline.games.state import PERSON
from pipeline.runtime.progress import progress
from pipeline.store.files import Lost, each_row, read_batches
from pipeline.store.games import gameless_tournaments, read_whole_volume, volumes
from pipeline.store.manifest import complete_keys
from pipeline.store.reader import Reader
from pipeline.store.runs import read_runs
from pipeline.store.schemas import MATCHES, RATINGS, ROOMS, SEATS, SOLOS, Table
from pipeline.store.store import Row, Store
from pipeline.store.upkeep import stray_files
from pipeline.store.volumes import year_of
from pipeline.tournament.rows import to_record

_NAMED = 1_000  # problems of one file


@dataclass
class Audit:
    checked: Counter[str] = field(default_factory=Counter)  # rows, by table
    problems: list[str] = field(default_factory=list)  # each names its file


def audit(store: Store, prove: bool = False) -> Audit:
    store.check_exists()
    result = Audit(problems=list(stray_files(store, [*yearly_tables(), MATCHES, SEATS])))
    checks: dict[Table, RowCheck] = game_tables() | {SOLOS: _solo_faults, ROOMS: _room_faults}
    for table in yearly_tables():
        result.problems += _check_table(store, table, checks.get(table), prove, result.checked)
    numbers: dict[str, list[np.ndarray]] = {}
    names = volumes(store)
    with progress("volumes of games", len(names)) as advance:
        for volume in names:
            result.problems += _check_volume(store, volume, numbers)
            advance(1)
    with suppress(RunFailed):  # a volume is unreadable, and has been named
        result.problems += _lost_tournaments(Reader(store))
    for tournament, parts in numbers.items():
        result.checked[MATCHES.name] += len(stored := np.concatenate(parts))
        if len(np.unique(stored)) < len(stored):
            result.problems.append(f"{store.folder / MATCHES.name}: {tournament!r} has a game twice")
    return result


def _lost_tournaments(reader: Reader) -> Iterator[str]:
    """Those with no game left. This is the only sign of a loss from before there was a manifest."""
    # A tournament's row comes just before its first games, so each run that did not end well may leave one.
    excuses = Counter(run["date"] for run in read_runs(reader) if run["status"] != "ok")
    rated = len(reader.read(RATINGS, ["date"])) > 0
    for name, row in gameless_tournaments(reader).items():
        excuses[row["date"]] -= 1
        if excuses[row["date"]] < 0 or (rated and not volumes(reader.store)):
            yield str(Lost(reader.store.folder / MATCHES.name, f"the games of {name!r}"))


def _check_table(
    store: Store, table: Table, faults: RowCheck | None, prove: bool, checked: Counter[str]
) -> Iterator[str]:
    for year, files in groupby(store.expected_files(table), year_of):
        keys = {}
        for file in files:
            try:
                keys[file] = complete_keys(file, table)
            except RunFailed as error:
                yield str(error)
        with progress(
            f"{table.name} of {year}" if year else table.name, sum(map(len, keys.values()))
        ) as advance:
            for file in filter(Path.exists, keys):
                try:
                    yield from _first(file, _check_file(file, table, faults, prove, advance))
                    checked[table.name] += len(keys[file])
                except RunFailed as error:
                    yield str(error)
        if keys:
            joined = pa.concat_tables(keys.values())
            place = next(iter(keys)) if len(keys) == 1 else store.folder / table.name
            yield from _first(place, _doubled(joined.select(table.key)))
            if "game_id" in joined.column_names:
                yield from _first(place, _doubled(joined.select(["game_id"]).drop_null()))


def _check_file(
    file: Path, table: Table, faults: RowCheck | None, prove: bool, advance: Callable[[int], None]
) -> Iterator[str]:
    misplaced = False
    for rows in read_batches(file, table):
        if "date" in rows.schema.names:
            misplaced |= pc.year(rows["date"]).unique().to_pylist() != [year_of(file)]
        if faults is None:
            continue
        for row in each_row(rows):
            try:
                yield from (f"{_key(row, table.key)}: {fault}" for fault in faults(row, prove))
            except MALFORMED as error:
                yield f"{_key(row, table.key)}: {error}"
            advance(1)
    if misplaced:
        yield "it holds rows that belong in another year's file"


def _doubled(keys: pa.Table) -> Iterator[str]:
    """Sorting takes far less memory than a hash table would."""
    keys = keys.sort_by([(column, "ascending") for column in keys.column_names])
    if len(keys) > 1:
        pairs = zip(keys[1:].columns, keys[:-1].columns, strict=True)
        same = reduce(
            pc.and_, (pc.or_kleene(pc.equal(a, b), pc.and_(a.is_null(), b.is_null())) for a, b in pairs)
        )
        for key, repeats in groupby(_key(row, keys.column_names) for row in each_row(keys[1:].filter(same))):
            yield f"{key} is stored {len(list(repeats)) + 1} times"


def _first(place: Path, problems: Iterator[str]) -> Iterator[str]:
    """A file with a million wrong rows must not fill the memory, or the screen."""
    yield from (f"{place}: {problem}" for problem in islice(problems, _NAMED))
    if more := sum(1 for _ in problems):
        yield f"{place}: there are {more:,} more problems"


def _key(row: Row, columns: Sequence[str]) -> str:
    return ", ".join(str(row[column]) for column in columns)


def _check_volume(store: Store, volume: str, numbers: dict[str, list[np.ndarray]]) -> Iterator[str]:
    try:
        matches, seats = read_whole_volume(store, volume)
    except RunFailed as error:
        yield str(error)
        return
    for tournament, games in matches.select(MATCHES.key).to_pandas().groupby("tournament"):
        numbers.setdefault(tournament, []).append(games["number"].to_numpy())
    by_game = {name: list(rows) for name, rows in groupby(seats.to_pylist(), lambda seat: seat["match_id"])}
    for match in each_row(matches):
        try:
            _replay(match, by_game[match["match_id"]])
        except MALFORMED as error:
            files = " and ".join(str(store.folder / table.name / volume) for table in (MATCHES, SEATS))
            yield f"{files}: {match['match_id']} does not replay: {error}"


def _solo_faults(game: Row, _prove: bool) -> Iterator[str]:
    _replay(game, game["seats"])
    own = game["seats"][game["seat"]]
    earned = own["place"], after_undos(own["points"], game["undos"]), own["own_moves"]
    if (game["place"], game["points"], game["own_moves"]) != earned:
        yield "the player's place, points or moves are not those of the game"


def _room_faults(room: Row, _prove: bool) -> Iterator[str]:
    from pipeline.play.records import replay

    seats, log = room["seats"], json.loads(room["log"])
    _replay(room, seats, lambda game, record: replay(game, record.opening, log, record.end_reason))
    if any(seat["awarded"] != (0 if seat["away"] else seat["points"]) for seat in seats):
        yield "the points that were awarded are not those of the game"
    if any(
        player and seat["identity"] != PERSON for player, seat in zip(room["player_ids"], seats, strict=True)
    ):
        yield "a player has the seat of a bot"


def _replay(
    match: Row,
    seats: list[Row],
    referee: Callable[[Game, Record], Record] = lambda game, record: game.replay(record),
) -> None:
    stored = to_record(match, [seat | {"cpu_seconds": 0.0} for seat in seats])
    replayed = referee(stored_game(match["game"], match["rules"]), stored)
    if differing := [name for name in stored._fields if getattr(stored, name) != getattr(replayed, name)]:
        raise BadInput(f"the replayed game differs from the stored one in {' and '.join(differing)}")
