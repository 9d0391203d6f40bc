"""The weights while they are being learned, and Adam's steps on them.

The inputs are centred. Otherwise all the rows of a position drift the same way at each step, and that soon
pushes most hidden units out of their range, where no gradient reaches them again.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.speedfrog.bots.nnue.network import HEAD_LIMIT, HEAD_SCALE, NO_ROW, POINT_BIAS, TIP_BIAS
from engine.speedfrog.bots.nnue.network_file import aligned

# All weights are one table: the network's rows and then its heads. After the rough and the fine units
# comes a column for the linear terms, and one in which the gradient counts the positions that use the row.
SPARE = 16  # columns after the units, so that a row is a whole number of cache lines
LINEAR, USES = -SPARE, 1 - SPARE

_F = np.float32
_BETA1, _BETA2 = _F(0.9), _F(0.999)  # Adam's usual values
_EPSILON = _F(0.1)  # large, as gradients are sums over games. It also damps the steps of rarely used rows
_INPUT_MEAN_DECAY = _F(0.99)  # some hundred steps, since one step's few games miss many rows
_WEIGHT_DECAY = _F(0.03)  # as in AdamW. It draws idle weights back from the limit
_LIMIT = _F(HEAD_LIMIT / HEAD_SCALE)  # of a head's weight; 61 hidden weights of this size fit 16 bits too
_TINY = _F(1e-20)  # keeps the figures of rows that are out of use from going subnormal, which is slow

Adam = Any


def adam_for(rows: int, heads: int, units: int) -> Adam:
    """With all weights zero."""
    columns = units + SPARE
    fields = [
        *((name, _F, (rows + heads, columns)) for name in ("weights", "gradient", "moment1", "moment2")),
        ("shared", _F, columns),  # the gradient of all positions
        ("drift", _F, columns),  # by which a step has moved the sums of the mean position
        ("input_mean", _F, rows),  # the share of positions that have each row
        ("correction", _F, 2),  # of the moments' bias: how far each has come from its start at zero
    ]
    return aligned(np.dtype(fields), 1)[0]


@kernel
def step(adam: Adam, rate: np.float32) -> None:
    """One step, which uses up the gradient."""
    weights, gradient, shared, drift = adam["weights"], adam["gradient"], adam["shared"], adam["drift"]
    one, correction = _F(1), adam["correction"]
    mean_decay = min(_INPUT_MEAN_DECAY, correction[0])
    correction[0] += (one - _BETA1) * (one - correction[0])
    correction[1] += (one - _BETA2) * (one - correction[1])
    step_size, kept = rate * np.sqrt(correction[1]) / correction[0], one - rate * _WEIGHT_DECAY
    for i in range(len(shared)):
        shared[i], drift[i] = gradient[POINT_BIAS, i] + gradient[TIP_BIAS, i], 0
    for row in range(len(adam["input_mean"])):
        if POINT_BIAS <= row <= NO_ROW:
            continue
        share = gradient[row, USES] / max(shared[USES], one)
        mean = mean_decay * adam["input_mean"][row] + (one - mean_decay) * share + _F(1e-9)
        adam["input_mean"][row] = mean
        add(gradient[row], shared, -mean)
        add(drift, weights[row], -mean)
        _update_row(adam, row, step_size, kept)
        add(drift, weights[row], mean)
    for row in POINT_BIAS, TIP_BIAS:
        add(weights[row], drift, -one)
        _update_row(adam, row, step_size, kept)
    for row in range(len(adam["input_mean"]), len(weights)):  # the heads
        _update_row(adam, row, step_size, kept)


@inlined
def _update_row(adam: Adam, row: int, step_size: np.float32, kept: np.float32) -> None:
    w, g, m, v = adam["weights"][row], adam["gradient"][row], adam["moment1"][row], adam["moment2"][row]
    g[USES] = 0
    for i in range(len(w)):
        m[i] = _BETA1 * m[i] + (_F(1) - _BETA1) * g[i] + _TINY
        v[i] = _BETA2 * v[i] + (_F(1) - _BETA2) * g[i] * g[i] + _TINY
        w[i] -= step_size * m[i] / (np.sqrt(v[i]) + _EPSILON)
        g[i] = 0
    for i in range(len(w) - SPARE):
        w[i] = min(max(kept * w[i], -_LIMIT), _LIMIT)


@inlined
def add(into: Array, vector: Array, factor: np.float32) -> None:
    for i in range(len(into)):
        into[i] += factor * vector[i]
