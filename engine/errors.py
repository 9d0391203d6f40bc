"""Errors that are the caller's to mend. Their messages are written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(ValueError):
    """A value, file or setting that cannot be used."""


class NotationError(BadInput):
    """Text that cannot be read as a move, an ID, a grid or a bot."""


class IllegalMove(BadInput):
    """A well-formed move that the rules forbid."""


def unknown(kind: str, name: object, known: Iterable[str], *, listed: bool = True) -> BadInput:
    """The error for a name that is none of `known`, with the nearest one if it looks misspelt."""
    names = {other.lower(): other for other in known}
    message = f"unknown {kind} {repr(name)[:80]}"
    if near := get_close_matches(str(name)[:80].lower(), names, n=1):
        return BadInput(f"{message}: did you mean {names[near[0]]!r}?")
    return BadInput(f"{message}: choose from {', '.join(names.values())}" if listed and names else message)
