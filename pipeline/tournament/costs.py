"""What games cost in nominal CPU seconds: reckoned from budgets, so that every machine reckons alike.

The rates are those of the machine in docs/benchmarks.md. Changing one changes which games a ladder plays.
"""

from typing import NamedTuple

from engine.game import Bot, Budget
from engine.speedfrog.bots.levels import BuiltInBot
from pipeline.ccp.clocked import ClockedBot
from pipeline.ccp.outside import OutsideBot

TYPICAL_MOVES = 50  # of one side, until a bot's own games tell

_SEAT = 0.005  # more than storing and rating take, so that the quickest bots do not fill the store
_PROCESS, _ANSWER = 0.05, 0.0005  # to start an outside bot, and to ask it for a move
_SEARCH = 50e-6  # to set up a search
_LEARNED_NODE, _PLAIN_NODE = 1.7e-6, 0.4e-6  # an outside bot's nodes are taken for learned ones
_CROWD_NODE = 1.2e-6  # a learned one among more than two clans


class Cost(NamedTuple):
    game: float
    move: float


def cost_of(bot: Bot) -> Cost:
    if isinstance(bot, ClockedBot):
        return Cost(_SEAT + bot.control.seconds, bot.control.gain)
    if isinstance(bot, OutsideBot):
        clock, increment = (bot.control.seconds, bot.control.gain) if bot.control else (0.0, 0.0)
        return Cost(_SEAT + _PROCESS + clock, _ANSWER + increment + _seconds(bot.budget, _LEARNED_NODE))
    if isinstance(bot, BuiltInBot) and bot.budget:
        learned = _CROWD_NODE if bot.rules and bot.rules.clans > 2 else _LEARNED_NODE
        return Cost(_SEAT, _SEARCH + _seconds(bot.budget, learned if bot.learned else _PLAIN_NODE))
    return Cost(_SEAT, 0.0)


def _seconds(budget: Budget, node: float) -> float:
    return budget.movetime / 1000 if budget.movetime else node * (budget.nodes or 0)
