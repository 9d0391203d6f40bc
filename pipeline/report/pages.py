"""Writing the report. Each page holds all that it needs, so any mix of old and new pages works."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.games.registry import dailies
from pipeline.health import judge_health
from pipeline.rating.pools import Pool, rate_pools
from pipeline.report.comparisons import view_tests
from pipeline.report.frame import render_page
from pipeline.report.games import pick_games
from pipeline.report.players import players_chart
from pipeline.report.ratings import side_by_side, view_pools
from pipeline.settings import Settings
from pipeline.store.folders import close_to_others, held, publish_text
from pipeline.store.reader import Reader
from pipeline.store.runs import as_ended, read_runs
from pipeline.store.schemas import TOURNAMENTS

log = logging.getLogger(__name__)


class Report(NamedTuple):
    file: Path  # the first page
    damage: list[str]  # what could not be read. Every page names it.


def write_report(
    reader: Reader,
    settings: Settings,
    today: date,
    centre: date | None = None,
    pools: Sequence[Pool] = (),
    failures: Sequence[str] | None = None,
    *,
    database: bool = True,
) -> Report:
    """The calendars show the days around `centre`, by default today.

    A run that ends with the report hands over its `pools`, and its `failures` to be shown as ended.
    """
    store = reader.store
    store.check_exists()
    close_to_others(store.folder)
    with held(folder := store.folder / "report"):  # so that the last to write has also read last
        for name, text in _texts(reader, settings, today, centre or today, pools, failures, database).items():
            publish_text(folder / name, text)
    for note in reader.damage:
        log.warning("Left out of the report: %s", note)
    return Report(folder / "index.html", reader.damage)


def _texts(
    reader: Reader,
    settings: Settings,
    today: date,
    centre: date,
    pools: Sequence[Pool],
    failures: Sequence[str] | None,
    database: bool,
) -> dict[str, str]:
    store = reader.store
    with reader.trying("The ratings"):
        pools = pools or rate_pools(store, settings.ratings.anchor, settings.ratings.prior, reader=reader)
    values = _contents(reader, pools, today, centre)
    values["players_chart"] = players_chart(settings)
    runs = read_runs(reader)
    if failures is not None:
        runs = [as_ended(run, failures or reader.damage) for run in runs]
    health = judge_health(store, settings, today, runs=runs, database=database)
    health = replace(health, damage=list(dict.fromkeys(reader.damage + health.damage)))
    texts = {"ratings.svg": str(values["views"][0].chart)} if values["views"] else {}
    pages = ["index", *values["dailies"], "ratings", "games", "runs"]
    for page in reversed(pages):  # the way in comes last, so its links lead somewhere from the first
        template = "daily.html" if page in values["dailies"] else f"{page}.html"
        texts[f"{page}.html"] = render_page(template, page, health, settings, pages=pages, **values)
    return texts


def _contents(reader: Reader, pools: Sequence[Pool], today: date, centre: date) -> dict[str, Any]:
    tournaments = reader.read(TOURNAMENTS, ["date", "tournament", "pool"]).drop_null().sort_by("date")
    played = tournaments.to_pylist()
    views = view_pools(reader, pools, {row["pool"]: row["date"] for row in played})
    return {
        "pools": pools,
        "views": views,
        "side_by_side": side_by_side(views),
        "tests": view_tests(reader),
        "picks": pick_games(reader, pools, {row["tournament"]: row["date"] for row in played}),
        "dailies": {one.table.name: page for one in dailies() if (page := one.page(reader, today, centre))},
    }
