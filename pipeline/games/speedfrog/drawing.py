"""The pond as SVG. This says where things stand, and `templates/pond.svg` has their shapes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import cos, radians, sin

from engine.speedfrog.board import NEIGHBOURS, PADS, centre, rotated
from engine.speedfrog.mover import hops
from engine.speedfrog.notation import Move, format_move
from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.drawing.caption import wrapped
from pipeline.drawing.render import Templates

SPACING = 40  # between neighbours
_RADIUS = 17
_TITLE_SIZE = 22
_NOTCH = 13  # degrees to either side

XY = [(round(SPACING * x), round(SPACING * y)) for x, y in map(centre, PADS)]


def water() -> str:
    """A path of two triangles, which make the star."""
    corners = [XY[rotated(0, point)] for point in range(6)]
    return "".join("M" + "L".join(f"{x} {y}" for x, y in corners[first::2]) + "Z" for first in (0, 1))


def lilies(pads: Iterable[int]) -> str:
    """A path of lily pads, each with its notch turned its own way."""
    outlines = []
    for pad in sorted(pads):
        (x, y), turn = XY[pad], pad * 137.5
        inner, start, end = (
            f"{x + radius * cos(radians(angle)):.1f} {y + radius * sin(radians(angle)):.1f}"
            for radius, angle in ((12, turn), (_RADIUS, turn + _NOTCH), (_RADIUS, turn - _NOTCH))
        )
        outlines.append(f"M{inner}L{start}A{_RADIUS} {_RADIUS} 0 1 1 {end}Z")
    return "".join(outlines)


def trail(move: Sequence[int]) -> str:
    """A path along a move: straight for a step, and an arc for each hop."""
    links = [
        f"{'L' if there in NEIGHBOURS[here] else 'A52 52 0 0 1 '}{XY[there][0]} {XY[there][1]}"
        for here, there in pairwise(move)
    ]
    return f"M{XY[move[0]][0]} {XY[move[0]][1]}{''.join(links)}"


_templates = Templates(__package__)
_templates.add_globals(XY=XY, PADS=PADS, WATER=water())
_templates.add_filters(lilies=lilies, trail=trail, move=format_move, hops=hops)
render = _templates.render


def puzzle_svg(challenge: Challenge, title: str, solution: Sequence[Move] = ()) -> str:
    """A picture of a puzzle; with a solution, one pond more for each of its moves."""
    start = Pond.of(challenge.puzzle)
    frames = [(start.after(solution[:n]), move) for n, move in enumerate(solution, start=1)]
    width = 1160 if frames else 580
    lines = wrapped(title, (width - 40) / _TITLE_SIZE)
    picture = {"width": width, "lines": lines, "title_size": _TITLE_SIZE}
    return render("puzzle.svg", challenge=challenge, title=title, frames=frames, **picture)
