"""The `solos` table: games that a person played.

It lies apart from the bots' games, so no rating sees it. It is written without a run, so none holds it up.
"""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.errors import RunFailed
from pipeline.store import volumes
from pipeline.store.files import has_nulls, no_rows
from pipeline.store.folders import held
from pipeline.store.players import find_row
from pipeline.store.reader import Reader
from pipeline.store.schemas import SOLOS, TEXT
from pipeline.store.store import Row, Store


def check_room(store: Store, year: int) -> None:
    """Find out before a game begins, and not after it, that it could not be stored."""
    with held(folder := store.folder / SOLOS.name):
        if not os.access(folder, os.W_OK):
            raise RunFailed(f"cannot write to the folder {folder}: permission denied")
        for file in store.expected_files(SOLOS):
            if volumes.year_of(file) == year:
                volumes.known_keys(file, SOLOS, {"date": (date.max, date.max)})


def add_solo(store: Store, game: Row) -> str:
    """Store a game under the next number of its day, and return its `match_id`."""
    return add_solos(store, [game])[0]


def add_solos(store: Store, games: Sequence[Row]) -> list[str]:
    """As `add_solo`. A game whose `game_id` the store knows keeps its number, and is not stored twice."""
    if not games:
        return []
    with held(store.folder):
        store.mark_format()
    with held(folder := store.folder / SOLOS.name):
        files, days = store.expected_files(SOLOS), [game["date"] for game in games]
        numbers, last = _numbers(files, min(days), max(days), [game.get("game_id") for game in games])
        rows = []
        for game in games:
            day = game["date"]
            if (number := numbers.get(game.get("game_id"))) is None:
                number = last[day] = last.get(day, 0) + 1
            rows.append(game | {"number": number, "match_id": f"solo.{day:%Y%m%d}.{number}"})
        volumes.add_rows(folder, files, SOLOS, rows)
    return [row["match_id"] for row in rows]


def _numbers(
    files: Sequence[Path], first: date, last: date, ids: Sequence[str | None]
) -> tuple[dict[str | None, int], dict[date, int]]:
    """The numbers that these games have already, and each day's highest. Lost games count too."""
    parts = [
        keys
        for file in files
        if first.year <= volumes.year_of(file) <= last.year
        for keys in volumes.known_keys(file, SOLOS, {"date": (first, last)})
    ]
    keys = pa.concat_tables([no_rows(SOLOS.keys), *parts])
    known = keys.filter(pc.is_in(keys["game_id"], pa.array(ids, TEXT), skip_nulls=True))
    highest = keys.group_by("date", use_threads=False).aggregate([("number", "max")])
    return (
        {row["game_id"]: row["number"] for row in known.to_pylist()},
        {row["date"]: row["number_max"] for row in highest.to_pylist()},
    )


def terminal_games(reader: Reader, count: int) -> list[Row]:
    """The latest games that were played in the terminal, and not through the service."""
    files = []
    for file in reader.store.files(SOLOS):
        with reader.trying(str(file)):
            files += [file] * has_nulls(file, "player_id")
    return reader.latest(SOLOS, files, count, lambda rows: rows.filter(rows["player_id"].is_null()))


def is_solo(match_id: str) -> bool:
    # A tournament's games end in a hyphen and a number.
    return match_id.startswith("solo.") and "-" not in match_id


def find_solo(store: Store, wanted: str) -> tuple[Row, list[Row]]:
    """A game's row and its seats, with the columns of `matches` and `seats`."""
    row = find_row(Reader(store), SOLOS, wanted)
    return row, row["seats"]
