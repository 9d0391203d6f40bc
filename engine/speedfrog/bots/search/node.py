"""A position in a search, with the NNUE's accumulators as each evaluated clan sees it."""

from typing import Any

import numpy as np

from engine.intrinsics import Word, scramble, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, load, lowest_spot, save
from engine.speedfrog.bots.nnue.network import MOVE, NO_ROW, VIEWS, WAITING
from engine.speedfrog.bots.nnue.network_file import BIG_FINE, ROUGH
from engine.speedfrog.bots.nnue.simd import accumulate, output_layer
from engine.speedfrog.bots.search.context import NOBODY, Context
from engine.speedfrog.movegen import destination_of, moved, origin_of

_TURN_TAKEN = 256  # past the last spot. Each turn adds it to the key, so a key counts the clans' moves

# Its size is a whole number of cache lines.
Node = Any
NODE = np.dtype(
    [
        ("rough_acc", np.int16, (6, ROUGH)),  # the accumulators, by viewer
        ("fine_acc", np.int16, (6, BIG_FINE)),
        ("frogs", np.uint64, (6, 4)),
        ("occupied", np.uint64, (1, 4)),
        ("linear", np.int32, 6),  # with the moves made since the root
        ("key", np.uint64),
    ]
)


@inlined
def view_of(ctx: Context, net: Any, viewer: int, clan: int) -> tuple[int, int, int, int]:
    """Where `VIEWS` has the network's rows for the frogs of `clan`, as `viewer` sees them."""
    return net["seated"], ctx["mirrored"], ctx["points"][viewer], ctx["points"][clan]


@inlined
def head_of(ctx: Context, net: Any, viewer: int, mover: int) -> int:
    """The output head that rates `viewer` after a move by `mover`."""
    seats_after = viewer - mover + ctx["clans"] * (viewer < mover)
    return int(seats_after if net["seated"] else min(seats_after, WAITING))


@kernel
def refresh(ctx: Context, net: Any, node: Node) -> None:
    """Compute each evaluated clan's accumulators from scratch."""
    hidden, fine, bias = net["hidden"], net["fine"], ctx["bias_row"]
    for viewer in range(ctx["clans"]):
        if not ctx["weights"][viewer]:
            continue
        linear = net["linear"][bias]
        accumulate(ROUGH, node["rough_acc"], viewer, hidden, bias, hidden, NO_ROW, hidden, NO_ROW)
        accumulate(net["fine_units"], node["fine_acc"], viewer, fine, bias, fine, NO_ROW, fine, NO_ROW)
        for clan in range(ctx["clans"]):
            rows = VIEWS[view_of(ctx, net, viewer, clan)]
            for index in range(4):
                rest = node["frogs"][clan, index]
                while rest:
                    row = rows[lowest_spot(index, rest)]
                    linear += net["linear"][row]
                    _update_accumulators(net, node, node, viewer, row, NO_ROW)
                    rest = without_lowest(rest)
        node["linear"][viewer] = linear


@kernel
def make_move(ctx: Context, net: Any, node: Node, child: Node, clan: int, move: int) -> None:
    """Make `child` the position after a clan's move. It may be `node` itself."""
    for viewer in range(ctx["clans"]):
        save(child["frogs"], viewer, load(node["frogs"], viewer))
        if ctx["weights"][viewer]:
            rows = VIEWS[view_of(ctx, net, viewer, clan)]
            left, reached = rows[origin_of(move)], rows[destination_of(move)]
            child["linear"][viewer] = node["linear"][viewer] + net["linear"][reached] - net["linear"][left]
            _update_accumulators(net, node, child, viewer, reached, left)
    if clan != NOBODY:
        child["linear"][clan] += MOVE
        save(child["frogs"], clan, moved(load(node["frogs"], clan), move))
    save(child["occupied"], 0, moved(load(node["occupied"], 0), move))
    child["key"] = child_key(node, clan, move)


@inlined
def _update_accumulators(net: Any, node: Node, child: Node, viewer: int, plus: int, minus: int) -> None:
    if net["learned"]:
        hidden, fine, units = net["hidden"], net["fine"], net["fine_units"]
        accumulate(ROUGH, child["rough_acc"], viewer, node["rough_acc"], viewer, hidden, plus, hidden, minus)
        accumulate(units, child["fine_acc"], viewer, node["fine_acc"], viewer, fine, plus, fine, minus)


@inlined
def child_key(node: Node, clan: int, move: int) -> Word:
    return key_after(node, clan, move) + _zobrist(clan, _TURN_TAKEN)


@inlined
def key_after(node: Node, clan: int, move: int) -> Word:
    """The key of the frogs alone, for a search in which the number of turns does not matter."""
    return node["key"] + _zobrist(clan, destination_of(move)) - _zobrist(clan, origin_of(move))


@inlined
def _zobrist(clan: int, spot: int) -> Word:
    """Zobrist keys, computed on the spot. They are added, since XOR could not count turns."""
    return scramble(np.uint64(512 * clan + spot + 1))


@inlined
def outside_goal(ctx: Context, node: Node, clan: int) -> Pads:
    """The clan's frogs that are not in its goal."""
    return load(node["frogs"], clan) & ~load(ctx["goals"], clan)


@inlined
def moves_needed(ctx: Context, net: Any, node: Node, clan: int, mover: int) -> int:
    """The moves that an evaluated clan needs in all, in a position that `mover` has brought about."""
    head, hidden, fine = head_of(ctx, net, clan, mover), net["hidden"], net["fine"]
    score = output_layer(ROUGH, net["heads"], head, node["rough_acc"], clan, hidden, NO_ROW, hidden, NO_ROW)
    score += output_layer(
        net["fine_units"], net["fine_heads"], head, node["fine_acc"], clan, fine, NO_ROW, fine, NO_ROW
    )
    return node["linear"][clan] + net["head_biases"][head] + score
