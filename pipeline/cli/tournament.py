"""`tournament`."""

from typing import Annotated, Any

from typer import Option

from engine.errors import BadInput
from pipeline.cli import options as opt
from pipeline.cli.output import print_json, say
from pipeline.cli.ratings import print_pool


@opt.rule_flags()
@opt.match_flags
def tournament(
    name: Annotated[
        str,
        Option(
            metavar="TEXT", help="The tournament's name. Running it again under the same name resumes it."
        ),
    ],
    bot: Annotated[
        list[str] | None,
        Option(
            metavar="BOT",
            help="A bot, such as strong, strong:nodes=5000 or NAME=ccp:COMMAND. Repeat it for each bot.",
        ),
    ] = None,
    openings: Annotated[
        int | None, Option(metavar="N", help="How many openings to play, each from every seat. Default: 10.")
    ] = None,
    schedule: Annotated[
        str | None,
        Option(
            metavar="round-robin|gauntlet|self-play|ladder",
            help="Who meets whom. A gauntlet pits the first bot against the others, and a ladder picks "
            "close games.",
        ),
    ] = None,
    budget: Annotated[
        float | None,
        Option(metavar="SECONDS", help="About how many CPU seconds a ladder may spend. Default: 60."),
    ] = None,
    precision: Annotated[
        float | None,
        Option(
            metavar="ELO",
            help="A ladder stops once every rating is known to within this many Elo. Default: 30.",
        ),
    ] = None,
    game: Annotated[
        str | None, Option(metavar="GAME", help="The game: speedfrog (default) or sudoku.")
    ] = None,
    *,
    rules: dict[str, Any],
    match: dict[str, Any],
    dry_run: Annotated[bool, Option("--dry-run", help="Only print the number of games.")] = False,
    data: opt.Data = None,
    config: opt.Config = None,
    seed: opt.Seed = None,
    workers: opt.Workers = None,
    ray: opt.Ray = None,
    json: opt.AsJson = False,
) -> None:
    """Play a tournament, store its games and rate the bots.

    If the settings have a tournament of the same name, it supplies the options that you leave out.
    """
    from pipeline.jobs.tournament import plan_tournament, run_tournament

    settings = opt.settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    flags = opt.given(bots=bot or None, openings=openings, schedule=schedule, game=game)
    flags |= opt.given(budget=budget, precision=precision) | match
    if not bot and not settings.configured(name):
        raise BadInput("name the bots, each with --bot")
    asked = settings.tournament(name, flags, rules)
    if dry_run:
        plan = plan_tournament(asked, settings.seed)
        if asked.schedule == "ladder":
            keys = {"games": None, "pool": plan.game.pool, "budget": asked.seconds}
            print_json(keys) if json else say(f"As many games as take {asked.seconds:g} nominal CPU seconds")
            return
        games = asked.openings * plan.schedule.games_per_opening
        print_json({"games": games, "pool": plan.game.pool}) if json else say(f"{games} games")
        return
    tally, own, pool = run_tournament(settings, asked)
    if not json:
        say(f"Tournament {asked.name}: {tally.played:,} games played, {tally.stored:,} stored.\n")
    print_pool(own, json, whole=pool)
