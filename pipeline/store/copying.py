"""Copying a data folder as it was at one moment, without holding up any writer.

A store is whole at every moment, since any run may be killed, and its files change only by being replaced.
So if two listings of the folder agree, the files that were opened between them are a whole store.
"""

import hashlib
import os
import shutil
import stat
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from io import BufferedReader
from pathlib import Path

from pipeline.errors import RunFailed
from pipeline.store.snapshots import Snapshot, checksum
from pipeline.store.store import SET_ASIDE

_MOST_OPEN = 200  # files
_PATIENCE = 600  # seconds

Listing = dict[str, tuple[int, int, int]]  # each file's inode, size and time of change


def copy_store(source: Path, target: Path, left_out: Collection[str], earlier: Snapshot | None) -> None:
    """Hidden files are left out too. A file that the `earlier` snapshot has is shared with it."""
    copied: Listing = {}
    deadline = None
    while deadline is None or time.monotonic() < deadline:
        listing = dict(_list(source, "", left_out))
        changed = [name for name in listing if copied.get(name) != listing[name]]
        with ExitStack() as files, suppress(FileNotFoundError):
            streams = {name: files.enter_context((source / name).open("rb")) for name in changed[:_MOST_OPEN]}
            again = dict(_list(source, "", left_out))
            for name, stream in streams.items():
                if again.get(name) == listing[name]:
                    _copy(stream, target, name, earlier)
                    copied[name] = listing[name]
            if len(changed) <= _MOST_OPEN and again == listing:
                for name in copied.keys() - listing.keys():
                    (target / name).unlink()
                return
        if len(changed) <= _MOST_OPEN:
            deadline = deadline or time.monotonic() + _PATIENCE
    raise RunFailed(f"{source} changes too quickly to be copied: try again when fewer runs are writing")


def _list(folder: Path, prefix: str, left_out: Collection[str]) -> Iterator[tuple[str, tuple[int, int, int]]]:
    for entry in list(os.scandir(folder)):
        if entry.name.startswith(".") or (name := prefix + entry.name) in left_out:
            continue
        # A link that leads nowhere, as to a disk that is not mounted, must not pass for a removed file.
        if entry.is_symlink() and not Path(entry).exists():
            raise RunFailed(f"{entry.path} is a link to something that is missing")
        with suppress(FileNotFoundError):
            found = entry.stat()
            if stat.S_ISDIR(found.st_mode):
                if name != SET_ASIDE or os.access(entry, os.R_OK):  # a file system's own is closed
                    yield from _list(Path(entry), f"{name}/", left_out)
            elif stat.S_ISREG(found.st_mode):
                yield name, (found.st_ino, found.st_size, found.st_mtime_ns)


def _copy(stream: BufferedReader, target: Path, name: str, earlier: Snapshot | None) -> None:
    (file := target / name).parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    if earlier and earlier.checksums.get(name) == hashlib.file_digest(stream, "sha256").hexdigest():
        with suppress(OSError):  # it may be gone, and not every file system has hard links
            if checksum(earlier.folder / name) == earlier.checksums[name]:
                file.hardlink_to(earlier.folder / name)
                return
    stream.seek(0)
    file.touch(mode=0o600)
    with file.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
