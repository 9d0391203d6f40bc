"""Is all well? This is judged here alone, for `status`, the report and the service.

It is quick enough for a monitor to ask every minute.
"""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import BadInput
from pipeline.database.location import FILE, needs_database
from pipeline.drawing.text import local_time, plural
from pipeline.errors import RunFailed
from pipeline.games.registry import dailies, yearly_tables
from pipeline.games.secret import secret_problem
from pipeline.inputs import dates
from pipeline.settings import Settings
from pipeline.store.games import readable_volumes, volumes
from pipeline.store.reader import Reader
from pipeline.store.runs import read_runs
from pipeline.store.schemas import MATCHES, SEATS, TOURNAMENTS
from pipeline.store.snapshots import origin_of, snapshots_in
from pipeline.store.store import Row, Store
from pipeline.store.upkeep import look_over, stray_files

if TYPE_CHECKING:
    from pipeline.database.connection import Database

_DATABASE_SECONDS = 10  # for an answer
_LEAST_FREE = 16 * 2**20  # bytes; a volume of games or a day's attempts may take that much
_CLOCK_SLACK = timedelta(hours=1)  # machines that share a store may disagree by this much


@dataclass(frozen=True)
class Health:
    today: date
    days_ahead: dict[str, int]  # by the daily's name: days in a row that are stored, today included
    runs: Sequence[Row]  # in order
    damage: list[str]  # files that cannot be read or have lost rows
    warnings: list[str]  # all other problems

    @property
    def problems(self) -> list[str]:
        return self.damage + self.warnings

    @property
    def last_run(self) -> Row | None:
        return self.runs[-1] if self.runs else None

    @property
    def last_good_night(self) -> Row | None:
        return next((night for night in _nights(self.runs)[::-1] if night["status"] == "ok"), None)

    @property
    def night_under_way(self) -> Row | None:
        return next((night for night in _nights(self.runs) if night["status"] == "running"), None)


def judge_health(
    store: Store,
    settings: Settings,
    today: date | None = None,
    *,
    age_by_date: bool = False,
    runs: Sequence[Row] = (),
    database: "Database | bool" = True,
    thorough: bool = False,
) -> Health:
    """`runs` stand in for the stored ones. With `age_by_date`, all ages are measured at the start of `today`.

    `database` is one that is open already, or whether to look at the database at all. With `thorough`,
    all of an SQLite file is read.
    """
    reader, today = Reader(store), today or settings.day()
    look_over(reader, yearly_tables())
    runs = runs or read_runs(reader)
    ahead, warnings = {}, []
    for daily in dailies(settings.tracks):
        days = daily.days(reader)
        ready = ahead[daily.name] = next(n for n in count() if today + timedelta(days=n) not in days)
        if ready < settings.nightly.low_days and (daily.required or days):
            warnings.append(f"{daily.name} are running low: only {ready} days are stored from {today} on")
    warnings += _bad_endings(runs, settings.timezone)
    warnings += _age_on(today, _nights(runs), settings) if age_by_date else _age(_nights(runs), settings)
    if _needs_secret(store, settings, runs) and (problem := secret_problem(store)):
        warnings.append(problem)
    warnings += stray_files(store, [*yearly_tables(), MATCHES, SEATS])
    warnings += _broken_bots(reader, _nights(runs))
    warnings += _disk(store.folder)
    warnings += _backups(settings, _nights(runs), today if age_by_date else None)
    if database and needs_database(settings):
        began = dates.next_midnight(today - timedelta(days=1), settings.timezone)
        due = (began if age_by_date else datetime.now(UTC)) - timedelta(hours=settings.nightly.max_age)
        warnings += _database(settings, None if database is True else database, due, thorough)
    return Health(today, ahead, runs, reader.damage, warnings)


def _nights(runs: Sequence[Row]) -> list[Row]:
    return [run for run in runs if run["command"] == "nightly"]


def _bad_endings(runs: Sequence[Row], timezone: str) -> Iterator[str]:
    # A tournament that went well must not hide the night that did not.
    ended = [run for run in runs if run["status"] != "running"]
    for run in {run["command"]: run for run in _nights(ended)[-1:] + ended[-1:]}.values():
        began = local_time(run["started"], timezone)
        if run["status"] == "failed":
            yield f"the last {run['command']} run, at {began}, failed: {run['error']}"
        elif run["status"] != "ok":
            yield f"the last {run['command']} run began at {began} and did not end: it was {run['status']}"


def _age(nights: Sequence[Row], settings: Settings) -> Iterator[str]:
    if not nights:
        return
    good = [night for night in nights if night["status"] == "ok"]
    since = good[-1]["finished"] if good else nights[0]["started"]
    age, when = datetime.now(UTC) - since, local_time(since, settings.timezone)
    if age < -_CLOCK_SLACK:
        yield f"a night is recorded at {when}, which is still to come: the clock is or was wrong"
    elif age > timedelta(hours=settings.nightly.max_age):
        what = "the last good night ended" if good else "no night has ended well since the first began,"
        yield f"{what} {age / timedelta(hours=1):,.0f} hours ago, at {when}"


def _age_on(today: date, nights: Sequence[Row], settings: Settings) -> Iterator[str]:
    if not nights:
        return
    good = [night["date"] for night in nights if night["status"] == "ok"]
    since = max(good, default=nights[0]["date"])
    if today - since > timedelta(hours=settings.nightly.max_age):
        what = "the last good night is" if good else "no night has ended well since"
        yield f"{what} that of {since}, {plural((today - since).days, 'day')} before {today}"


def _disk(folder: Path) -> Iterator[str]:
    if folder.is_dir() and (disk := shutil.disk_usage(folder)).total and disk.free < _LEAST_FREE:
        yield f"the disk of {folder} is full, so writes fail: {disk.free / 10**6:,.1f} MB are free"


def _backups(settings: Settings, nights: Sequence[Row], by_date: date | None) -> Iterator[str]:
    if (folder := settings.backup.to) is None or _is_closed(folder):
        return
    if own := snapshots_in(folder, origin_of(settings.data)):
        age = by_date - own[-1].day if by_date else datetime.now(UTC) - own[-1].made
        if age > timedelta(hours=settings.nightly.max_age):
            made = local_time(own[-1].made, settings.timezone)
            yield f"a backup is overdue: the last snapshot, {own[-1].folder}, was made at {made}"
    elif any(night["status"] != "running" for night in nights):
        yield f"there is no backup of this store in {folder}: run `speedfrog backup`"


def _database(settings: Settings, opened: "Database | None", due: datetime, thorough: bool) -> list[str]:
    from pipeline.database.checks import check_whole
    from pipeline.database.ownership import open_database

    if _is_closed(settings.data / FILE):
        return []
    try:
        with ExitStack() as stack:
            database = opened or stack.enter_context(
                closing(open_database(settings, _DATABASE_SECONDS, upgrade=False))
            )
            if thorough:
                check_whole(database)
            return list(_backlog(database, settings.timezone, due))
    except (RunFailed, BadInput) as error:
        return [str(error)]


def _backlog(database: "Database", timezone: str, due: datetime) -> Iterator[str]:
    """Whatever was ready for the store by the time `due` is overdue."""
    from pipeline.database import checks

    with database.reading() as connection:
        if checks.is_read_only(connection):
            yield f"the database {database.name} is read-only, so the service can store nothing"
        if not database.is_current:  # the next night upgrades it
            return
        attempts = checks.uncopied_attempts(connection, dates.today(timezone, due), due)
        games = checks.uncopied_games(connection, due)
        erasures = checks.unapplied_erasures(connection, due)
    if attempts or games:
        waiting = f"{plural(attempts, 'attempt')} and {plural(games, 'game')}"
        yield f"the copy from the database {database.name} is overdue: {waiting} are waiting for a night"
    if erasures:
        yield f"erasures are overdue: the store may still hold rows of {plural(erasures, 'erased player')}"


def _is_closed(path: Path) -> bool:
    """A monitor may run as another user, and then cannot tell."""
    return path.exists() and not os.access(path, os.R_OK)


def _needs_secret(store: Store, settings: Settings, runs: Sequence[Row]) -> bool:
    """A monitor is rarely given the seed, so this goes by whether the puzzles' last maker had one."""
    begun = [run for run in runs if run["settings"]]
    makers = _nights(begun) or [run for run in begun if run["command"] == "puzzle generate"]
    if settings.seed or not makers:
        return not settings.seed and store.secret_file.exists()
    return not json.loads(makers[-1]["settings"]).get("seeded")


def _broken_bots(reader: Reader, nights: Sequence[Row]) -> Iterator[str]:
    """Those that failed in all their games of a pool, since the last night."""
    begun = reader.read(TOURNAMENTS, ["date", "tournament"]).to_pylist()
    ended = [night["date"] for night in nights if night["settings"] and night["status"] != "running"]
    since = ended[-1] if ended else max((row["date"] for row in begun), default=date.max)
    recent = pa.array([row["tournament"] for row in begun if row["date"] >= since], pa.string())
    parts, columns = [], ["match_id", "tournament", "bot", "fault"]
    for matches, seats in readable_volumes(
        reader, volumes(reader.store)[::-1], ["match_id", "pool"], columns
    ):
        if not len(seats := seats.filter(pc.is_in(seats["tournament"], recent))):
            break
        # A game in which only a rival failed may have ended before this bot could.
        spoilt = pc.is_in(seats["match_id"], seats["match_id"].filter(seats["fault"].is_valid()))
        seats = seats.filter(pc.or_(seats["fault"].is_valid(), pc.invert(spoilt)))
        pools = matches["pool"].take(pc.index_in(seats["match_id"], matches["match_id"]))
        parts.append(seats.select(["bot", "fault"]).append_column("pool", pools))
    if not parts:
        return
    seats = pa.concat_tables(parts)
    suspects = seats["bot"].filter(seats["fault"].is_valid())
    faults: dict[tuple[str, str], list[str | None]] = {}
    for row in seats.filter(pc.is_in(seats["bot"], suspects)).to_pylist():
        faults.setdefault((row["bot"], row["pool"]), []).append(row["fault"])
    for (bot, pool), kinds in faults.items():
        if all(kinds):
            how = ", ".join(sorted({str(kind).replace("_", " ") for kind in kinds}))
            yield (
                f"the bot {bot!r} failed in every game since {since} under the rules {pool} "
                f"({how}; {len(kinds):,} in all)"
            )
