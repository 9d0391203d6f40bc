"""Dates as people write them, and today's."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from engine.errors import BadInput, unknown

TIMEZONE = "Europe/Berlin"  # the default
YEARS = range(1970, 3000)
_EPOCH = datetime.fromtimestamp(0, UTC)
_DATE = re.compile(r"([0-9]{1,4})([-./]) ?([0-9]{1,2})\2 ?([0-9]{1,4})")
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}
_RELATIVE = re.compile(r"[-+\u2212][0-9]{1,6}")


def looks_like_date(text: str) -> bool:
    """Whether `text` is meant as a date, even a wrong one, rather than as an ID."""
    text = text.strip().lower()
    return text in _DAYS_AHEAD or bool(re.fullmatch(r"[-+\u2212]?[0-9][-./0-9 ]*", text))


def parse_date(text: str, timezone: str = TIMEZONE, on: date | None = None) -> date:
    """Read `2027-03-01` or `1.3.2027`; or `today`, `tomorrow`, `yesterday`, `+N` or `-N` in `timezone`.

    A caller that has a clock of its own gives its today as `on`.
    """
    word = text.strip().lower()
    if word in _DAYS_AHEAD or _RELATIVE.fullmatch(word):
        ahead = _DAYS_AHEAD[word] if word in _DAYS_AHEAD else int(word.replace("\u2212", "-"))
        day = (on or today(timezone)) + timedelta(max(ahead, -366 * len(YEARS)))  # there is no year before 1
    else:
        day = _from_calendar(text)
    if day.year not in YEARS:
        raise BadInput(f"the date {text.strip()!r} is not within the years {YEARS[0]} to {YEARS[-1]}")
    return day


def _from_calendar(text: str) -> date:
    """Slashes after a day or month are read only where one order fits."""
    match = _DATE.fullmatch(text.strip())
    if not match or 4 not in (len(match[1]), len(match[4])):
        raise BadInput(
            f"cannot read the date {text[:40]!r}: write it like 2027-03-01, 1.3.2027, tomorrow or -7"
        )
    a, b, c = int(match[1]), int(match[3]), int(match[4])
    if len(match[1]) == 4:
        orders = {(a, b, c)}
    elif match[2] == ".":
        orders = {(c, b, a)}
    else:
        orders = {(c, b, a), (c, a, b)}
    readings = []
    for year, month, day in sorted(orders):
        try:
            readings.append(date(year, month, day))
        except ValueError:
            continue
    if not readings:
        raise BadInput(f"there is no date {text!r} in the calendar")
    if len(readings) > 1:
        raise BadInput(f"the date {text!r} is ambiguous: write {readings[0]} or {readings[1]}")
    return readings[0]


def parse_timezone(name: str) -> str:
    """A time zone's proper name, given in any letter case."""
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        zones = {zone.lower(): zone for zone in available_timezones()}
    if zone := zones.get(name.strip().lower().replace(" ", "_")):
        return zone
    raise unknown("time zone", name, sorted(zones.values()), listed=False)


def today(timezone: str, now: datetime | None = None) -> date:
    """The date in `timezone`, whatever the machine's own zone is."""
    return (now or datetime.now(UTC)).astimezone(ZoneInfo(timezone)).date()


def next_midnight(day: date, timezone: str) -> datetime:
    """When the day after `day` begins."""
    return datetime.combine(day + timedelta(days=1), datetime.min.time(), ZoneInfo(timezone))


def milliseconds(moment: datetime | None = None) -> int:
    """Since 1970, as the database keeps its times. By default, now."""
    return round(1000 * (moment or datetime.now(UTC)).timestamp())


def moment_of(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)
