"""A folder of snapshots. Each is a data folder of its own, with a record of what it should hold."""

import hashlib
import json
import os
import re
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import MALFORMED, RunFailed
from pipeline.store.folders import close_to_others, publish_text
from pipeline.store.store import Store

RECORD = "snapshot.json"


class Snapshot(NamedTuple):
    folder: Path
    origin: str  # see `origin_of`
    number: int  # the time, unless an earlier snapshot's clock was ahead: a later one always sorts later
    made: datetime
    day: date  # that of the night which made it, or else the day on which it was made
    checksums: dict[str, str]  # SHA-256, by each file's path within the snapshot

    @property
    def store_folder(self) -> Path:
        """Where its store was."""
        return Path(re.sub(" [0-9a-f]{16}$", "", self.origin))

    def write_record(self) -> None:
        keys = {"origin": self.origin, "number": self.number, "made": str(self.made), "day": str(self.day)}
        publish_text(self.folder / RECORD, json.dumps(keys | {"checksums": self.checksums}, indent=1) + "\n")


def origin_of(store_folder: Path) -> str:
    """Tells the snapshots of one store from those of another, also of a new one in the same place."""
    file = Store(store_folder).fingerprint_file
    return f"{store_folder.resolve()} {file.read_text(errors='replace') if file.exists() else ''}".strip()


def read_snapshot(folder: Path) -> Snapshot:
    try:
        keys = json.loads((folder / RECORD).read_bytes())
        made, checksums = datetime.fromisoformat(keys["made"]), dict(keys["checksums"])
        if any(Path(name).is_absolute() or ".." in Path(name).parts for name in checksums):
            raise ValueError("it names a file outside the snapshot")
        return Snapshot(
            folder, str(keys["origin"]), int(keys["number"]), made, date.fromisoformat(keys["day"]), checksums
        )
    except (OSError, *MALFORMED) as error:
        raise RunFailed(f"{folder} is not a whole snapshot: cannot read its {RECORD} ({error})") from None


def snapshots_in(folder: Path, origin: str | None = None) -> list[Snapshot]:
    """Oldest first. Whatever else lies in the folder is passed over."""
    found = []
    for record in folder.glob(f"[!.]*/{RECORD}"):
        with suppress(RunFailed):
            found.append(read_snapshot(record.parent))
    return sorted(
        (one for one in found if origin in (None, one.origin)), key=lambda one: (one.number, one.made)
    )


def close_snapshots(folder: Path) -> None:
    """A tool that fetched them from elsewhere may have dropped their rights."""
    for snapshot in snapshots_in(folder):
        close_to_others(snapshot.folder)


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def flush(*paths: Path) -> None:
    """Wait until these files and folders are on disk."""
    for path in paths:
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
