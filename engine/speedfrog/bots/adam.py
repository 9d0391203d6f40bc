"""The weights while they are being learned, and Adam's steps on them.

The inputs are centred. Otherwise all the rows of a position drift the same way at each step, and that soon
pushes most hidden units out of their range, where no gradient reaches them again.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bots.network import HEAD_LIMIT, HEAD_SCALE, POINT_BIAS, TIP_BIAS
from engine.speedfrog.bots.network_file import FINE, ROUGH, ROWS

# All weights are one table: the network's rows and then its two heads. After the rough and the fine units
# comes a column for the linear terms, and one in which the gradient counts the positions that use the row.
WIDTH = ROUGH + FINE
HEADS, LINEAR, USES = ROWS, WIDTH, WIDTH + 1
COLUMNS = WIDTH + 16
SHAPE = (ROWS + 2, COLUMNS)

_F = np.float32
_KEEP_MEAN, _KEEP_SQUARE, _KEEP_USE = _F(0.9), _F(0.999), _F(0.99)
_DECAY = _F(0.03)
_LIMIT = _F(HEAD_LIMIT / HEAD_SCALE)  # of a head's weight; 61 hidden weights of this size fit 16 bits too
_TINY = _F(1e-20)  # keeps the figures of rows that are out of use from going subnormal, which is slow

Adam = Any
ADAM = np.dtype(
    [
        *((name, _F, SHAPE) for name in ("weights", "gradient", "mean", "square")),
        ("shared", _F, COLUMNS),  # the gradient of all positions
        ("drift", _F, COLUMNS),  # by which a step has moved the sums of the mean position
        ("use", _F, POINT_BIAS),  # the share of positions that have each row
        ("filled", _F, 2),  # how far `mean` and `square` have come from their start at zero
    ]
)


@kernel
def step(adam: Adam, rate: np.float32) -> None:
    """One step, which uses up the gradient."""
    weights, gradient, shared, drift = adam["weights"], adam["gradient"], adam["shared"], adam["drift"]
    one, filled = _F(1), adam["filled"]
    keep_use = min(_KEEP_USE, filled[0])
    filled[0] += (one - _KEEP_MEAN) * (one - filled[0])
    filled[1] += (one - _KEEP_SQUARE) * (one - filled[1])
    pace, kept = rate * np.sqrt(filled[1]) / filled[0], one - rate * _DECAY
    for i in range(COLUMNS):
        shared[i], drift[i] = gradient[POINT_BIAS, i] + gradient[TIP_BIAS, i], 0
    for row in range(POINT_BIAS):
        share = gradient[row, USES] / max(shared[USES], one)
        use = adam["use"][row] = keep_use * adam["use"][row] + (one - keep_use) * share + _F(1e-9)
        add(gradient[row], shared, -use)
        add(drift, weights[row], -use)
        _descend(adam, row, pace, kept)
        add(drift, weights[row], use)
    for row in POINT_BIAS, TIP_BIAS:
        add(weights[row], drift, -one)
    for row in POINT_BIAS, TIP_BIAS, HEADS, HEADS + 1:
        _descend(adam, row, pace, kept)


@inlined
def _descend(adam: Adam, row: int, pace: np.float32, kept: np.float32) -> None:
    w, g, m, v = adam["weights"][row], adam["gradient"][row], adam["mean"][row], adam["square"][row]
    g[USES] = 0
    for i in range(COLUMNS):
        m[i] = _KEEP_MEAN * m[i] + (_F(1) - _KEEP_MEAN) * g[i] + _TINY
        v[i] = _KEEP_SQUARE * v[i] + (_F(1) - _KEEP_SQUARE) * g[i] * g[i] + _TINY
        w[i] -= pace * m[i] / (np.sqrt(v[i]) + _F(0.1))
        g[i] = 0
    for i in range(WIDTH):
        w[i] = min(max(kept * w[i], -_LIMIT), _LIMIT)


@inlined
def add(into: Array, vector: Array, factor: np.float32) -> None:
    for i in range(COLUMNS):
        into[i] += factor * vector[i]
