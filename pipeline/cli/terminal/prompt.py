"""Asking for a line, from a keyboard or a pipe."""

import sys
from contextlib import suppress

from pipeline.cli.output import say


def ask(prompt: str) -> str | None:
    """The next line in lower case, or None at the end of the input."""
    typed = sys.stdin.isatty()
    if typed:
        with suppress(ImportError):
            import readline  # noqa: F401  gives `input` its arrow keys and history
    try:
        line = input(prompt)
    except EOFError:
        say()
        return None
    except UnicodeDecodeError:
        line = "?"
    if not typed:
        say(line)  # so that a transcript reads as the screen would
    return line.replace("\ufeff", "").strip().lower()
