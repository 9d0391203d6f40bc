"""`ratings`, and how every command prints them."""

import logging
from datetime import date
from typing import TYPE_CHECKING, Annotated

from typer import Option

from engine.errors import BadInput, unknown
from pipeline.cli.options import AsJson, Config, Data, settings_from
from pipeline.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from pipeline.rating.pools import Pool

_WIDEST_CROSS_TABLE = 13
_CONTRADICTIONS = 5

log = logging.getLogger(__name__)


def ratings(
    results: Annotated[
        str | None, Option(metavar="FILE", help="Rate a CSV or PGN file of results instead.")
    ] = None,
    anchor: Annotated[str | None, Option(metavar="BOT", help="The bot that is rated 0.")] = None,
    prior: Annotated[
        float | None,
        Option(
            metavar="X",
            help="Add this many draws for each bot, so that an unbeaten bot gets a finite rating. Default: "
            "1.",
        ),
    ] = None,
    tournament: Annotated[
        str | None, Option(metavar="NAME", help="Rate this tournament's games only.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Rate only the tournaments from this date on.")
    ] = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Rate the stored games, or results from anywhere."""
    from pipeline.rating.pools import rate_pools, rate_results
    from pipeline.rating.results_file import read_pools
    from pipeline.store.reader import Reader
    from pipeline.store.store import Store

    settings = settings_from(config, data=data)
    zero, prior = anchor or settings.ratings.anchor, settings.ratings.prior if prior is None else prior
    reader = Reader(Store(settings.data))
    first = date.min if since is None else settings.day(since)
    if results is not None and (since or tournament):
        raise BadInput("--since and --tournament choose among stored games, not among those of --results")
    if results is not None:
        pools = [rate_results(name, games, zero, prior) for name, games in read_pools(results).items()]
    else:
        pools = rate_pools(reader.store, zero, prior, tournament=tournament, since=first, reader=reader)
    if not pools:
        reader.raise_damage()
        which = f" of {tournament!r}" * bool(tournament) + f" since {first}" * bool(since)
        raise BadInput(f"{settings.data} holds no games{which}")
    names = {name: None for pool in pools for row in pool.standings for name in (row.bot, row.identity)}
    if zero.lower() not in {name.lower().partition("@")[0] for name in names} | set(map(str.lower, names)):
        if anchor:
            raise unknown("anchor", anchor, names)
        if "anchor" in settings.ratings.model_fields_set:
            log.warning("The anchor %r in the settings has played no game.", zero)
    for pool in pools:
        print_pool(pool, json)
    reader.raise_damage()


def print_pool(pool: "Pool", json: bool, brief: bool = False, whole: "Pool | None" = None) -> None:
    """If `pool` is one tournament's part, its ratings are those of the `whole`."""
    from pipeline.games.labels import with_shown_names

    pool = pool if json else with_shown_names(pool)
    rows, whole = pool.standings, whole or pool
    groups: dict[int, list[str]] = {}
    for row in rows:
        groups.setdefault(row.group, []).append(row.bot)
    if len(groups) > 1:
        named = " | ".join(", ".join(bots) for bots in groups.values())
        log.warning("These groups never met, so they are not comparable: %s", named)
    if json:
        games = {row.identity: row.games for row in whole.standings}
        for row in rows:
            print_json(
                row._asdict() | {"pool": pool.name, "anchor": pool.anchor, "pool_games": games[row.identity]}
            )
        return
    labels, late = pool.labels, any(row.late_moves for row in rows)
    cells = [
        (
            labels[row.identity],
            "" if row.bound else f"{row.elo:+.0f}",
            "anchor" if row.identity == pool.anchor else row.interval("{:+.0f}".format),
            None if row.los is None else f"{row.los:.1%}",
            f"{row.games:,}",
            None if row.cpu_ms_per_move is None else f"{row.cpu_ms_per_move:.3f}",
            row.faults,
            *[row.late_moves] * late,
        )
        for row in rows
    ]
    header = ["bot", "Elo", "95% interval", "above next", "games", "CPU ms a move", "faults"]
    header += ["late moves"] * late
    for group in groups:
        title = f"Ratings: {pool.name} ({pool.games:,} games)"
        if group:
            title = f"\nGroup {group + 1}, which never met those above. Only gaps within it mean anything."
        print_table(
            header, [line for row, line in zip(rows, cells, strict=True) if row.group == group], title
        )
    if whole.games > pool.games:
        say("The counts are this tournament's. The ratings also rest on the pool's earlier games.")
    if not brief:
        _print_details(pool, labels)
    say()


def _print_details(pool: "Pool", labels: dict[str, str]) -> None:
    if 1 < len(labels) <= _WIDEST_CROSS_TABLE:
        cells = [
            [label, *(f"{duel.score:.1%}" if (duel := pool.duels.get((a, b))) else "-" for b in labels)]
            for a, label in labels.items()
        ]
        say()
        print_table(["score against", *labels.values()], cells)
    for bot, rival, score, expected, meetings in pool.contradictions[:_CONTRADICTIONS]:
        say(
            f"One scale does not fit: {labels[bot]} scores {score:.1%} in {meetings:,} meetings with "
            f"{labels[rival]}, where their ratings say {expected:.1%}."
        )
    if pool.starter:
        starter, low, high = pool.starter
        seats = ", ".join(f"{seat.score:.1%}" for seat in pool.seats)
        say(f"\nThe starter scores {starter:.1%} between equal bots (95%: {low:.1%} to {high:.1%}).")
        say(f"Score by seat, between equal bots: {seats}.")
        reasons = ", ".join(f"{reason} {count:,}" for reason, count in pool.end_reasons.items())
        blocked = f" Games with a blocked goal: {pool.blocked_games:,}." if pool.blocked_games else ""
        say(f"End reasons: {reasons}.{blocked}")
    for (identity, kind), count in pool.faults.items():
        if identity in labels:
            say(f"Faults of {labels[identity]}: {kind} {count:,}.")
    for row in pool.standings:
        if row.late_moves:
            say(f"Late moves of {labels[row.identity]}, which counted as passes: {row.late_moves:,}.")
    if pool.faults or any(row.late_moves for row in pool.standings):
        say("To list those games: speedfrog games --faulted --late")
