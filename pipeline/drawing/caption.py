"""Captions in SVG, which does not wrap text by itself."""

import regex

# We cannot know the viewer's font. These are the widths in em in a wide one, DejaVu Sans Bold, rounded up.
_WIDTHS = [
    (regex.compile(r"[ .,:;!'ijlI]"), 0.42),
    (regex.compile(r"[0-9a-ln-vx-zäöüß-]"), 0.72),
    (regex.compile(r"[A-LN-VX-Z]"), 0.86),
    (regex.compile(r"[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{P}]"), 1.15),
]
_WIDEST = 1.4


def wrapped(text: str, ems: float) -> list[str]:
    """The text in lines of at most that width. A word is cut only if it is longer than a line."""
    lines = [""]
    for word in regex.findall(r"\S+\s*", text):
        for part in [word] if _width(word.rstrip()) <= ems else regex.findall(r"\X", word):
            if _width((lines[-1] + part).rstrip()) > ems:
                lines.append("")
            lines[-1] += part
    return [line.rstrip() for line in lines]


def _width(text: str) -> float:
    signs = regex.findall(r"\X", text)
    return sum(next((width for kind, width in _WIDTHS if kind.match(sign)), _WIDEST) for sign in signs)
