"""Folders of files that are made from the store, such as the report and the export."""

import fcntl
import os
from collections.abc import Iterable
from pathlib import Path

from pipeline.errors import RunFailed
from pipeline.store.files import publish


def publish_texts(folder: Path, texts: Iterable[tuple[str, str]]) -> int:
    """Put each text in place under its name, whole or not at all. Returns how many were new or changed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise RunFailed(f"cannot write to the folder {folder}: {error.strerror}") from None
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)  # two writers would share their drafts
        return sum(_publish_text(folder / name, text.encode(errors="replace")) for name, text in texts)
    finally:
        os.close(handle)


def _publish_text(file: Path, content: bytes) -> bool:
    if file.is_file() and file.read_bytes() == content:
        return False
    publish(file, lambda stream: stream.write(content))
    return True
