"""Plain text for people. Whatever a user named stays text."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

LETTERS = "ABCDEF"  # of the seats
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """Without the codes that steer a terminal."""
    return _CONTROL.sub("?", text)


def plural(count: int, word: str) -> str:
    return f"{count:,} {word}{'s' * (count != 1)}"


def local_time(moment: datetime, timezone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(timezone)):%Y-%m-%d %H:%M %Z}"


def percent(chance: float) -> str:
    """Only a certainty is shown as 0% or 100%."""
    return "<1%" if 0 < chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"
