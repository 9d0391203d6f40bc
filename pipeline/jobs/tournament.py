"""A tournament, from its settings to its ratings. A night takes the same steps."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from engine.errors import BadInput
from pipeline.jobs.plans import make_plan, prepared
from pipeline.jobs.work import working
from pipeline.rating.ladder import Aim
from pipeline.rating.pools import Pool, rate_pools, store_ratings
from pipeline.runtime.executor import Executor
from pipeline.settings import Settings, TournamentSettings
from pipeline.store.reader import Reader
from pipeline.store.schemas import TOURNAMENTS
from pipeline.store.store import Store, Writer
from pipeline.tournament.plan import Plan
from pipeline.tournament.resume import resumed
from pipeline.tournament.run import Tally, play_tournament
from pipeline.tournament.waves import play_ladder

MAX_GAMES = 200_000_000


def plan_tournament(settings: TournamentSettings, seed: str | None, name: str | None = None) -> Plan:
    plan = make_plan(name or settings.name, settings.bots, settings, seed, settings.schedule)
    for labels in (plan.names, [bot.identity for bot in plan.bots]):
        if twice := [name for name, label in zip(plan.names, labels, strict=True) if labels.count(label) > 1]:
            raise BadInput(
                f"the bot {twice[-1]!r} is named twice. To let a bot play itself, name only that bot, once"
            )
    if (games := settings.openings * plan.schedule.games_per_opening) > MAX_GAMES:
        raise BadInput(
            f"the tournament would have {games:,} games, and the limit is {MAX_GAMES:,}: "
            "use fewer openings or bots"
        )
    return plan


class Summary(NamedTuple):
    tally: Tally
    own: Pool  # the tournament's own games and counts, with the pool's ratings
    pool: Pool


def claim_of(plan: Plan) -> str:
    """Tournaments run side by side, but no two of one name."""
    return f"the tournament {plan.name!r}"


def run_tournament(settings: Settings, asked: TournamentSettings) -> Summary:
    """Play what is missing of it."""
    plan, day = prepared(plan_tournament(asked, settings.seed)), settings.day()
    plan = resumed(Store(settings.data), plan)  # here, so that a refusal is no failed run
    resolved = [asked.model_dump(mode="json")]
    with working("tournament", settings, day, claim_of(plan), tournaments=resolved) as (writer, executor):
        tally = play_missing(writer, executor, plan, asked, settings, day)
        (pool,) = rate(writer, settings, day, played=[tally.pool], only_played=True)
        (own,) = rate_pools(writer, pool.anchor, tournament=plan.name, reader=Reader(writer))
        if all(row.group for row in own.rated_as_in(pool).standings):
            # They never met the pool's anchor, so measured from it their intervals would say nothing.
            (pool,) = rate_pools(writer, plan.bots[0].identity, settings.ratings.prior, pools=[tally.pool])
    return Summary(tally, own.rated_as_in(pool), pool)


def play_missing(
    writer: Writer, executor: Executor, plan: Plan, asked: TournamentSettings, settings: Settings, day: date
) -> Tally:
    """`plan` is `prepared`, `resumed` and claimed."""
    if asked.schedule != "ladder":
        return play_tournament(writer, executor, plan, asked.openings, day)
    anchor = settings.ratings.anchor.lower()

    def known() -> Pool | None:
        return next(iter(rate_pools(writer, anchor, pools=[plan.game.pool], reader=Reader(writer))), None)

    names = [
        (name.lower(), bot.identity.lower(), bot.identity.partition("@")[0].lower())
        for name, bot in zip(plan.names, plan.bots, strict=True)
    ]
    zero = next((number for number, own in enumerate(names) if anchor in own), 0)
    return play_ladder(writer, executor, plan, Aim(asked.seconds, asked.elo_precision, zero), day, known)


def rate(
    writer: Writer,
    settings: Settings,
    day: date,
    played: Collection[str],
    *,
    only_played: bool = False,
    reader: Reader | None = None,
) -> list[Pool]:
    """Rate the pools, and store the ratings of those that were `played` under that day."""
    anchor, prior = settings.ratings.anchor, settings.ratings.prior
    pools = then = rate_pools(writer, anchor, prior, pools=played if only_played else None, reader=reader)
    # A missed night that is made up for takes its place in the history, where later games do not count.
    if any(begun > day for begun in Reader(writer).read(TOURNAMENTS, ["date"])["date"].to_pylist()):
        then = rate_pools(writer, anchor, prior, pools=played, until=day, reader=Reader(writer))
    store_ratings(writer, [pool for pool in then if pool.name in played], day)
    return pools
