"""What every search for one move works with: the rules, the weights of the score, a budget and a table.

A *score* is a weighted sum of the moves that each clan needs in all, those made in the search included.
Our side's count against us and the rivals' for us. One move that we gain is worth `MOVE`.
"""

import time
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from engine.intrinsics import I64, Word, primitive, scramble
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import load, save
from engine.speedfrog.bots.ground import POINT_OF
from engine.speedfrog.movegen import MAX_MOVES
from engine.speedfrog.referee import State

WIN = 1 << 24  # the score of bringing the last frog home
WHOLE = 16  # the weight of a clan that counts in full
NOBODY = 6  # the clan that passes when a side has none left to move
UNLIMITED = 1 << 62
TABLE_SIZE = 1 << 18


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
        ("margin", np.int64),  # see `candidates.MARGIN`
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
def take_up(state: State, mind: Mind, root: Any, max_nodes: int, nanoseconds: int, salt: int) -> None:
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


@inlined
def pay(mind: Mind) -> None:
    """Count a node, and now and then look at the clock."""
    mind["nodes"] += mind["toll"]
    if mind["deadline"] != UNLIMITED and mind["nodes"] >= mind["next_look"]:
        mind["next_look"] = mind["nodes"] + 16
        if now() >= mind["deadline"]:
            mind["max_nodes"] = 0
