"""The lines of the bot protocol, for both of its ends."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import NamedTuple

from engine.errors import NotationError
from engine.game import Budget
from engine.speedfrog.board import PADS
from engine.speedfrog.match import Match
from engine.speedfrog.notation import Move, format_move, parse_move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from pipeline.ccp.clock import Clock

PASS = "0000"
RULES = frozenset(rule.name for rule in fields(Rules))

_WHOLE = r"[-+]?[0-9]{1,18}"
_DECLARED = re.compile(r"option\s+name\s+(.{1,200}?)\s+type\s+(\w+)(.*)")
_ATTRIBUTE = re.compile(r"\s(default|min|max|var)\s+(.*?)(?=\s+(?:default|min|max|var)\s|$)")
_FIGURES = {
    "depth": re.compile(r"\sdepth\s+([0-9]{1,9})\b"),
    "nodes": re.compile(r"\snodes\s+([0-9]{1,18})\b"),
    "score": re.compile(rf"\sscore\s+(?:cp\s+)?({_WHOLE}(?:\.[0-9]{{1,20}})?)\b"),
    "mate": re.compile(r"\sscore\s+mate\s+([-+]?[0-9]{1,9})\b"),
}
_KEPT_INFO = 2_000  # lines; a bot may print one for each of its legal moves
_OTHER_LINE = re.compile(r"\smultipv\s+(?:[2-9]|[1-9][0-9])")
_BOUND = re.compile(r"\s(?:lower|upper)bound\b")
_MOVES_TO_GO = 25  # what a built-in bot assumes when its time is for the whole game


class Declared(NamedTuple):
    """An option that a bot says it has."""

    name: str
    kind: str
    default: str | None
    low: int | None
    high: int | None
    choices: tuple[str, ...]

    def refusal(self, value: str) -> str | None:
        """What the value should be, if it is not."""
        if self.kind == "spin":
            low, high = (
                -(10**18) if self.low is None else self.low,
                10**18 if self.high is None else self.high,
            )
            fits = re.fullmatch(_WHOLE, value) and low <= int(value) <= high
            span = "" if self.low is None or self.high is None else f" from {low} to {high}"
            return None if fits else f"a whole number{span}"
        choices = ("true", "false") if self.kind == "check" else self.choices
        return " or ".join(choices) if choices and value.lower() not in map(str.lower, choices) else None


class Info(NamedTuple):
    """What a bot said of its search for one move."""

    turn: int  # how many came before it
    depth: int | None = None
    nodes: int | None = None
    score: float | None = None
    mate: int | None = None


def option_lines(rules: Rules, options: Iterable[tuple[str, str]] = ()) -> list[str]:
    changed = [(rule, str(value).lower()) for rule, value in rules.changed().items()]
    return [f"setoption name {name} value {value}" for name, value in (*changed, *options)]


def parse_name(lines: Iterable[str]) -> str:
    return " ".join(line.removeprefix("id name").strip() for line in lines if line.startswith("id name"))


def parse_declared(lines: Iterable[str]) -> tuple[Declared, ...]:
    options = []
    for name, kind, rest in (found.groups() for line in lines if (found := _DECLARED.match(line[:2_000]))):
        listed = _ATTRIBUTE.findall(rest)
        given = dict(listed)
        low, high = (
            int(given[end]) if re.fullmatch(_WHOLE, given.get(end, "")) else None for end in ("min", "max")
        )
        choices = tuple(value for key, value in listed if key == "var")
        options.append(Declared(name, kind, given.get("default"), low, high, choices))
    return tuple(options)


def parse_info(lines: Sequence[str], turn: int) -> Info | None:
    """The last of each figure in a move's `info` lines. The score is the last exact one of the best line."""
    figures: dict[str, str] = {}
    for line in lines[-_KEPT_INFO:]:
        if line.startswith("info "):
            text = line[:2_000].partition(" string ")[0]
            found = {key: match[1] for key, pattern in _FIGURES.items() if (match := pattern.search(text))}
            if (is_other := _OTHER_LINE.search(text)) or _BOUND.search(text):
                found = {
                    key: found[key] for key in found if key == "nodes" or (key == "depth" and not is_other)
                }
            if "score" in found or "mate" in found:  # either replaces the other
                figures = {key: value for key, value in figures.items() if key in ("depth", "nodes")}
            figures |= found
    depth, nodes, mate = (int(figures[key]) if key in figures else None for key in ("depth", "nodes", "mate"))
    score = float(figures["score"]) if "score" in figures else None
    return Info(turn, depth, nodes, score, mate) if figures else None


def position_line(position: Position, ply: int) -> str:
    owners = {pad: str(clan) for clan, pads in enumerate(position.clans) for pad in pads}
    return (
        f"position cells {''.join(owners.get(pad, '.') for pad in PADS)} player {position.to_move} ply {ply}"
    )


def go_line(budget: Budget) -> str:
    return f"go movetime {budget.movetime}" if budget.movetime else f"go nodes {budget.nodes}"


def clock_line(clock: Clock, clan: int) -> str:
    """`w` is clan 0 and `b` is clan 1. With more clans, both are the mover's."""
    times = clock.left if len(clock.left) == 2 else [clock.left[clan]] * 2
    first, second, more = (max(round(1000 * seconds), 0) for seconds in (*times, clock.increment))
    to_go = f" movestogo {clock.moves_to_go[clan]}" if clock.moves_to_go[clan] else ""
    return f"go wtime {first} btime {second} winc {more} binc {more}{to_go}"


def share_of_clock(left: float, increment: float, moves_to_go: int) -> Budget:
    """What a built-in bot spends on a move, of these milliseconds."""
    share = left / (moves_to_go + 1 if moves_to_go else _MOVES_TO_GO)
    return Budget(movetime=max(int(min(share + 0.8 * increment, left / 2)), 1))


def info_line(nodes: int, score: float, line: Sequence[Move]) -> str:
    """The score is sent in hundredths of a move, and the depth is the length of the line."""
    moves = " ".join(format_move(move) if move else PASS for move in line)
    return f"info depth {len(line)} nodes {nodes} score cp {round(100 * score)} pv {moves}"


def bestmove_line(move: Move) -> str:
    return f"bestmove {format_move(move) if move else PASS}"


def parse_bestmove(line: str) -> Move:
    words = line.split()
    if len(words) < 2:
        raise NotationError("there is no move after bestmove")
    return () if words[1] == PASS else parse_move(words[1])


def parse_pairs(line: str) -> dict[str, str]:
    """The keys and values after a line's first word."""
    words = line.split()
    return dict(zip(words[1::2], words[2::2], strict=False))


def parse_position(line: str, rules: Rules) -> tuple[Position, int, list[Move]]:
    """The position after the line's `moves`, if it has any; its ply; and those moves."""
    words = line.split()
    end = words.index("moves") if "moves" in words else len(words)
    position, ply = _parse_start(words[:end], rules)
    if moves := [() if word == PASS else parse_move(word) for word in words[end + 1 :]]:
        match = Match(position)
        for move in moves:
            match.play(move) if move else match.time_out()
        position = match.position
    return position, ply + len(moves), moves


def _parse_start(words: list[str], rules: Rules) -> tuple[Position, int]:
    if words[1:2] == ["startpos"]:
        return Position.start(rules, _number(parse_pairs(" ".join(words[1:])), "player") or 0), 0
    pairs = parse_pairs(" ".join(words))
    cells = pairs.get("cells", "")
    digits = "012345"[: rules.clans]
    if len(cells) != len(PADS) or set(cells) - {".", *digits}:
        raise NotationError(f"cells must be 121 characters, each a dot or one of {digits}")
    clans = [[pad for pad in PADS if cells[pad] == digit] for digit in digits]
    return Position(clans, _number(pairs, "player") or 0, rules), _number(pairs, "ply") or 0


def parse_go(line: str, clan: int = 0) -> Budget:
    pairs, own = parse_pairs(line), "wb"[clan % 2]
    if (left := _number(pairs, f"{own}time")) is not None and "movetime" not in pairs:
        return share_of_clock(left, _number(pairs, f"{own}inc") or 0, _number(pairs, "movestogo") or 0)
    if (movetime := _number(pairs, "movetime")) is not None:
        return Budget(movetime=max(movetime, 1))
    nodes = _number(pairs, "nodes")
    return Budget() if nodes is None else Budget(nodes=max(nodes, 1))


def _number(pairs: dict[str, str], key: str) -> int | None:
    if key not in pairs:
        return None
    if not (pairs[key].isascii() and pairs[key].isdigit() and len(pairs[key]) <= 12):
        raise NotationError(f"{key} must be a whole number, not {pairs[key][:40]!r}")
    return int(pairs[key])
