"""Errors that are the caller's to mend. Their messages are written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(ValueError):
    """A value, file or setting that cannot be used."""


class NotationError(BadInput):
    """Text that cannot be read as a move, an ID, a grid or a bot."""


class IllegalMove(BadInput):
    """A well-formed move that the rules forbid."""


def unknown(kind: str, name: object, known: Iterable[str]) -> BadInput:
    """The error for a name that is none of `known`, with the nearest one if it looks misspelt."""
    names = list(known)
    near = get_close_matches(str(name).lower(), names, n=1)
    advice = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(names)}"
    return BadInput(f"unknown {kind} {name!r}: {advice}")
