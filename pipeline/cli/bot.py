"""`bot list`, `bot check` and `bot serve`."""

import sys
from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Exit

from engine.errors import BadInput
from pipeline.cli import options as opt
from pipeline.cli.output import print_json, print_table, say

Bot = Annotated[
    str, Argument(metavar="BOT", help="A bot, such as strong, strong:nodes=5000 or NAME=ccp:COMMAND.")
]


def list_bots(
    game: opt.GameName = "speedfrog",
    json: opt.AsJson = False,
) -> None:
    """List the built-in bots, weakest first."""
    from engine.game import BotSpec
    from pipeline.games.registry import make_game

    chosen = make_game(game, {})
    header = ("bot", "identity", "description")
    rows = [(name, chosen.bot(BotSpec(name)).identity, line) for name, line in chosen.bots().items()]
    if json:
        for row in rows:
            print_json(dict(zip(header, row, strict=True)))
    else:
        print_table(header, rows)


@opt.rule_flags(without=("level",))
def check(
    bot: Bot,
    *,
    rules: dict[str, Any],
    timeout: opt.Timeout = None,
    json: opt.AsJson = False,
) -> None:
    """Test a bot against the protocol, step by step. Exit 1 if a step fails."""
    from pipeline.ccp.compliance import check_bot
    from pipeline.ccp.outside import OutsideBot
    from pipeline.games.registry import make_game
    from pipeline.inputs.bots import parse_bot
    from pipeline.inputs.models import validate
    from pipeline.settings import MatchSettings

    settings = validate(MatchSettings, rules | opt.given(timeout=timeout))
    game, entry = make_game(settings.game, settings.rules), parse_bot(bot)
    if not entry.command:
        game.warm_up([game.bot(entry.spec)])
        entry = replace(entry, command=(sys.executable, "-P", "-m", "pipeline", "bot", "serve", bot))
    for step in check_bot(OutsideBot.of(entry, game, settings.move_budget, settings.limits)):
        if json:
            print_json(step._asdict())
        else:
            detail = step.detail.replace("\n", "\n         ")
            say(f"{'ok    ' if step.passed else 'FAILED'} {step.step}{step.detail and ': '}{detail}")
    raise Exit(not step.passed)


def serve(bot: Bot, seed: opt.Seed = None) -> None:
    """Run a built-in bot over the protocol, on standard input and output."""
    from pipeline.ccp.serve import serve
    from pipeline.inputs.bots import parse_bot

    if (entry := parse_bot(bot)).command:
        raise BadInput("only a built-in bot can be served; an outside one speaks the protocol itself")
    lines = (line.decode("utf-8-sig", errors="replace") for line in sys.stdin.buffer)
    for answer in serve(entry, lines, seed or ""):
        say(answer)
