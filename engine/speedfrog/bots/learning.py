"""Fitting the network to games of self-play, by TD(λ) and Adam.

The target for a clan is the number of moves that it went on to need, blended with what the network says of
later positions. A random move says nothing about good play, so no target looks past one.
Nor does a target exceed what it takes to walk home on an empty board. That is how the round limit judges a
blocked game, and without it the network learns to block and never recovers.

Each game is walked backwards, which gives the targets on the way. It also makes the gradient cheap: a row's
share is the difference of a running total between the turns at which its frog came and left.

The floats are the same on every machine: sums have a fixed order, and the only function is the square root.
"""

from collections.abc import Sequence

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.rng import Rng
from engine.speedfrog.bitboard import SPOT
from engine.speedfrog.board import PADS, distances, mirrored
from engine.speedfrog.bots.network import (
    FULL,
    HEAD_LIMIT,
    HEAD_SCALE,
    JUST_MOVED,
    MOVE,
    NETWORK,
    NO_ROW,
    POINT_BIAS,
    ROW,
    ROWS,
    TIP_BIAS,
    WAITING,
    WIDTH,
    Network,
    aligned,
    bias_row,
)
from engine.speedfrog.bots.selfplay import BY_CHANCE, CLAN, DESTINATION, ORIGIN, Games
from engine.speedfrog.rules import SEATING, Rules

GAMES_A_STEP = 16
_F = np.float32
_LAMBDA = _F(0.8)
_SHARED_ERROR = _F(0.6)  # how much is forgiven of an error that all clans share, as it changes no lead
_WORST_ERROR = _F(2)  # larger ones count as this much, so blocked games do not swamp the rest
_DETOUR = 2  # moves on top of a frog's steps to the goal, to make room for it there
_LIMIT = _F(HEAD_LIMIT / HEAD_SCALE)  # of a head's weight; 61 hidden weights of this size fit 16 bits too

# All weights are one table: the network's rows and then its two heads, with the linear terms as a column.
_HEADS, _LINEAR = ROWS, WIDTH
_SHAPE = (ROWS + 2, WIDTH + 8)
_MIRRORED = np.array([row - row % len(PADS) + mirrored(row % len(PADS)) for row in range(POINT_BIAS)])


class Learner:
    """A network in floats, and what Adam remembers of its gradients."""

    def __init__(self, network: Network, seed: int) -> None:
        self._rng = Rng(seed)
        self._weights, self._gradient, self._mean, self._square = np.zeros((4, *_SHAPE), _F)
        self._forgotten = np.ones(2, _F)
        net, weights = network[0], self._weights
        weights[:ROWS, :WIDTH], weights[_HEADS:, :WIDTH] = net["hidden"] / FULL, net["heads"] / HEAD_SCALE
        weights[:ROWS, _LINEAR], weights[_HEADS:, _LINEAR] = net["linear"] / MOVE, net["head_biases"] / MOVE
        if not net["learned"]:
            noise = np.array([self._rng.below(201) - 100 for _ in range(_SHAPE[0] * WIDTH)]) / 1000
            weights[:, :WIDTH] = noise.reshape(-1, WIDTH)
            weights[[POINT_BIAS, TIP_BIAS], :WIDTH], weights[NO_ROW] = 0.25, 0

    @property
    def network(self) -> Network:
        """The weights, rounded to integers."""
        network, weights = aligned(NETWORK, 1), self._weights
        network["hidden"] = np.rint(weights[:ROWS, :WIDTH] * FULL)
        network["heads"] = np.rint(weights[_HEADS:, :WIDTH] * HEAD_SCALE)
        network["linear"] = np.rint(weights[:ROWS, _LINEAR] * MOVE)
        network["head_biases"] = np.rint(weights[_HEADS:, _LINEAR] * MOVE)
        network["learned"] = True
        return network

    def study(self, batches: Sequence[Games], rate: float) -> float:
        """Go once through all games, in a seeded order. Return the mean error, in moves."""
        parts = [(games, n) for games in batches for n in range(0, len(games), GAMES_A_STEP // 2)]
        ponds = {games.rules: _pond(games.rules) for games in batches}
        scratch, errors = (np.empty((4, 6, _SHAPE[1]), _F), np.empty((6, 6), _F)), np.zeros(2)
        for number, (games, first) in enumerate(self._rng.shuffled(parts)):
            rows, homes, walks = ponds[games.rules]
            ends = games.ends[first : first + GAMES_A_STEP // 2 + 1]
            view = rows[self._rng.below(2)], homes, walks, bias_row(games.rules)
            _add_gradient(self._weights, self._gradient, games.turns, ends, *view, *scratch, errors)
            if number % 2:
                _step(self._weights, self._gradient, self._mean, self._square, self._forgotten, _F(rate))
        return errors[0] / max(errors[1], 1)


def _pond(rules: Rules) -> tuple[Array, Array, Array]:
    """The rows by viewer, clan and pad, plain and mirrored; each clan's home; its walk from each pad."""
    points, clans = np.array(SEATING[rules.clans]), range(rules.clans)
    rows = ROW[np.ix_(points, points, SPOT)].astype(np.int64)
    homes = np.array([sorted(rules.home_of(clan)) for clan in clans])
    steps = np.array([distances(rules.goal_of(clan)) for clan in clans])
    return np.ascontiguousarray([rows, _MIRRORED[rows]]), homes, steps + _DETOUR * (steps > 0)


# What the walk through a game keeps for each clan: vectors of units, and single figures.
_SUMS, _TOTAL, _UNITS, _PRODUCTS = range(4)
_ON_FOOT, _TARGET, _ERROR, _COUNTS = range(4)


@kernel
def _add_gradient(
    weights: Array,
    gradient: Array,
    turns: Array,
    ends: Array,
    rows: Array,
    homes: Array,
    walks: Array,
    bias: int,
    vectors: Array,
    figures: Array,
    errors: Array,
) -> None:
    clans, sums, total, on_foot = len(homes), vectors[_SUMS], vectors[_TOTAL], figures[_ON_FOOT]
    for game in range(len(ends) - 1):
        for viewer in range(clans):
            on_foot[viewer] = 0
            for pad in homes[viewer]:
                on_foot[viewer] += walks[viewer, pad]
            for i in range(_SHAPE[1]):
                sums[viewer, i], total[viewer, i] = weights[bias, i], 0
            for clan in range(clans):
                for pad in homes[clan]:
                    _add(sums[viewer], weights[rows[viewer, clan, pad]], _F(1))
        for t in range(ends[game], ends[game + 1]):
            _move(
                weights, rows, walks, sums, on_foot, turns[t, CLAN], turns[t, ORIGIN], turns[t, DESTINATION]
            )
        for clan in range(clans):
            figures[_TARGET, clan] = np.inf
        for t in range(ends[game + 1] - 1, ends[game] - 1, -1):
            mover, origin, destination = turns[t, CLAN], turns[t, ORIGIN], turns[t, DESTINATION]
            foreseen = t + 1 == ends[game + 1] or not turns[t + 1, BY_CHANCE]
            _judge(weights, vectors, figures, clans, mover, foreseen)
            _blame(weights, gradient, vectors, figures, clans, mover, errors)
            _move(weights, rows, walks, sums, on_foot, mover, destination, origin)
            for viewer in range(clans):
                _add(gradient[rows[viewer, mover, destination]], total[viewer], _F(1))
                _add(gradient[rows[viewer, mover, origin]], total[viewer], _F(-1))
        for viewer in range(clans):
            _add(gradient[bias], total[viewer], _F(1))
            for clan in range(clans):
                for pad in homes[clan]:
                    _add(gradient[rows[viewer, clan, pad]], total[viewer], _F(1))


@inlined
def _add(into: Array, vector: Array, factor: np.float32) -> None:
    for i in range(_SHAPE[1]):
        into[i] += factor * vector[i]


@kernel
def _move(
    weights: Array, rows: Array, walks: Array, sums: Array, on_foot: Array, clan: int, a: int, b: int
) -> None:
    on_foot[clan] += walks[clan, b] - walks[clan, a]
    for viewer in range(len(rows)):
        into, left, reached = sums[viewer], weights[rows[viewer, clan, a]], weights[rows[viewer, clan, b]]
        for i in range(_SHAPE[1]):
            into[i] += reached[i] - left[i]


@kernel
def _judge(weights: Array, vectors: Array, figures: Array, clans: int, mover: int, foreseen: bool) -> None:
    """Find each clan's error after a turn, and its target for the position before that turn."""
    for clan in range(clans):
        head = weights[_HEADS + (JUST_MOVED if clan == mover else WAITING)]
        sums, units, products = vectors[_SUMS, clan], vectors[_UNITS, clan], vectors[_PRODUCTS, clan]
        for i in range(WIDTH):
            units[i] = min(max(sums[i], _F(0)), _F(1))
            products[i] = units[i] * units[i] * head[i]
        for i in range(WIDTH // 4):
            products[i] += products[i + WIDTH // 4] + (
                products[i + WIDTH // 2] + products[i + 3 * WIDTH // 4]
            )
        value = sums[_LINEAR] + head[_LINEAR]
        for i in range(WIDTH // 4):
            value += products[i]
        home = figures[_ON_FOOT, clan] == 0
        target = (
            _F(0)
            if home
            else min(figures[_TARGET, clan], figures[_ON_FOOT, clan] + _F(_DETOUR))
            if foreseen
            else value
        )
        figures[_COUNTS, clan] = clan == mover if home else foreseen
        figures[_ERROR, clan] = min(max(value - target, -_WORST_ERROR), _WORST_ERROR)
        blend = _F(0) if home else value + _LAMBDA * (target - value)
        figures[_TARGET, clan] = blend + _F(clan == mover)


@kernel
def _blame(
    weights: Array, gradient: Array, vectors: Array, figures: Array, clans: int, mover: int, errors: Array
) -> None:
    """Add a position's gradient to that of the heads, and to each clan's running total."""
    shared = counted = _F(0)
    for clan in range(clans):
        shared += figures[_COUNTS, clan] * figures[_ERROR, clan]
        counted += figures[_COUNTS, clan]
    forgiven = _SHARED_ERROR * shared / counted if counted > 1 else _F(0)
    for clan in range(clans):
        if not figures[_COUNTS, clan]:
            continue
        error, row = figures[_ERROR, clan] - forgiven, _HEADS + (JUST_MOVED if clan == mover else WAITING)
        errors[0] += abs(figures[_ERROR, clan])
        errors[1] += 1
        head, of_head, units, total = (
            weights[row],
            gradient[row],
            vectors[_UNITS, clan],
            vectors[_TOTAL, clan],
        )
        for i in range(WIDTH):
            of_head[i] += error * units[i] * units[i]
        for i in range(WIDTH):
            total[i] += _F(2) * error * head[i] * (units[i] if units[i] < _F(1) else _F(0))
        of_head[_LINEAR] += error
        total[_LINEAR] += error


@kernel
def _step(
    weights: Array, gradient: Array, mean: Array, square: Array, forgotten: Array, rate: np.float32
) -> None:
    """One step of Adam, which uses up the gradient."""
    keep_mean, keep_square, one = _F(0.9), _F(0.999), _F(1)
    forgotten[0] *= keep_mean if forgotten[0] > _F(1e-9) else one
    forgotten[1] *= keep_square if forgotten[1] > _F(1e-9) else one
    pace = rate * np.sqrt(one - forgotten[1]) / (one - forgotten[0])
    tiny = _F(1e-20)  # keeps the figures of rows that are out of use from going subnormal, which is slow
    for row in range(_SHAPE[0]):
        w, g, m, v = weights[row], gradient[row], mean[row], square[row]
        for i in range(_SHAPE[1]):
            m[i] = keep_mean * m[i] + (one - keep_mean) * g[i] + tiny
            v[i] = keep_square * v[i] + (one - keep_square) * g[i] * g[i] + tiny
            w[i] -= pace * m[i] / (np.sqrt(v[i]) + _F(0.1))
            g[i] = 0
        for i in range(WIDTH):
            w[i] = min(max(w[i], -_LIMIT), _LIMIT)
