"""Work that only one process at a time may do, such as a tournament of some name.

A claim is a locked file that says who holds it. Claims on different things never wait for each other.
"""

import hashlib
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from pipeline.errors import RunFailed
from pipeline.store.folders import held
from pipeline.store.locks import is_taken, locked


class Claimed(RunFailed):
    """Another process is doing this very work."""


@contextmanager
def claim(store_folder: Path, work: str, command: str) -> Iterator[None]:
    file = _file(store_folder, work)
    with ExitStack() as lock:
        with held(file.parent):
            for ended in [other for other in file.parent.iterdir() if not is_taken(other)]:
                ended.unlink()
            if file.exists():
                raise Claimed(f"{work} is locked by {file.read_text(errors='replace')}")
            try:
                file.write_text(_holder(command))
            except OSError as error:
                raise RunFailed(f"cannot write {file}: {error.strerror}") from None
            lock.enter_context(locked(file))
        yield


def is_claimed(store_folder: Path, work: str) -> bool:
    return is_taken(_file(store_folder, work))


def _holder(command: str) -> str:
    since = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
    return f"speedfrog {command} (pid {os.getpid()} on {socket.gethostname()}, since {since})"


def _file(store_folder: Path, work: str) -> Path:
    # Hashed, since `work` may hold a name that a user gave.
    return (
        store_folder / ".claims" / hashlib.blake2b(work.encode(errors="replace"), digest_size=12).hexdigest()
    )
