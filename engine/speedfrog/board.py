"""The pond: a six-pointed star of 121 pads, numbered in reading order.

     0              Its points are numbered clockwise from the top.
5  /   \\  1
  |     |           A pad's coordinates (q, r) count from the centre:
4  \\   /  2         r rows down, and q pads along the row.
     3
"""

from collections.abc import Iterable
from functools import cache

from engine.errors import BadInput

ROW_WIDTHS = (1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1)
COORDINATES = tuple(
    (i - (width - 1 + r) // 2, r) for r, width in enumerate(ROW_WIDTHS, start=-8) for i in range(width)
)
PADS = range(len(COORDINATES))
PAD_AT = {at: pad for pad, at in enumerate(COORDINATES)}

# East, south-east, south-west, then their opposites: direction d + 3 undoes direction d.
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def beyond(pad: int, direction: int, steps: int = 1) -> int | None:
    """The pad that lies `steps` away in a direction, or None on the bank."""
    (q, r), (dq, dr) = COORDINATES[pad], DIRECTIONS[direction]
    return PAD_AT.get((q + steps * dq, r + steps * dr))


def rotated(pad: int, sixths: int) -> int:
    """Where `pad` goes when the pond turns clockwise, which takes point 0 to point `sixths`."""
    q, r = COORDINATES[pad]
    for _ in range(sixths % 6):
        q, r = -r, q + r
    return PAD_AT[q, r]


def mirrored(pad: int) -> int:
    """Where `pad` goes when left and right change places."""
    q, r = COORDINATES[pad]
    return PAD_AT[-q - r, r]


def centre(pad: int) -> tuple[float, float]:
    """Where to draw a pad: right of and below the pond's middle, with neighbours one apart."""
    q, r = COORDINATES[pad]
    return q + r / 2, r * 3**0.5 / 2


POINTS = tuple(frozenset(rotated(pad, point) for pad in range(10)) for point in range(6))
TIPS = tuple(frozenset(rotated(pad, point) for pad in range(6)) for point in range(6))
NEIGHBOURS = tuple(frozenset(n for d in range(6) if (n := beyond(pad, d)) is not None) for pad in PADS)
# For each pad: where a hop can land, and the pad that it jumps over.
HOPS = tuple({to: beyond(pad, d) for d in range(6) if (to := beyond(pad, d, 2)) is not None} for pad in PADS)


@cache
def distances(targets: frozenset[int]) -> tuple[int, ...]:
    """For each pad, the steps to the nearest of `targets` on an empty board."""
    steps = dict.fromkeys(targets, 0)
    queue = list(targets)
    for pad in queue:
        for neighbour in NEIGHBOURS[pad] - steps.keys():
            steps[neighbour] = steps[pad] + 1
            queue.append(neighbour)
    return tuple(steps[pad] for pad in PADS)


def check_pads(pads: Iterable[int]) -> None:
    """Refuse a number that is no pad, and a pad that is given twice."""
    seen = set()
    for pad in pads:
        if isinstance(pad, bool) or pad not in PADS:
            raise BadInput(f"there is no pad {pad!r}: pads are numbered 0 to 120")
        if pad in seen:
            raise BadInput(f"two frogs sit on pad {pad}")
        seen.add(pad)
