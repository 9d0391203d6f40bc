"""Bringing a snapshot back. Nothing is ever overwritten, and nothing counts until all of it is checked."""

import logging
import shutil
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from engine.errors import BadInput
from pipeline.database.checks import check_whole
from pipeline.database.connection import Database, DatabaseAway
from pipeline.database.copies import copy_again
from pipeline.database.dump import DUMP_FILE, restore_postgresql
from pipeline.database.location import FILE, DatabaseLink, read_link, write_link
from pipeline.database.ownership import located, stored_ids
from pipeline.database.url import parse_url, public_name
from pipeline.errors import RunFailed
from pipeline.inputs.dates import milliseconds, today
from pipeline.jobs.erase import apply_erasures
from pipeline.play.moderation import erase_again
from pipeline.settings import Settings
from pipeline.store.folders import close_to_others, held, make_data_folder
from pipeline.store.players import erased_players, remember_erased
from pipeline.store.reader import Reader
from pipeline.store.schemas import ERASURES
from pipeline.store.snapshots import (
    RECORD,
    Snapshot,
    checksum,
    close_snapshots,
    flush,
    read_snapshot,
    snapshots_in,
)
from pipeline.store.store import Store
from pipeline.store.timezone import timezone_for

_DRAFT = ".restoring"

log = logging.getLogger(__name__)


class Restored(NamedTuple):
    snapshot: Path
    data: Path
    database: str | None  # its name, if the snapshot has one
    database_kept: bool  # the store's database was still there, and is newer than the snapshot


def restore(settings: Settings, source: Path, old_store: Path | None = None) -> Restored:
    """`source` is a snapshot, or a folder of them, of which the newest is taken.

    The players whom a later snapshot or the `old_store` knows as erased are erased again.
    """
    snapshot, folder = _chosen(source), settings.data
    where = _database_target(settings, snapshot)
    erased = _erased_since(snapshot, old_store)
    entries = sorted({Path(name).parts[0] for name in snapshot.checksums} - {DUMP_FILE, "README.md"})
    if where and _is_in_folder(where, folder):
        entries.remove(FILE)  # it is kept if it is the store's own
    else:
        entries.append(f"{FILE}-wal")
    _check_free(folder, entries)
    make_data_folder(folder)
    with held(folder):
        _check_free(folder, entries)
        shutil.rmtree(draft := folder / _DRAFT, ignore_errors=True)
        try:
            _copy_checked(snapshot, draft)
            if erased:
                with Store(draft).writing("restore") as writer:
                    remember_erased(writer, erased)
                    apply_erasures(writer)
            name, kept = _restore_database(snapshot, draft, folder, where) if where else (None, False)
            for entry in sorted(draft.glob("[!.]*"), key=lambda entry: entry.name == "format"):
                if entry.name != DUMP_FILE and not (folder / entry.name).exists():
                    entry.rename(folder / entry.name)
            flush(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    if erased and where:  # every night does this too
        with closing(Database(where)) as database, database.writing() as connection:
            erase_again(connection, erased, milliseconds(), today(timezone_for(folder, None)))
    return Restored(snapshot.folder, folder, name, kept)


def _chosen(source: Path) -> Snapshot:
    if (source / RECORD).exists():
        close_to_others(source)
        close_snapshots(source.resolve().parent)
        return read_snapshot(source)
    close_snapshots(source)
    if not (found := snapshots_in(source)):
        raise BadInput(f"{source} is neither a snapshot nor a folder of snapshots")
    if len({one.origin for one in found}) > 1:
        newest = {one.origin: one for one in found}.values()
        listed = ", ".join(f"{one.folder} (of {one.store_folder})" for one in newest)
        raise BadInput(f"{source} holds snapshots of several stores, so name one. The newest are {listed}")
    return found[-1]


def _erased_since(snapshot: Snapshot, old_store: Path | None) -> set[str]:
    folders = [
        one.folder
        for one in snapshots_in(snapshot.folder.parent, snapshot.origin)
        if one.number > snapshot.number
    ]
    erased: set[str] = set()
    for folder in folders + ([old_store] if old_store else []):
        (store := Store(folder)).check_exists()
        erased |= erased_players(reader := Reader(store))
        for damage in reader.damage:
            log.warning("Some erased players may come back: %s", damage)
    return erased


def _check_free(folder: Path, entries: list[str]) -> None:
    in_the_way = [name for name in (*entries, "manifest", ERASURES.name) if (folder / name).exists()]
    if in_the_way:
        raise BadInput(
            f"{folder} already holds {in_the_way[0]}, and a restore overwrites nothing. Stop the service and "
            f"move the folder aside. If it has a sound {FILE}, copy that and its -wal file into the new "
            "folder, so that the newest players are kept. Or restore to another folder with --data"
        )


def _is_in_folder(where: str | Path, folder: Path) -> bool:
    file, address = folder / FILE, parse_url(where)
    return isinstance(address, Path) and address.resolve() == file.resolve() and file.exists()


def _database_target(settings: Settings, snapshot: Snapshot) -> str | Path | None:
    url = settings.service.database
    is_postgresql = url is not None and not isinstance(parse_url(url), Path)
    if DUMP_FILE in snapshot.checksums:
        if not is_postgresql:
            raise BadInput(
                "the snapshot's database is PostgreSQL: give the URL of an empty database with --database or "
                "SPEEDFROG_DATABASE"
            )
        return url
    if FILE in snapshot.checksums and is_postgresql:
        raise BadInput("the snapshot's database is SQLite, and cannot be restored to PostgreSQL")
    return (url or settings.data / FILE) if FILE in snapshot.checksums else None


def _copy_checked(snapshot: Snapshot, draft: Path) -> None:
    for name, expected in snapshot.checksums.items():
        (file := draft / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600 if name in ("secret", FILE, DUMP_FILE) else 0o660)
        try:
            shutil.copyfile(snapshot.folder / name, file)
        except OSError as error:
            raise RunFailed(
                f"cannot copy {snapshot.folder / name}: {error.strerror}. Nothing is restored"
            ) from None
        if checksum(file) != expected:
            raise RunFailed(
                f"{snapshot.folder / name} has changed since the snapshot was made. Nothing is restored: "
                "fetch the snapshot again, or take an earlier one"
            )
    flush(*draft.rglob("*"))


def _restore_database(snapshot: Snapshot, draft: Path, folder: Path, where: str | Path) -> tuple[str, bool]:
    """Returns the database's name, and whether it was there already."""
    address, link = parse_url(where), read_link(draft)
    try:
        kept = (not isinstance(address, Path) or address.exists()) and _is_still_there(snapshot, where, link)
    except DatabaseAway as error:
        if not isinstance(address, Path):
            raise
        raise DatabaseAway(
            f"{error}. To get the snapshot's database instead, move this one and its -wal file away"
        ) from None
    if link:
        write_link(draft, located(link, folder, where))
    if kept:
        (draft / FILE).unlink(missing_ok=True)
    elif isinstance(address, Path):
        address.parent.mkdir(parents=True, exist_ok=True)
        for log in ("-wal", "-shm"):  # SQLite would apply the lost database's log to this one
            Path(f"{address}{log}").unlink(missing_ok=True)
        flush(Path(shutil.move(draft / FILE, address)))
    else:
        restore_postgresql(address, draft / DUMP_FILE)
    return public_name(address), kept


def _is_still_there(snapshot: Snapshot, where: str | Path, link: DatabaseLink | None) -> bool:
    """Whether it is the store's own database, and not an empty one. Any other is refused."""
    with closing(Database(where, upgrade=False)) as database:
        if database.format is None and not database.file:
            return False
        with database.reading() as connection:
            ids = stored_ids(connection)
        if link is None or ids != (link.store, link.database):
            raise BadInput(
                f"the database {database.name} is in use, and is not the snapshot's: "
                + ("move it away" if database.file else "give an empty one")
            )
        if _is_linked(snapshot.store_folder, link):
            raise BadInput(
                f"the database {database.name} belongs to the store {snapshot.store_folder}, which is still "
                "there. For a trial, give an empty database with --database. To replace that store, stop "
                "the service and move its folder aside first"
            )
        check_whole(database)
        database.upgrade()
        with database.writing() as connection:  # the snapshot lacks what later nights have copied
            copy_again(connection)
        return True


def _is_linked(folder: Path, link: DatabaseLink) -> bool:
    """Whether the folder holds the store of this link. One that cannot be read may well do so."""
    try:
        theirs = read_link(folder)
    except (RunFailed, PermissionError):
        return True
    return theirs is not None and theirs.store == link.store
