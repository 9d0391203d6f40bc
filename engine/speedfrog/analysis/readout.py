"""Reading what a search has left in its memory: its best line, and how many moves each clan still needs."""

from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog import referee
from engine.speedfrog.bots.levels import BuiltInBot
from engine.speedfrog.bots.nnue.network import MOVE, bias_row
from engine.speedfrog.bots.play import searcher
from engine.speedfrog.bots.search import table
from engine.speedfrog.bots.search.alphabeta import MAX_PLY
from engine.speedfrog.bots.search.candidates import TURN_MASK, clan_of, move_of, pack_candidate
from engine.speedfrog.bots.search.context import UNLIMITED, WIN, Context, start_search
from engine.speedfrog.bots.search.node import child_key, make_move, moves_needed
from engine.speedfrog.bots.search.sides import set_up_root
from engine.speedfrog.bots.searcher import evaluations
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import PASS, destination_of, origin_of
from engine.speedfrog.notation import Move

# A branch of the tree that has less than this share of the average is not followed any further.
_LEAST_SHARE = 0.01


class Forecast(NamedTuple):
    """How a game is likely to go on from a position."""

    needs: tuple[float, ...]  # the moves that each clan still needs, and 0 for a clan that is out of the game
    line: tuple[Move, ...] = ()  # the best play for all clans, in the order of their turns
    solved: bool = False  # whether `needs` says for certain who finishes first


def read_search(bot: BuiltInBot, match: Match, move: int) -> Forecast:
    """The forecast of this thread's last search, in which `bot` chose `move`. Call it once, right after."""
    memory, clan = searcher(), match.to_move
    ctx, turns = memory.context, np.empty(MAX_PLY, np.int64)
    turns[0], count = pack_candidate(ctx, 0, clan, move), 1
    # A move that finishes is played at once, and the tree is then still that of an earlier search.
    referee.take_turn((after := match.copy()).state, move)
    searched = memory.found_by == "tree" and not after.has_finished(clan)
    if searched and (edge := _edge_of(memory.tree, turns[0])):
        count = _tree_line(memory.tree, edge, turns)
        net, needs = _set_up(bot, match), np.zeros(match.rules.clans)
        stack = np.empty((MAX_PLY + 1, 2), np.int64), np.empty(MAX_PLY + 1)
        _average_needs(ctx, net, memory.nodes, memory.tree, edge, *stack, needs)
        return Forecast(tuple((needs / MOVE).tolist()), _legal_line(ctx, match, turns[:count]))
    if memory.found_by == "alpha-beta":
        count = _table_line(ctx, memory.nodes, turns)
    line, weights = _legal_line(ctx, match, turns[:count]), ctx["weights"][: match.rules.clans]
    rivals = np.flatnonzero(weights > 0)
    if memory.found_by == "alpha-beta" and len(rivals) == 1 and np.count_nonzero(weights) == 2:
        score = int(memory.frames[0]["root_score"])
        return _duel(list(estimate(bot, match).needs), clan, int(rivals[0]), score)._replace(line=line)
    # No other search has a score that says how each clan stands, so the position after the move is estimated.
    needs = np.array(estimate(bot, after).needs)
    needs[clan] += 1
    return Forecast(tuple(needs.tolist()), line)


def estimate(bot: BuiltInBot, match: Match) -> Forecast:
    """What the bot's evaluation says without any search."""
    memory, needs = searcher(), np.zeros(match.rules.clans)
    memory.context["bias_row"] = bias_row(match.rules)
    memory.context["mirrored"] = 0
    start_search(match.state, memory.context, memory.nodes[0], 1, UNLIMITED, 0)
    _add_needs(memory.context, _set_up(bot, match), memory.nodes[0], last_mover(match), 1 / MOVE, needs)
    return Forecast(tuple(max(n, 1.0) * is_playing(match, clan) for clan, n in enumerate(needs.tolist())))


def last_mover(match: Match) -> int:
    """The clan after which the next turn comes. A finish that ends the game does not pass the turn on."""
    return match.to_move if match.over else (match.to_move - 1) % match.rules.clans


def is_playing(match: Match, clan: int) -> bool:
    return not match.has_finished(clan) and not match.state[0]["forfeited"][clan % match.rules.sides]


def _set_up(bot: BuiltInBot, match: Match) -> Any:
    """Prepare the root to evaluate every clan, and return the network."""
    memory, net = searcher(), evaluations(bot, match)[0]
    set_up_root(match.state, memory.context, net, memory.nodes[0], False)
    return net


def _duel(needs: list[float], clan: int, rival: int, score: int) -> Forecast:
    """Correct the estimated needs of two clans by alpha-beta's score, which is their difference."""
    if (plies := WIN - abs(score)) <= MAX_PLY:  # one of them can finish by force
        winner, loser = (clan, rival) if score > 0 else (rival, clan)
        needs[winner] = max(plies - 1, 0) // 2 + 1
        needs[loser] = max(needs[loser], needs[winner] + (winner == rival))
        return Forecast(tuple(needs), solved=True)
    error = score / MOVE - (needs[rival] - needs[clan])
    needs[clan], needs[rival] = needs[clan] - error / 2, needs[rival] + error / 2
    return Forecast(tuple(needs))


def _legal_line(ctx: Context, match: Match, turns: Array) -> tuple[Move, ...]:
    """The turns as paths, for as long as they can be played. Some searches let clans move out of turn."""
    played = match.copy()
    start = int(played.state[0]["turns"])
    _play_line(played.state, ctx, turns)
    return tuple(played.moves[start:])


@kernel
def _play_line(state: referee.State, ctx: Context, turns: Array) -> None:
    for turn in turns:
        move = move_of(ctx, turn)
        if state[0]["end"] != referee.PLAYING or state[0]["to_move"] != clan_of(turn):
            return
        if move == PASS:
            referee.take_turn(state, move)
        elif not referee.try_turn(state, origin_of(move), destination_of(move)):
            return


@kernel
def _table_line(ctx: Context, nodes: Array, turns: Array) -> int:
    """Follow the transposition table's best moves from `turns[0]` on. Return the length of the line."""
    nodes[1]["key"] = nodes[0]["key"]
    for count in range(1, len(turns)):
        turn = turns[count - 1]
        nodes[1]["key"] = child_key(nodes[1], clan_of(turn), move_of(ctx, turn))
        data = table.probe(ctx, nodes[1]["key"])
        if data == table.MISS:
            return count
        turns[count] = table.stored_turn(data)
    return len(turns)


def _edge_of(tree: Array, turn: int) -> int:
    """The root's edge for a move, or 0 if the search has not visited it."""
    first = int(tree[0]["first"])
    edges = tree[first : first + tree[0]["count"]]
    found = np.flatnonzero((edges["candidate"] & TURN_MASK == turn) & (edges["visits"] > 0))
    return first + int(found[0]) if len(found) else 0


@kernel
def _tree_line(tree: Array, at: int, turns: Array) -> int:
    """Follow the most visited edges. Return the length of the line."""
    for count in range(len(turns)):
        turns[count] = tree[at]["candidate"]
        first, end = tree[at]["first"], tree[at]["first"] + tree[at]["count"]
        if first == end:
            return count + 1
        at = first
        for edge in range(first, end):
            if tree[edge]["visits"] > tree[at]["visits"]:
                at = edge
    return len(turns)


@kernel
def _average_needs(
    ctx: Context, net: Any, nodes: Array, tree: Array, edge: int, todo: Array, shares: Array, needs: Array
) -> None:
    """Add each clan's needs to `needs`, averaged over the lines that begin with `edge`.

    One line alone would be noisy. A reply counts by the square of its visits, so the good ones decide.
    By depth, `todo` has the next edge and the end of its siblings, and `shares` a squared visit's worth.
    """
    depth, todo[0, 0], todo[0, 1], shares[0] = 0, edge, edge + 1, 1 / _weight(tree, edge)
    while depth >= 0:
        at = todo[depth, 0]
        if at == todo[depth, 1]:
            depth -= 1
            continue
        todo[depth, 0] += 1
        share = shares[depth] * _weight(tree, at)
        if share == 0:
            continue
        clan, first = clan_of(tree[at]["candidate"]), tree[at]["first"]
        make_move(ctx, net, nodes[depth], nodes[depth + 1], clan, move_of(ctx, tree[at]["candidate"]))
        replies = 0.0
        for reply in range(first, first + tree[at]["count"]):
            replies += _weight(tree, reply)
        if replies and share >= _LEAST_SHARE and depth < MAX_PLY:
            depth += 1
            todo[depth, 0], todo[depth, 1], shares[depth] = first, first + tree[at]["count"], share / replies
        else:
            _add_needs(ctx, net, nodes[depth + 1], clan, share, needs)


@inlined
def _weight(tree: Array, edge: int) -> float:
    return float(tree[edge]["visits"]) ** 2


@kernel
def _add_needs(ctx: Context, net: Any, node: Any, mover: int, share: float, needs: Array) -> None:
    for clan in range(ctx["clans"]):
        if ctx["weights"][clan]:
            needs[clan] += share * moves_needed(ctx, net, node, clan, mover)
