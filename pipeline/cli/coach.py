"""`puzzle hint` and `puzzle review`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from pipeline.cli.options import AsJson, Config, Data, Track
from pipeline.cli.output import print_json, say
from pipeline.cli.site import Which, find_puzzle

if TYPE_CHECKING:
    from engine.speedfrog.notation import Move
    from engine.speedfrog.puzzle.hints import Coach

_MOVES = "The moves so far, such as 97-71-50. Give - to read them from standard input."


def hint(
    which: Which,
    moves: Annotated[list[str] | None, Argument(metavar="[MOVES...]", help=_MOVES)] = None,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Name a best next move in a puzzle, after the moves made so far."""
    from pipeline.cli.terminal.advice import hint_in_words

    coach, played = _asked(which, moves or [], data, config, track)
    answer = coach.hint(played)
    if json:
        print_json(answer._asdict())
    else:
        say(hint_in_words(answer))


def review(
    which: Which,
    moves: Annotated[list[str], Argument(metavar="MOVES...", help=_MOVES)],
    track: Track = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Show how many moves each move of an attempt lost, and which move was better."""
    from pipeline.cli.terminal.advice import review_in_words

    coach, played = _asked(which, moves, data, config, track)
    rows = coach.review(played)
    if json:
        for row in rows:
            print_json(row._asdict())
    else:
        say(review_in_words(rows))


def _asked(
    which: str, moves: list[str], data: Path | None, config: Path | None, track: str | None
) -> "tuple[Coach, list[Move]]":
    from engine.speedfrog.puzzle.attempts import legal_moves
    from engine.speedfrog.puzzle.hints import Coach
    from pipeline.inputs.text import read_text

    challenge = find_puzzle(which, data, config, track).challenge
    played = legal_moves(challenge, read_text("-") if moves == ["-"] else " ".join(moves))
    return Coach(challenge.puzzle), played
