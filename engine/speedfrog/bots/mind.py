"""What every search works with: positions that carry the network's sums, rated moves, and a budget.

A *score* is a weighted sum of the moves that each clan needs in all, those made in the search included.
Our side's count against us and the rivals' for us. One move that we gain is worth `MOVE`.

A *candidate* is a rated move in one number, which sorts by score: see `score_of`, `clan_of`, `move_of`.
"""

import time
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from engine.intrinsics import I64, Array, Word, lowest, primitive, scramble, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, count, has, load, save
from engine.speedfrog.bots.ground import LENGTH, POINT_OF, TO_TIP
from engine.speedfrog.bots.network import JUST_MOVED, MOVE, NO_ROW, ROW, WAITING, WIDTH
from engine.speedfrog.bots.units import change, read_out
from engine.speedfrog.movegen import MAX_MOVES, PASS, list_moves, moved
from engine.speedfrog.referee import State

WIN = 1 << 24  # the score of bringing the last frog home
WHOLE = 16  # the weight of a clan that counts in full
# The steps that a move may lose. As NumPy numbers they share one compiled `rate_moves`.
NO_RETREAT, SHORT_RETREAT, ANY_RETREAT = np.array([0, 1, LENGTH])
NOBODY = 6  # the clan that passes when a side has none left to move
UNLIMITED = 1 << 62
TABLE_SIZE = 1 << 18

# A position in a search. Its size is a whole number of cache lines.
Node = Any
NODE = np.dtype(
    [
        ("sums", np.int16, (6, WIDTH)),
        ("frogs", np.uint64, (6, 4)),
        ("occupied", np.uint64, (1, 4)),
        ("linear", np.int32, 6),  # with the moves made since the root
        ("key", np.uint64),
    ]
)

# The search for one move.
Mind = Any
MIND = np.dtype(
    [
        ("table", np.int64, (TABLE_SIZE, 2)),
        ("goals", np.uint64, (6, 4)),
        ("points", np.uint8, 8),
        ("weights", np.int64, 6),  # of each clan in the score; 0 if it is not watched
        ("clans", np.int64),
        ("runner", np.int64),  # the rival that moves in a beam search, or `NOBODY`
        ("toll", np.int64),  # the nodes that rating moves costs: more when many clans are watched
        ("pruning", np.int64, 2),  # see `alphabeta.PRUNING`
        ("bias_row", np.int64),
        ("nodes", np.int64),
        ("max_nodes", np.int64),
        ("deadline", np.int64),
        ("next_look", np.int64),  # at the clock, in nodes
        ("salt", np.int64),  # shuffles the moves that score the same
        ("stamp", np.uint64),  # marks this search's entries in the table, which spares clearing it
        ("strict", np.bool_),
        ("chain", np.bool_),
        ("moves", np.uint16, MAX_MOVES),
    ],
    align=True,
)


@primitive
def now(_: Any) -> Any:
    """`time.monotonic_ns`, for kernels."""

    def emit(_context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        int32, moment = ir.IntType(32), cgutils.alloca_once(builder, I64, size=2)
        kind = ir.FunctionType(int32, [int32, moment.type])
        clock = cgutils.get_or_insert_function(builder.module, kind, "clock_gettime")
        builder.call(clock, [int32(time.CLOCK_MONOTONIC), moment])
        seconds, nanoseconds = (builder.load(builder.gep(moment, [I64(n)])) for n in range(2))
        return builder.add(builder.mul(seconds, I64(10**9)), nanoseconds)

    return types.int64(), emit


@kernel
def take_up(state: State, mind: Mind, root: Node, max_nodes: int, nanoseconds: int, salt: int) -> None:
    """Begin a search of the game's position. `sides.watch` comes next."""
    game = state[0]
    mind["clans"], mind["strict"], mind["chain"] = game["clans"], game["strict"], game["chain"]
    mind["nodes"], mind["max_nodes"] = 0, max_nodes
    mind["deadline"] = UNLIMITED if nanoseconds == UNLIMITED else now() + nanoseconds
    mind["salt"] = salt
    mind["next_look"], mind["runner"] = 0, NOBODY
    forget(mind)
    for clan in range(game["clans"]):
        mind["points"][clan] = POINT_OF[game["clans"], clan]
        save(mind["goals"], clan, load(game["goals"], clan))
        save(root["frogs"], clan, load(game["frogs"], clan))
    save(root["occupied"], 0, load(game["occupied"], 0))
    root["key"] = 0


@inlined
def forget(mind: Mind) -> None:
    """Void all entries of the table."""
    mind["stamp"] = scramble(mind["stamp"] + np.uint64(1))


@inlined
def slot_of(key: Word) -> Any:
    return key & np.uint64(TABLE_SIZE - 1)


@inlined
def signed(mind: Mind, key: Word) -> Any:
    """What a table entry holds in its first word, if it is about this position and from this search."""
    return np.int64(key ^ mind["stamp"])


@inlined
def spent(mind: Mind) -> bool:
    """Whether the budget is used up."""
    return mind["nodes"] >= mind["max_nodes"]


@kernel
def add_up(mind: Mind, net: Any, node: Node) -> None:
    """Find the network's sums for each watched clan from scratch."""
    hidden, sums, bias = net["hidden"], node["sums"], mind["bias_row"]
    for viewer in range(mind["clans"]):
        if not mind["weights"][viewer]:
            continue
        linear = net["linear"][bias]
        change(sums, viewer, hidden, bias, hidden, NO_ROW, hidden, NO_ROW)
        for index in range(4 * mind["clans"]):
            rest = node["frogs"][index >> 2, index & 3]
            while rest:
                row = ROW[mind["points"][viewer], mind["points"][index >> 2], 64 * (index & 3) + lowest(rest)]
                linear += net["linear"][row]
                change(sums, viewer, sums, viewer, hidden, row, hidden, NO_ROW)
                rest = without_lowest(rest)
        node["linear"][viewer] = linear


@kernel
def advance(mind: Mind, net: Any, node: Node, child: Node, clan: int, move: int) -> None:
    """Make `child` the position after a clan's move. It may be `node` itself."""
    for viewer in range(mind["clans"]):
        save(child["frogs"], viewer, load(node["frogs"], viewer))
        if mind["weights"][viewer]:
            rows = ROW[mind["points"][viewer], mind["points"][clan]]
            left, reached = rows[move >> 8 & 255], rows[move & 255]
            child["linear"][viewer] = node["linear"][viewer] + net["linear"][reached] - net["linear"][left]
            if net["learned"]:
                change(
                    child["sums"], viewer, node["sums"], viewer, net["hidden"], reached, net["hidden"], left
                )
    if clan != NOBODY:
        child["linear"][clan] += MOVE
        save(child["frogs"], clan, moved(load(node["frogs"], clan), move))
    save(child["occupied"], 0, moved(load(node["occupied"], 0), move))
    child["key"] = key_after(node, clan, move) + _code(clan, 256)


@inlined
def key_after(node: Node, clan: int, move: int) -> Word:
    return node["key"] + _code(clan, move & 255) - _code(clan, move >> 8)


@inlined
def _code(clan: int, spot: int) -> Word:
    return scramble(np.uint64(512 * clan + spot + 1))


@inlined
def strays(mind: Mind, node: Node, clan: int) -> Pads:
    """The clan's frogs that are not in its goal."""
    return load(node["frogs"], clan) & ~load(mind["goals"], clan)


@kernel
def rate_moves(mind: Mind, net: Any, node: Node, clan: int, retreat: int, out: Array) -> int:
    """Write a clan's moves to `out` as candidates, and return their number. This is what costs a node.

    Scores are as the clan's side sees them. Moves that lose more than `retreat` steps are left out, though
    one always remains. With no move, the one candidate is a pass.
    """
    mind["nodes"] += mind["toll"]
    if mind["deadline"] != UNLIMITED and mind["nodes"] >= mind["next_look"]:
        mind["next_look"] = mind["nodes"] + 16
        if now() >= mind["deadline"]:
            mind["max_nodes"] = 0
    sign = 1 if mind["weights"][clan] < 0 else -1
    n = _onward_moves(mind, node, clan, retreat)
    moves = mind["moves"]
    for i in range(n):
        out[i] = 0
    for viewer in range(mind["clans"]):
        weight = sign * mind["weights"][viewer]
        if not weight:
            continue
        rows = ROW[mind["points"][viewer], mind["points"][clan]]
        head = JUST_MOVED if viewer == clan else WAITING
        before = node["linear"][viewer] + net["head_biases"][head] + (MOVE if viewer == clan else 0)
        for i in range(n):
            left, reached = rows[moves[i] >> 8], rows[moves[i] & 255]
            after = before + net["linear"][reached] - net["linear"][left]
            if net["learned"]:
                hidden = net["hidden"]
                after += read_out(net["heads"], head, node["sums"], viewer, hidden, reached, hidden, left)
            out[i] += weight * after
    for i in range(n):
        out[i] = out[i] // WHOLE << 32 | clan << 16 | moves[i] ^ mind["salt"]
    return n


@inlined
def needed(net: Any, node: Node, clan: int, mover: int) -> int:
    """The moves that a watched clan needs in all, in a position that `mover` has brought about."""
    head, hidden = JUST_MOVED if clan == mover else WAITING, net["hidden"]
    units = read_out(net["heads"], head, node["sums"], clan, hidden, NO_ROW, hidden, NO_ROW)
    return node["linear"][clan] + net["head_biases"][head] + units


@inlined
def _onward_moves(mind: Mind, node: Node, clan: int, retreat: int) -> int:
    moves, to_tip = mind["moves"], TO_TIP[mind["points"][clan]]
    own, occupied, goal = load(node["frogs"], clan), load(node["occupied"], 0), load(mind["goals"], clan)
    legal = list_moves(own, occupied, goal, mind["strict"], mind["chain"], moves)
    if legal == 0:
        moves[0] = PASS  # from the bank to the bank, which changes nothing
        return 1
    last, n = moves[legal - 1], 0
    for i in range(legal):
        move = moves[np.uint64(n)] = moves[i]
        n += to_tip[move & 255] <= to_tip[move >> 8] + retreat
    if n == 0:
        moves[0] = last
    return max(n, 1)


@inlined
def finisher(mind: Mind, node: Node, clan: int, candidates: Array, n: int) -> int:
    """The index of a candidate that brings the clan's last frog home, or -1."""
    outside, goal = strays(mind, node, clan), load(mind["goals"], clan)
    if count(outside) == 1:
        for i in range(n):
            move = move_of(mind, candidates[i])
            if has(outside, move >> 8) & has(goal, move & 255):
                return i
    return -1


@inlined
def score_of(candidate: int) -> int:
    return candidate >> 32


@inlined
def clan_of(candidate: int) -> int:
    return candidate >> 16 & 7


@inlined
def move_of(mind: Mind, candidate: int) -> int:
    return (candidate ^ mind["salt"]) & 0xFFFF


def ratings(mind: Mind, candidates: Array) -> dict[int, int]:
    """Each candidate's score by its move, for plain Python."""
    return dict(
        zip(((candidates ^ mind["salt"]) & 0xFFFF).tolist(), (candidates >> 32).tolist(), strict=True)
    )


@inlined
def bring_forward(candidates: Array, place: int, n: int) -> int:
    """Swap the best of the candidates from `place` on into that place, and return it."""
    best, at = candidates[place], place
    for i in range(place + 1, n):
        if candidates[np.uint64(i)] > best:
            best, at = candidates[np.uint64(i)], i
    candidates[at], candidates[place] = candidates[place], best
    return best
