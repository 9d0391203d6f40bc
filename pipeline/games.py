"""The games that tournaments can play. A new game is one more entry here."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

from engine.errors import unknown
from engine.game import Game
from engine.speedfrog.rules import Rules
from pipeline.inputs.models import known_keys, validate
from pipeline.inputs.text import plain_name

T = TypeVar("T")


def speedfrog_rules(options: Mapping[str, Any]) -> Rules:
    return _rule_set(Rules, options, seats="clans")


def _speedfrog(options: Mapping[str, Any]) -> Game:
    from engine.speedfrog.game import Speedfrog

    return Speedfrog(speedfrog_rules(options))


def _sudoku(options: Mapping[str, Any]) -> Game:
    from engine.sudoku.contest import Contest

    return _rule_set(Contest, options, seats="players")


# Each game is imported only when it is asked for.
GAMES: dict[str, Callable[[Mapping[str, Any]], Game]] = {"speedfrog": _speedfrog, "sudoku": _sudoku}


def make_game(name: str, options: Mapping[str, Any]) -> Game:
    """A game under the rule set that `options` name. Rules that are left out have their default."""
    if plain_name(name) not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[plain_name(name)](options)


def _rule_set(kind: type[T], options: Mapping[str, Any], seats: str) -> T:
    """`options` as the dataclass `kind`. `clans` and `players` both set its field `seats`."""
    named = {
        seats if plain_name(key) in ("clans", "players") else key: value for key, value in options.items()
    }
    given = known_keys(named, [field.name for field in fields(kind)], others_allowed=False)  # type: ignore[arg-type]
    return validate(kind, {key: plain_name(v) if isinstance(v, str) else v for key, v in given.items()})
