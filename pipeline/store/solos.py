"""The `solos` table: games that a person played.

It lies apart from the bots' games, so no rating sees it. It is written without a run, so none holds it up.
"""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pyarrow as pa

from pipeline.errors import RunFailed
from pipeline.store import volumes
from pipeline.store.files import has_nulls, no_rows
from pipeline.store.folders import held
from pipeline.store.reader import Reader
from pipeline.store.schemas import SOLOS
from pipeline.store.store import Row, Store


def check_room(store: Store, day: date) -> None:
    """Find out before a game begins, and not after it, that it could not be stored."""
    with held(folder := store.folder / SOLOS.name):
        if not os.access(folder, os.W_OK):
            raise RunFailed(f"cannot write to the folder {folder}: permission denied")
        _last_numbers(store.expected_files(SOLOS), day, day)


def add_solo(store: Store, game: Row) -> str:
    """Store a game under the next number of its day, and return its `match_id`."""
    return add_solos(store, [game])[0]


def add_solos(store: Store, games: Sequence[Row], begun: date = date.min) -> list[str]:
    """As `add_solo`. A game whose `game_id` the store knows keeps its `match_id`, and is not stored twice.

    None of the games began before the day `begun`, so older files need not be searched for them.
    """
    with held(store.folder):
        store.mark_format()
    with held(folder := store.folder / SOLOS.name):
        files, days = store.expected_files(SOLOS), [game["date"] for game in games]
        ids = [game["game_id"] for game in games if game.get("game_id")]
        known = volumes.known_games(files, SOLOS, ids, begun)
        last, keys, rows = _last_numbers(files, min(days), max(days)), [], []
        for game in games:
            day = game["date"]
            if not (key := known.get(game.get("game_id", ""))):
                last[day] = last.get(day, 0) + 1
                key = {"date": day, "number": last[day]}
            keys.append(key | {"match_id": f"solo.{key['date']:%Y%m%d}.{key['number']}"})
            rows += [game | keys[-1]] * (key["date"] == day)
        volumes.add_rows(folder, files, SOLOS, rows)
    return [key["match_id"] for key in keys]


def _last_numbers(files: Sequence[Path], first: date, last: date) -> dict[date, int]:
    """Each day's highest number. Lost games count too, since a backup may bring them back."""
    keys = pa.concat_tables([no_rows(SOLOS.keys), *volumes.keys_between(files, SOLOS, first, last)])
    highest = keys.group_by("date", use_threads=False).aggregate([("number", "max")])
    return {row["date"]: row["number_max"] for row in highest.to_pylist()}


def terminal_games(reader: Reader, count: int) -> list[Row]:
    """The latest games that were played in the terminal, and not through the service."""
    files = []
    for file in reader.store.files(SOLOS):
        with reader.trying(str(file)):
            files += [file] * has_nulls(file, "player_id")
    return reader.latest(SOLOS, files, count, lambda rows: rows.filter(rows["player_id"].is_null()))
