"""Built-in bots at play: on a game in progress, or for one move in any position."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from time import thread_time

import numpy as np

from engine.game import Budget, Turns
from engine.speedfrog.board import check_pads
from engine.speedfrog.bots.levels import BuiltInBot
from engine.speedfrog.bots.playout import GREEDY, OTHER, RANDOM, pack_policies, play_out, unpack_turns
from engine.speedfrog.bots.searcher import Searcher
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import MAX_MOVES
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.referee import MAX_TURNS, PLAYING, take_turn
from engine.speedfrog.rules import MAX_ROUNDS, Rules

_POLICIES = {"random": RANDOM, "greedy": GREEDY}
_SEED_BITS = 2**63 - 1


class _Scratch(threading.local):
    """Each thread's own memory."""

    def __init__(self) -> None:
        self.moves = np.empty(MAX_MOVES, np.uint16)
        self.searcher = Searcher()


_scratch = _Scratch()


def play_on(match: Match, bots: Sequence[BuiltInBot | None], seed: int) -> list[float]:
    """Play until the game is over or a clan without a bot is to move. Return each clan's CPU seconds."""
    seconds = [0.0] * len(bots)
    seed &= _SEED_BITS
    while not match.over and (bot := bots[clan := match.to_move]):
        began = thread_time()
        if bot.method in _POLICIES:
            # Reading the clock takes longer than such a turn, so clans share the time by their turns.
            taken = play_out(match.state, _policies(bots), seed, MAX_TURNS, _scratch.moves)
            turns = unpack_turns(taken, len(bots))
            each = (thread_time() - began) / sum(turns)
            for clan, count in enumerate(turns):
                seconds[clan] += each * count
        else:
            take_turn(match.state, _scratch.searcher.move(bot, match, seed))
            seconds[clan] += thread_time() - began
    return seconds


def choose(
    bot: BuiltInBot, position: Position, seed: int = 0, round: int = 1, history: Sequence[Sequence[int]] = ()
) -> Move:
    """The bot's move with its path. A clan that is home already, or has no move, passes.

    `history` holds the moves that led to the position, oldest first. Those of other clans may be left out.
    """
    clan, rules = position.to_move, position.rules
    match = Match(position, min(round, MAX_ROUNDS))
    if match.has_finished(clan):
        return ()
    match.state["end"] = PLAYING  # a clan may ask for a move although its rivals have finished
    match.state["to_move"] = clan
    _log(match, history[1 - MAX_TURNS :])
    if bot.method in _POLICIES:
        play_out(match.state, _policies([bot] * rules.clans), seed & _SEED_BITS, 1, _scratch.moves)
    else:
        take_turn(match.state, _scratch.searcher.move(bot, match, seed & _SEED_BITS))
    return match.moves[-1]


def _log(match: Match, history: Sequence[Sequence[int]]) -> None:
    """Enter earlier moves in a match's log, where the searches read them."""
    if not history:
        return
    for pad in {pad for move in history for pad in move}:
        check_pads([pad])
    game, turns = match.state[0], Turns.of([(move[0], move[-1]) if len(move) else () for move in history])
    game["logged"], game["turns"] = len(turns.numbers), len(turns.lengths)
    game["paths"][: game["logged"]] = list(turns.numbers)
    game["path_lengths"][: game["turns"]] = list(turns.lengths)


def warm_up(bots: Iterable[BuiltInBot | None]) -> None:
    """Compile or load what these bots need, so that their first move is not late."""
    # No rival, one rival and several: each can call for another search.
    positions = [Position.start(Rules(clans)) for clans in (1, 2, 3)]
    for bot in {replace(bot, budget=Budget(nodes=100)) for bot in bots if bot}:
        for position in positions:
            choose(bot, position)


def searcher() -> Searcher:
    """This thread's searcher, which holds what its last search found."""
    return _scratch.searcher


def nodes_searched() -> int:
    """How many nodes this thread's last search took."""
    return int(_scratch.searcher.context["nodes"])


def _policies(bots: Sequence[BuiltInBot | None]) -> int:
    return pack_policies([_POLICIES.get(bot.method, OTHER) if bot else OTHER for bot in bots])
