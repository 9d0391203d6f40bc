"""`moves` and `perft`."""

import time
from typing import Annotated, Any

from typer import Option

from pipeline.cli.options import AsJson, File, given, rule_flags
from pipeline.cli.output import print_json, print_table, say


def moves(file: File, json: AsJson = False) -> None:
    """List the legal moves of each position."""
    from engine.speedfrog.mover import hops
    from engine.speedfrog.notation import format_move
    from pipeline.inputs.positions import read_positions

    for number, (position, _) in enumerate(read_positions(file), start=1):
        legal = position.moves()
        if json:
            print_json({"moves": legal})
        else:
            rows = [(move[0], move[-1], hops(move), format_move(move)) for move in legal]
            title = f"Position {number}: clan {position.to_move} has {len(legal)} moves"
            print_table(["from", "to", "hops", "path"], rows, title)


@rule_flags(without=("pairs", "end", "level"))
def perft(
    depth: Annotated[int, Option(metavar="N", help="How many moves each sequence has.")],
    *,
    rules: dict[str, Any],
    split: Annotated[bool, Option("--split", help="Also give the count for each first move.")] = False,
    json: AsJson = False,
) -> None:
    """Count the possible sequences of moves from the start position, with clan 0 to move."""
    from engine.speedfrog.notation import format_move
    from engine.speedfrog.perft import perft, perft_by_move
    from engine.speedfrog.position import Position
    from pipeline.games.speedfrog.rules import speedfrog_rules

    start = Position.start(speedfrog_rules(rules))
    perft(start, 1)  # compiles
    began = time.perf_counter()
    leaves = perft(start, depth)
    seconds = time.perf_counter() - began
    by_move = {format_move(move): n for move, n in perft_by_move(start, depth).items()} if split else None
    if json:
        print_json(given(leaves=leaves, seconds=round(seconds, 6), split=by_move))
        return
    if by_move:
        print_table(["first move", "leaves"], by_move.items())
    say(f"{leaves} leaves at depth {depth} in {seconds:.3f} s")
