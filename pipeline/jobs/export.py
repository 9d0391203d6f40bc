"""The days as a game site gets them."""

import json
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from engine.errors import BadInput
from pipeline.errors import MALFORMED, RunFailed
from pipeline.games.plugin import EXPORT_FORMAT, Daily, Json
from pipeline.games.registry import dailies, game_tables
from pipeline.games.speedfrog.tables import EDITS
from pipeline.inputs.dates import next_midnight, today
from pipeline.store.files import Damaged, Lost
from pipeline.store.folders import publish_texts
from pipeline.store.manifest import manifest_of, recorded_keys
from pipeline.store.open_day import exported_day, remember_exported_day
from pipeline.store.reader import Reader
from pipeline.store.schemas import TABLES
from pipeline.store.store import Row, Store

Solutions = bool | Literal["past"]  # for all days, none, or those before today

_DAY_FILES = "????-??-??.json"

log = logging.getLogger(__name__)


class _Year(NamedTuple):
    """What can be read of one daily's year."""

    rows: dict[date, list[Row]]
    lost: set[date]  # days that lack a row
    damaged: bool = False  # the whole file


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
        if not any(rows.values()) or (not partial and _is_needed(daily)):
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


def _is_needed(daily: Daily) -> bool:
    """The main puzzle, or the track in its place."""
    return daily.required or daily not in dailies()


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

    Damage costs only its own rows: the rest is written before it is raised.
    """
    _check_target(store, out)
    _check_track(store, out, track)
    reader, now = Reader(store), _today(store, out, timezone)
    until = now if until == today(timezone) else until
    days = _day_documents(
        reader, out, until, track, lambda day: day < now if solutions == "past" else solutions
    )
    for day in _contradicted(reader, out, days, min(now, until)):
        del days[day]
        reader.damage.append(
            f"{out / f'{day}.json'} is left as it is, because players may have seen it and the store has "
            "another puzzle for that day. To publish the store's, delete the file"
        )
    if store.was_written:  # first, so that the service closes a list before its solution is out
        remember_exported_day(store.folder, _reached(now, days))
    documents = {name: keys for daily in dailies() for name, keys in daily.export_files().items()}
    documents |= {f"{day}.json": keys for day, keys in days.items()}
    earlier = sorted(file.stem for file in out.glob(_DAY_FILES))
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


def _today(store: Store, out: Path, timezone: str) -> date:
    """A day never turns back, even if the clock does. The index tells where the store could not be told."""
    now = max(today(timezone), exported_day(store.folder))
    with suppress(*MALFORMED):  # no earlier export, or none of ours
        index = _published(out / "index.json")
        return max(now, _reached(date.fromisoformat(index["today"]), map(date.fromisoformat, index["days"])))
    return now


def _reached(now: date, days: Iterable[date]) -> date:
    """Only stored days close for good, so a clock that was years ahead does not hold up the days to come."""
    return min(now, max((day + timedelta(1) for day in days), default=date.min))


def _published(file: Path) -> Json:
    """Empty if there is no such file, or none of ours."""
    with suppress(OSError, ValueError):
        if isinstance(keys := json.loads(file.read_bytes()), dict):
            return keys
    return {}


def _day_documents(
    reader: Reader, out: Path, until: date, track: str | None, with_solutions: Callable[[date], bool]
) -> dict[date, Json]:
    """As in `stored_day`, a day needs its puzzle. Half a day never replaces a whole one on the site."""
    games, documents = _dailies(track), {}
    years = {int(file.stem) for daily in games for file in reader.store.expected_files(daily.table)}
    for year in sorted(year for year in years if year <= until.year):
        read = {daily: _year_of(reader, daily, year, until) for daily in games}
        for day in sorted({day for own in read.values() for day in own.rows}):
            rows = {daily: own.rows.get(day, []) for daily, own in read.items()}
            harmed = [daily for daily, own in read.items() if own.damaged or day in own.lost]
            if not _is_a_day(rows, track) or any(map(_is_needed, harmed)):
                continue
            with reader.trying(f"The day {day}"):
                keys = _day(day, rows, with_solutions(day))
                for daily in harmed:
                    old = _published(out / f"{day}.json")
                    if old and daily.table.name not in old.get("damaged", []):
                        keys |= {key: old[key] for key in daily.export([], False) if key in old}
                    else:
                        keys.setdefault("damaged", []).append(daily.table.name)
                documents[day] = keys
    return documents


def _year_of(reader: Reader, daily: Daily, year: int, until: date) -> _Year:
    store, table = reader.store, daily.table
    file = store.folder / table.name / f"{year}.parquet"
    expected: list[Row] = []
    with reader.trying(str(manifest_of(file))):
        expected = recorded_keys(file, table).to_pylist()
    with reader.trying(str(file)):
        days: dict[date, list[Row]] = {}
        stored = set()
        for row in store.read(table, years=[year]).to_pylist():
            if daily.owns(row) and row["date"] <= until:
                days.setdefault(row["date"], []).append(row)
                stored.add(tuple(row[column] for column in table.key))
        # Compared in plain Python, as Arrow's way would load pandas into a site's server.
        due = (key for key in expected if daily.owns(key) and key["date"] <= until)
        if lost := {key["date"] for key in due if tuple(key.values()) not in stored}:
            span = str(min(lost)) + f" to {max(lost)}" * (len(lost) > 1)
            reader.damage.append(str(Lost(file, f"rows of {span}")))
        return _Year(days, lost)
    return _Year({}, set(), damaged=True)


def _contradicted(reader: Reader, out: Path, days: Mapping[date, Json], last: date) -> list[date]:
    """The days up to `last` that are published with another puzzle, though no editor has replaced it.

    If nothing that is published came from this store, it is not the site's own, and is refused.
    """
    ids = {file.stem: _published(file).get("id") for file in out.glob(_DAY_FILES) if file.stem <= str(last)}
    shared = [day for day, keys in days.items() if ids.get(str(day)) and "id" in keys]
    if other := [day for day in shared if days[day]["id"] != ids[str(day)]]:
        edits = reader.read(EDITS, ["date", "track"], sorted({day.year for day in other})).to_pylist()
        other = [day for day in other if {"date": day, "track": days[day].get("track")} not in edits]
    if any(ids.values()) and other == shared and not reader.damage:
        raise RunFailed(
            f"{out} publishes puzzles that the store {reader.store.folder} does not have, so nothing is "
            "exported. If the store is new because the site's own is missing, mount its disk or restore it. "
            "To go on with this store, move the days' files out of the export's folder"
        )
    return other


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
        theirs = json.loads(max(out.glob(_DAY_FILES)).read_bytes()).get("track")
    if theirs != track:
        whose = "the main puzzles" if theirs is None else f"the track {theirs!r}"
        raise BadInput(f"{out} holds an export of {whose}: give each track a folder of its own")
