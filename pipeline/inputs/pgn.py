"""PGN as tournament tools write it, split into games. The moves stay text, so they may be of any game."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from engine.errors import BadInput
from pipeline.inputs.text import MAX_LINE

MAX_TAGS = 1_000
MAX_MOVES = 100_000

_RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")
# A value ends at the quote before the bracket, because many tools do not escape the quotes within it.
_VALUE = r'"((?:[^"\\]|\\.)*+|.*?(?="\s*\]))"'
_TAG = re.compile(rf"\s*+\[\s*+(\w[\w+#=:-]*+)\s*{_VALUE}\s*\]")
_LIKE_A_TAG = re.compile(r'\s*+\[\s*+\w[\w+#=:-]*+\s*+["“”]')
_NEXT = re.compile(r"\{[^}]*+\}?|;.*|[()]|.[^{;()\[]*+")  # a comment, a parenthesis, or a run of moves
_NO_MOVE = re.compile(r" [0-9]++\.++|\.\.\.|\$[0-9]+|[!?]+")  # move numbers and marks of quality
_REMARK = re.compile(r"\{(?!\s*+book\b)[^{}]*+\}", re.IGNORECASE)
_NOT_A_MOVE = re.compile(r"[{;()\[]")
_BOOK = re.compile(r"\{\s*book\b", re.IGNORECASE)


@dataclass
class PgnGame:
    line: int
    tags: dict[str, str] = field(default_factory=dict)  # by their names in lower case
    moves: list[str] = field(default_factory=list)  # of the main line
    book_moves: int = 0  # how many of them came from an opening book, as the comment {book} says
    result: str | None = None  # as it stands after the moves


def is_pgn(first_lines: Iterable[str]) -> bool:
    return any(map(_TAG.match, first_lines))


def games_of(lines: Iterable[str]) -> Iterator[PgnGame]:
    """A game ends where tags follow its moves, or where one of its tags comes again."""
    game, has_text, depth = PgnGame(0), False, 0  # `depth` counts the open variations
    for number, token in _tokens(lines):
        if isinstance(token, tuple):
            if has_text or not game.tags or token[0] in game.tags:
                yield from _finished(game)
                game, has_text, depth = PgnGame(number), False, 0
            game.tags[token[0]] = token[1]
        elif token in ("(", ")"):
            depth = max(depth + (1 if token == "(" else -1), 0)
        elif token[0] == "{":
            if not depth and _BOOK.match(token):
                game.book_moves = len(game.moves)
        elif not depth:
            game.moves += _NO_MOVE.sub(" ", " " + token.replace("\t", " ")).split()
            has_text = True
        if len(game.tags) > MAX_TAGS or len(game.moves) > MAX_MOVES:
            limits = f"{MAX_TAGS:,} tags or {MAX_MOVES:,} moves"
            raise BadInput(f"line {game.line or number}: the game has more than the limit of {limits}")
    yield from _finished(game)


def _finished(game: PgnGame) -> Iterator[PgnGame]:
    # Only the last word can be a result, since 1-0 is also a frog's move.
    if game.moves and game.moves[-1] in (*_RESULTS, game.tags.get("result")):
        game.result = game.moves.pop()
    if game.tags:  # text above the first tag is a title
        yield game


def _tokens(lines: Iterable[str]) -> Iterator[tuple[int, str | tuple[str, str]]]:
    """With its line: each tag as a name and a value, and each comment, parenthesis and run of moves."""
    comment, hides_tags = 0, False  # the line on which a comment began that is still open
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE:
            raise BadInput(f"line {number}: is longer than the limit of {MAX_LINE:,} characters")
        at = 0
        if comment:
            inside, closed, _ = line.partition("}")
            hides_tags = hides_tags or bool(_TAG.match(inside))
            if hides_tags and "{" in inside:  # this brace belongs to a later game's comment
                break
            if not closed:
                continue
            comment, hides_tags, at = 0, False, len(inside) + 1
        elif line.startswith("%"):
            continue
        # Most lines are moves with short comments, and need not be taken apart.
        if not _NOT_A_MOVE.search(moves := _REMARK.sub(" ", line[at:])):
            if moves.strip():
                yield number, moves
            continue
        while at < len(line):
            if tag := _TAG.match(line, at):
                value = re.sub(r'\\(["\\])', r"\1", tag[2]) if "\\" in tag[2] else tag[2]
                yield number, (tag[1].lower(), value.strip())
                at = tag.end()
            elif _LIKE_A_TAG.match(line, at):
                found = line[at:].strip()[:60]
                raise BadInput(f'line {number}: cannot read the tag {found!r}: write it as [Name "value"]')
            elif token := _NEXT.match(line, at):
                text, at = token[0], token.end()
                comment = number if text[0] == "{" and text[-1] != "}" else 0
                if text[0] != ";" and not text.isspace():
                    yield number, text
    if comment and hides_tags:
        raise BadInput(f"line {comment}: a comment is opened with {{ and never closed, so it hides games")
