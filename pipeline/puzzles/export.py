"""The days as a game site gets them. Keys are picked by name, so no seed can slip out."""

import json
import logging
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Any

from engine.errors import BadInput
from engine.speedfrog.board import COORDINATES, DIRECTIONS, PADS, POINTS, TIPS, beyond, centre
from engine.sudoku.grid import LEVELS
from pipeline.puzzles.daily import challenge_of
from pipeline.store.folders import publish_texts
from pipeline.store.schemas import PUZZLES, SOLOS, SUDOKUS, TABLES
from pipeline.store.store import Row, Store

FORMAT = 1
Json = dict[str, Any]

log = logging.getLogger(__name__)


def board() -> Json:
    pads = [
        {
            "pad": pad,
            "q": COORDINATES[pad][0],
            "r": COORDINATES[pad][1],
            "x": centre(pad)[0],
            "y": round(centre(pad)[1], 6),
            "neighbours": [beyond(pad, direction) for direction in range(len(DIRECTIONS))],
        }
        for pad in PADS
    ]
    points, tips = ([sorted(pads) for pads in sets] for sets in (POINTS, TIPS))
    return {"format": FORMAT, "pads": pads, "points": points, "tips": tips}


def stored_days(store: Store, first: date, last: date, solutions: bool) -> list[Json]:
    """Every day from `first` to `last` for which anything is stored."""
    puzzles = {row["date"]: _puzzle(row, solutions) for row in store.rows(PUZZLES, first, last)}
    sudokus: dict[date, list[Json]] = {}
    keys = ["size", "level", "givens"] + ["solution"] * solutions
    for row in sorted(store.rows(SUDOKUS, first, last), key=easiest_first):
        sudokus.setdefault(row["date"], []).append({key: row[key] for key in keys})
    return [
        {"format": FORMAT, "date": day.isoformat(), **puzzles.get(day, {}), "sudokus": sudokus.get(day, [])}
        for day in sorted(puzzles.keys() | sudokus.keys())
    ]


def easiest_first(sudoku: Row) -> tuple[int, int]:
    return sudoku["size"], LEVELS.index(sudoku["level"])


def _puzzle(row: Row, solutions: bool) -> Json:
    puzzle = challenge_of(row).puzzle
    keys = ["id", "frogs", "sleepers", "goal", "par", "computer_moves"]
    keys += ["solution", "computer_solution"] * solutions
    return {key: row[key] for key in keys} | {
        "goal_lock": puzzle.goal_lock,
        "goal_pads": sorted(puzzle.goal_pads),
    }


def export_days(store: Store, out: Path, until: date, solutions: bool) -> list[date]:
    """Write a file for each day up to `until`, with the board and the schema. Returns the days."""
    if not store.folder.is_dir():
        raise BadInput(f"there is no data folder {store.folder}")
    if out.exists() and not out.is_dir():
        raise BadInput(f"{out} is a file, not a folder")
    if any(out.resolve().is_relative_to((store.folder / table.name).resolve()) for table in (*TABLES, SOLOS)):
        raise BadInput(f"{out} belongs to a table of the store: export to another folder")
    if (store.folder / "secret").resolve().is_relative_to(out.resolve()):
        log.warning("%s holds the data folder, and so the coming puzzles: do not publish all of it.", out)
    days = stored_days(store, date.min, until, solutions)
    texts = {"schema.json": files(__package__).joinpath("schema.json").read_text(encoding="utf-8")}
    texts["board.json"] = json.dumps(board()) + "\n"
    texts |= {f"{day['date']}.json": json.dumps(day) + "\n" for day in days}
    publish_texts(out, texts)
    if later := sorted(file.name for file in out.glob("????-??-??.json") if file.stem > until.isoformat()):
        log.warning("%s still holds days after %s from an earlier export, from %s on.", out, until, later[0])
    return [date.fromisoformat(day["date"]) for day in days]
