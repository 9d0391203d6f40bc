"""What tables call a bot. Under `--nodes 500`, `easy` is another bot than usual, so its label says so."""

import re
from contextlib import suppress
from dataclasses import replace

from engine.errors import BadInput
from engine.game import BotSpec
from pipeline.games.registry import make_game
from pipeline.rating.pools import Pool

# An outside bot's version is a hash of eight digits, and it has no usual budget.
_BUILT_IN = re.compile(r"(?P<name>[^@]+)@[0-9]{1,7}:(?P<options>.+)")


def shown_name(game: str, name: str, identity: str) -> str:
    """The name as it was typed, with each setting that differs from the built-in bot's own."""
    if found := _BUILT_IN.fullmatch(identity):
        with suppress(BadInput):  # the store may know a game or a bot that this release does not
            usual = make_game(game, {}).bot(BotSpec(found["name"])).identity.partition(":")[2].split(",")
            changed = [
                option
                for option in found["options"].split(",")
                if option not in usual and (key := option.partition("=")[0]) != "weights"
                if f"{key}=" not in name.lower().replace(" ", "")
            ]
            return name + ("," if ":" in name else ":") + ",".join(changed) if changed else name
    return name


def with_shown_names(pool: Pool) -> Pool:
    rows = [row._replace(bot=shown_name(pool.game, row.bot, row.identity)) for row in pool.standings]
    return replace(pool, standings=rows)
