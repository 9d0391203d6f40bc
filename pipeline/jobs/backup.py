"""Making a snapshot of the store and its database. It gets its name only once it has been checked."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from engine.errors import BadInput
from pipeline.database.location import FILE, database_of, needs_database, read_link, write_link
from pipeline.errors import RunFailed
from pipeline.games.registry import yearly_tables
from pipeline.games.secret import has_secret, secret_problem
from pipeline.inputs.dates import milliseconds
from pipeline.settings import Settings
from pipeline.store.copying import copy_store
from pipeline.store.files import check_pages
from pipeline.store.folders import held
from pipeline.store.reader import Reader
from pipeline.store.snapshots import (
    RECORD,
    Snapshot,
    checksum,
    close_snapshots,
    flush,
    origin_of,
    snapshots_in,
)
from pipeline.store.store import SET_ASIDE, Store
from pipeline.store.upkeep import look_over

_DRAFT = ".unfinished"


class Backup(NamedTuple):
    path: Path
    files: int
    new_bytes: int  # of the files that are not shared with an earlier snapshot
    removed: list[Path]


def make_backup(settings: Settings, day: date, amend: Callable[[Path], None] = lambda _: None) -> Backup:
    """Into the folder `backup.to`. `amend` may change the copy before it is checked."""
    folder, origin = _checked_target(settings), origin_of(settings.data)
    with suppress(OSError):  # `held` says why
        folder.mkdir(mode=0o700, parents=True)
    with held(folder):
        draft = folder / _DRAFT
        shutil.rmtree(draft, ignore_errors=True)  # a killed backup leaves one
        close_snapshots(folder)
        every, own = snapshots_in(folder), snapshots_in(folder, origin)
        try:
            draft.mkdir(mode=0o700)
            made = datetime.now(UTC)
            _copy(settings, draft, earlier := own[-1] if own else None)
            amend(draft)
            files = sorted(file for file in draft.rglob("*") if file.is_file())
            new = [file for file in files if file.stat().st_nlink == 1]
            _check(settings.data, draft, new)
            checksums = _checksums(draft, files, new, earlier)
            new_bytes = sum(file.stat().st_size for file in new)
            number = max([milliseconds(made), *(one.number + 1 for one in every)])
            Snapshot(draft, origin, number, made, day, checksums).write_record()
            flush(*draft.rglob("*"), draft)
            path = draft.rename(next(path for path in _names(folder, made) if not path.exists()))
            flush(folder)
        except OSError as error:
            where = f" ({error.filename})" if error.filename else ""
            raise RunFailed(f"cannot make a snapshot in {folder}: {error.strerror}{where}") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        keep = settings.backup.keep
        removed = [old.folder for old in own[: max(0, len(own) + 1 - keep)]] if keep else []
        for old in removed:  # renamed first, so that no half of a snapshot is ever left under its name
            shutil.rmtree(old.rename(draft))
    return Backup(path, len(files), new_bytes, removed)


def _checked_target(settings: Settings) -> Path:
    if (folder := settings.backup.to) is None:
        raise BadInput("say where the snapshots go: give --to DIR, or set `to` under [backup]")
    (store := Store(settings.data)).check_exists()
    if not (store.was_written or needs_database(settings)):
        raise BadInput(f"{store.folder} holds no store, so there is nothing to back up")
    if folder.resolve().is_relative_to(store.folder.resolve()):
        raise BadInput(f"{folder} is inside the data folder, and would be lost with it: choose another place")
    if (store.folder / RECORD).exists() and store.folder.resolve().parent == folder.resolve():
        raise BadInput(f"{store.folder} is itself a snapshot in {folder}: restore it to another folder first")
    if settings.export.out and folder.resolve().is_relative_to(settings.export.out.resolve()):
        raise BadInput(f"{folder} is inside the export's folder, which is public: choose another place")
    return folder


def _names(folder: Path, made: datetime) -> Iterator[Path]:
    name = f"{made:%Y-%m-%dT%H%M%SZ}"
    yield folder / name
    yield from (folder / f"{name}-{number}" for number in count(2))


def _copy(settings: Settings, draft: Path, earlier: Snapshot | None) -> None:
    """The database comes first. Whatever it has marked as copied is then in the files that follow."""
    databases = [FILE, *(_copy_database(settings, draft) if needs_database(settings) else ())]
    live = [f"{name}{end}" for name in databases for end in ("", "-wal", "-shm", "-journal")]
    copy_store(settings.data, draft, {"report", RECORD, *live}, earlier)
    if (draft / FILE).exists() and (link := read_link(draft)):  # the snapshot is a data folder by itself
        write_link(draft, link._replace(url=None, folder=None))


def _copy_database(settings: Settings, draft: Path) -> list[str]:
    """Returns the names of the store's files that the copy stands in for."""
    from pipeline.database.dump import DUMP_FILE, copy_sqlite, dump_postgresql, is_pooled
    from pipeline.database.ownership import open_database
    from pipeline.database.url import parse_url

    if direct := settings.backup.database:
        settings = settings.with_service(database=direct)
    with closing(open_database(settings, 60, upgrade=False)) as database:
        address = parse_url(database_of(settings))
        if isinstance(address, Path):
            copy_sqlite(address, draft / FILE)
            with suppress(ValueError):  # if it lies outside the data folder
                return [DUMP_FILE, str(address.resolve().relative_to(settings.data.resolve()))]
        elif not direct and is_pooled(database):
            raise RunFailed(
                f"the database {database.name} is behind a pooler, and pg_dump would spoil the service's "
                "pooled connections. Set `database` under [backup] to the URL of PostgreSQL itself"
            )
        else:
            dump_postgresql(address, draft / DUMP_FILE)
    return [DUMP_FILE]


def _checksums(draft: Path, files: list[Path], new: list[Path], earlier: Snapshot | None) -> dict[str, str]:
    known = earlier.checksums if earlier else {}
    known = known | {str(file.relative_to(draft)): checksum(file) for file in new}
    return {name: known[name] for name in (str(file.relative_to(draft)) for file in files)}


def _check(original: Path, draft: Path, new: list[Path]) -> None:
    """A file that is shared with an earlier snapshot was checked there."""
    reader = Reader(copy := Store(draft))
    for file in new:
        if file.suffix == ".parquet" and file.parent != draft / SET_ASIDE:
            with reader.trying(str(file)):
                check_pages(file)
    look_over(reader, yearly_tables())
    if has_secret(copy) and (problem := secret_problem(copy)):
        reader.damage.append(problem)
    if reader.damage:
        causes = "\n".join(reader.damage).replace(str(draft), str(original))
        raise RunFailed(f"no snapshot was made, because the store has damaged or missing data:\n{causes}")
