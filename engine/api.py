"""Speedfrog for notebooks and scripts. These names stay as they are; docs/python.md is the manual."""

from engine.errors import BadInput, IllegalMove, NotationError
from engine.game import BotSpec, Budget
from engine.speedfrog.analysis.lines import AnalysedMove, analyse
from engine.speedfrog.bots.levels import BuiltInBot, make_bot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.match import Match
from engine.speedfrog.mover import hops
from engine.speedfrog.notation import Move, format_move, parse_move
from engine.speedfrog.perft import perft
from engine.speedfrog.position import Position
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from engine.speedfrog.puzzle.solver.solution import Solution
from engine.speedfrog.puzzle.solver.solve import solve
from engine.speedfrog.rules import Rules
from engine.speedfrog.scoring import Outcome

__all__ = [
    "AnalysedMove",
    "BadInput",
    "Challenge",
    "IllegalMove",
    "Match",
    "Move",
    "NotationError",
    "Outcome",
    "Position",
    "Puzzle",
    "Rules",
    "Solution",
    "analyse",
    "bot",
    "choose",
    "format_move",
    "hops",
    "parse_move",
    "perft",
    "solve",
]


def bot(name: str, *, nodes: int | None = None, movetime: int | None = None) -> BuiltInBot:
    """A built-in bot for `choose`: at its own level, or with nodes or milliseconds for each move."""
    budgets = [amount for amount in (nodes, movetime) if amount is not None]
    if len(budgets) > 1 or any(amount < 1 for amount in budgets):
        raise BadInput("give either nodes or movetime, with a value of at least 1")
    return make_bot(BotSpec(name, Budget(nodes, movetime)))
