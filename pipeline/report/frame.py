"""What all pages share. The part that tells the store's health can be replaced by itself, in a moment."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

from markupsafe import Markup

from engine import __version__
from pipeline.drawing.render import Templates, elo
from pipeline.drawing.text import local_time
from pipeline.games.speedfrog import drawing
from pipeline.health import Health, judge_health
from pipeline.inputs import dates
from pipeline.settings import Settings
from pipeline.store.folders import held, publish_text
from pipeline.store.store import Store

MAX_RUNS = 30
_NIGHT_HOURS = 26  # from one night's start to the next, with room for summer time and a late timer
_HEALTH = re.compile("<!--health-->.*<!--/health-->", re.DOTALL)

_templates = Templates(__package__)
_templates.add_globals(VERSION=__version__, XY=drawing.XY, SHAPES=drawing.render("shapes.svg"), elo=elo)
_templates.add_filters(local_time=local_time)


def render_page(template: str, page: str, health: Health, settings: Settings, **values: Any) -> Markup:
    now = datetime.now(UTC)
    frame = {
        "health": health,
        "now": now,
        "clock": _clock(health, settings, now),
        "timezone": settings.timezone,
    }
    return _templates.render(template, page=page, runs=health.runs[::-1][:MAX_RUNS], **frame, **values)


def _clock(health: Health, settings: Settings, now: datetime) -> dict[str, Any]:
    """What clock.js needs to tell, at any later time, what day it is and which nights are missing."""
    nights, limits = [run for run in health.runs if run["command"] == "nightly"], settings.nightly
    began, hours, next_night = now, limits.max_age, None
    if nights:
        began = min(now, nights[-1]["started"])
        next_night = str(max(nights[-1]["date"], dates.today(settings.timezone, began)) + timedelta(days=1))
        if hours < 48:  # a longer limit means that nights are not meant to run every day
            hours = min(hours, _NIGHT_HOURS)
    return {
        "timezone": settings.timezone,
        "today": str(health.today),
        "ahead": health.days_ahead.get("puzzles", 0),
        "lowDays": limits.low_days,
        "due": dates.milliseconds(began + timedelta(hours=hours)),
        "nextNight": next_night,
    }


def refresh_health(store: Store, settings: Settings, today: date, *, database: bool = True) -> None:
    """Bring every page's word on health up to date, and the page of runs. The rest stays as it is."""
    health = judge_health(store, settings, today, database=database)
    with held(folder := store.folder / "report"):
        others = sorted({file.stem for file in folder.glob("*.html")} - {"index", "runs"})
        pages = ["index", *others, "runs"]
        for page in pages:
            file, template = folder / f"{page}.html", "runs.html" if page == "runs" else "waiting.html"
            new: str = render_page(template, page, health, settings, pages=pages)
            old = file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""
            if (was := _HEALTH.search(old)) and (now := _HEALTH.search(new)):
                new = old[: was.start()] + now[0] + old[was.end() :]
            publish_text(file, new)
