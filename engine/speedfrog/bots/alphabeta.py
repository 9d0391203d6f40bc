"""Selective alpha-beta search, with iterative deepening and a transposition table.

Even plies are the root clan's and odd plies the rivals'. With several rivals it is best-reply search: of all
of them, only the one with the strongest reply moves. With one, that is the ordinary search.

Every move is rated before it is made, so the last ply needs no search. The further a move's rating falls
short, the less deep it is searched, until it proves better than it looked.

The search keeps its own stack of frames, as Numba cannot cache recursive functions safely.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import is_empty
from engine.speedfrog.bots.candidates import (
    ANY_RETREAT,
    NO_RETREAT,
    bring_forward,
    clan_of,
    finisher,
    move_of,
    rate_moves,
    score_of,
)
from engine.speedfrog.bots.mind import NOBODY, WIN, Mind, signed, slot_of, spent
from engine.speedfrog.bots.network import MOVE
from engine.speedfrog.bots.node import Node, advance, strays
from engine.speedfrog.movegen import MAX_MOVES, PASS

MAX_PLY = 48
PLY = 16  # depths count in fractions of a ply
# The depth that a move loses for each move that its rating falls short, and each time its rank doubles.
PRUNING = (3 * PLY, PLY // 2)
_INFINITE = 2 * WIN
_NO_MOVE = -1
_MOVE_BITS = (1 << 19) - 1  # of a candidate: its clan and its move
_AT_LEAST, _AT_MOST = 1, 2  # what a stored score tells; both make it exact

Frame = Any
FRAME = np.dtype(
    [
        *(
            (name, np.int64)
            for name in (
                "depth",
                "alpha",
                "beta",
                "first_alpha",
                "count",  # of candidates
                "tried",
                "top_rating",
                "best",
                "best_move",
                "verdict",  # at the root: the score of the move that `deepen` chose
                "scouting",  # the move in hand has had a cheaper search than it needs if it is good
                "again",  # and it was good
            )
        ),
        ("candidates", np.int64, 5 * MAX_MOVES),
    ]
)


@kernel
def deepen(mind: Mind, net: Any, nodes: Array, frames: Array, clan: int, rivals: int, plies: int) -> int:
    """The best move found within the budget. `rivals` has a bit for each, and the game has `plies` left."""
    root = frames[0]
    n = root["count"] = rate_moves(mind, net, nodes[0], clan, ANY_RETREAT, root["candidates"][:])
    last = finisher(mind, nodes[0], clan, root["candidates"], n)
    if last >= 0:
        root["verdict"] = WIN
        return move_of(mind, root["candidates"][last])
    root["verdict"] = root["top_rating"] = score_of(bring_forward(root["candidates"], 0, n))
    plies = min(plies, MAX_PLY)
    for depth in range(2 * PLY, (plies + 1) * PLY if n > 1 else 0, PLY):
        _set_window(root, depth, -_INFINITE, _INFINITE)
        _search(mind, net, nodes, frames, clan, rivals, plies)
        if _put_first(root, root["best_move"]):
            root["verdict"] = root["best"]
        if spent(mind) or root["best"] >= WIN - depth // PLY:
            break
    return move_of(mind, root["candidates"][0])


@inlined
def _search(mind: Mind, net: Any, nodes: Array, frames: Array, clan: int, rivals: int, plies: int) -> None:
    """One iteration. When the budget ends it, the root's best move is the best of those searched in full."""
    ply = 0
    while True:
        frame = frames[ply]
        if _next_move(mind, frame, frames[ply + 1]):
            if spent(mind):
                return
            move = frame["candidates"][frame["tried"] - 1]
            advance(mind, net, nodes[ply], nodes[ply + 1], clan_of(move), move_of(mind, move))
            ply += 1
            if ply + 1 == plies:
                frames[ply]["depth"] = PLY
            _open(mind, net, nodes[ply], frames[ply], ply, rivals if ply & 1 else 1 << clan, score_of(move))
        elif ply == 0:
            return
        else:
            if frame["count"]:
                _store(mind, nodes[ply], frame)
            ply -= 1
            _take_score(frames[ply], -frame["best"])


@inlined
def _set_window(frame: Frame, depth: int, alpha: int, beta: int) -> None:
    frame["depth"], frame["alpha"], frame["first_alpha"], frame["beta"] = depth, alpha, alpha, beta
    frame["tried"] = frame["again"] = 0
    frame["best"], frame["best_move"] = -_INFINITE, _NO_MOVE


@inlined
def _open(mind: Mind, net: Any, node: Node, frame: Frame, ply: int, movers: int, rating: int) -> None:
    """List the candidates of the clans in `movers`, or else leave none and settle the frame's score.

    `rating` is that of the move that led here.
    """
    frame["count"] = 0
    leaf, hint = frame["depth"] <= PLY, _NO_MOVE
    if not leaf:
        hint = _recall(mind, node, frame)
        if frame["best"] != -_INFINITE:
            return
    candidates, n = frame["candidates"], 0
    alone = movers & movers - 1 == 0
    for clan in range(mind["clans"]):
        if movers >> clan & 1 and not is_empty(strays(mind, node, clan)):
            n += rate_moves(mind, net, node, clan, NO_RETREAT, candidates[n:])
            if alone and finisher(mind, node, clan, candidates, n) >= 0:
                frame["best"] = WIN - ply - 1
                return
    if n == 0:  # no rival is left to move
        candidates[0], n = -rating << 32 | NOBODY << 16 | PASS ^ mind["salt"], 1
    top = candidates[0]
    for i in range(n):
        top = max(top, candidates[i])
    if leaf:
        frame["best"] = score_of(top)
    else:
        frame["count"], frame["top_rating"] = n, score_of(top)
        if not _put_first(frame, hint):
            _put_first(frame, top & _MOVE_BITS)


@kernel
def _put_first(frame: Frame, move: int) -> bool:
    candidates = frame["candidates"]
    for i in range(frame["count"] if move != _NO_MOVE else 0):
        if candidates[i] & _MOVE_BITS == move:
            candidates[0], candidates[i] = candidates[i], candidates[0]
            return True
    return False


@inlined
def _next_move(mind: Mind, frame: Frame, child: Frame) -> bool:
    """Take the next move in hand and set the child's depth and window; or say that the frame is done."""
    depth, alpha, tried = frame["depth"] - PLY, frame["alpha"], frame["tried"]
    if frame["again"]:
        frame["again"] = frame["scouting"] = 0
        _set_window(child, depth, -frame["beta"], -alpha)
        return True
    if tried == frame["count"] or alpha >= frame["beta"]:
        return False
    candidate = bring_forward(frame["candidates"], tried, frame["count"]) if tried else frame["candidates"][0]
    rating = score_of(candidate)
    cut = _reduction(mind, frame, rating) if tried else 0
    if cut >= depth:
        if rating <= alpha:  # and the rest are rated no higher
            frame["best"] = max(frame["best"], rating)
            return False
        cut = depth - 1
    beta = alpha + 1 if tried else frame["beta"]
    frame["tried"], frame["scouting"] = tried + 1, cut > 0 or beta < frame["beta"]
    _set_window(child, depth - cut, -beta, -alpha)
    return True


@inlined
def _reduction(mind: Mind, frame: Frame, rating: int) -> int:
    """How much less deep to search a move that is not the first: more if it is late or rated low."""
    top = frame["top_rating"]
    shortfall = min(max(top, frame["alpha"]), top + MOVE) - rating
    per_move, per_doubling = mind["pruning"][0], mind["pruning"][1]
    return shortfall * per_move // MOVE + _LATE[min(frame["tried"], 31)] * per_doubling // 16


_LATE = np.array([((n + 1) ** 16).bit_length() - 1 for n in range(32)])  # 16 log2(n + 1)


@inlined
def _take_score(frame: Frame, score: int) -> None:
    if score > frame["alpha"] and frame["scouting"]:
        frame["again"] = 1
        return
    frame["best"] = max(frame["best"], score)
    if score > frame["alpha"]:
        frame["alpha"], frame["best_move"] = score, frame["candidates"][frame["tried"] - 1] & _MOVE_BITS


@inlined
def _store(mind: Mind, node: Node, frame: Frame) -> None:
    best, entry = frame["best"], mind["table"][slot_of(node["key"])]
    bound = _AT_LEAST * (best > frame["first_alpha"]) | _AT_MOST * (best < frame["beta"])
    move = frame["candidates"][0] if frame["best_move"] == _NO_MOVE else frame["best_move"]
    entry[0] = signed(mind, node["key"])
    entry[1] = best << 32 | frame["depth"] << 21 | bound << 19 | move & _MOVE_BITS


@inlined
def _recall(mind: Mind, node: Node, frame: Frame) -> int:
    """The best move of an earlier visit. If that visit settles this one, the frame gets its score.

    A key counts the moves made, so a stored score never comes from another ply.
    """
    entry = mind["table"][slot_of(node["key"])]
    if entry[0] != signed(mind, node["key"]):
        return _NO_MOVE
    score, depth, bound = entry[1] >> 32, entry[1] >> 21 & 2047, entry[1] >> 19
    high, low = bound & _AT_LEAST and score >= frame["beta"], bound & _AT_MOST and score <= frame["alpha"]
    if depth >= frame["depth"] and (high or low):
        frame["best"] = score
    return entry[1] & _MOVE_BITS
