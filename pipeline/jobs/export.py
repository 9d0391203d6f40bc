"""The days as a game site gets them."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Literal

from engine.errors import BadInput
from pipeline.errors import RunFailed
from pipeline.games.plugin import EXPORT_FORMAT, Daily, Json
from pipeline.games.registry import dailies, game_tables
from pipeline.inputs.dates import next_midnight, today
from pipeline.store.files import Damaged
from pipeline.store.folders import publish_texts
from pipeline.store.manifest import manifest_of, recorded_keys
from pipeline.store.reader import Reader
from pipeline.store.schemas import TABLES
from pipeline.store.store import Row, Store

Solutions = bool | Literal["past"]  # for all days, none, or those before today

log = logging.getLogger(__name__)


def which_solutions(every_day: bool, past: bool) -> Solutions:
    if every_day and past:
        raise BadInput("ask for the solutions of every day or for those of past days, not both")
    return "past" if past else every_day


def stored_day(
    store: Store, day: date, solutions: bool, track: str | None = None, *, partial: bool = False
) -> Json | None:
    """Its lists are shared with the store's cache.

    A file that cannot be read costs only its own rows, and the key `damaged` then names its table. It is an
    error if nothing else is left, or if the day's puzzle is lost and the caller does not accept `partial`.
    """
    rows: dict[Daily, list[Row]] = {}
    errors: dict[Daily, RunFailed] = {}
    for daily in _dailies(track):
        try:
            rows[daily] = _rows_of(store, daily, day)
        except RunFailed as error:
            rows[daily], errors[daily] = [], error
    for daily, failure in errors.items():
        if not any(rows.values()) or (not partial and (daily.required or daily not in dailies())):
            raise failure
    if not _is_a_day(rows, track):
        return None
    return _day(day, rows, solutions) | ({"damaged": [own.table.name for own in errors]} if errors else {})


def _rows_of(store: Store, daily: Daily, day: date) -> list[Row]:
    """A file that the store once had, and has lost, is damage and not a year without puzzles."""
    try:
        if rows := list(filter(daily.owns, store.day(daily.table, day))):
            return rows
        file = store.folder / daily.table.name / f"{day.year}.parquet"
        if manifest_of(file).exists() and not file.exists():
            raise Damaged(file, "it is missing")
    except OSError as error:
        raise RunFailed(f"cannot read {error.filename}: {error.strerror}") from None
    return []


def _dailies(track: str | None) -> list[Daily]:
    """Each game's own, or the track in its place."""
    return [own if track is None else own.track(track) or own for own in dailies()]


def _is_a_day(rows: Mapping[Daily, Sequence[Row]], track: str | None) -> bool:
    """Whether anything is stored; with a track, its puzzle."""
    return any(own for daily, own in rows.items() if track is None or daily not in dailies())


def _day(day: date, rows: Mapping[Daily, Sequence[Row]], solutions: bool) -> Json:
    keys: Json = {"format": EXPORT_FORMAT, "date": day.isoformat()}
    for daily, own in rows.items():
        keys |= daily.export(own, solutions)
    return keys


def export_days(
    store: Store, out: Path, until: date, solutions: Solutions, timezone: str, track: str | None = None
) -> list[date]:
    """Write a file for each day up to `until`, with the board, the schema and the index. Returns the days.

    A damaged file of the store costs only its own year: the rest is written before it is raised.
    """
    _check_target(store, out)
    _check_track(store, out, track)
    reader, now = Reader(store), today(timezone)
    days = _whole_days(reader, until, track)
    documents = {name: keys for daily in dailies() for name, keys in daily.export_files().items()}
    for day, rows in days.items():
        documents[f"{day}.json"] = _day(day, rows, day < now if solutions == "past" else solutions)
    earlier = sorted(file.stem for file in out.glob("????-??-??.json"))
    listed = sorted({*map(str, days), *(day for day in earlier if day <= str(now))})
    # The index comes last, so that it never names a day that is not there.
    next_at = next_midnight(now, timezone).isoformat()
    documents["index.json"] = {"format": EXPORT_FORMAT, "days": listed, "today": str(now), "next_at": next_at}
    schema = files(__package__).joinpath("schema.json").read_text(encoding="utf-8")
    publish_texts(
        out, {"schema.json": schema} | {name: json.dumps(keys) + "\n" for name, keys in documents.items()}
    )
    if later := [day for day in earlier if day > str(until)]:
        log.warning(
            "%s still holds days after %s from an earlier export, from %s.json on.", out, until, later[0]
        )
    reader.raise_damage()
    return list(days)


def _whole_days(reader: Reader, until: date, track: str | None) -> dict[date, dict[Daily, list[Row]]]:
    """The days of which nothing is damaged or lost. Half a day must not replace a whole one on the site."""
    store, games = reader.store, _dailies(track)
    years = {int(file.stem) for daily in games for file in store.expected_files(daily.table)}
    whole: dict[date, dict[Daily, list[Row]]] = {}
    for year in sorted(year for year in years if year <= until.year):
        with reader.trying(f"The days of {year}"):
            days: dict[date, dict[Daily, list[Row]]] = {}
            lost = set()
            for daily in games:
                table = daily.table
                expected = recorded_keys(store.folder / table.name / f"{year}.parquet", table)
                rows = store.read(table, years=[year])
                # Compared in plain Python, as Arrow's way would load pandas into a site's server.
                stored = {tuple(key.values()) for key in rows.select(table.key).to_pylist()}
                own = filter(daily.owns, expected.to_pylist())
                lost |= {key["date"] for key in own if tuple(key.values()) not in stored}
                for row in filter(daily.owns, rows.to_pylist()):
                    days.setdefault(row["date"], {game: [] for game in games})[daily].append(row)
            whole |= {day: days[day] for day in sorted(days) if day <= until and day not in lost}
    return {day: rows for day, rows in whole.items() if _is_a_day(rows, track)}


def _check_target(store: Store, out: Path) -> None:
    store.check_exists()
    if out.exists() and not out.is_dir():
        raise BadInput(f"{out} is a file, not a folder")
    tables = (*game_tables(), *TABLES)
    if any(out.resolve().is_relative_to((store.folder / table.name).resolve()) for table in tables):
        raise BadInput(f"{out} belongs to a table of the store: export to another folder")
    if out.resolve().is_relative_to(store.folder.resolve()):
        log.warning("%s is in the data folder, which is closed to other users such as a web server's.", out)
    if (store.folder / "secret").resolve().is_relative_to(out.resolve()):
        log.warning("%s holds the data folder, and so the coming puzzles: do not publish all of it.", out)


def _check_track(store: Store, out: Path, track: str | None) -> None:
    """Tracks name their files alike, so one would overwrite another."""
    if track is not None and not any(daily.days(store) for own in dailies() if (daily := own.track(track))):
        raise BadInput(f"there is no puzzle of the track {track!r} in {store.folder}")
    theirs = track
    with suppress(OSError, ValueError, AttributeError):  # no earlier export, or none of ours
        theirs = json.loads(max(out.glob("????-??-??.json")).read_bytes()).get("track")
    if theirs != track:
        whose = "the main puzzles" if theirs is None else f"the track {theirs!r}"
        raise BadInput(f"{out} holds an export of {whose}: give each track a folder of its own")
