"""Files that hold one JSON object, an array of them, or JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from engine.errors import BadInput
from pipeline.inputs.models import known_keys, validate
from pipeline.inputs.text import file_name, located, read_text

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")

MAX_BYTES = 64 * 2**20
MAX_OBJECTS = 1_000_000
MAX_NESTING = 50
_SPACE = re.compile(r"\s*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')


def read_objects(file: str | Path, model: type[M], build: Callable[[M], T]) -> list[T]:
    """Every object in a file, checked against `model` and then handed to `build`."""
    return parse_objects(read_text(file, MAX_BYTES), file_name(file), model, build)


def parse_objects(text: str, name: str, model: type[M], build: Callable[[M], T]) -> list[T]:
    """As `read_objects`, for the text of the file called `name`."""
    built: list[T] = []
    with located(name):
        _check_nesting(text)
        for place, value in _values(text):
            with located(place):
                if not isinstance(value, dict):
                    raise BadInput(f"expected a JSON object, not {json.dumps(value)[:40]}")
                if len(built) == MAX_OBJECTS:
                    raise BadInput(f"more objects than the limit of {MAX_OBJECTS:,}")
                given = known_keys(value, model.model_fields, others_allowed=True)
                built.append(build(validate(model, {k: v for k, v in given.items() if v is not None})))
        if not built:
            raise BadInput("holds no JSON object")
    return built


def _values(text: str) -> Iterator[tuple[str, Any]]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, counted, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BadInput(f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}") from None
        except ValueError as error:  # a repeated key, or a number of thousands of digits
            raise BadInput(f"line {line}: {error}") from None
        if isinstance(value, list):
            yield from ((f"line {line}, item {n}", item) for n, item in enumerate(value, start=1))
        else:
            yield f"line {line}", value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if values.setdefault(key, value) is not value and values[key] != value:
            raise BadInput(f"the key {key!r} is given twice")
    return values


def _check_nesting(text: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_NESTING:
            raise BadInput(f"is nested deeper than the limit of {MAX_NESTING} levels")
