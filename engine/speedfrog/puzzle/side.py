"""Breadth-first search from one end of a puzzle: the start, or all the ways to fill the goal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import NamedTuple, Self

import numpy as np

from engine.intrinsics import Array
from engine.speedfrog.puzzle.expand import MAX_CHILDREN, Pond, children, note_groups, pond_of
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.state import SPOTS, states_of
from engine.speedfrog.puzzle.stateset import StateSet

Layer = tuple[Array, ...]  # states, in chunks, so that a growing layer is never copied
Way = list[int]  # states, each one move from the one before

_BATCH = 1 << 14  # states listed before their duplicates are dropped; they stay in the processor's cache
_CHUNK = 1 << 18


class Sieve(NamedTuple):
    """Groups of `group` frogs, laid out as `expand` describes."""

    rows: Array
    group: int


NO_SIEVE = Sieve(np.zeros(4, np.uint64), 0)


def size(*layers: Layer) -> int:
    return sum(len(chunk) for layer in layers for chunk in layer)


def shared_state(room: Room, one: Layer, other: Layer) -> int | None:
    small, large = sorted((one, other), key=size)
    return StateSet(room, 2 * size(small), small).first_of(large)


@dataclass(frozen=True)
class Side:
    """Layer `n` holds states that are `n` moves from this side's end."""

    room: Room
    onward: Pond
    back: Pond
    layers: tuple[Layer, ...]

    @classmethod
    def both(cls, puzzle: Puzzle, room: Room) -> tuple[Self, Self]:
        """The side of the start, and the side of the goal."""
        forward, backward = pond_of(puzzle), pond_of(puzzle, backward=True)
        solved = combinations(sorted(puzzle.goal_pads - set(puzzle.sleepers)), len(puzzle.frogs))
        return (
            cls(room, forward, backward, ((states_of([puzzle.frogs]),),)),
            cls(room, backward, forward, ((states_of(solved),),)),
        )

    @property
    def depth(self) -> int:
        return len(self.layers) - 1

    @property
    def frontier(self) -> Layer:
        return self.layers[-1]

    def plus(self, layer: Layer) -> Self:
        return replace(self, layers=(*self.layers, layer))

    def next_layer(self, sieve: Sieve = NO_SIEVE, growth: int = 4) -> Layer:
        """The new states one move beyond the frontier that hold a group of `sieve`."""
        old = [chunk for layer in self.layers for chunk in layer]
        held = size(*self.layers)
        seen = StateSet(self.room, held + growth * size(self.frontier) + _BATCH, old)
        chunks: list[Array] = []
        pending: list[Array] = []
        for batch in _batches(self.onward, self.frontier, sieve):
            if held + len(batch) > seen.capacity:
                del seen
                seen = StateSet(self.room, held * 3 // 2 + _BATCH, old + chunks + pending)
            pending.append(fresh := seen.add(batch).copy())
            self.room.count(len(fresh))
            held += len(fresh)
            if sum(map(len, pending)) >= _CHUNK:
                chunks.append(self._joined(pending))
                pending = []
        return (*chunks, self._joined(pending))

    def sieve(self, group: int, look_ahead: bool) -> Sieve:
        """The groups in the frontier and, with `look_ahead`, in the states one move beyond it."""
        rows = self.room.zeros(4 * comb(len(SPOTS), group - 1), np.uint64)
        for chunk in self.frontier:
            note_groups(*self.onward, chunk, rows, group, look_ahead)
        return Sieve(rows, group)

    def way_back(self, state: int) -> Way:
        """A state of each layer, from `state` in the frontier to this side's end."""
        way = [state]
        for layer in reversed(self.layers[:-1]):
            neighbours = tuple(_batches(self.back, (np.array(way[-1:], np.uint64),), NO_SIEVE))
            before = shared_state(Room(), neighbours, layer)
            assert before is not None
            way.append(before)
        return way

    def _joined(self, parts: list[Array]) -> Array:
        chunk = self.room.zeros(sum(map(len, parts)), np.uint64)
        return np.concatenate(parts, out=chunk) if parts else chunk


def _batches(pond: Pond, parents: Layer, sieve: Sieve) -> Iterator[Array]:
    """The states one move from `parents`, with duplicates. Each batch overwrites the one before."""
    batch = np.empty(min(_BATCH, MAX_CHILDREN * size(parents)), np.uint64)
    for chunk in parents:
        while len(chunk):
            done, n = children(*pond, chunk, *sieve, batch)
            chunk = chunk[done:]
            yield batch[:n]


def way_through(start: Side, met: int, goal: Side) -> Way:
    """The whole way through a state that both frontiers hold."""
    return start.way_back(met)[::-1] + goal.way_back(met)[1:]
