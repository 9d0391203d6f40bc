"""One move of a searching bot: which evaluation and which search suit the position."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from time import monotonic_ns
from typing import Any

import numpy as np

from engine.game import Budget
from engine.rng import STRIDE, Rng
from engine.speedfrog.bots import network, network_file
from engine.speedfrog.bots.alphabeta import FRAME, MAX_PLY, PRUNING, deepen
from engine.speedfrog.bots.candidates import ANY_RETREAT, MARGIN, rate_moves, ratings
from engine.speedfrog.bots.levels import Bot
from engine.speedfrog.bots.mcts import BRANCH, TREE_SIZE, grow
from engine.speedfrog.bots.mind import MIND, UNLIMITED, Mind, take_up
from engine.speedfrog.bots.network import MOVE
from engine.speedfrog.bots.network_file import aligned
from engine.speedfrog.bots.node import NODE, advance
from engine.speedfrog.bots.race import BEAM, DASH_HORIZON, NO_WAY, NODES_NEEDED, RACE_HORIZON, race
from engine.speedfrog.bots.sides import has_clear_run, watch
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import MAX_MOVES
from engine.speedfrog.referee import State
from engine.speedfrog.rules import MAX_ROUNDS, WARNING_ROUND

# A rival is outclassed once it is this far behind, and has fallen back by this much a round.
_DASH_LEAD, _DASH_LEAD_A_ROUND = 2 * MOVE, MOVE // 10
_DASH_SLACK = MOVE // 2  # by which a dash may let the lead fall below that
_FORESIGHT = 12  # moves, for which a dash expects such a rival just to run
# A blocked game is mostly waiting, so until its last rounds a move gets few nodes.
_CLOSING_ROUND, _WAITING_NODES = MAX_ROUNDS - 4, 2_000

_from_bytes = lru_cache(maxsize=8)(network_file.from_bytes)


class Searcher:
    """The memory that searches work in. Nothing in it carries over from one move to the next."""

    def __init__(self) -> None:
        self.mind, self.beam = aligned(MIND, 1)[0], aligned(BEAM, 1)[0]
        self.nodes, self.frames = aligned(NODE, NODES_NEEDED), aligned(FRAME, MAX_PLY + 1)
        self.candidates = np.empty(MAX_MOVES, np.int64)
        self.mind["pruning"], self.mind["margin"] = PRUNING, MARGIN
        self._tree, self._root = aligned(BRANCH, TREE_SIZE), self.nodes[0]

    def move(self, bot: Bot, match: Match, seed: int) -> int:
        """The bot's move for the clan whose turn it is."""
        state, mind = match.state, self.mind
        mind["bias_row"] = network.bias_row(match.rules)
        salt = Rng(seed + STRIDE * int(state[0]["turns"])).below(1 << 16)
        take_up(state, mind, self._root, *_allowance(bot.budget, match), salt)

        net, sprint = _evaluations(bot, match)
        alone, move = has_clear_run(state), NO_WAY
        if alone:
            move = self._race(match, net if sprint is None else sprint, RACE_HORIZON)
        elif bot.method == "dash":
            move = self._race(match, net if sprint is None else sprint, DASH_HORIZON)
        elif sprint is not None:
            move = self._dash(match, net, sprint)
        if move != NO_WAY:
            return move
        rivals = watch(state, mind, net, self._root, alone)
        by_tree = bot.method == "mcts" or (bot.method == "best" and rivals.bit_count() > 1)
        if by_tree and match.round < WARNING_ROUND:  # it does not know the round limit
            return grow(state, mind, net, self.nodes, self._tree, self.candidates)
        return deepen(mind, net, self.nodes, self.frames, match.to_move, rivals, _plies_left(state))

    def _race(self, match: Match, net: Any, horizon: int) -> int:
        watch(match.state, self.mind, net, self._root, True)
        horizon = min(horizon, MAX_ROUNDS + 1 - match.round)
        return race(self.mind, net, self.nodes, self.beam, self.candidates, match.to_move, horizon)

    def _dash(self, match: Match, net: Any, sprint: Any) -> int:
        """Against an outclassed rival, stop hindering it and make for home, if that keeps the lead."""
        mind, lead = self.mind, max(_DASH_LEAD, _DASH_LEAD_A_ROUND * match.round)
        watch(match.state, mind, net, self._root, False)
        n = rate_moves(mind, net, self._root, match.to_move, ANY_RETREAT, self.candidates)
        leads = ratings(mind, self.candidates[:n])
        if max(leads.values()) < lead:
            return NO_WAY
        mind["runner"] = 1 - match.to_move
        with _half_the_budget(mind):
            move = self._race(match, sprint, _FORESIGHT)
        least = lead - _DASH_SLACK
        return move if leads.get(move, 0) >= least and self._lead_after(match, net, move) >= least else NO_WAY

    def _lead_after(self, match: Match, net: Any, move: int) -> int:
        """What is left of the lead if the rival does not just run, but finds its best reply to a move."""
        mind, own = self.mind, match.to_move
        watch(match.state, mind, net, self._root, False)
        advance(mind, net, self._root, self.nodes[1], own, move)
        with _half_the_budget(mind):
            deepen(mind, net, self.nodes[1:], self.frames, 1 - own, 1 << own, MAX_PLY)
        return -int(self.frames[0]["verdict"])


def _allowance(budget: Budget, match: Match) -> tuple[int, int]:
    """The nodes and nanoseconds for this move."""
    waiting = network.LATE_ROUND[match.rules.jumps] <= match.round < _CLOSING_ROUND
    nodes = min(budget.nodes or UNLIMITED, _WAITING_NODES if waiting else UNLIMITED)
    return nodes, min(10**6 * (budget.movetime or UNLIMITED), UNLIMITED)


@contextmanager
def _half_the_budget(mind: Mind) -> Iterator[None]:
    """Half of what is left of it."""
    max_nodes, deadline = mind["max_nodes"], mind["deadline"]
    mind["max_nodes"] = (mind["nodes"] + max_nodes) // 2
    if deadline != UNLIMITED:
        mind["deadline"] = (monotonic_ns() + deadline) // 2
    yield
    mind["max_nodes"], mind["deadline"] = max_nodes, deadline


def _evaluations(bot: Bot, match: Match) -> tuple[Any, Any]:
    """The network to search with, and the one for running home if the rules have one of its own."""
    rules = match.rules
    if match.round >= WARNING_ROUND:
        return network.by_remaining_distance(rules)[0], None
    family = network.family_of(rules)
    # The networks know full clans only, and only `sprint` knows a clan alone.
    full = all(len(clan) == rules.frogs for clan in match.first.clans)
    known = full and (rules.clans > 1 or family == "duel")
    if not (bot.learned and known and match.round < network.LATE_ROUND[rules.jumps]):
        return network.untrained(rules)[0], None
    return _learned(bot, family), _learned(bot, "sprint") if family == "duel" else None


def _learned(bot: Bot, name: str) -> Any:
    own = dict(bot.weights).get(name)
    return (_from_bytes(own) if own else network_file.shipped(name))[0]


def _plies_left(state: State) -> int:
    """Until the round limit. In the last round, rivals that have had their turn cannot reply."""
    game = state[0]
    closes_round = (game["to_move"] + 1) % game["clans"] == game["starter"]
    return int(2 * (MAX_ROUNDS + 1 - game["round"]) - closes_round)
