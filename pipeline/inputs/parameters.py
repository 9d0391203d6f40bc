"""What `tune` may change, as users write it: `KEY=LOW:HIGH`, or `KEY=LOW:HIGH:START`."""

import re
from typing import NamedTuple

from engine.errors import BadInput

_NUMBER = r"\s*([-+]?(?:[0-9]{1,12}(?:\.[0-9]{0,12})?|\.[0-9]{1,12})(?:[eE][-+]?[0-9])?)\s*"
_RANGE = re.compile(rf"([^=]{{1,200}})={_NUMBER}:{_NUMBER}(?::{_NUMBER})?")


class Span(NamedTuple):
    key: str
    low: float
    high: float
    start: float | None
    whole: bool  # all were written as whole numbers


def parse_span(text: str) -> Span:
    if not (parts := _RANGE.fullmatch(text)) or not (key := parts[1].strip()) or not key.isprintable():
        raise BadInput(f"cannot read the parameter {text[:60]!r}: write KEY=LOW:HIGH or KEY=LOW:HIGH:START")
    low, high, start = float(parts[2]), float(parts[3]), float(parts[4]) if parts[4] else None
    if low >= high:
        raise BadInput(f"the parameter {key} needs a LOW below its HIGH, but has {low:g}:{high:g}")
    if start is not None and not low <= start <= high:
        raise BadInput(f"the parameter {key} cannot start at {start:g}, outside {low:g}:{high:g}")
    return Span(key, low, high, start, not re.search("[.eE]", text[parts.end(1) :]))
