"""Printing, for people and for programs. Whatever a user named stays plain text."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pipeline.drawing.text import harmless

_NUMBER = re.compile(r"[-+<>]?[0-9][0-9,.]*%?|-?")


def say(text: str = "") -> None:
    print(harmless(text), flush=True)


def print_json(values: Mapping[str, Any]) -> None:
    print(json.dumps(values, default=str, allow_nan=False), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Columns of numbers are set flush right. In a log, no line is wrapped."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [["" if cell is None else harmless(str(cell)) for cell in row] for row in rows]
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, name in enumerate(header):
        numbers = all(_NUMBER.fullmatch(row[column]) for row in cells)
        table.add_column(Text(harmless(name)), justify="right" if numbers else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    if title:
        console.print(Text(harmless(title), style="bold"))
    with console.capture() as drawn:
        console.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()), flush=True)
