"""Fitting the NNUE to games of self-play.

The floats are the same on every machine: sums have a fixed order, and the only function is the square root.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array
from engine.rng import Rng
from engine.speedfrog.bots.learn.adam import LINEAR, SPARE, adam_for, step
from engine.speedfrog.bots.learn.gradient import add_gradient, lookup_tables, scratch
from engine.speedfrog.bots.learn.selfplay import SelfPlayGames
from engine.speedfrog.bots.nnue.network import CLIP, HEAD_SCALE, MOVE, NO_ROW, POINT_BIAS, TIP_BIAS, bias_row
from engine.speedfrog.bots.nnue.network_file import FINE, ROUGH, Network, blank, rows_and_heads

GAMES_A_STEP = 16  # the positions of one game are much alike, so a step takes several, in two shuffled halves


def _fields(rows: int) -> dict[str, tuple[Any, int]]:
    """Each field of a network: where it lies in the table of weights, and what 1 is as an integer."""
    return {
        "hidden": (np.s_[:rows, :ROUGH], CLIP),
        "fine": (np.s_[:rows, ROUGH:-SPARE], CLIP),
        "linear": (np.s_[:rows, LINEAR], MOVE),
        "heads": (np.s_[rows:, :ROUGH], HEAD_SCALE),
        "fine_heads": (np.s_[rows:, ROUGH:-SPARE], HEAD_SCALE),
        "head_biases": (np.s_[rows:, LINEAR], MOVE),
    }


class Loss(NamedTuple):
    """Which errors count, and how much."""

    # Of an error that all clans share. It changes no lead, so the less the better, but with too little the
    # estimates run away: at 0.03 with several rivals. A clan that only runs needs its true length.
    shared_weight: float
    # From the next estimate at 0, which is biased, to the game's real length at 1, which is noisy.
    td_lambda: float = 0.5
    # For two clans: a position counts 1 / (1 + (lead_discount * lead)²), so that close games count most.
    # It needs a larger λ, since lopsided positions are then rated too poorly to learn from.
    lead_discount: float = 0


class Learner:
    """A network in floats, and what Adam remembers of its gradients."""

    def __init__(self, network: Network, seed: int, loss: Loss, fine_units: int = FINE) -> None:
        self._loss = tuple(map(np.float32, loss))
        self._rng, self._fine_units, self._seated = Rng(seed), fine_units, bool(network["seated"][0])
        rows, heads = rows_and_heads(self._seated)
        self._adam, self._fields = adam_for(rows, heads, ROUGH + fine_units), _fields(rows)
        weights = self._adam["weights"]
        for name, (place, one) in self._fields.items():
            weights[place] = _part(network, name, weights[place]) / one
        # A unit without weights would get no gradient. Its heads stay zero, so the scores are as they were.
        unused = np.flatnonzero(~weights[:, :-SPARE].any(axis=0))
        # They start within ±0.1 of zero, with a bias that puts the unit where it is not clipped.
        noise = np.array([self._rng.below(201) - 100 for _ in range(len(weights) * len(unused))]) / 1000
        noise = noise.reshape(len(weights), len(unused))
        noise[[POINT_BIAS, TIP_BIAS]], noise[NO_ROW], noise[rows:] = 0.25, 0, 0
        weights[:, unused] = noise

    @property
    def network(self) -> Network:
        """The weights, rounded to integers."""
        network = blank(self._fine_units, self._seated)
        for name, (place, one) in self._fields.items():
            floats = self._adam["weights"][place]
            _part(network, name, floats)[:] = np.rint(floats * one)
        network["learned"] = True
        return network

    @property
    def state(self) -> dict[str, Array]:
        """All that changes while it learns. Another learner with this state goes on exactly as this one."""
        adam = {name: self._adam[name].copy() for name in self._adam.dtype.names}
        return adam | {"rng": np.array(self._rng._state, np.uint64)}

    @state.setter
    def state(self, state: dict[str, Array]) -> None:
        self._rng = Rng(int(state["rng"]))
        for name in self._adam.dtype.names:
            self._adam[name][...] = state[name]

    def train_epoch(self, batches: Sequence[SelfPlayGames], rate: float) -> float:
        """Go once through all games, in a seeded order. Return the mean error, in moves."""
        parts = [(games, n) for games in batches for n in range(0, len(games), GAMES_A_STEP // 2)]
        tables = {games.rules: lookup_tables(games.rules, self._seated) for games in batches}
        weights, gradient = self._adam["weights"], self._adam["gradient"]
        buffers, errors = scratch(weights.shape[1]), np.zeros(2)
        for number, (games, first) in enumerate(self._rng.shuffled(parts)):
            rows, heads, homes, walks = tables[games.rules]
            ends = games.ends[first : first + GAMES_A_STEP // 2 + 1]
            # A mirror reverses the order of turns, which a seated network has to learn.
            view = rows[0 if self._seated else self._rng.below(2)], heads, homes, walks, bias_row(games.rules)
            add_gradient(weights, gradient, games.turns, ends, *view, self._loss, *buffers, errors)
            if number % 2:
                step(self._adam, np.float32(rate))
        return errors[0] / max(errors[1], 1)


def _part(network: Network, name: str, floats: Array) -> Array:
    """As much of a field as the floats cover."""
    return network[0][name][tuple(map(slice, floats.shape))]
