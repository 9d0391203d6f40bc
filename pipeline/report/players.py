"""The report's chart of how many people play. It shows counts only, and never a player."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from markupsafe import Markup
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, DayLocator
from matplotlib.ticker import MaxNLocator

from pipeline.database.location import has_database
from pipeline.drawing.charts import SERIES, chart, new_axes
from pipeline.errors import RunFailed
from pipeline.games.state import Json
from pipeline.settings import Settings

_DAYS = 90


def players_chart(settings: Settings) -> Markup | None:
    """None if nobody has played. A database that is away is for the part on health to report."""
    if not has_database(settings):
        return None
    from pipeline.database.ownership import open_database
    from pipeline.play.activity import activity_by_day

    try:
        with closing(open_database(settings)) as database, database.reading() as connection:
            days = activity_by_day(connection)
    except RunFailed:
        return None
    return _players_by_day(days[-_DAYS:]) if days else None


@chart("New and returning players on each day")
def _players_by_day(days: Sequence[Json]) -> Any:
    axes, dates = new_axes(2.9), [day["date"] for day in days]
    returning = [day["returning"] for day in days]
    axes.bar(dates, returning, color=SERIES[0], label="Returning")
    axes.bar(dates, [day["new"] for day in days], bottom=returning, color=SERIES[2], label="New")
    locator = DayLocator() if len(days) < 8 else AutoDateLocator(maxticks=8)  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set(ylabel="Players")
    axes.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
    axes.grid(axis="y")
    return axes
