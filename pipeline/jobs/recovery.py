"""Lost days: bringing them back, and making sure that none gets another puzzle unnoticed."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

import pyarrow as pa

from pipeline.errors import RunFailed
from pipeline.games.plugin import Daily
from pipeline.games.registry import dailies, daily_tables
from pipeline.store import manifest
from pipeline.store.files import Damaged
from pipeline.store.folders import held
from pipeline.store.reader import Reader
from pipeline.store.runs import read_runs
from pipeline.store.spares import sync_spares
from pipeline.store.store import Store, Writer

_NAMED = 7  # days in a message


class DaysLost(RunFailed):
    def __init__(self, daily: Daily, days: Sequence[date]) -> None:
        named = ", ".join(map(str, days[:_NAMED])) + f" and {len(days) - _NAMED:,} more" * (
            len(days) > _NAMED
        )
        super().__init__(
            f"the {daily.name} of {named} are lost and cannot be recovered, because the store has no "
            f"spare copy of them. Restore {daily.table.name}/ from a backup. To make these days anew, "
            "which may give them other puzzles, run `speedfrog accept losses`"
        )


def recover_days(writer: Writer) -> None:
    """Every recorded run begins with this. So a store of an earlier release soon gets its spares."""
    for daily in dailies():
        if daily.required and not (writer.folder / manifest.FOLDER / daily.table.name).exists():
            _record_days_of_runs(writer, daily)
    for table in daily_tables():
        sync_spares(writer, table)


def recorded_days(store: Store, daily: Daily, years: Sequence[int]) -> set[date]:
    """The days that were stored once, whether they are still there or not."""
    days: set[date] = set()
    for file in store.expected_files(daily.table):
        with suppress(Damaged):  # `status` names it
            keys = manifest.recorded_keys(file, daily.table).to_pylist() if int(file.stem) in years else []
            days.update(key["date"] for key in keys if daily.owns(key))
    return days


def _record_days_of_runs(writer: Writer, daily: Daily) -> None:
    """In a store from before there was a manifest, only the runs tell which days it should have."""
    days, table = set(_days_of_runs(writer)), daily.table
    for year in {day.year for day in days}:
        keys = pa.Table.from_pylist([{"date": day} for day in days if day.year == year], table.keys.schema)
        with held(folder := writer.folder / table.name):
            manifest.record(folder / f"{year}.parquet", table, keys)


def _days_of_runs(store: Store) -> Iterator[date]:
    for run in read_runs(Reader(store)):
        if run["status"] != "ok" or run["sequence"] is not None:  # a run with a sequence kept the manifest
            continue
        settings = json.loads(run["settings"])
        if run["command"] == "nightly":
            first, count = run["date"], settings["nightly"]["days"]
        elif run["command"] == "puzzle generate":
            first, count = date.fromisoformat(settings["first"]), settings["days"]
        else:
            continue
        yield from (first + timedelta(days=n) for n in range(count))
