"""A file that a command writes on request may replace an earlier one of its kind, and nothing else."""

import re
from pathlib import Path

from engine.errors import BadInput

STDOUT = Path("-")


def check_replaceable(file: Path, kind: str, start: str) -> None:
    """`start` is a pattern that is found near the start of every file of this `kind`."""
    try:
        if file == STDOUT or not file.is_file():
            return
        with file.open("rb") as stream:
            top = stream.read(2_000).decode("utf-8-sig", "replace")
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from None
    if top.strip() and not re.search(start, top):
        raise BadInput(f"{file} is not {kind}, so it is not overwritten: delete it, or choose another name")
