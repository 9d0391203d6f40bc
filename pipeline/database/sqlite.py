"""Connections to an SQLite file."""

import os
import sqlite3
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import Engine, QueuePool, create_engine, event

_NETWORK_FILE_SYSTEMS = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afs", "afpfs", "webdav", "davfs", "sshfs", "rclone"),
    *("ceph", "ceph-fuse", "glusterfs", "lustre", "gpfs", "beegfs", "gfs2", "ocfs2", "juicefs"),
    *("s3fs", "gcsfuse", "mountpoint-s3", "blobfuse", "blobfuse2"),
}


def network_file_system(file: Path) -> str | None:
    """The kind of network file system that the file lies on, if any."""
    path = file.resolve()
    mounts = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    kind = next((mounts[place] for place in (path, *path.parents) if place in mounts), "")
    return kind if kind.removeprefix("fuse.") in _NETWORK_FILE_SYSTEMS else None


def sqlite_engine(file: Path, wait_seconds: float) -> Engine:
    """The file is made now if it is missing, and never again.

    SQLite goes on writing to a file that was deleted or replaced, and all of that would be lost. So each
    use of a connection first checks that the files are still the ones that it opened.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)  # it holds the seeds of running games
    path = file.resolve()
    name, log, inode = str(path), f"{path}-wal", path.stat().st_ino
    log_lost = False

    def connect() -> sqlite3.Connection:
        if log_lost or _inode(name) != inode:
            raise _gone(log if log_lost else name)
        # With no isolation level the driver begins no transaction by itself.
        return sqlite3.connect(
            f"{path.as_uri()}?mode=rw", wait_seconds, isolation_level=None, check_same_thread=False, uri=True
        )

    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, record: Any) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("PRAGMA schema_version").fetchall()  # the first read makes the log
        record.info["log"] = _inode(log)

    @event.listens_for(engine, "checkout")
    def check(_connection: object, record: Any, _proxy: object) -> None:
        nonlocal log_lost
        if _inode(name) != inode:
            raise _gone(name)
        # A connection to a new log beside those to the old one would corrupt the file, so this lasts.
        log_lost = log_lost or _inode(log) != record.info["log"]
        if log_lost:
            raise _gone(log)

    return engine


def _inode(file: str) -> int | None:
    try:
        return os.stat(file).st_ino  # noqa: PTH116  # a Path would double the time
    except OSError:
        return None


def _gone(file: str) -> sqlite3.Error:
    return sqlite3.OperationalError(f"{file} was deleted or replaced while it was in use")
