"""A tournament that is stored already: is this the same one, and what did it play?"""

import json
import logging
import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import BadInput
from engine.game import Bot
from engine.rng import derive
from engine.speedfrog.bots.levels import BuiltInBot
from pipeline.ccp.clocked import ClockedBot
from pipeline.ccp.introduction import answers_otherwise
from pipeline.ccp.outside import OutsideBot
from pipeline.store.games import readable_volumes, stored_numbers, volumes
from pipeline.store.reader import Reader
from pipeline.store.schemas import SEATS, TOURNAMENTS
from pipeline.store.store import Row, Store
from pipeline.tournament.plan import Plan

_UNSET = {"book": "none", "test": "none"}  # what a tournament had whose row lacks these keys
_VERSION = re.compile(r"@[0-9]+|,?weights=[0-9a-f]+")

log = logging.getLogger(__name__)


class OtherSettings(BadInput):
    """A tournament can be resumed or extended, but not changed."""


def stored_row(store: Store, name: str) -> Row | None:
    rows = Reader(store).read(TOURNAMENTS)
    return next(iter(rows.filter(pc.equal(rows["tournament"], name)).to_pylist()), None)


def defining(plan: Plan) -> dict[str, Any]:
    """All that decides a tournament's games, but for its seed."""
    settings = {"game": plan.game.name, **plan.game.options, "schedule": plan.schedule.kind}
    settings["bots"] = list(plan.names)
    settings["book"] = f"{len(plan.book)} openings ({derive('', *plan.book):x})" if plan.book else "none"
    settings["test"] = plan.test or "none"
    for number, (name, bot) in enumerate(zip(plan.names, plan.bots, strict=True)):
        settings[f"bot {name}" + " (B)" * (name in plan.names[:number])] = bot.identity
        if isinstance(bot, OutsideBot):
            settings |= {"timeout": bot.limits.timeout, "grace": bot.limits.grace}
    return settings


def differences(was: dict[str, Any], now: dict[str, Any]) -> dict[str, str]:
    # A key that only one side has is a later release's, or goes with a difference in the others.
    return {key: f"{key} was {was[key]}, now {now[key]}" for key in was if now.get(key, was[key]) != was[key]}


def resumed(store: Store, plan: Plan) -> Plan:
    """The plan with which to go on. If another tournament has its name, say how they differ."""
    _warn_of_changed_bots(store, plan)
    if not (row := stored_row(store, plan.name)):
        return plan
    was = _UNSET | json.loads(row["settings"])
    changes = differences(was, defining(plan))
    # After an upgrade, a built-in bot's old version is gone. A test would mix the two, but ratings do not.
    upgraded = [
        changes.pop(key)
        for name, bot in zip(plan.names, plan.bots, strict=True)
        if (key := f"bot {name}") in changes and not plan.test and _is_upgrade(was[key], bot)
    ]
    causes = list(changes.values())
    causes += [f"the rules were {row['pool']}"] * (not causes and row["pool"] != plan.game.pool)
    causes += ["the seed differs"] * (row["seed"] != plan.seed)
    if causes:
        raise OtherSettings(
            f"the tournament {plan.name!r} is stored with other settings: {'; '.join(causes)}. "
            "Use the stored settings to resume it, or choose another name"
        )
    for change in upgraded:
        log.warning("The %s: the new version plays the missing games, and is rated apart.", change)
    return plan


def answers_of(plan: Plan) -> dict[str, Sequence[str]]:
    return {bot.identity: bot.answers for bot in plan.bots if isinstance(bot, OutsideBot) and bot.answers}


def stored_seats(store: Store, name: str, columns: Sequence[str]) -> pa.Table:
    """Some columns of a stored tournament's seats, in order. If some of its games are lost, this raises."""
    wanted = list(dict.fromkeys(["match_id", *SEATS.key, *columns]))
    parts = [SEATS.schema.empty_table().select(wanted)]
    if stored_row(store, name) and sum(map(len, stored_numbers(store, name, begun=True))):
        for _, seats in readable_volumes(Reader(store), volumes(store), ["match_id"], wanted):
            parts.append(seats.filter(pc.equal(seats["tournament"], name)))
    return pa.concat_tables(parts).sort_by([("number", "ascending"), ("seat", "ascending")])


def _is_upgrade(was: str, bot: Bot) -> bool:
    """Whether the same built-in bot has another version now, or other shipped networks."""
    own = bot.bot if isinstance(bot, ClockedBot) else bot
    same_version = was.partition(":")[0] == bot.identity.partition(":")[0]
    has_own_weights = isinstance(own, BuiltInBot) and own.weights
    same_bot = _VERSION.sub("", was) == _VERSION.sub("", bot.identity)
    return same_bot and not (same_version and has_own_weights) and not isinstance(bot, OutsideBot)


def _warn_of_changed_bots(store: Store, plan: Plan) -> None:
    if not answers_of(plan):
        return
    rows = Reader(store).read(TOURNAMENTS, ["date", "tournament", "answers"]).drop_null()
    first: dict[str, tuple[str, list[str]]] = {}
    for row in rows.sort_by([("date", "descending"), ("tournament", "descending")]).to_pylist():
        first |= {
            identity: (row["tournament"], said) for identity, said in json.loads(row["answers"]).items()
        }
    for bot in plan.bots:
        if isinstance(bot, OutsideBot) and bot.identity in first:
            tournament, answers = first[bot.identity]
            if answers_otherwise(bot, answers):
                log.warning(
                    "The bot %r has changed: in test positions, it moves otherwise than in the tournament "
                    "%r. Both versions have the same identity, so they are rated as one bot. Give the new "
                    "version another name, or have it send another `id name` line.",
                    bot.name,
                    tournament,
                )
