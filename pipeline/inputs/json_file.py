"""Files that hold one JSON object, an array of them, or JSON Lines. They are read a value at a time."""

import json
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import ijson
from pydantic import BaseModel

from engine.errors import BadInput
from pipeline.inputs.models import known_keys, validate
from pipeline.inputs.text import MB, Cap, located, open_text, tidy

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")

MAX_BYTES = 64 * MB
MAX_OBJECT = 4 * MB  # characters
MAX_NESTING = 50
OBJECTS = Cap(1_000_000, "objects", b"{")
_PIECE = 2**15  # characters of a long line that are parsed at a time
# Python and pandas write NaN and Infinity, though JSON does not have them.
_NOT_FINITE = re.compile(r"(?<![^\s:,\[])(?:NaN|-?Infinity)(?![^\s,\]}])")
# Python cannot convert such a number, and ijson does not report that properly.
_HUGE_NUMBER = re.compile(r"(?<![0-9])[0-9]{1000}|[\s:,\[]-?[0-9.]++[eE][-+]?[0-9]{18}")


class Value(NamedTuple):
    line: int  # where it starts, or its array does
    item: int  # its number in that array, from 1; 0 if it stands alone
    content: Any

    @property
    def place(self) -> str:
        return f"line {self.line}, item {self.item}" if self.item else f"line {self.line}"


def read_objects(file: str | Path, model: type[M], build: Callable[[M], T]) -> list[T]:
    """Every object in a file, checked against `model` and then handed to `build`."""
    built = []
    with open_text(file, MAX_BYTES, OBJECTS) as stream:
        for value in values_of(stream):
            with located(value.place):
                built.append(build(as_model(value.content, model)))
        if not built:
            raise BadInput("holds no JSON object")
    return built


def as_model(content: Any, model: type[M]) -> M:
    if not isinstance(content, dict):
        raise BadInput(f"expected a JSON object, not {json.dumps(content)[:40]}")
    given = known_keys(content, model.model_fields, others_allowed=True)
    return validate(model, {key: value for key, value in given.items() if value is not None})


def values_of(stream: IO[str]) -> Iterator[Value]:
    """The values at the top of a file. An array at the top gives its items instead."""
    unclosed: list[list[Any]] = []  # the items so far of each open array, or an object's keys and values
    first, item, size, in_array = 1, 0, 0, False
    for line, length, events in _parsed(stream):
        if (size := size + length) > MAX_OBJECT:
            raise BadInput(f"line {first}: an object is larger than the limit of {MAX_OBJECT // MB} MB")
        for event, content in events:
            if not unclosed:
                first, item, in_array = line, 0, event == "start_array"
            if event in ("start_map", "start_array"):
                unclosed.append([])
                if len(unclosed) > MAX_NESTING:
                    raise BadInput(f"line {line}: is nested deeper than the limit of {MAX_NESTING} levels")
                continue
            if event in ("end_map", "end_array"):
                content = _object(unclosed.pop(), line) if event == "end_map" else unclosed.pop()
            elif isinstance(content, Decimal):
                content = float(content)
            if len(unclosed) > in_array:
                unclosed[-1].append(content)
            elif len(unclosed) == in_array:
                item, size = item + in_array, 0
                yield Value(first, item, content)


def _parsed(stream: IO[str]) -> Iterator[tuple[int, int, list[tuple[str, Any]]]]:
    """Each line's number, its length, and ijson's events for it. A long line comes in several pieces."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    line, last = 1, 0  # `last` is the last line that held anything
    try:
        while piece := stream.readline(_PIECE):
            if _HUGE_NUMBER.search(text := tidy(piece)):
                raise BadInput(f"line {line}: a number is too large")
            if length := len(text.strip()):
                last = line
            if text:  # ijson takes an empty piece for the end of the file
                parser.send(_NOT_FINITE.sub(_in_json, text).encode())
            yield line, length, events
            events.clear()
            line += piece.endswith("\n")
        if last:
            parser.send(b"\n")  # else ijson would drop a string that the file cuts off
            parser.close()
            yield last, 0, events
    except ijson.JSONError as error:
        raise BadInput(f"line {last}: is not JSON: {_cause(error.args[0])}") from None


def _in_json(number: re.Match[str]) -> str:
    return number[0].replace("NaN", "null").replace("Infinity", "1e999")


def _cause(message: str | bytes) -> str:
    """The parser's message has the cause on its first line, and the text around the place on its second."""
    text = message.decode(errors="replace") if isinstance(message, bytes) else message
    cause, near, *_ = (*text.split("\n"), "")
    cause = cause.rpartition("error: ")[2].rstrip(".").replace("premature EOF", "the file ends too early")
    return f"{cause}, near {near.strip()!r}" if near.strip() else cause


def _object(keys_and_values: list[Any], line: int) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in zip(keys_and_values[::2], keys_and_values[1::2], strict=True):
        if values.setdefault(key, value) != value:
            raise BadInput(f"line {line}: the key {key!r} is given twice")
    return values
