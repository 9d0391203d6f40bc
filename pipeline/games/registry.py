"""The games. A new one is a package with a `Plugin`, and one more line here."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib import import_module
from typing import Any

from engine.errors import unknown
from engine.game import Game
from pipeline.games.plugin import Daily, Plugin, RowCheck
from pipeline.inputs.text import plain_name
from pipeline.store.schemas import ROOMS, SOLOS, YEARLY, Table

# Each game's name, and the module that holds its `PLUGIN`. Pages and lists keep this order.
GAMES = {
    "speedfrog": "pipeline.games.speedfrog.plugin",
    "sudoku": "pipeline.games.sudoku.plugin",
}


def plugin(name: str) -> Plugin:
    if plain_name(name) not in GAMES:
        raise unknown("game", name, GAMES)
    return import_module(GAMES[plain_name(name)]).PLUGIN


def make_game(name: str, options: Mapping[str, Any]) -> Game:
    return plugin(name).game(options)


@lru_cache(maxsize=256)
def stored_game(name: str, rules: str) -> Game:
    """From the columns `game` and `rules`."""
    return make_game(name, json.loads(rules))


def dailies(tracks: Iterable[str] = ()) -> list[Daily]:
    """Each game's own, and then these tracks."""
    own = [daily for name in GAMES if (daily := plugin(name).daily)]
    return own + [track for name in tracks for daily in own if (track := daily.track(name))]


def daily_tables() -> list[Table]:
    """Those of the daily puzzles. A game's tracks share one table, whatever their names."""
    return [daily.table for daily in dailies(["any"])]


def yearly_tables() -> list[Table]:
    """Every table but those of the tournaments' games."""
    return [*game_tables(), *YEARLY, SOLOS, ROOMS]


def game_tables() -> dict[Table, RowCheck]:
    return {table: check for name in GAMES for table, check in plugin(name).tables().items()}
