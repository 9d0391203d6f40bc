"""From a user's file to text, and from a name as they typed it to the name we know."""

import codecs
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import BadInput

MAX_BYTES = 256 * 2**20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def file_name(file: str | Path) -> str:
    return "standard input" if str(file) == "-" else str(file)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file or line in front of any complaint about input."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{place}: {error}") from None


def read_text(file: str | Path, max_bytes: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input for `-`, with plain line ends."""
    with located(file_name(file)):
        try:
            if str(file) == "-":
                raw = sys.stdin.buffer.read(max_bytes + 1)
            else:
                with Path(file).open("rb") as stream:
                    raw = stream.read(max_bytes + 1)
        except OSError as error:
            raise BadInput(f"cannot be read: {error.strerror}") from None
        if len(raw) > max_bytes:
            raise BadInput(f"is larger than the limit of {max_bytes // 2**20} MB")
        text = _decode(raw)
        if text.count("\0") > len(text) / 100:
            raise BadInput("is not a text file")
    text = text.replace("\0", "\ufffd")  # a stray one spoils its own value, not the whole file
    return text.removesuffix("\x1a").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str:
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("is a workbook or an archive: save it as plain text, such as CSV")
    encodings = [name for mark, name in _MARKS.items() if raw.startswith(mark)][:1]
    # UTF-16 without a mark: every other byte of ASCII is zero.
    if not encodings and raw[:200].count(0) > len(raw[:200]) / 10:
        encodings = ["utf-16-le" if raw[1:200:2].count(0) > raw[:200:2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise BadInput("is not text in UTF-8, UTF-16 or Windows-1252")


def plain_name(name: str) -> str:
    """`Goal Lock`, `goal-lock`, `goalLock` and ` GOAL_LOCK ` are all `goal_lock`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name)
    return "_".join(re.split(r"[\s_-]+", words.strip())).lower()
