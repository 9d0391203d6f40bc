"""Moves as people write them: `97-71-50`, the two ends alone, or `pass`."""

import re
from collections.abc import Sequence

from engine.errors import NotationError

Move = tuple[int, ...]  # a path of pads; a pass is empty

_MOVE = re.compile(r"[0-9]{1,3}(?:-[0-9]{1,3}){1,120}")
_DASH = re.compile(r"\s*[-\u2010-\u2015\u2212]\s*")  # word processors swap the hyphen for its kin


def parse_move(text: str) -> Move:
    """Read one move. Whether it is legal is another question."""
    plain = _DASH.sub("-", " ".join(text.split()))
    if plain.lower() == "pass":
        return ()
    if not _MOVE.fullmatch(plain):
        raise NotationError(f"cannot read the move {text[:40]!r}: write its pads like 97-71-50")
    move = tuple(map(int, plain.split("-")))
    if max(move) > 120:
        raise NotationError(f"there is no pad {max(move)}: pads are numbered 0 to 120")
    return move


def split_moves(text: str) -> list[str]:
    """The moves in a line, each still as text. Spaces, commas or semicolons stand between them."""
    words = text.replace(",", " ").replace(";", " ").split()
    line = " ".join(words)
    tidy = line.isascii() and " -" not in line and "- " not in line  # as most are, and the search is slow
    return words if tidy else _DASH.sub("-", line).split()


def format_move(move: Sequence[int]) -> str:
    return "-".join(map(str, move)) or "pass"
