"""A *sieve* is a set of groups of frogs, all of three frogs or all of four.

It has a row for each *stem*, a group of one frog fewer, with the pads that complete the stem. So a few rows
judge all the moves of a state at once.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from engine.intrinsics import I64, Array, Word, lowest, primitive, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import PADS_TYPE, VECTOR, Pads, all_if, is_empty, lane, load, no_pads, save
from engine.speedfrog.puzzle.pond import MOVES, PAD_AT, WANTED, Pond, find_moves, frog_of, frogs_of, in_range
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.state import FROGS, PLACES, RANK, joined, pad_of, rank, without

LARGEST_GROUP = 4
PAIRS = np.array(list(combinations(range(FROGS), 2)))

# By a stem's size: each choice of that many of the six frogs, as bits.
_CHOICES = np.zeros((LARGEST_GROUP, 20), np.uint64)
for _size in range(LARGEST_GROUP):
    _CHOICES[_size, : comb(FROGS, _size)] = [
        sum(1 << f for f in c) for c in combinations(range(FROGS), _size)
    ]


class Sieve(NamedTuple):
    rows: Array
    group: int  # 0 for the sieve that lets all through


NO_SIEVE = Sieve(np.zeros(4, np.uint64), 0)


def empty_sieve(room: Room, group: int) -> Sieve:
    return Sieve(room.zeros(4 * comb(PLACES, group - 1), np.uint64), group)


def sieve_of(room: Room, pond: Pond, chunks: Sequence[Array], group: int) -> Sieve:
    """The groups in some states, and in the states one move on."""
    sieve = empty_sieve(room, group)
    for chunk in chunks:
        _note_groups(pond.sets, pond.strict, chunk, *sieve)
    return sieve


@inlined
def find_wanted(sets: Array, state: Word, rows: Array, group: int) -> bool:
    """Leave in `WANTED` where each frog may go for the state to pass the sieve. False if none can."""
    wanted = _completions(rows, RANK, state, 3) if group == 4 else _completions(rows, RANK, state, 2)
    frogs, hope = frogs_of(sets, state), no_pads()
    for frog in range(FROGS):
        has_group = not is_empty(wanted[frog] & (frogs ^ frog_of(sets, state, frog)))
        pads = wanted[frog] | all_if(has_group)
        save(sets, WANTED + frog, pads)
        hope |= pads & in_range(sets, state, frog)
    return not is_empty(hope)


@inlined
def quads_in(sets: Array, state: Word, rows: Array) -> Word:
    """Which of a state's groups of four are in the sieve: bit `n` for the frogs outside `PAIRS[n]`."""
    return _held(rows, RANK, state, 3, sets)


@kernel
def _note_groups(sets: Array, strict: bool, states: Array, rows: Array, group: int) -> None:
    for state in states:
        find_moves(sets, strict, state)
        for frog in range(FROGS):
            save(sets, MOVES + frog, load(sets, MOVES + frog) | frog_of(sets, state, frog))
        news = _unnoted(rows, RANK, state, 3, sets) if group == 4 else _unnoted(rows, RANK, state, 2, sets)
        while news:
            _note_stem(sets, state, rows, group - 1, _CHOICES[group - 1, lowest(news)])
            news = without_lowest(news)


@inlined
def _note_stem(sets: Array, state: Word, rows: Array, size: int, chosen: Word) -> None:
    stem, pads, place = np.uint64(0), no_pads(), np.int64(0)
    for frog in range(FROGS):
        inside = np.int64(chosen >> np.uint64(frog) & np.uint64(1))
        stem |= np.uint64(inside * pad_of(state, frog) << 8 * place)
        place += inside
        pads |= load(sets, MOVES + frog) & all_if(not inside)
    add_groups(sets, rows, stem, size, pads)


@inlined
def add_groups(sets: Array, rows: Array, stem: Word, size: int, pads: Pads) -> None:
    """Add a stem with each of `pads`. A new group must be found from its other stems too."""
    fresh = pads & ~completing(rows, stem)
    if is_empty(fresh):
        return
    _put(rows, stem, fresh)
    for index in range(4):
        rest = lane(fresh, index)
        while rest:
            pad = np.int64(PAD_AT[64 * index + lowest(rest)])
            rest = without_lowest(rest)
            for place in range(size):
                _put(rows, joined(without(stem, place), size - 1, pad), frog_of(sets, stem, place))


@inlined
def completing(rows: Array, stem: Word) -> Pads:
    return load(rows, _row(stem))


@inlined
def _row(stem: Word) -> Any:
    return np.int64(rank(stem, LARGEST_GROUP - 1))  # the empty bytes of a smaller stem add nothing


@inlined
def _put(rows: Array, stem: Word, pads: Pads) -> None:
    save(rows, _row(stem), completing(rows, stem) | pads)


# The loops over a state's stems are written out as they are compiled, which keeps them in registers.


def _stems(context: Any, builder: Any, signature: Any, args: Any) -> Iterator[tuple[list[int], Any]]:
    """For each stem of a state: the frogs outside it, and the address of its row."""
    rows, ranks = (context.make_array(signature.args[i])(context, builder, args[i]) for i in (0, 1))
    size = signature.args[3].literal_value
    pads = [builder.and_(builder.lshr(args[2], I64(8 * frog)), I64(255)) for frog in range(FROGS)]
    terms = {
        (place, frog): builder.load(
            builder.gep(ranks.data, [builder.add(pads[frog], I64(RANK.shape[1] * place))])
        )
        for place in range(size)
        for frog in range(FROGS)
    }
    for stem in combinations(range(FROGS), size):
        row = reduce(builder.add, (terms[term] for term in enumerate(stem)))
        outside = [frog for frog in range(FROGS) if frog not in stem]
        yield outside, builder.gep(builder.bitcast(rows.data, VECTOR.as_pointer()), [builder.zext(row, I64)])


@primitive
def _completions(_: Any, rows: Any, ranks: Any, state: Any, size: Any) -> Any:
    """For each frog, the pads that complete a stem among the other five."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wanted = [ir.Constant(VECTOR, None)] * FROGS
        for outside, address in _stems(context, builder, signature, args):
            pads = builder.load(address, align=8)
            for frog in outside:
                wanted[frog] = builder.or_(wanted[frog], pads)
        return context.make_tuple(builder, signature.return_type, wanted)

    return types.UniTuple(PADS_TYPE, FROGS)(rows, ranks, state, size), emit


@primitive
def _unnoted(_: Any, rows: Any, ranks: Any, state: Any, size: Any, sets: Any) -> Any:
    """A bit for each stem whose row lacks some of the other frogs' `MOVES`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = builder.bitcast(context.make_array(sets)(context, builder, args[4]).data, VECTOR.as_pointer())
        moves = [builder.load(builder.gep(data, [I64(MOVES + frog)]), align=8) for frog in range(FROGS)]
        news, whole = I64(0), ir.IntType(256)
        for i, (outside, address) in enumerate(_stems(context, builder, signature, args)):
            pads, known = (
                reduce(builder.or_, (moves[frog] for frog in outside)),
                builder.load(address, align=8),
            )
            fresh = builder.bitcast(builder.and_(pads, builder.not_(known)), whole)
            is_new = builder.zext(builder.icmp_unsigned("!=", fresh, whole(0)), I64)
            news = builder.or_(news, builder.shl(is_new, I64(i)))
        return news

    return types.uint64(rows, ranks, state, size, sets), emit


@primitive
def _held(_: Any, rows: Any, ranks: Any, state: Any, size: Any, sets: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = builder.bitcast(context.make_array(sets)(context, builder, args[4]).data, VECTOR.as_pointer())
        pads = [builder.and_(builder.lshr(args[2], I64(8 * frog)), I64(255)) for frog in range(FROGS)]
        frogs = [builder.load(builder.gep(data, [pad]), align=8) for pad in pads]
        address_of = {
            tuple(outside): address for outside, address in _stems(context, builder, signature, args)
        }
        held, whole = I64(0), ir.IntType(256)
        for i, pair in enumerate(PAIRS.tolist()):
            last = max(set(range(FROGS)) - set(pair))
            row = builder.load(address_of[tuple(sorted([*pair, last]))], align=8)
            found = builder.icmp_unsigned(
                "!=", builder.bitcast(builder.and_(row, frogs[last]), whole), whole(0)
            )
            held = builder.or_(held, builder.shl(builder.zext(found, I64), I64(i)))
        return held

    return types.uint64(rows, ranks, state, size, sets), emit
