"""The editor's commands: `puzzle grade`, `veto` and `set`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.errors import BadInput
from pipeline.cli.options import AsJson, Config, Data, File, Ray, Seed, Track, Workers, settings_from
from pipeline.cli.output import print_json, say
from pipeline.cli.puzzle import print_days
from pipeline.cli.site import find_puzzle

Day = Annotated[str, Argument(metavar="DATE", help="The day to replace.")]
Force = Annotated[bool, Option("--force", help="Replace the day even if it has begun.")]

log = logging.getLogger(__name__)


def grade(
    which: Annotated[
        str,
        Argument(
            metavar="FILE|ID", help="A file of puzzles, - for standard input, a puzzle's ID, or a stored day."
        ),
    ],
    track: Track = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Prove a puzzle's par, and have model players grade it."""
    from engine.speedfrog.puzzle.generate.grade import grade
    from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
    from pipeline.inputs.positions import read_puzzles
    from pipeline.inputs.text import located

    recipe = settings_from(config, data=data).recipe(track)
    given: list[Puzzle | Challenge] = (
        [*read_puzzles(which)] if _is_file(which) else [find_puzzle(which, data, config, track).challenge]
    )
    for number, one in enumerate(given, start=1):
        puzzle, to_beat = (one.puzzle, one.computer_moves) if isinstance(one, Challenge) else (one, None)
        with located(f"puzzle {number}"):
            found = grade(puzzle, recipe, to_beat)
        if isinstance(one, Challenge) and one.par != found.par:
            log.warning("The ID gives par %d, but par is %d.", one.par, found.par)
        puzzle_id = Challenge(puzzle, found.par, found.computer_moves).id
        if json:
            print_json({"id": puzzle_id, **found._asdict()})
        else:
            say(
                f"Puzzle {number}: par {found.par}, difficulty {found.difficulty:.1f}. The computer needs "
                f"{found.computer_moves}, and {found.win_rate:.0%} should beat it.\n"
                f"  Themes: {', '.join(found.themes) or 'none'}\n  ID {puzzle_id}"
            )


def _is_file(which: str) -> bool:
    """A name that is neither an ID nor a date is taken for a file's, and so is missed as one."""
    from pipeline.inputs.dates import looks_like_date

    text = which.strip().lower()
    named = looks_like_date(text) or (text.startswith("sf") and text.isalnum())
    return not named or Path(which).is_file()


def veto(
    day: Day,
    days: Annotated[
        int,
        Option(min=1, max=36_600, metavar="N", help="Replace N days from DATE on, except those set by hand."),
    ] = 1,
    reason: Annotated[
        str | None, Option(metavar="TEXT", help="The reason, which is stored in the table `edits`.")
    ] = None,
    force: Force = False,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    seed: Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    json: AsJson = False,
) -> None:
    """Replace the puzzle of a stored day, or of several days, with a newly generated one."""
    from pipeline.jobs.editor import veto

    settings = settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    print_days(veto(settings, settings.day(day), days, track, reason, force), json)


def set_day(
    day: Day,
    file: File,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="The title that players see. Default: the file's.")
    ] = None,
    force: Force = False,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    seed: Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    json: AsJson = False,
) -> None:
    """Prove and grade a puzzle made by hand, and store it as the puzzle of a day."""
    from pipeline.inputs.positions import read_titled_puzzles
    from pipeline.inputs.text import file_name
    from pipeline.jobs.editor import set_day

    settings = settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    if len(puzzles := read_titled_puzzles(file)) > 1:
        raise BadInput(f"{file_name(file)} holds {len(puzzles):,} puzzles, and a day has one")
    puzzle, own_title = puzzles[0]
    title = own_title if title is None else title
    print_days([set_day(settings, settings.day(day), track, puzzle, title, force)], json)
