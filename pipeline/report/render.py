"""Filling in the templates. Every value is escaped, so names stay text."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine import __version__
from engine.speedfrog.board import PADS
from engine.speedfrog.mover import hops
from engine.speedfrog.notation import Move, format_move
from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.replays import END_REASONS, final_points, remarks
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
    environment.globals |= {"XY": pond.XY, "PADS": PADS, "WATER": pond.water()}
    environment.globals |= {"VERSION": __version__, "END_REASONS": END_REASONS}
    environment.filters |= {
        "lilies": pond.lilies,
        "trail": pond.trail,
        "move": format_move,
        "hops": hops,
        "final_points": final_points,
        "remarks": remarks,
        "count": "{:,}".format,
        "percent": "{:.1%}".format,
        "elo": elo,
        "duration": _duration,
        "long_date": lambda day: f"{day:%A}, {day.day} {day:%B %Y}",
        "nearest": lambda days, today: min(days, key=lambda day: (day < today, abs(day - today))),
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def elo(rating: float) -> str:
    return f"{round(rating):+}".replace("-", "−") if round(rating) else "0"


def _duration(took: timedelta) -> str:
    seconds = took.total_seconds()
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
