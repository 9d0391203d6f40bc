"""Writing a page of puzzles that is meant to be printed."""

import sys
from pathlib import Path

from engine.errors import BadInput
from pipeline.inputs.overwrite import STDOUT, check_replaceable

MOST_PUZZLES = 1_000


def check_sheet(file: Path, kind: str, start: str, count: int) -> None:
    """`kind` and `start` say which files may be overwritten: see `check_replaceable`."""
    if file.suffix.lower() in (".pdf", ".svg", ".png", ".jpg"):
        raise BadInput(
            f"{file}: a sheet is an HTML page. Name it .html, and print it or save it from a browser"
        )
    check_replaceable(file, kind, start)
    if count > MOST_PUZZLES:
        raise BadInput(f"a sheet holds at most {MOST_PUZZLES:,} puzzles, not {count:,}")


def write_sheet(file: Path, page: str) -> None:
    if file == STDOUT:
        sys.stdout.buffer.write(page.encode())  # UTF-8, as the page says, whatever the terminal's encoding
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(page, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{file}: cannot be written: {error.strerror}") from None
