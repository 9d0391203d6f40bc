"""From settings to a plan. Whatever can be refused is refused here, before the first game."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from engine.game import Budget
from engine.speedfrog.bots.levels import BuiltInBot
from pipeline.ccp.clocked import ClockedBot
from pipeline.games.book import read_book
from pipeline.games.registry import make_game
from pipeline.settings import MatchSettings
from pipeline.tournament.plan import Plan
from pipeline.tournament.watch import check_log_folder

log = logging.getLogger(__name__)


def make_plan(
    name: str, bots: Sequence[str], asked: MatchSettings, seed: str | None, schedule: str = "round_robin"
) -> Plan:
    """This starts no program, and writes nothing."""
    game = make_game(asked.game, asked.rules)
    plan = Plan.of(name, game, bots, asked, seed or "", schedule)
    return replace(plan, book=read_book(asked.book, game)) if asked.book else plan


def prepared(plan: Plan) -> Plan:
    plan = plan.introduced()
    check_log_folder(plan)
    _warn_of_alike(plan)
    return plan


def _warn_of_alike(plan: Plan) -> None:
    """Some built-in bots differ only in their budget, so one budget for all makes them the same bot."""
    groups: dict[object, dict[str, str]] = defaultdict(dict)  # names by identity
    for name, bot in zip(plan.names, plan.bots, strict=True):
        on_clock = isinstance(bot, ClockedBot)
        own = replace(bot.bot, budget=Budget()) if isinstance(bot, ClockedBot) else bot
        if isinstance(own, BuiltInBot):
            plain = replace(own, name="", versions=(0, 0), other_sight=False, seated=False)
            networks = own.networks(own.rules) if own.learned and own.rules else None
            groups[plain, networks, on_clock][bot.identity] = name
    for names in groups.values():
        if len(names) > 1:
            log.warning(
                "The bots %s play alike: they differ only in their budgets, and here they get the same one."
                " Give a budget to single bots instead, as in strong:nodes=5000.",
                " and ".join(names.values()),
            )
