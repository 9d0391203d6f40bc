"""The families of ponds: where a candidate's frogs and sleepers sit, and how one is changed a little.

A pond is a *frame* of sleepers that gives it its look, and *pieces*: groups of sleepers that move as one.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import chain, combinations
from typing import NamedTuple, Self

from engine.rng import Rng, derive
from engine.speedfrog.board import COORDINATES, HOPS, NEIGHBOURS, PAD_AT, PADS, beyond, mirrored
from engine.speedfrog.puzzle.generate.measures import steps_between

Piece = tuple[int, ...]

_CENTRE = 60
# Frogs start at least three rows from the goal, and in no corner, which they could only walk out of.
_FROG_PADS = [pad for pad in PADS if COORDINATES[pad][1] >= -2 and len(NEIGHBOURS[pad]) > 2]
# Sleepers lie in the middle and at the mouths of the lower points, where they can be of use.
_SLEEPER_PADS = [pad for pad in PADS if steps_between(pad, _CENTRE) <= (5 if pad > _CENTRE else 4)]
_TRIANGLES = tuple(
    (pad, one, other)
    for pad in _SLEEPER_PADS
    for one, other in combinations(sorted(NEIGHBOURS[pad].intersection(_SLEEPER_PADS)), 2)
    if pad < one and other in NEIGHBOURS[one]
)
_MIRRORED = [mirrored(pad) for pad in PADS]
_SOUTH_EAST, _NORTH_EAST = 1, 5


def is_practice_pond(sleepers: Collection[int]) -> bool:
    """A hash sets a quarter of all ponds aside for the bank, so that it never needs to know the coming days.

    A pond and its mirror image are on the same side.
    """
    pond = min(sorted(sleepers), sorted(_MIRRORED[pad] for pad in sleepers))
    return bool(pond) and derive("pond", bytes(pond).hex()) % 4 == 0


def _no_frame(_rng: Rng, _count: int) -> list[int]:
    return []


def _walls(rng: Rng, count: int) -> list[int]:
    """A wall from bank to bank with one gate or two; or two walls that each leave one end open."""
    if count >= 15 and rng.below(2):
        upper, lower = ((-2, 0), (-2, 1), (-1, 1), (-1, 2))[rng.below(4)]
        frame = _row(upper)[:6] + _row(lower)[-5:]
        return frame if rng.below(2) else list(map(mirrored, frame))
    wall = _row(-rng.below(3))
    gates = [3 + rng.below(len(wall) - 6)] if len(wall) < 11 else [3, 7]
    return [pad for n, pad in enumerate(wall) if n not in gates]


def _row(row: int) -> list[int]:
    return [pad for pad in PADS if COORDINATES[pad][1] == row]


def _ring(rng: Rng, _count: int) -> list[int]:
    """A hexagon round a lagoon, with one way in."""
    middle = (_CENTRE, *sorted(NEIGHBOURS[_CENTRE]))[rng.below(7)]
    ring = [pad for pad in PADS if steps_between(pad, middle) == 2]
    return rng.shuffled(ring)[1:]


def _wings(rng: Rng, _count: int) -> list[int]:
    """A figure on the middle line: a V, a V upside down, or an X."""
    row, directions, length = (
        (0, [_NORTH_EAST], 3),
        (2, [_NORTH_EAST], 3),
        (-2, [_SOUTH_EAST], 3),
        (-4, [_SOUTH_EAST], 3),
        (0, [_NORTH_EAST, _SOUTH_EAST], 2),
        (-2, [_NORTH_EAST, _SOUTH_EAST], 2),
    )[rng.below(6)]
    middle = PAD_AT[-row // 2, row]
    right = (beyond(middle, direction, n + 1) for n in range(length) for direction in directions)
    return [middle, *(side for pad in right if pad is not None for side in (pad, mirrored(pad)))]


def _islands(rng: Rng, count: int) -> list[int]:
    """Three triangles, or two if the sleepers are few. A chain leads from each to another."""
    frame = list(_TRIANGLES[rng.below(len(_TRIANGLES))])
    while len(frame) < (9 if count >= 13 else 6):
        shores = frozenset().union(*(_shores(tuple(frame[n : n + 3])) for n in range(0, len(frame), 3)))
        linked = [island for island in _TRIANGLES if not shores.isdisjoint(_shores(island))]
        if not (more := _placed(rng, linked, len(frame) + 3, frame, 2, ())):
            break
        frame += more[0]
    return frame


@cache
def _shores(island: Piece) -> frozenset[int]:
    """The pads from which a frog can hop over a corner of the island."""
    water = frozenset().union(*(NEIGHBOURS[pad] for pad in island)).difference(island)
    return frozenset(pad for pad in water for to, over in HOPS[pad].items() if over in island and to in water)


def _alone(pads: Iterable[int]) -> tuple[Piece, ...]:
    return tuple((pad,) for pad in pads)


def _with_mirror_images(pads: Iterable[int]) -> tuple[Piece, ...]:
    return tuple(sorted({tuple(sorted({pad, mirrored(pad)})) for pad in pads}))


def _frogs_in_rows(first: int, last: int) -> tuple[Piece, ...]:
    return _alone(pad for pad in _FROG_PADS if first <= COORDINATES[pad][1] <= last)


_LOOSE = _alone(_SLEEPER_PADS)


class Family(NamedTuple):
    themes: tuple[str, ...]  # those that suit the pond, the rarest first
    frame: Callable[[Rng, int], list[int]]  # gets the number of sleepers
    pieces: tuple[Piece, ...] = _LOOSE
    frogs: tuple[Piece, ...] = _alone(_FROG_PADS)
    counts: Collection[int] = ()  # the numbers of sleepers that it takes if the settings allow one


PLAINEST = "scattered"
FAMILIES = {
    PLAINEST: Family(("homecoming", "crossing", "detour"), _no_frame),
    "walls": Family(("shuffle", "highway", "detour"), _walls, frogs=_frogs_in_rows(-1, 7)),
    "mirrored": Family(
        ("quiet start", "step back", "grand chain"),
        _wings,
        _with_mirror_images(_SLEEPER_PADS),
        _with_mirror_images(chain(*_frogs_in_rows(-2, 5))),
        counts=range(1, 41, 2),
    ),
    # Islands offer few hops, so their frogs start nearer.
    "islands": Family(
        ("leapfrog", "quiet start", "ladder"),
        _islands,
        tuple(pair for pair in combinations(_SLEEPER_PADS, 2) if steps_between(*pair) == 1),
        _frogs_in_rows(-2, 4),
        counts=(8, 10, 12, 13, 15, 17, 19, 21),
    ),
    "ring": Family(
        ("springboard", "grand chain", "step back"),
        _ring,
        _alone(pad for pad in _SLEEPER_PADS if steps_between(pad, _CENTRE) > 2),
        _frogs_in_rows(-2, 5),
    ),
}


class Layout(NamedTuple):
    """A pond of a family. It has fewer frogs than it should if they did not fit at their spacing."""

    family: Family
    frog_count: int
    sleeper_count: int
    spacing: int
    frame: Piece
    pieces: tuple[Piece, ...] = ()
    groups: tuple[Piece, ...] = ()  # of frogs

    @classmethod
    def drawn(cls, rng: Rng, family: Family, frogs: int, sleepers: int, spacing: int) -> Self:
        frame = tuple(family.frame(rng, sleepers)[:sleepers])
        return cls(family, frogs, sleepers, spacing, frame)._with_sleepers(rng)._with_frogs(rng)

    @property
    def frogs(self) -> list[int]:
        return list(chain(*self.groups))

    @property
    def sleepers(self) -> list[int]:
        return list(chain(self.frame, *self.pieces))

    def changed(self, rng: Rng, idle: set[int]) -> Self:
        """With a frog or a piece somewhere else: mostly one that sits on an `idle` pad, if there is one."""
        moves_frog = not self.pieces or rng.below(2)
        pieces = self.groups if moves_frog else self.pieces
        choice = (rng.below(4) and [piece for piece in pieces if idle.issuperset(piece)]) or pieces
        gone = choice[rng.below(len(choice))]
        rest = tuple(piece for piece in pieces if piece != gone)
        if moves_frog:
            return self._replace(groups=rest)._with_frogs(rng, gone)
        return self._replace(pieces=rest)._with_sleepers(rng, gone)

    def _with_frogs(self, rng: Rng, shunned: Piece = ()) -> Self:
        taken = _gates(self.frame).union(self.sleepers, shunned)  # a frog in a gate would hide it
        choice = _spread_out(self.family.frogs, self.spacing)
        more = _placed(rng, choice, self.frog_count, self.frogs, self.spacing, taken)
        return self._replace(groups=self.groups + more)

    def _with_sleepers(self, rng: Rng, shunned: Piece = ()) -> Self:
        """Pieces keep clear of other sleepers, and touch or break up only when there is no room left."""
        pieces, own, taken = self.pieces, self.family.pieces, (*self.frogs, *shunned[:1])
        for choice, spacing in (own, 2), (own, 1), (_LOOSE, 2), (_LOOSE, 1):
            if len(sleepers := list(chain(self.frame, *pieces))) < self.sleeper_count:
                pieces += _placed(rng, choice, self.sleeper_count, sleepers, spacing, taken)
        return self._replace(pieces=pieces)


def _placed(
    rng: Rng, choice: Sequence[Piece], count: int, pads: Sequence[int], spacing: int, taken: Iterable[int]
) -> tuple[Piece, ...]:
    """Random pieces that bring `pads` up to `count`, as far as they fit. They keep `spacing` apart."""
    blocked, room = set(taken).union(*(_near(pad, spacing) for pad in pads)), count - len(pads)
    placed = []
    while room and (
        choice := [piece for piece in choice if len(piece) <= room and blocked.isdisjoint(piece)]
    ):
        placed.append(piece := choice[rng.below(len(choice))])
        blocked.update(*(_near(pad, spacing) for pad in piece))
        room -= len(piece)
    return tuple(placed)


@cache
def _near(pad: int, spacing: int) -> frozenset[int]:
    return frozenset(other for other in PADS if steps_between(pad, other) < spacing)


@cache
def _gates(frame: Piece) -> frozenset[int]:
    return frozenset(gate for one, other in combinations(frame, 2) if (gate := HOPS[one].get(other)))


@cache
def _spread_out(groups: tuple[Piece, ...], spacing: int) -> list[Piece]:
    return [one for one in groups if all(steps_between(*pair) >= spacing for pair in combinations(one, 2))]
