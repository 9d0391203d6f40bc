"""The `solos` table: games that a person played.

It lies apart from the bots' games, so no rating sees it, and has its own lock, so no run holds it up.
"""

import os

import pyarrow as pa

from engine.errors import BadInput
from pipeline.errors import RunFailed
from pipeline.store.files import read_rows, write_rows
from pipeline.store.folders import held
from pipeline.store.schemas import SOLOS
from pipeline.store.store import Row, Store


def check_room(store: Store, year: int) -> None:
    """Find out before a game begins, and not after it, that it could not be stored."""
    with held(folder := store.folder / SOLOS.name):
        if not os.access(folder, os.W_OK):
            raise RunFailed(f"cannot write to the folder {folder}: permission denied")
        store.read(SOLOS, years=[year])


def add_solo(store: Store, game: Row) -> str:
    """Store a game under the next number of its day, and return its `match_id`."""
    day = game["date"]
    file = store.folder / SOLOS.name / f"{day.year}.parquet"
    with held(file.parent):
        rows = read_rows(file, SOLOS).to_pylist() if file.exists() else []
        number = 1 + max((row["number"] for row in rows if row["date"] == day), default=0)
        name = f"solo.{day:%Y%m%d}.{number}"  # a tournament's games end in a hyphen and a number
        rows.append(game | {"number": number, "match_id": name})
        write_rows(file, SOLOS, pa.Table.from_pylist(rows, SOLOS.schema))
    return name


def is_solo(match_id: str) -> bool:
    return match_id.startswith("solo.") and "-" not in match_id


def find_solo(store: Store, wanted: str) -> tuple[Row, list[Row]]:
    """A game's row and its seats, with the columns of `matches` and `seats`."""
    for row in store.read(SOLOS).to_pylist():
        if row["match_id"] == wanted:
            return row, row["seats"]
    raise BadInput(f"there is no game {wanted!r} in {store.folder}")
