"""The record of vetoed days and days set by hand. An edit holds both puzzles, so it can be made again."""

from collections.abc import Sequence
from datetime import UTC, date, datetime

from pipeline.games.speedfrog.daily import row_of, stored_puzzles, table_of
from pipeline.games.speedfrog.tables import EDITS, PUZZLE_COLUMNS
from pipeline.store.spares import sync_spares
from pipeline.store.store import Row, Writer


def replace_day(writer: Writer, row: Row, kind: str, reason: str | None) -> None:
    """The edit is stored first. If the run ends there, `restore_edits` does the rest."""
    day, track = row["date"], row.get("track")
    replaced = next(iter(stored_puzzles(writer, day, day, track)), {})
    number = 1 + max((edit["number"] for edit in writer.rows(EDITS, day, day)), default=0)
    about = {"number": number, "kind": kind, "reason": reason, "edited": datetime.now(UTC)}
    replacement = {name: row[name] for name in PUZZLE_COLUMNS}
    writer.add(EDITS, [row_of(day, track, replaced) | about | {"replacement": replacement}])
    writer.replace(table := table_of(track), [row], by=table.key)
    sync_spares(writer, table)


def restore_edits(writer: Writer, days: Sequence[date], track: str | None) -> None:
    """Put back the last edit of each of these days that is lost, or has a puzzle that an edit replaced."""
    edits: dict[date, list[Row]] = {}
    for edit in writer.rows(EDITS, min(days), max(days)):
        if edit["track"] == track and edit["date"] in days:
            edits.setdefault(edit["date"], []).append(edit)
    if not edits:
        return
    stored = {row["date"]: row["id"] for row in stored_puzzles(writer, min(edits), max(edits), track)}
    rows = []
    for day, own in edits.items():
        last = own[-1]["replacement"]
        if day not in stored or stored[day] in {edit["id"] for edit in own} - {last["id"]}:
            rows.append(row_of(day, track, last))
    writer.replace(table := table_of(track), rows, by=table.key)
