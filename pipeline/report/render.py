"""Filling in the templates. Every value is escaped, so names stay text."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.speedfrog.board import PADS, POINTS
from engine.speedfrog.notation import Move, format_move
from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.report import pond


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def puzzle_svg(challenge: Challenge, title: str, solution: Sequence[Move] = ()) -> str:
    """A picture of a puzzle; with a solution, one pond more for each of its moves."""
    start = Pond.of(challenge.puzzle)
    frames = [(start.after(solution[:n]), move) for n, move in enumerate(solution, start=1)]
    return render("puzzle.svg", challenge=challenge, title=title, frames=frames)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("pipeline.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"XY": pond.XY, "PADS": PADS, "POINTS": POINTS, "WATER": pond.water()}
    environment.filters |= {"lilies": pond.lilies, "trail": pond.trail, "move": format_move}
    environment.filters["count"] = "{:,}".format
    return environment
