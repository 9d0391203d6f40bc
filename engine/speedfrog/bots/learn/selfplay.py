"""Games to learn from: the searcher against itself, with some random moves so that it sees poor positions."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array, random_below
from engine.jit import inlined, kernel
from engine.rng import Rng
from engine.speedfrog.bitboard import PAD, load
from engine.speedfrog.bots.nnue.network import bias_row
from engine.speedfrog.bots.nnue.network_file import Network
from engine.speedfrog.bots.search.alphabeta import MAX_PLY, alpha_beta
from engine.speedfrog.bots.search.context import NO_MOVE, UNLIMITED, start_search
from engine.speedfrog.bots.search.node import make_move, refresh
from engine.speedfrog.bots.search.race import DASH_HORIZON, RACE_HORIZON, race
from engine.speedfrog.bots.search.sides import is_race, set_weights
from engine.speedfrog.bots.searcher import Searcher
from engine.speedfrog.bots.tip_distance import POINT_OF, TO_TIP
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import MOVE_BITS, PASS, destination_of, list_moves, origin_of
from engine.speedfrog.position import Position
from engine.speedfrog.referee import FINISHED, PLAYING, State, begin, is_home, take_turn
from engine.speedfrog.rules import Rules

# The columns of a turn. In a pass, origin and destination are the same.
CLAN, ORIGIN, DESTINATION, EXPLORED = range(4)


class Exploration(NamedTuple):
    """Drawn for each game: its random rounds, and each clan's chance of a random move after them."""

    opening_rounds: tuple[int, ...]
    epsilon_percent: tuple[int, ...]


# Most clans explore little, since no target looks past a random move. A few explore much, so that the NNUE
# also learns games with a large lead.
BROAD = Exploration((0, 1, 1, 3, 3, 5), (2, 2, 4, 4, 8, 8, 12, 30))
# Games like those of two strong bots. With fewer random moves still, it forgets why poor moves are poor.
NARROW = Exploration((1, 2, 2, 3, 3, 4), (0, 0, 1, 1, 2, 2, 4, 8))
# By the rule for jumps. Self-play gives up a game that gets this far, as open ones end well before.
_LAST_ROUND = {"chain": 70, "single": 120}


@dataclass(frozen=True)
class SelfPlayGames:
    """Games from the start under one rule set. Game `n` has the turns from `ends[n]` to `ends[n + 1]`."""

    rules: Rules
    turns: Array
    ends: Array

    def __len__(self) -> int:
        return len(self.ends) - 1


def self_play(
    rules: Rules,
    network: Network,
    nodes: int,
    dash: bool,
    games: int,
    seed: int,
    exploration: Exploration = BROAD,
    rivals: Network | None = None,
) -> SelfPlayGames:
    """Games at `nodes` a move. With `dash`, each clan only makes for home and hinders nobody.

    With `rivals`, only one clan plays with `network`, another in each game. The rest play with `rivals`.
    Every clan plays on until it is home, even the last, so that each has a number of moves to learn.
    """
    searcher, rng, last_round = Searcher(), Rng(seed), _LAST_ROUND[rules.jumps]
    searcher.context["bias_row"] = bias_row(rules)
    memory = searcher.context, searcher.frames, searcher.beam, searcher.candidates
    players = (network[0], searcher.nodes), ((network if rivals is None else rivals)[0], Searcher().nodes)
    turns, ends = np.empty((games * rules.clans * last_round, 4), np.uint8), np.zeros(games + 1, np.int64)
    starts = [Position.start(rules, clan) for clan in range(rules.clans)]
    rounds, percents = exploration
    for n in range(games):
        state, chance = Match(starts[rng.below(rules.clans)]).state, np.array([rng.word()], np.uint64)
        opening = rounds[rng.below(len(rounds))]
        epsilons = np.array([percents[rng.below(len(percents))] for _ in starts])
        seats = np.array([rivals is not None and c != n % rules.clans for c in range(rules.clans)], np.int64)
        rest = turns[ends[n] :]
        _play(state, players, seats, memory, nodes, dash, opening, last_round, epsilons, chance, rest)
        ends[n + 1] = ends[n] + state[0]["turns"]
    return SelfPlayGames(rules, turns[: ends[-1]].copy(), ends)


@kernel
def _play(
    state: State,
    players: tuple[Any, ...],
    seats: Array,
    memory: tuple[Any, ...],
    budget: int,
    dash: bool,
    opening: int,
    last_round: int,
    epsilons: Array,
    rng: Array,
    turns: Array,
) -> None:
    """A player is a network with the nodes that it searches in. `seats` says which one each clan has."""
    game = state[0]
    # Cast, or Numba would compile the searches once more for these two constants.
    no_deadline, plies = int(np.int64(UNLIMITED)), int(np.int64(MAX_PLY))
    ctx, frames, beam, candidates = memory
    current = 0  # a bit for each player whose root has the accumulators of all clans for the game's position
    while game["end"] == PLAYING and game["round"] < last_round:
        clan, turn = game["to_move"], turns[game["turns"]]
        explored = game["round"] <= opening or random_below(rng, 100) < epsilons[clan]
        if explored:
            move = _any_onward_move(state, rng, ctx["moves"])
        else:
            net, nodes = players[seats[clan]]
            start_search(state, ctx, nodes[0], budget, no_deadline, random_below(rng, 1 << MOVE_BITS))
            alone, move = is_race(state) or dash, NO_MOVE
            rivals = set_weights(game, ctx, clan, alone)
            if alone or not current >> seats[clan] & 1:
                refresh(ctx, net, nodes[0])
            current = 0 if alone else current | 1 << seats[clan]
            if alone:
                move = race(ctx, net, nodes, beam, candidates, clan, DASH_HORIZON if dash else RACE_HORIZON)
            if move == NO_MOVE:
                move = alpha_beta(ctx, net, nodes, frames, clan, rivals, plies)
        turn[CLAN], turn[EXPLORED] = clan, explored
        turn[ORIGIN], turn[DESTINATION] = PAD[origin_of(move)], PAD[destination_of(move)]
        take_turn(state, move)
        for player, (net, nodes) in enumerate(players):
            if current >> player & 1:
                make_move(ctx, net, nodes[0], nodes[0], clan, move)
        if game["end"] == FINISHED and not _all_home(state):
            game["end"] = PLAYING
            begin(state)


@inlined
def _any_onward_move(state: State, rng: Array, moves: Array) -> int:
    """A random move, which loses no ground unless a few tries find no such move."""
    game = state[0]
    clan = game["to_move"]
    own, occupied, goal = load(game["frogs"], clan), load(game["occupied"], 0), load(game["goals"], clan)
    n = list_moves(own, occupied, goal, game["strict"], game["chain"], moves)
    to_tip, move = TO_TIP[POINT_OF[game["clans"], clan]], PASS
    for _ in range(4 if n else 0):
        move = moves[random_below(rng, n)]
        if to_tip[destination_of(move)] <= to_tip[origin_of(move)]:
            break
    return move


@inlined
def _all_home(state: State) -> bool:
    home = 0
    for clan in range(state[0]["clans"]):
        home += is_home(state[0], clan)
    return home == state[0]["clans"]
