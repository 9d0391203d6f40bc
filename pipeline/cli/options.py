"""Options that several commands share."""

import inspect
import os
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from pipeline.settings import Settings

File = Annotated[str, Argument(metavar="FILE", help="A file, or - for standard input.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with one object on each line.")]

Data = Annotated[
    Path | None, Option(envvar="SPEEDFROG_DATA", metavar="DIR", help="The data folder. Default: data.")
]
Config = Annotated[
    Path | None, Option(envvar="SPEEDFROG_CONFIG", metavar="FILE", help="A settings file, in TOML.")
]
DatabaseUrl = Annotated[
    str | None,
    Option(
        "--database",
        envvar="SPEEDFROG_DATABASE",
        metavar="URL",
        help="The URL of the service's database. Default: the one that the store remembers.",
    ),
]
Seed = Annotated[
    str | None,
    Option(
        envvar="SPEEDFROG_SEED",
        metavar="TEXT",
        help="Draw all random choices from this text, so that the run can be repeated.",
    ),
]
Workers = Annotated[
    int | None,
    Option(
        envvar="SPEEDFROG_WORKERS",
        metavar="N",
        help="How many tasks run at once. Default: one for each core.",
    ),
]
Ray = Annotated[
    str | None,
    Option(
        envvar="SPEEDFROG_RAY",
        metavar="local|off|auto|ADDRESS",
        help="Where tasks run: on a local Ray, without Ray, or on a cluster. Default: local.",
    ),
]
Today = Annotated[
    str | None,
    Option("--date", metavar="DATE", help="The day to run for. Default: today, in the store's time zone."),
]
Track = Annotated[
    str | None, Option(metavar="NAME", help="Use this track of daily puzzles. Default: the main puzzle.")
]

GameName = Annotated[str, Option("--game", metavar="GAME", help="The game: speedfrog or sudoku.")]
_RULE_FLAGS = {
    "clans": (
        int,
        Option("--clans", "--players", metavar="N", help="The number of players: 2 (default), 3, 4 or 6."),
    ),
    "frogs": (int, Option(metavar="10|6", help="How many frogs each clan has. Default: 10.")),
    "goal": (
        str,
        Option(
            metavar="point|tip",
            help="With six frogs: whether any pads of the far point count, or only its tip.",
        ),
    ),
    "goal_lock": (
        str,
        Option(
            metavar="strict|landing",
            help="Whether a chain may pass out of the goal (landing) or not (strict).",
        ),
    ),
    "jumps": (
        str,
        Option(metavar="chain|single", help="Whether a move may have any number of hops, or only one."),
    ),
    "pairs": (bool, Option("--pairs/--no-pairs", help="Opposite clans are partners.")),
    "end": (
        str,
        Option(
            metavar="places|first", help="Whether to play on for all places, or to stop at the first winner."
        ),
    ),
    "blocking": (
        str,
        Option(
            metavar="distance|filled",
            help="With filled, a clan has finished once its goal is full and holds one of its frogs.",
        ),
    ),
    "level": (str, Option(metavar="easy|medium|hard", help="The level of a Sudoku contest.")),
}

Nodes = Annotated[
    int | None,
    Option(
        metavar="N", help="How many positions a bot may search for a move, unless it has a budget of its own."
    ),
]
Movetime = Annotated[
    int | None,
    Option(
        metavar="MS",
        help="How many milliseconds a bot may think for a move. Timed games differ from run to run.",
    ),
]
Timeout = Annotated[
    float | None,
    Option(metavar="SECONDS", help="How long an outside bot may think under a node budget. Default: 10."),
]
Grace = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="A move that is up to this many seconds late is a pass, and a later one loses. Default: 2.",
    ),
]

_MATCH_FLAGS = {
    "nodes": Nodes,
    "movetime": Movetime,
    "tc": Annotated[
        str | None,
        Option(
            "--tc", metavar="CLOCK", help="Play on a clock, such as 10+0.1, or 40/60 for 40 moves in 60 s."
        ),
    ],
    "timeout": Timeout,
    "grace": Grace,
    "options": Annotated[
        list[str] | None,
        Option("--option", metavar="BOT.KEY=VALUE", help="Set one of a bot's options. Repeat it for more."),
    ],
    "book": Annotated[
        Path | None, Option(metavar="FILE", help="Openings to play, as PGN or as a line of moves for each.")
    ],
    "log": Annotated[
        Path | None, Option(metavar="DIR", help="Write every line to and from outside bots into this folder.")
    ],
    "stop_on_fault": Annotated[
        bool | None,
        Option(
            "--stop-on-fault/--no-stop-on-fault",
            help="Stop with exit code 1 when a bot crashes, times out or makes an illegal move.",
        ),
    ],
}

Command = Callable[..., None]


def rule_flags(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Give a command a flag for each rule. Its argument `rules` gets those that the user set."""
    flags = {name: Annotated[kind | None, option] for name, (kind, option) in _RULE_FLAGS.items()}
    return lambda command: _with_flags(command, "rules", {n: f for n, f in flags.items() if n not in without})


def match_flags(command: Command) -> Command:
    """Likewise for how games are played: its argument `match` gets keys of `MatchSettings`."""
    return _with_flags(command, "match", _MATCH_FLAGS)


def _with_flags(command: Command, argument: str, annotations: Mapping[str, Any]) -> Command:
    @wraps(command)
    def with_flags(**values: Any) -> None:
        command(**{argument: given(**{name: values.pop(name) for name in annotations})}, **values)

    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in annotations.items()
    ]
    own = inspect.signature(command).parameters.values()
    parameters = [new for old in own for new in (flags if old.name == argument else [old])]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}


def settings_from(config: Path | None, database: str | None = None, **flags: Any) -> "Settings":
    """The settings that were asked for, in the store's time zone."""
    from pipeline.config import in_store_timezone

    return in_store_timezone(asked_settings(config, database, **flags))


def asked_settings(config: Path | None, database: str | None = None, **flags: Any) -> "Settings":
    """A flag beats the environment, which beats the file."""
    from pipeline.config import load_settings

    settings = load_settings(config, **{"timezone": os.environ.get("SPEEDFROG_TIMEZONE") or None} | flags)
    database = database or os.environ.get("SPEEDFROG_DATABASE")
    return settings.with_service(database=database) if database else settings
