"""Writing into a folder that others may write to as well: a table's, the report or the export."""

import logging
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from engine.errors import BadInput
from pipeline.errors import RunFailed
from pipeline.store.files import publish
from pipeline.store.locks import locked

log = logging.getLogger(__name__)


def make_data_folder(folder: Path) -> None:
    """Make sure that the folder is there, can be written to, and is closed to other users."""
    try:
        folder.mkdir(mode=0o770, parents=True, exist_ok=True)
        TemporaryFile(prefix=".", dir=folder).close()
    except OSError as error:
        raise RunFailed(f"cannot write to the data folder {folder}: {error.strerror}") from None
    close_to_others(folder)


def close_to_others(path: Path) -> None:
    """No path leads through a closed folder, so this covers all that is in it. The group's rights stay."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & stat.S_ISVTX and mode & stat.S_IWOTH:
        raise BadInput(f"all users share the folder {path}: give the store a folder of its own")
    if mode & stat.S_IRWXO:
        try:
            path.chmod(mode & ~stat.S_IRWXO)
        except OSError as error:
            log.warning("Other users can read %s, and only its owner can close it: %s.", path, error.strerror)


def make_folder(folder: Path) -> None:
    with _writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Make a folder, and wait until nobody else writes to it. Hold it only for as long as a write takes."""
    make_folder(folder)
    with ExitStack() as lock:
        with _writing_to(folder):
            lock.enter_context(locked(folder))
        yield


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunFailed(f"cannot write to the folder {folder}: {error.strerror}") from None


def publish_texts(folder: Path, texts: Mapping[str, str]) -> None:
    """Put each text in place under its name, whole or not at all. An unchanged file is left alone."""
    with held(folder):
        for name, text in texts.items():
            publish_text(folder / name, text)


def publish_text(file: Path, text: str) -> None:
    content = text.encode(errors="replace")
    if not file.is_file() or file.read_bytes() != content:
        make_folder(file.parent)
        publish(file, lambda stream: stream.write(content))
