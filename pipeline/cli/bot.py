"""`bot list`, `bot check` and `bot serve`."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Argument, Exit, Option

from engine.errors import BadInput
from pipeline.cli import options as opt
from pipeline.cli.output import print_json, print_table, say

Bot = Annotated[str, Argument(metavar="BOT", help="strong, strong:nodes=5000 or NAME=ccp:COMMAND.")]


def list_bots(
    game: Annotated[str | None, Option(metavar="speedfrog|sudoku", help="Default: speedfrog.")] = None,
    json: opt.Json = False,
) -> None:
    """List the built-in bots, weakest first."""
    from engine.game import BotSpec
    from pipeline.games import make_game

    chosen = make_game(game or "speedfrog", {})
    header = ("bot", "identity", "description")
    rows = [(name, chosen.bot(BotSpec(name)).identity, line) for name, line in chosen.bots().items()]
    if json:
        for row in rows:
            print_json(dict(zip(header, row, strict=True)))
    else:
        print_table(header, rows)


def check(
    bot: Bot,
    clans: opt.Clans = None,
    frogs: opt.Frogs = None,
    goal: opt.Goal = None,
    goal_lock: opt.GoalLock = None,
    jumps: opt.Jumps = None,
    pairs: opt.Pairs = None,
    end: opt.End = None,
    timeout: opt.Timeout = None,
    json: opt.Json = False,
) -> None:
    """Test a bot against the protocol, step by step. Exit 1 if a step fails."""
    from pipeline.config import MatchSettings
    from pipeline.inputs.models import validate
    from pipeline.tournament.compliance import check_bot
    from pipeline.tournament.outside import OutsideBot
    from pipeline.tournament.specs import parse_bot

    asked = opt.given(clans=clans, frogs=frogs, goal=goal, goal_lock=goal_lock, jumps=jumps)
    settings = validate(MatchSettings, asked | opt.given(pairs=pairs, end=end, timeout=timeout))
    game, entry = settings.make_game(), parse_bot(bot)
    if not entry.command:
        game.warm_up([game.bot(entry.spec)])
        entry = replace(entry, command=(sys.executable, "-P", "-m", "pipeline", "bot", "serve", bot))
    for step in check_bot(OutsideBot.of(entry, game, settings.budget, settings.limits)):
        if json:
            print_json(step._asdict())
        else:
            say(f"{'ok    ' if step.passed else 'FAILED'} {step.step}{step.detail and ': '}{step.detail}")
    raise Exit(not step.passed)


def serve(bot: Bot, seed: opt.Seed = None) -> None:
    """Run a built-in bot over the protocol, on standard input and output."""
    from pipeline.tournament.serve import serve
    from pipeline.tournament.specs import parse_bot

    if (entry := parse_bot(bot)).command:
        raise BadInput("only a built-in bot can be served; an outside one speaks the protocol itself")
    lines = (line.decode("utf-8-sig", errors="replace") for line in sys.stdin.buffer)
    for answer in serve(entry, lines, seed or ""):
        say(answer)
