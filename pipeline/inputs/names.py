"""The one rule for the names of players, bots, tournaments and puzzles.

A name may be in any script and may hold emoji, but every character of it must show. Otherwise a name could
be blank on a list, or look exactly like somebody else's. The `regex` library knows a newer Unicode than
Python does.
"""

import unicodedata
import zlib

import regex

from engine.errors import NotationError

MAX_NAME = 200

# Unicode counts these as symbols or letters, but fonts draw nothing for them.
_BLANKS = r"\u2800\ufffc\U00013441\U00013442\U00016fe4\U0001d159"
_HIDDEN = rf"[[\p{{C}}\p{{Zl}}\p{{Zp}}\p{{Default_Ignorable_Code_Point}}{_BLANKS}]--\p{{ExtPict}}]"
_HAS_HIDDEN = regex.compile(_HIDDEN, regex.V1)
_HAS_VISIBLE = regex.compile(rf"[[^\p{{M}}\p{{Z}}]--{_HIDDEN}]", regex.V1)
# In these places an invisible character changes how its neighbours are drawn.
_SHAPING = regex.compile(
    r"""
      (?<=\U0001f3f4) [\U000e0030-\U000e007a]{3,7} \U000e007f   # the flag of a region, such as Wales
    | (?<=\p{ExtPict}) [\ufe0e\ufe0f] | (?<=[0-9*\#]) \ufe0f (?=\u20e3)   # an emoji's style
    | (?<=\p{ExtPict} [\ufe0f\p{Emoji_Modifier}]?) \u200d (?=\p{ExtPict})   # emoji that are drawn as one
    | (?<=[\p{jt=D}\p{jt=R}\p{jt=L}] \p{M}{0,4}) [\u200c\u200d]   # Persian and other joined scripts
    | (?<=\p{ccc=Virama}) [\u200c\u200d] | [\u200c\u200d] (?=\p{ccc=Virama})   # Indic scripts
    | (?<=\p{Han}) \p{Variation_Selector} | (?<=[\p{Mongolian}&&\p{L}]) [\u180b-\u180f]   # a letter's form
    """,
    regex.V1 | regex.VERBOSE,
)


def check_name(kind: str, name: str) -> str:
    """The name without the spaces around it. Names are values in tables, and never parts of a path."""
    rule = f"a {kind}'s name is 1 to {MAX_NAME} printable characters"
    if len(name) > MAX_NAME:
        raise NotationError(f"{rule}, but {name[:60]!r}… has {len(name):,}")
    if hidden := first_hidden(name):
        raise NotationError(f"{rule}, but {name[:60]!r} holds the invisible character U+{ord(hidden):04X}")
    if not _HAS_VISIBLE.search(name):
        raise NotationError(f"{rule}, but {name[:60]!r} is blank")
    return name.strip()


def check_id(player: str) -> str:
    """A site's own id for a player. It is never shown, so it may hold invisible characters."""
    if len(player) > MAX_NAME or not _HAS_VISIBLE.search(player) or regex.search(r"[\p{Cc}\p{Cs}]", player):
        raise NotationError(f"a player's id is 1 to {MAX_NAME} printable characters, not {player[:60]!r}")
    return player.strip()


def generated_name(player: str) -> str:
    """The name of a player who has not chosen one. It comes from the service's own random id."""
    return f"Frog {10_000 + zlib.crc32(player.encode()) % 90_000}"


def normal_form(name: str) -> str:
    """Two spellings that differ only in their spaces, or in how accents are encoded, give the same text."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def first_hidden(text: str) -> str | None:
    """The first character that does not show and is no space, if there is one."""
    if text.isascii() and text.isprintable():
        return None
    found = _HAS_HIDDEN.search(_SHAPING.sub("", text))
    return found[0] if found else None
