"""`hint`."""

from typing import Annotated

from typer import Option

from pipeline.cli import options as opt
from pipeline.cli.output import print_json, say


def hint(
    file: opt.File,
    bot: Annotated[str, Option(metavar="B", help="The built-in bot to ask.")] = "strong",
    nodes: opt.Nodes = None,
    movetime: opt.Movetime = None,
    seed: opt.Seed = None,
    json: opt.AsJson = False,
) -> None:
    """Give the strong bot's move in each position."""
    from engine.errors import BadInput
    from engine.rng import derive
    from engine.speedfrog.bots.levels import make_bot
    from engine.speedfrog.bots.play import choose, warm_up
    from engine.speedfrog.notation import format_move
    from pipeline.inputs.bots import parse_bot
    from pipeline.inputs.models import validate
    from pipeline.inputs.positions import read_positions
    from pipeline.settings import MatchSettings

    entry = parse_bot(bot)
    if entry.command:
        raise BadInput("a hint comes from a built-in bot: see speedfrog bot list")
    adviser = make_bot(
        entry.under(validate(MatchSettings, opt.given(nodes=nodes, movetime=movetime)).move_budget)
    )
    situations = read_positions(file)
    warm_up([adviser])
    for number, (position, round) in enumerate(situations, start=1):
        move = choose(adviser, position, derive(seed or "", "hint"), round)
        if json:
            print_json({"move": move})
        else:
            say(f"Position {number}, clan {position.to_move}: {format_move(move)}")
