"""Options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from pipeline.config import Settings

File = Annotated[str, Argument(metavar="FILE", help="A file, or - for standard input.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]

Data = Annotated[
    Path | None, Option(envvar="SPEEDFROG_DATA", metavar="DIR", help="The data folder. Default: data.")
]
Config = Annotated[Path | None, Option(envvar="SPEEDFROG_CONFIG", metavar="FILE", help="Settings, in TOML.")]
Seed = Annotated[str | None, Option(envvar="SPEEDFROG_SEED", metavar="TEXT", help="Fixes all chance.")]
Workers = Annotated[
    int | None, Option(envvar="SPEEDFROG_WORKERS", metavar="N", help="Tasks at a time. Default: every core.")
]
Ray = Annotated[
    str | None,
    Option(envvar="SPEEDFROG_RAY", metavar="local|off|ADDRESS", help="Where tasks run. Default: local."),
]
Today = Annotated[str | None, Option("--date", metavar="DATE", help="Default: today, in the set time zone.")]

GameName = Annotated[str, Option("--game", metavar="speedfrog|sudoku", help="Which game.")]
Clans = Annotated[int | None, Option("--clans", "--players", metavar="N", help="2 (default), 3, 4 or 6.")]
Frogs = Annotated[int | None, Option(metavar="10|6", help="Frogs in a clan. Default: 10.")]
Goal = Annotated[str | None, Option(metavar="point|tip", help="Which pads six frogs must reach.")]
GoalLock = Annotated[str | None, Option(metavar="strict|landing", help="How the goal holds its frogs.")]
Jumps = Annotated[str | None, Option(metavar="chain|single", help="Any number of hops a move, or one.")]
Pairs = Annotated[bool | None, Option("--pairs/--no-pairs", help="Opposite clans are partners.")]
End = Annotated[str | None, Option(metavar="places|first", help="Play on for places, or stop at a winner.")]
Level = Annotated[str | None, Option(metavar="easy|medium|hard", help="The level of a Sudoku contest.")]

Nodes = Annotated[int | None, Option(metavar="N", help="Nodes a move, for bots with no budget of their own.")]
Movetime = Annotated[int | None, Option(metavar="MS", help="Time a move instead; games then do not repeat.")]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="An outside bot's limit under a node budget. Default: 10.")
]
Grace = Annotated[
    float | None, Option(metavar="SECONDS", help="How late an outside bot's move is a pass. Default: 2.")
]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}


def settings_from(config: Path | None, **flags: Any) -> "Settings":
    """Flag beats environment beats file beats default."""
    from pipeline.config import load_settings

    return load_settings(config, timezone=os.environ.get("SPEEDFROG_TIMEZONE") or None, **flags)
