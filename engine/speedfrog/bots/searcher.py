"""One move of a searching bot: which evaluation and which search suit the position."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np

from engine.game import Budget
from engine.rng import STRIDE, Rng
from engine.speedfrog.bots.levels import FULL_SIGHT, BuiltInBot
from engine.speedfrog.bots.nnue import network, network_file
from engine.speedfrog.bots.nnue.network_file import aligned
from engine.speedfrog.bots.search.alphabeta import FRAME, MAX_PLY, REDUCTIONS, alpha_beta
from engine.speedfrog.bots.search.candidates import FINE_MARGIN
from engine.speedfrog.bots.search.context import CONTEXT, NO_MOVE, UNLIMITED, start_search
from engine.speedfrog.bots.search.mcts import EDGE, TREE_SIZE, tree_search
from engine.speedfrog.bots.search.node import NODE
from engine.speedfrog.bots.search.race import BEAM, BEAM_NODES, DASH_HORIZON, RACE_HORIZON, race
from engine.speedfrog.bots.search.root_moves import BLOCKED, OPEN, restrict_root
from engine.speedfrog.bots.search.sides import is_close, is_race, set_up_root
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import MAX_MOVES, MOVE_BITS
from engine.speedfrog.referee import State
from engine.speedfrog.rules import MAX_ROUNDS, WARNING_ROUND

# A blocked game is mostly waiting: full searches change nothing, and would take most of a night's time. So a
# move gets few nodes until the last five rounds, which settle the remaining distances.
_CLOSING_ROUND, _WAITING_NODES = MAX_ROUNDS - 4, 2_000

# `big` rates moves more exactly, so a search can drop the poor ones sooner. These won in self-play.
_BIG_REDUCTIONS, _BIG_FINE_MARGIN = (84, 18), network.MOVE // 2

# In a duel, the mirrored view is free. Among more clans it costs places, so it only varies the opening.
_MIRRORED_ROUNDS = 4

_from_bytes = lru_cache(maxsize=8)(network_file.from_bytes)


class Searcher:
    """The memory that searches work in. Nothing in it carries over from one move to the next."""

    def __init__(self) -> None:
        self.context, self.beam = aligned(CONTEXT, 1)[0], aligned(BEAM, 1)[0]
        self.nodes, self.frames = aligned(NODE, BEAM_NODES), aligned(FRAME, MAX_PLY + 1)
        self.candidates = np.empty(MAX_MOVES, np.int64)
        self.context["reductions"], self.context["fine_margin"] = REDUCTIONS, FINE_MARGIN
        # Which search chose the last move.
        self.found_by: Literal["race", "tree", "alpha-beta"] = "alpha-beta"
        self.tree, self._root = aligned(EDGE, TREE_SIZE), self.nodes[0]

    def move(self, bot: BuiltInBot, match: Match, seed: int) -> int:
        """The bot's move for the clan whose turn it is."""
        state, ctx = match.state, self.context
        ctx["bias_row"] = network.bias_row(match.rules)
        ctx["reductions"], ctx["fine_margin"] = REDUCTIONS, FINE_MARGIN
        # The two views differ on close calls, which makes games vary.
        chance = Rng(seed + STRIDE * int(state[0]["turns"]))
        tie_break, ctx["mirrored"] = divmod(chance.below(2 << MOVE_BITS), 2)
        if match.rules.clans > 2 and match.round > _MIRRORED_ROUNDS:
            ctx["mirrored"] = 0
        start_search(state, ctx, self._root, *_limits(bot.budget), tie_break)
        standing = restrict_root(state, ctx, bot.sight, self.candidates)
        if standing == BLOCKED and match.round < _CLOSING_ROUND:
            ctx["max_nodes"] = min(ctx["max_nodes"], _WAITING_NODES)

        net, sprint = evaluations(bot, match)
        alone = is_race(state)
        # A beam does not keep to the root moves.
        if (alone or bot.method == "dash") and standing == OPEN and bot.sight == FULL_SIGHT:
            move = self._race(match, sprint, RACE_HORIZON if alone else DASH_HORIZON)
            if move != NO_MOVE:
                self.found_by = "race"
                return move
        rivals = set_up_root(state, ctx, net, self._root, alone)
        names = bot.networks(match.rules)
        big = names.close_game
        if rivals and standing == OPEN and big and net["learned"] and is_close(state, ctx, net, self._root):
            ctx["reductions"], ctx["fine_margin"] = _BIG_REDUCTIONS, _BIG_FINE_MARGIN
            set_up_root(state, ctx, net := _learned(bot, big), self._root, alone)
        # The tree evaluates every clan, and a race has set up only the mover.
        by_tree = (bot.method == "mcts" and not alone) or (bot.method == "best" and rivals.bit_count() > 1)
        if by_tree and match.round < WARNING_ROUND:  # it does not know the round limit
            self.found_by = "tree"
            nets = net, _learned(bot, names.rivals) if names.rivals and net["learned"] else net
            return tree_search(state, ctx, nets, nets[1] is not net, self.nodes, self.tree, self.candidates)
        self.found_by = "alpha-beta"
        return alpha_beta(ctx, net, self.nodes, self.frames, match.to_move, rivals, _plies_left(state))

    def _race(self, match: Match, net: Any, horizon: int) -> int:
        set_up_root(match.state, self.context, net, self._root, True)
        horizon = min(horizon, MAX_ROUNDS + 1 - match.round)
        return race(self.context, net, self.nodes, self.beam, self.candidates, match.to_move, horizon)


def _limits(budget: Budget) -> tuple[int, int]:
    """The nodes and nanoseconds for this move."""
    return min(budget.nodes or UNLIMITED, UNLIMITED), min(10**6 * (budget.movetime or UNLIMITED), UNLIMITED)


def evaluations(bot: BuiltInBot, match: Match) -> tuple[Any, Any]:
    """The NNUE to search with, and the one for running home."""
    rules, names = match.rules, bot.networks(match.rules)
    # The networks know full clans only, and only `sprint` knows a clan alone.
    full = all(len(clan) == rules.frogs for clan in match.first.clans)
    if match.round >= WARNING_ROUND:
        net = network.by_remaining_distance(rules)[0]
    elif bot.learned and full and (rules.clans > 1 or names.search == "duel"):
        return _learned(bot, names.search), _learned(bot, names.race)
    else:
        net = network.untrained(rules)[0]
    return net, net


def _learned(bot: BuiltInBot, name: str) -> Any:
    own = dict(bot.weights).get(name)
    return (_from_bytes(own) if own else network_file.shipped(name))[0]


def _plies_left(state: State) -> int:
    """Until the round limit. In the last round, rivals that have had their turn cannot reply."""
    game = state[0]
    closes_round = (game["to_move"] + 1) % game["clans"] == game["starter"]
    return int(2 * (MAX_ROUNDS + 1 - game["round"]) - closes_round)
