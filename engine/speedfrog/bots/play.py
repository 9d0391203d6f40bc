"""Built-in bots at play: on a game in progress, or for one move in any position."""

import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from time import thread_time

import numpy as np

from engine.game import Budget
from engine.rng import STRIDE, Rng
from engine.speedfrog.bots import network
from engine.speedfrog.bots.levels import Bot
from engine.speedfrog.bots.mind import UNLIMITED
from engine.speedfrog.bots.quick import GREEDY, OTHER, RANDOM, play_quickly
from engine.speedfrog.bots.think import Room, think
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import MAX_MOVES
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.referee import MAX_TURNS, take_turn
from engine.speedfrog.rules import MAX_ROUNDS, WARNING_ROUND

_QUICK = {"random": RANDOM, "greedy": GREEDY}
_SEED_BITS = 2**63 - 1
# By the rule for jumps: a game that gets this far is blocked, which self-play teaches little about.
_LATE_ROUND = {"chain": 70, "single": 120}


class _Scratch(threading.local):
    """Each thread's own memory."""

    def __init__(self) -> None:
        self.moves = np.empty(MAX_MOVES, np.uint16)
        self.room = Room.empty()


_scratch = _Scratch()
_from_bytes = lru_cache(maxsize=8)(network.from_bytes)


def play_on(match: Match, bots: Sequence[Bot | None], seed: int) -> list[float]:
    """Play until the game is over or a clan without a bot is to move. Return each clan's CPU seconds."""
    seconds = [0.0] * len(bots)
    methods = _quick_methods(bots)
    seed &= _SEED_BITS
    while not match.over and (bot := bots[clan := match.to_move]):
        began = thread_time()
        if bot.method in _QUICK:
            # Reading the clock takes longer than such a turn, so clans share the time by their turns.
            taken = play_quickly(match.state, methods, seed, MAX_TURNS, _scratch.moves).to_bytes(6, "little")
            each = (thread_time() - began) / sum(taken)
            seconds = [used + each * turns for used, turns in zip(seconds, taken, strict=False)]
        else:
            take_turn(match.state, _search(bot, match, seed))
            seconds[clan] += thread_time() - began
    return seconds


def choose(bot: Bot, position: Position, seed: int = 0, round: int = 1) -> Move:
    """The bot's move with its path. A clan that is home already, or has no move, passes."""
    clan, rules = position.to_move, position.rules
    if rules.goal_of(clan).issuperset(position.clans[clan]):
        return ()
    match = Match(position, min(round, MAX_ROUNDS))
    match.state["end"] = 0  # a clan may ask for a move although its rivals have finished
    match.state["to_move"] = clan
    if bot.method in _QUICK:
        play_quickly(match.state, _quick_methods([bot] * rules.clans), seed & _SEED_BITS, 1, _scratch.moves)
    else:
        take_turn(match.state, _search(bot, match, seed & _SEED_BITS))
    return match.moves[0]


def warm_up(bots: Iterable[Bot | None]) -> None:
    """Compile or load what these bots need, so that their first move is not late."""
    for method in {bot.method for bot in bots if bot}:
        choose(Bot(method, method, Budget(nodes=1)), Position.start())


def nodes_searched() -> int:
    """How many nodes this thread's last search took."""
    return int(_scratch.room.mind["nodes"][0])


def _quick_methods(bots: Sequence[Bot | None]) -> int:
    methods = 0
    for bot in reversed(bots):
        methods = methods << 2 | (_QUICK.get(bot.method, OTHER) if bot else OTHER)
    return methods


def _search(bot: Bot, match: Match, seed: int) -> int:
    room, budget = _scratch.room, bot.budget
    room.mind["bias_row"] = network.bias_row(match.rules)
    max_nodes = min(budget.nodes or UNLIMITED, UNLIMITED)
    nanoseconds = min(budget.movetime * 10**6, UNLIMITED) if budget.movetime else UNLIMITED
    chance = Rng(seed + STRIDE * int(match.state["turns"][0])).word() & _SEED_BITS
    return think(match.state, _evaluation(bot, match), room, max_nodes, nanoseconds, chance)


def _evaluation(bot: Bot, match: Match) -> network.Network:
    rules = match.rules
    if match.round >= WARNING_ROUND:
        return network.by_remaining_distance(rules)
    # The networks know full clans only.
    full = all(len(clan) == rules.frogs for clan in match.first.clans)
    if not (bot.learned and full and match.round < _LATE_ROUND[rules.jumps]):
        return network.untrained(rules)
    return _from_bytes(bot.weights) if bot.weights else network.shipped(network.family_of(rules))
