"""From a user's file to text, and from a name as they typed it to the name we know."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from charset_normalizer import from_bytes

from engine.errors import BadInput

MB = 2**20
MAX_LINE = MB  # characters

# Of the encodings that fit, the lowest rank is taken, and then the one with more spaces and lines. By
# its own score the library would now and then take good UTF-8 for Windows-1252, and garble a name.
_RANKS = {"utf_32": 0, "utf_16": 0, "utf_8": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
_MESS = 3.0  # the library's score is about 1 for a grid of signs, and nearly 4 for UTF-16 read byte by byte
_FENCE = re.compile(r"^```[a-z]*$", re.MULTILINE)


class Cap(NamedTuple):
    """A limit on what a file holds. It is checked before any work is done, by counting each of `signs`."""

    most: int
    noun: str
    signs: bytes = b"\n\r"


def file_name(file: str | Path) -> str:
    return "standard input" if str(file) == "-" else str(file)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file or line in front of any complaint about input."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{place}: {error}") from None


def read_text(file: str | Path, max_bytes: int = MB) -> str:
    """All the text of a small file."""
    with open_text(file, max_bytes) as stream:
        return tidy(stream.read())


@contextmanager
def open_text(file: str | Path, max_bytes: int, cap: Cap | None = None) -> Iterator[IO[str]]:
    """A file, or standard input for `-`, with plain line ends. A complaint within the block names it."""
    with located(file_name(file)), ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if str(file) == "-" else stack.enter_context(Path(file).open("rb"))
            if not raw.seekable() or raw.tell():  # it is read twice
                raw = _copy(raw, stack.enter_context(SpooledTemporaryFile(16 * MB)), max_bytes)
            sample = _survey(raw, max_bytes, cap)
            if b"\0" not in sample and not _is_utf_8(sample):  # UTF-16 has zero bytes
                _check_unmixed(raw)
            encoding = _encoding(sample)
            raw.seek(0)
        except OSError as error:
            raise BadInput(f"cannot be read: {error.strerror}") from None
        stream = io.TextIOWrapper(raw, encoding)
        try:
            yield stream
        except UnicodeDecodeError as error:
            if encoding == "utf_8":
                _check_unmixed(raw)
            near = error.object[max(error.start - 20, 0) : error.end + 20].decode(encoding, "replace")
            raise BadInput(
                f"is not all in one encoding, as can be seen near {near!r}: save it as UTF-8"
            ) from None
        finally:
            stream.detach()


def lines_of(stream: IO[str]) -> Iterator[str]:
    """Each line without its end. One that is longer than `MAX_LINE` is cut to one character more."""
    while line := stream.readline(MAX_LINE + 1):
        rest = line
        while rest and rest[-1] != "\n":
            rest = stream.readline(MAX_LINE)
        yield tidy(line.removesuffix("\n"))


def tidy(text: str) -> str:
    """Without the marks of files that were joined, and the fences of Markdown around pasted text."""
    text = text.removesuffix("\x1a").replace("\ufeff", "")
    text = _FENCE.sub("", text) if "```" in text else text
    return text.replace("\0", "\ufffd")  # a stray one spoils its own value, not the whole file


def _copy(pipe: IO[bytes], copy: IO[bytes], max_bytes: int) -> IO[bytes]:
    while copy.tell() <= max_bytes and (block := pipe.read(MB)):
        copy.write(block)
    copy.seek(0)
    return copy


def _survey(raw: IO[bytes], max_bytes: int, cap: Cap | None) -> bytes:
    """Hold a file to its limits. Returns a small one whole, and of a large one a part that is not ASCII."""
    counts = dict.fromkeys(cap.signs if cap else b"", 0)
    sample = b""
    while block := raw.read(MB):
        if sample.isascii():
            while not block[-4:].isascii() and len(block) < MB + 4096 and (more := raw.read(4)):
                block += more  # so as not to cut a character in two
            sample = sample[-4096:] + block
        if raw.tell() > max_bytes:
            raise BadInput(f"is larger than the limit of {max_bytes // MB} MB")
        counts = {sign: count + block.count(sign) for sign, count in counts.items()}
    if cap and max(counts.values()) > cap.most + 1:  # a header, say
        raise BadInput(f"has more {cap.noun} than the limit of {cap.most:,}")
    return sample


def _is_utf_8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _check_unmixed(raw: IO[bytes]) -> None:
    """Any bytes pass for Windows-1252, so the UTF-8 part of a joined file would be garbled in silence."""
    raw.seek(0)
    stream = io.TextIOWrapper(raw, "latin-1")  # which keeps the bytes, and knows every kind of line end
    first: dict[bool, int] = {}  # the first line that is UTF-8, and the first that is not
    try:
        for number, line in enumerate(lines_of(stream), start=1):
            if not line.isascii() and len(line) <= MAX_LINE:
                first.setdefault(_is_utf_8(line.encode("latin-1", "replace")), number)
            if len(first) == 2:
                raise BadInput(
                    f"line {first[False]}: is in an encoding such as Windows-1252 or Latin-1, but line"
                    f" {first[True]} is in UTF-8. Save the whole file as UTF-8"
                )
    finally:
        stream.detach()


def _encoding(sample: bytes) -> str:
    if sample.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("is a workbook or an archive: save it as plain text, such as CSV")
    fits = from_bytes(sample, cp_isolation=list(_RANKS), threshold=_MESS, preemptive_behaviour=False)
    if not fits:
        raise BadInput("is not text in UTF-8, UTF-16 or Windows-1252")
    texts = {name: sample.decode(name) for fit in fits for name in fit.could_be_from_charset}
    encoding = min(texts, key=lambda name: (_RANKS[name], -sum(map(texts[name].count, " \n"))))
    if texts[encoding].count("\0") > max(len(sample) / 100, 1):
        raise BadInput("is not a text file")
    return encoding


def plain_name(name: str) -> str:
    """`Goal Lock`, `goal-lock`, `goalLock` and ` GOAL_LOCK ` are all `goal_lock`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name)
    return "_".join(re.split(r"[\s_-]+", words.strip())).lower()
