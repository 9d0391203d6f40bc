"""`tournament`."""

from typing import Annotated

from typer import Option

from engine.errors import BadInput
from pipeline.cli import options as opt
from pipeline.cli.output import print_json, say
from pipeline.cli.ratings import print_pool


def tournament(
    name: Annotated[str, Option(metavar="TEXT", help="Run again under the same name, it resumes.")],
    bot: Annotated[
        list[str] | None,
        Option(metavar="BOT", help="strong, strong:nodes=5000 or NAME=ccp:COMMAND. Once for each bot."),
    ] = None,
    openings: Annotated[
        int | None, Option(metavar="N", help="Each is played from every seat. Default: 10.")
    ] = None,
    schedule: Annotated[
        str | None,
        Option(
            metavar="round-robin|gauntlet|self-play", help="In a gauntlet the first bot meets the others."
        ),
    ] = None,
    game: Annotated[str | None, Option(metavar="speedfrog|sudoku", help="Default: speedfrog.")] = None,
    clans: opt.Clans = None,
    frogs: opt.Frogs = None,
    goal: opt.Goal = None,
    goal_lock: opt.GoalLock = None,
    jumps: opt.Jumps = None,
    pairs: opt.Pairs = None,
    end: opt.End = None,
    level: opt.Level = None,
    nodes: opt.Nodes = None,
    movetime: opt.Movetime = None,
    timeout: opt.Timeout = None,
    grace: opt.Grace = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print the number of games.")] = False,
    data: opt.Data = None,
    config: opt.Config = None,
    seed: opt.Seed = None,
    workers: opt.Workers = None,
    ray: opt.Ray = None,
    json: opt.Json = False,
) -> None:
    """Play a tournament, store its games and rate the bots.

    What no flag says is taken from the tournament of the same name in the settings, if there is one.
    """
    from pipeline.rating.pools import rate_pools, store_ratings
    from pipeline.store.store import Store
    from pipeline.tournament.run import check_resumable, plan_tournament, play_tournament
    from pipeline.work import working

    settings = opt.settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    rules = opt.given(
        clans=clans,
        frogs=frogs,
        goal=goal,
        goal_lock=goal_lock,
        jumps=jumps,
        pairs=pairs,
        end=end,
        level=level,
    )
    flags = opt.given(bots=bot or None, openings=openings, schedule=schedule, game=game)
    flags |= opt.given(nodes=nodes, movetime=movetime, timeout=timeout, grace=grace)
    if not bot and not settings.configured(name):
        raise BadInput("name the bots, each with --bot")
    asked = settings.tournament(name, flags, rules)
    plan = plan_tournament(asked, settings.seed)
    if dry_run:
        games = asked.openings * plan.schedule.games_per_opening
        print_json({"games": games, "pool": plan.game.pool}) if json else say(f"{games} games")
        return
    plan, day = plan.introduced(), settings.day()
    check_resumable(Store(settings.data), plan)  # so that a refusal is no failed run
    with working("tournament", settings, day, tournaments=[asked.model_dump()]) as (writer, executor):
        tally = play_tournament(writer, executor, plan, asked.openings, day)
        (pool,) = rate_pools(writer, settings.ratings.anchor, settings.ratings.prior, pools=[tally.pool])
        store_ratings(writer, [pool], day)
        names = {player.identity: typed for player, typed in zip(plan.bots, plan.names, strict=True)}
        if all(row.group for row in pool.standings if row.identity in names):
            # They never met the pool's anchor, so measured from it their intervals would say nothing.
            (pool,) = rate_pools(writer, plan.bots[0].identity, settings.ratings.prior, pools=[tally.pool])
    if not json:
        say(f"Tournament {plan.name}: {tally.played:,} games played, {tally.stored:,} stored.\n")
    print_pool(pool.showing(names), json)
