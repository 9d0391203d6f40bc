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
from pipeline.settings import Settings
from pipeline.store.folders import held, publish_text
from pipeline.store.store import Store

MAX_RUNS = 30
_HEALTH = re.compile("<!--health-->.*<!--/health-->", re.DOTALL)

_templates = Templates(__package__)
_templates.add_globals(VERSION=__version__, XY=drawing.XY, SHAPES=drawing.render("shapes.svg"), elo=elo)
_templates.add_filters(local_time=local_time)


def render_page(template: str, page: str, health: Health, settings: Settings, **values: Any) -> Markup:
    now, night = datetime.now(UTC), health.last_good_night
    since = min(now, night["finished"]) if night else now
    stale_at = since + timedelta(hours=settings.nightly.max_age)
    frame = {"health": health, "now": now, "stale_at": stale_at, "timezone": settings.timezone}
    return _templates.render(template, page=page, runs=health.runs[::-1][:MAX_RUNS], **frame, **values)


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
