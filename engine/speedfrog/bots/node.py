"""A position in a search, which carries the network's sums as each watched clan sees it."""

from typing import Any

import numpy as np

from engine.intrinsics import Word, lowest, scramble, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, load, save
from engine.speedfrog.bots.mind import NOBODY, Mind
from engine.speedfrog.bots.network import JUST_MOVED, MOVE, NO_ROW, ROW, WAITING
from engine.speedfrog.bots.network_file import FINE, ROUGH
from engine.speedfrog.bots.units import change, read_out
from engine.speedfrog.movegen import moved

# A position in a search. Its size is a whole number of cache lines.
Node = Any
NODE = np.dtype(
    [
        ("sums", np.int16, (6, ROUGH)),
        ("fine", np.int16, (6, FINE)),
        ("frogs", np.uint64, (6, 4)),
        ("occupied", np.uint64, (1, 4)),
        ("linear", np.int32, 6),  # with the moves made since the root
        ("key", np.uint64),
    ]
)


@kernel
def add_up(mind: Mind, net: Any, node: Node) -> None:
    """Find the network's sums for each watched clan from scratch."""
    hidden, fine, bias = net["hidden"], net["fine"], mind["bias_row"]
    for viewer in range(mind["clans"]):
        if not mind["weights"][viewer]:
            continue
        linear = net["linear"][bias]
        change(node["sums"], viewer, hidden, bias, hidden, NO_ROW, hidden, NO_ROW)
        change(node["fine"], viewer, fine, bias, fine, NO_ROW, fine, NO_ROW)
        for index in range(4 * mind["clans"]):
            rest = node["frogs"][index >> 2, index & 3]
            while rest:
                row = ROW[mind["points"][viewer], mind["points"][index >> 2], 64 * (index & 3) + lowest(rest)]
                linear += net["linear"][row]
                _change_units(net, node, node, viewer, row, NO_ROW)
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
            _change_units(net, node, child, viewer, reached, left)
    if clan != NOBODY:
        child["linear"][clan] += MOVE
        save(child["frogs"], clan, moved(load(node["frogs"], clan), move))
    save(child["occupied"], 0, moved(load(node["occupied"], 0), move))
    child["key"] = key_after(node, clan, move) + _code(clan, 256)


@inlined
def _change_units(net: Any, node: Node, child: Node, viewer: int, plus: int, minus: int) -> None:
    if net["learned"]:
        change(child["sums"], viewer, node["sums"], viewer, net["hidden"], plus, net["hidden"], minus)
        change(child["fine"], viewer, node["fine"], viewer, net["fine"], plus, net["fine"], minus)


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


@inlined
def needed(net: Any, node: Node, clan: int, mover: int) -> int:
    """The moves that a watched clan needs in all, in a position that `mover` has brought about."""
    head, hidden, fine = JUST_MOVED if clan == mover else WAITING, net["hidden"], net["fine"]
    units = read_out(net["heads"], head, node["sums"], clan, hidden, NO_ROW, hidden, NO_ROW)
    units += read_out(net["fine_heads"], head, node["fine"], clan, fine, NO_ROW, fine, NO_ROW)
    return node["linear"][clan] + net["head_biases"][head] + units
