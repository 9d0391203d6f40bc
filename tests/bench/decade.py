"""`status`, `report` and `nightly` with ten years of nights stored. One real night is copied to each date."""

import tempfile
from datetime import date, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.jobs.dailies import days_from
from pipeline.store.games import GameLog, GameRows, read_volume, volumes
from pipeline.store.schemas import RATINGS, RUNS, TOURNAMENTS
from pipeline.store.store import Store
from tests.bench.harness import finish, measured, report
from tests.helpers.command import COMMAND

TODAY = date(2037, 1, 1)
NIGHTS = days_from(TODAY - timedelta(days=3653), 3653)
FULL_NIGHTS = 90  # then the ladder is precise enough, and plays one opening a night


def on_night(row, day):
    row = row | {"date": day}
    for column in row.keys() & {"started", "finished"}:
        row[column] -= TODAY - day
    if "sequence" in row:
        row["sequence"] = round(1000 * row["started"].timestamp())
    if "tournament" in row:
        row["tournament"] = row["tournament"].replace(str(TODAY), str(day))
    return row


def renamed(rows, day):
    for column in ("match_id", "tournament"):
        names = pc.replace_substring(rows[column], str(TODAY), str(day))
        rows = rows.set_column(rows.schema.get_field_index(column), column, names)
    return rows


def simulate(data):
    with Store(data).writing("bench") as writer:
        for table in (PUZZLES, SUDOKUS, RATINGS, RUNS, TOURNAMENTS):
            rows = writer.rows(table, TODAY, TODAY)
            writer.add(table, [on_night(row, day) for day in NIGHTS for row in rows])
        tonight = [
            pa.concat_tables(parts)
            for parts in zip(*(read_volume(writer, v) for v in volumes(writer)), strict=True)
        ]
        settled = [
            rows.filter((pc.field("number") < 2) | (pc.field("tournament") != f"nightly-{TODAY}"))
            for rows in tonight
        ]
        nights = [tonight] * FULL_NIGHTS + [settled] * (len(NIGHTS) - FULL_NIGHTS)
        with GameLog(writer) as log:
            for day, games in zip(NIGHTS, nights, strict=True):
                log.add(GameRows(*(renamed(rows, day) for rows in games)))
    return sum(len(games[0]) for games in nights)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        options = ["--date", TODAY, "--data", data]
        measured([*COMMAND, "nightly", *options, "--seed", "bench"])
        report("Games in ten years of default nights", simulate(data))
        report("The store", sum(file.stat().st_size for file in Path(data).rglob("*")) / 2**20, unit="MB")
        report("status", measured([*COMMAND, "status", *options]).seconds, at_most=2, unit="s")
        written = measured([*COMMAND, "report", *options])
        report("report", written.seconds, at_most=10, unit="s")
        report(
            "Its pages", sum(page.stat().st_size for page in Path(data).glob("report/*")) / 2**20, unit="MB"
        )
        again = measured([*COMMAND, "nightly", *options, "--seed", "bench"])
        report("nightly with nothing to solve or play", again.seconds, at_most=30, unit="s")
        report("Its peak memory", again.peak_mb, unit="MB")
    finish()
