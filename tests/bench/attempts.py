"""What it costs the night to add a day's attempts to a year's file that holds a million."""

import sys
import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pyarrow as pa

from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.store.store import Store, change_file
from tests.bench.harness import measured, report
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, text

A_DAY, DAYS = 5_000, 200


def rows_of(day):
    moment = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(day)
    same = {"date": date(2027, 1, 1) + timedelta(day), "id": CHALLENGE.id, "attempt": text(SOLUTION)}
    same |= {"moves": len(SOLUTION), "assisted": False, "late": False}
    return [
        same
        | {"received": moment + timedelta(seconds=n), "number": day * A_DAY + n}
        | {"player": f"player {n}", "player_id": f"{n:032x}"}
        for n in range(A_DAY)
    ]


def add(data, part):
    with Store(Path(data)).writing("bench") as writer:
        if part == "day":
            writer.add(ATTEMPTS, rows_of(DAYS))
        else:
            year = pa.concat_tables(pa.Table.from_pylist(rows_of(n), ATTEMPTS.schema) for n in range(DAYS))
            change_file(writer.folder / ATTEMPTS.name / "2027.parquet", ATTEMPTS, lambda _: year)


if __name__ == "__main__":
    if sys.argv[1:]:  # each part has its own process, so that the memory is its own
        sys.exit(add(*sys.argv[1:]))
    with tempfile.TemporaryDirectory() as folder:
        _, run = (measured([sys.executable, "-m", __spec__.name, folder, part]) for part in ("year", "day"))
        assert len(Store(Path(folder)).read(ATTEMPTS)) == A_DAY * (DAYS + 1)
    report(f"Adding {A_DAY:,} attempts to {A_DAY * DAYS:,}", run.seconds, unit="s")
    report("Peak memory", run.peak_mb, unit="MiB")
