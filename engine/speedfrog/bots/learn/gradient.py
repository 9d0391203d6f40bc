"""The gradient of the NNUE's errors over whole games, by TD(λ).

The target for a clan is the number of moves that it went on to need, blended with what the network says of
later positions. A random move says nothing about good play, so no target looks past one.
Nor does a target exceed what it takes to walk home on an empty board. That is how the round limit judges a
blocked game, and without it the network learns to block and never recovers.

Each game is walked backwards, which gives the targets on the way. It also makes the gradient cheap: a row's
share is the difference of a running total between the turns at which its frog came and left.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import SPOT
from engine.speedfrog.board import distances
from engine.speedfrog.bots.learn.adam import LINEAR, SPARE, USES, add
from engine.speedfrog.bots.learn.selfplay import CLAN, DESTINATION, EXPLORED, ORIGIN
from engine.speedfrog.bots.nnue.network import VIEWS
from engine.speedfrog.bots.nnue.network_file import ROUGH, aligned, rows_and_heads
from engine.speedfrog.rules import SEATING, Rules

_F = np.float32
_HUBER_DELTA = _F(1)  # larger errors count as this much, so blocked games do not swamp the rest
_DETOUR = 2  # moves on top of a frog's steps to the goal, to make room for it there
# The rough part learns from the error of the whole this much more than from its own: it has only to pick out
# the good moves, and the whole has to rank them.
_JOINT_WEIGHT = _F(3)


def lookup_tables(rules: Rules, seated: bool) -> tuple[Array, Array, Array, Array]:
    """The four tables that `add_gradient` needs.

    They hold the rows by viewer, clan and pad, both plain and mirrored; the heads' rows by mover and viewer;
    each clan's home; and the length of each clan's walk from each pad.
    """
    points, clans = np.array(SEATING[rules.clans]), range(rules.clans)
    rows = VIEWS[int(seated)][np.ix_(np.arange(2), points, points, SPOT)].astype(np.int64)
    first, count = rows_and_heads(seated)
    heads = np.array([[first + min((b - a) % rules.clans, count - 1) for b in clans] for a in clans])
    homes = np.array([sorted(rules.home_of(clan)) for clan in clans])
    steps = np.array([distances(rules.goal_of(clan)) for clan in clans])
    return np.ascontiguousarray(rows), heads, homes, steps + _DETOUR * (steps > 0)


# What the walk through a game keeps for each clan: vectors of units, and single figures.
_ACCUMULATOR, _TOTAL, _UNITS, _PRODUCTS = range(4)
_STEPS_LEFT, _COUNTED, _TARGET, _ERROR, _VALUE = 0, 1, 2, 4, 6
_FINE, _ROUGH = range(2)  # a target and an error for each estimate


def scratch(columns: int) -> tuple[Array, Array]:
    """Room for those vectors and figures."""
    return aligned(np.dtype(_F), 4 * 6 * columns).reshape(4, 6, columns), np.empty((7, 6), _F)


@kernel
def add_gradient(
    weights: Array,
    gradient: Array,
    turns: Array,
    ends: Array,
    rows: Array,
    heads: Array,
    homes: Array,
    walks: Array,
    bias: int,
    loss: Any,
    vectors: Array,
    figures: Array,
    errors: Array,
) -> None:
    """Add the games between `ends` to the gradient, and their errors' sum and number to `errors`.

    `loss` has the three figures of a `Loss`, as 32-bit floats.
    """
    shared_weight, td_lambda, lead_discount = loss
    clans, sums, total, steps_left = len(homes), vectors[_ACCUMULATOR], vectors[_TOTAL], figures[_STEPS_LEFT]
    for game in range(len(ends) - 1):
        for viewer in range(clans):
            steps_left[viewer] = 0
            for pad in homes[viewer]:
                steps_left[viewer] += walks[viewer, pad]
            for i in range(sums.shape[1]):
                sums[viewer, i], total[viewer, i] = weights[bias, i], 0
            for clan in range(clans):
                for pad in homes[clan]:
                    add(sums[viewer], weights[rows[viewer, clan, pad]], _F(1))
        for t in range(ends[game], ends[game + 1]):
            _move_frog(
                weights,
                rows,
                walks,
                sums,
                steps_left,
                turns[t, CLAN],
                turns[t, ORIGIN],
                turns[t, DESTINATION],
            )
        for clan in range(clans):
            figures[_TARGET + _FINE, clan] = figures[_TARGET + _ROUGH, clan] = np.inf
        for t in range(ends[game + 1] - 1, ends[game] - 1, -1):
            mover, origin, destination = turns[t, CLAN], turns[t, ORIGIN], turns[t, DESTINATION]
            on_policy = t + 1 == ends[game + 1] or not turns[t + 1, EXPLORED]
            _forward(weights, vectors, figures, heads[mover], mover, on_policy, td_lambda)
            # In an even game the mover is half a move ahead, as the other has yet to reply.
            lead = lead_discount * (figures[_VALUE, (mover + 1) % clans] - figures[_VALUE, mover] - _F(0.5))
            weight = _F(1) / (_F(1) + lead * lead)
            _backward(weights, gradient, vectors, figures, heads[mover], shared_weight, weight, errors)
            _move_frog(weights, rows, walks, sums, steps_left, mover, destination, origin)
            for viewer in range(clans):
                add(gradient[rows[viewer, mover, destination]], total[viewer], _F(1))
                add(gradient[rows[viewer, mover, origin]], total[viewer], _F(-1))
        for viewer in range(clans):
            add(gradient[bias], total[viewer], _F(1))
            for clan in range(clans):
                for pad in homes[clan]:
                    add(gradient[rows[viewer, clan, pad]], total[viewer], _F(1))


@kernel
def _move_frog(
    weights: Array, rows: Array, walks: Array, sums: Array, steps_left: Array, clan: int, a: int, b: int
) -> None:
    steps_left[clan] += walks[clan, b] - walks[clan, a]
    for viewer in range(len(rows)):
        into, left, reached = sums[viewer], weights[rows[viewer, clan, a]], weights[rows[viewer, clan, b]]
        for i in range(len(into)):
            into[i] += reached[i] - left[i]


@kernel
def _forward(
    weights: Array,
    vectors: Array,
    figures: Array,
    heads: Array,
    mover: int,
    on_policy: bool,
    td_lambda: np.float32,
) -> None:
    """Find each clan's errors after a turn, and its target for the position before that turn."""
    for clan in range(len(heads)):
        head = weights[heads[clan]]
        sums, units, products = vectors[_ACCUMULATOR, clan], vectors[_UNITS, clan], vectors[_PRODUCTS, clan]
        for i in range(len(head) - SPARE):
            units[i] = min(max(sums[i], _F(0)), _F(1))
            products[i] = units[i] * units[i] * head[i]
        rough = sums[LINEAR] + head[LINEAR] + _sum(products, ROUGH)
        value = figures[_VALUE, clan] = rough + _sum(products[ROUGH:], len(head) - SPARE - ROUGH)
        figures[_COUNTED, clan] = clan == mover if figures[_STEPS_LEFT, clan] == 0 else on_policy
        # Each estimate learns from its own later values. If the rough one chased the other, both would drift.
        _td_error(figures, _ROUGH, clan, rough, clan == mover, on_policy, td_lambda)
        _td_error(figures, _FINE, clan, value, clan == mover, on_policy, td_lambda)


@inlined
def _td_error(
    figures: Array,
    kind: int,
    clan: int,
    value: np.float32,
    moved: bool,
    on_policy: bool,
    td_lambda: np.float32,
) -> None:
    steps_left = figures[_STEPS_LEFT, clan]
    if steps_left == 0:
        target = blend = _F(0)
    else:
        target = min(figures[_TARGET + kind, clan], steps_left + _F(_DETOUR)) if on_policy else value
        blend = value + td_lambda * (target - value)
    figures[_ERROR + kind, clan], figures[_TARGET + kind, clan] = value - target, blend + _F(moved)


@inlined
def _sum(values: Array, n: int) -> np.float32:
    """Add up in a fixed order that vectors can follow. It uses up the values."""
    for _ in range(4):
        n //= 2
        for i in range(n):
            values[i] += values[np.uint64(n + i)]
    total = _F(0)
    for i in range(n):
        total += values[i]
    return total


@kernel
def _backward(
    weights: Array,
    gradient: Array,
    vectors: Array,
    figures: Array,
    heads: Array,
    shared_weight: np.float32,
    weight: np.float32,
    errors: Array,
) -> None:
    """Add a position's gradient to that of the heads, and to each clan's running total."""
    clans = len(heads)
    shared, rough_shared = _mean_error(figures, _ERROR, clans), _mean_error(figures, _ERROR + _ROUGH, clans)
    for clan in range(clans):
        if not figures[_COUNTED, clan]:
            continue
        errors[0] += min(abs(figures[_ERROR, clan]), _HUBER_DELTA)
        errors[1] += 1
        error = _huber_gradient(figures[_ERROR, clan], shared, shared_weight)
        rough_error = _JOINT_WEIGHT * error + _huber_gradient(
            figures[_ERROR + _ROUGH, clan], rough_shared, shared_weight
        )
        error, rough_error = weight * error, weight * rough_error
        head, of_head = weights[heads[clan]], gradient[heads[clan]]
        units, total = vectors[_UNITS, clan], vectors[_TOTAL, clan]
        for i in range(len(head) - SPARE):
            delta = (rough_error if i < ROUGH else error) * units[i]
            of_head[i] += delta * units[i]
            total[i] += _F(2) * head[i] * (delta if units[i] < _F(1) else _F(0))
        of_head[LINEAR] += rough_error
        total[LINEAR] += rough_error
        total[USES] += 1


@inlined
def _mean_error(figures: Array, kind: int, clans: int) -> np.float32:
    shared = counted = _F(0)
    for clan in range(clans):
        shared += figures[_COUNTED, clan] * figures[kind, clan]
        counted += figures[_COUNTED, clan]
    return shared / counted if counted > 1 else _F(0)


@inlined
def _huber_gradient(error: np.float32, shared: np.float32, shared_weight: np.float32) -> np.float32:
    """The part of the error that is a clan's own and the part that all share, each clipped."""
    own = min(max(error - shared, -_HUBER_DELTA), _HUBER_DELTA)
    return own + shared_weight * min(max(shared, -_HUBER_DELTA), _HUBER_DELTA)
