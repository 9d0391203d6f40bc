"""`tune`."""

import shlex
from typing import Annotated, Any

from typer import Argument, Option

from pipeline.cli import options as opt
from pipeline.cli.output import print_json, print_table, say


@opt.rule_flags()
@opt.match_flags
def tune(
    bot: Annotated[str, Argument(metavar="BOT", help="A built-in bot, or NAME=ccp:COMMAND.")],
    param: Annotated[
        list[str],
        Option(metavar="KEY=LOW:HIGH[:START]", help="An option to tune, with its range. Repeat it for more."),
    ],
    games: Annotated[
        int,
        Option(
            min=2,
            max=20_000_000,
            help="How many games to play in all. A larger number extends an earlier run.",
        ),
    ] = 1_000,
    batch: Annotated[
        int, Option(min=1, max=10_000, help="How many pairs of games to play for each step.")
    ] = 8,
    name: Annotated[
        str | None,
        Option(metavar="TEXT", help="The name to store the run under. Default: one made from its settings."),
    ] = None,
    game: opt.GameName = "speedfrog",
    *,
    rules: dict[str, Any],
    match: dict[str, Any],
    data: opt.Data = None,
    config: opt.Config = None,
    seed: opt.Seed = None,
    workers: opt.Workers = None,
    ray: opt.Ray = None,
    json: opt.AsJson = False,
) -> None:
    """Tune a bot's options by letting it play itself (SPSA). Run the same command again to resume."""
    from pipeline.inputs.models import validate
    from pipeline.inputs.names import check_name
    from pipeline.inputs.parameters import parse_span
    from pipeline.jobs.tune import run_tuning
    from pipeline.settings import MatchSettings

    settings = opt.settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    asked, spans = validate(MatchSettings, {"game": game} | match | rules), list(map(parse_span, param))
    name = None if name is None else check_name("tuning", name)
    tuned = run_tuning(settings, asked, bot, spans, games, batch, name)
    if json:
        print_json(tuned._asdict())
        return
    rows = [(key, tuned.start[key], value) for key, value in tuned.values.items()]
    print_table(["option", "start", "tuned"], rows, f"Tuning {tuned.name}: {tuned.games:,} games")
    words = ["speedfrog", "compare", bot, bot, *["--game", game] * (game != "speedfrog")]
    limits = {key: match[key] for key in ("nodes", "movetime", "tc", "timeout", "grace") if key in match}
    for key, value in (rules | limits).items():
        words += (
            [f"--{'' if value else 'no-'}{key}"]
            if isinstance(value, bool)
            else [f"--{key.replace('_', '-')}", str(value)]
        )
    for option in [*asked.options, *(f"A.{key}={value}" for key, value in tuned.values.items())]:
        words += ["--option", option]
    say(f"\nTo test the result: {shlex.join(words)}")
