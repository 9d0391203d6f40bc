"""What a built-in bot says of the search that it has just made."""

from typing import NamedTuple

from engine.speedfrog.analysis.chances import lead
from engine.speedfrog.analysis.readout import read_search
from engine.speedfrog.bitboard import SPOT
from engine.speedfrog.bots.levels import BuiltInBot
from engine.speedfrog.bots.play import searcher
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import pack_move
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position


class SearchInfo(NamedTuple):
    nodes: int
    score: float  # the mover's lead in moves, by the bot's own evaluation
    line: tuple[Move, ...]


def last_search(bot: BuiltInBot, position: Position, round: int, move: Move) -> SearchInfo | None:
    """Call it right after `choose` gave this move. A pass, or a bot that does not search, gives None."""
    match = Match(position, round)
    if not bot.budget or not move or match.over:
        return None
    nodes = int(searcher().context["nodes"])
    forecast = read_search(bot, match, pack_move(int(SPOT[move[0]]), int(SPOT[move[-1]])))
    return SearchInfo(nodes, lead(match, forecast, position.to_move), forecast.line)
