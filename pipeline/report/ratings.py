"""The pools as the report shows them."""

from collections.abc import Sequence
from datetime import date
from statistics import mean, median
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from pipeline.drawing.charts import SERIES
from pipeline.games.labels import with_shown_names
from pipeline.games.registry import GAMES, plugin
from pipeline.rating.pools import Pool, Standing
from pipeline.report import charts
from pipeline.store.reader import Reader
from pipeline.store.schemas import RATINGS

MAX_CHARTED = 12  # pools; a chart takes long to draw, so the others get their tables only
MAX_BOTS = 30
MAX_NIGHTS = 120  # in a chart; a longer history is thinned
_ELOS = ("elo", "elo_low", "elo_high")
_SIDES = {"lower": 1.0, "upper": -1.0}  # of the anchor


class PoolView(NamedTuple):
    pool: Pool
    standings: list[Standing]  # the best
    chart: Markup | None
    history: Markup | None
    can_block: bool
    was_bounded: bool  # whether its history has a night that gave only a bound
    by_name: dict[str, Standing]  # for each name, the newest bot that has played under it


class SideBySide(NamedTuple):
    """The pools of one game, and the names of the bots that are rated in several of them, best first."""

    game: str
    views: list[PoolView]
    bots: list[str]


def view_pools(reader: Reader, pools: Sequence[Pool], played: dict[str, date]) -> list[PoolView]:
    """Every pool. Those that were `played` last come first, in the order of their games and then by size."""
    ratings = reader.read(RATINGS, ["date", "pool", "identity", "group", "bound", *_ELOS]).to_pandas()
    recent = sorted(pools, key=lambda pool: (played.get(pool.name, date.min), pool.games), reverse=True)
    order, views = {name: place for place, name in enumerate(GAMES)}, []
    charted = sorted(recent[:MAX_CHARTED], key=lambda pool: (order.get(pool.game, len(order)), -pool.games))
    for place, pool in enumerate(map(with_shown_names, charted + recent[MAX_CHARTED:])):
        with reader.trying(f"The pool {pool.name}"):
            best, now, nights, bounded = pool.standings[:MAX_BOTS], None, None, False
            own = ratings[ratings["pool"] == pool.name]
            if place < MAX_CHARTED:
                linked = [row for row in best if not row.group]  # the others are on no scale with these
                now = charts.ratings(linked, pool.labels, pool.anchor)
                past = on_one_scale(own, pool)
                nights, bounded = (
                    _history(past[_with_the_anchor(past, pool)], linked),
                    bool(past["bound"].notna().any()),
                )
            can_block = plugin(pool.game).can_block
            views.append(PoolView(pool, best, now, nights, can_block, bounded, _by_name(pool, own)))
    return views


def side_by_side(views: Sequence[PoolView]) -> list[SideBySide]:
    """A table for each game that has bots in more than one of its recent pools."""
    tables = []
    for game in dict.fromkeys(view.pool.game for view in views):
        own = [view for view in views[:MAX_CHARTED] if view.pool.game == game]
        own.sort(key=lambda view: view.pool.name)
        elos: dict[str, list[float]] = {}
        for view in own:
            for name, row in view.by_name.items():
                elos.setdefault(name, []).append(row.elo)
        bots = sorted(
            (name for name in elos if len(elos[name]) > 1), key=lambda name: (-mean(elos[name]), name)
        )
        if bots := bots[:MAX_BOTS]:
            tables.append(SideBySide(game, [view for view in own if view.by_name.keys() & bots], bots))
    return tables


def _by_name(pool: Pool, ratings: pd.DataFrame) -> dict[str, Standing]:
    """Bots that never met the anchor are left out, since their ratings are on another scale."""
    since = ratings.groupby("identity")["date"].min().to_dict()
    oldest_first = sorted(pool.standings, key=lambda row: since.get(row.identity, date.max))
    return {name: row for row in oldest_first if not row.group for name in pool.names[row.identity]}


def on_one_scale(ratings: pd.DataFrame, pool: Pool) -> pd.DataFrame:
    """A pool's stored ratings, each night's measured from today's anchor.

    A night from before the anchor played is lined up with the next, by the bots that both have.
    """
    later, shifts = {row.identity: row.elo for row in pool.standings}, {}
    nights: dict[date, dict[str, float]] = {}
    for day, identity, elo in zip(ratings["date"], ratings["identity"], ratings["elo"], strict=True):
        nights.setdefault(day, {})[identity] = elo
    for day, elos in sorted(nights.items(), reverse=True):
        gaps = [later[identity] - elo for identity, elo in elos.items() if identity in later]
        shifts[day] = -elos[pool.anchor] if pool.anchor in elos else median(gaps or [0.0])
        later |= {identity: elo + shifts[day] for identity, elo in elos.items()}
    elo = ratings["elo"] + ratings["date"].map(shifts).astype(float)
    rows = ratings.assign(margin=ratings["elo_high"] - ratings["elo"], side=ratings["bound"].map(_SIDES))
    rows = rows.fillna({"side": 0}).astype({"side": float})
    is_anchor = rows["identity"] == pool.anchor
    anchor = rows[is_anchor].set_index("date").reindex(rows["date"])[["margin", "side"]].fillna(0)
    # From another anchor, a rating is about as unsure as the less sure of the two. So is its bound.
    margin = np.where(is_anchor, 0, np.maximum(rows["margin"], anchor["margin"].to_numpy()))
    sides = pd.Series(np.sign(rows["side"] - anchor["side"].to_numpy()), rows.index)
    bound = sides.map({side: name for name, side in _SIDES.items()})
    return ratings.assign(elo=elo, elo_low=elo - margin, elo_high=elo + margin, bound=bound)


def _with_the_anchor(ratings: pd.DataFrame, pool: Pool) -> pd.Series:
    """The rows of each night's group with today's anchor, or before it played, with that night's own."""
    groups = ratings[ratings["identity"] == pool.anchor].set_index("date")["group"]
    return ratings["group"] == ratings["date"].map(groups).fillna(0)


def _history(ratings: pd.DataFrame, standings: Sequence[Standing]) -> Markup | None:
    series = []
    for standing in standings[: len(SERIES)]:
        rows = ratings[ratings["identity"] == standing.identity].sort_values("date")
        series.append(
            rows.iloc[np.linspace(0, len(rows) - 1, min(len(rows), MAX_NIGHTS)).round().astype(int)]
        )
    return charts.history(series) if any(map(len, series)) else None
