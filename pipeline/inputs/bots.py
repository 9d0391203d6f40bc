"""Bots as users name them: `strong`, `strong:nodes=5000` or `NAME=ccp:COMMAND`."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine.errors import BadInput, NotationError, unknown
from engine.game import BotSpec, Budget
from pipeline.inputs.names import check_name

MAX_NODES = 10**12
MAX_MOVETIME = 3_600_000
MAX_OPTION = 500  # characters
_LIMITS = {"nodes": MAX_NODES, "movetime": MAX_MOVETIME}
_OUTSIDE = re.compile(r"\s*=\s*ccp:", re.IGNORECASE)


@dataclass(frozen=True)
class Limits:
    """How long the referee waits for an outside bot, in seconds."""

    timeout: float = 10.0  # for a move under a node budget
    grace: float = 2.0  # after its movetime; an answer within it counts as a pass


@dataclass(frozen=True)
class BotEntry:
    """A bot on a tournament's list."""

    name: str  # as it appears in the tables
    spec: BotSpec
    command: tuple[str, ...] = ()  # of an outside bot

    def under(self, budget: Budget) -> BotSpec:
        """Its own budget beats the tournament's."""
        return replace(self.spec, budget=self.spec.budget or budget)

    def using(self, key: str, value: str) -> "BotEntry":
        """With one more option. An outside bot gets it as it was typed."""
        if (plain := key.lower()) in _LIMITS:
            return replace(self, spec=replace(self.spec, budget=Budget(**{plain: _amount(plain, value)})))
        option = {key: value} if self.command else {plain: value if plain == "weights" else value.lower()}
        return replace(self, spec=replace(self.spec, options={**self.spec.options, **option}))


def parse_bot(text: str) -> BotEntry:
    head, *command = _OUTSIDE.split(text, maxsplit=1)
    name, _, listed = check_name("bot", head).partition(":")
    name = check_name("bot", name)
    if name.lower() == "ccp" and not command:
        raise NotationError(f"an outside bot needs a name: write NAME={text[:60]}")
    options = _options(listed, text)
    budget = Budget(**{key: _amount(key, options.pop(key)) for key in _LIMITS if key in options})
    if budget.nodes and budget.movetime:
        raise NotationError(f"the bot {name!r} has both nodes and movetime: give one")
    if not command:
        return BotEntry(head.strip(), BotSpec(name.lower(), budget, options))
    if options:
        key = min(options)
        raise NotationError(
            f"an outside bot takes only nodes or movetime, not {key!r}: use --option {name}.{key}=VALUE"
        )
    return BotEntry(name, BotSpec(name, budget), _words(name, command[0]))


def with_options(entries: Sequence[BotEntry], options: Iterable[str]) -> list[BotEntry]:
    """Apply each `BOT.KEY=VALUE` to the bots of that name. Two bots are also `A` and `B`."""
    entries = list(entries)
    names: dict[str, list[int]] = {}
    for number, entry in enumerate(entries):
        for called in {entry.name.lower(), entry.spec.name.lower()}:
            names.setdefault(called, []).append(number)
    if len(entries) == 2:
        names = names | {letter: [n] for n, letter in enumerate("ab") if letter not in names}
    for option in map(str.strip, options):
        # A name may hold dots, so the longest that fits is meant.
        name = max((name for name in names if option.lower().startswith(f"{name}.")), key=len, default=None)
        key, _, value = (part.strip() for part in option[len(name or "") + 1 :].partition("="))
        if name is None and re.match(r"[^=]+\.[^=]+=", option):
            raise unknown("bot in an option", option.partition(".")[0], [entry.name for entry in entries])
        if name is None or not key or not value or len(option) > MAX_OPTION or not option.isprintable():
            raise NotationError(f"cannot read the option {option[:60]!r}: write BOT.KEY=VALUE")
        for number in names[name]:
            entries[number] = entries[number].using(key, value)
    return entries


def _options(listed: str, text: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for option in filter(str.strip, re.split("[,:]", listed)):
        key, _, value = (part.strip() for part in option.partition("="))
        key = key.lower()
        if not key or not value or key in options:
            raise NotationError(
                f"cannot read the bot {text[:60]!r}: write its options like strong:nodes=5000"
            )
        options[key] = value if key == "weights" else value.lower()  # a path keeps its case
    return options


def _amount(key: str, value: str) -> int:
    if not re.fullmatch("[0-9]{1,13}", value := value.replace("_", "")) or not 0 < int(value) <= _LIMITS[key]:
        raise BadInput(f"{key} must be a whole number from 1 to {_LIMITS[key]:,}, not {value[:40]!r}")
    return int(value)


def _words(name: str, command: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(command))
    except ValueError as error:
        raise NotationError(f"cannot split the command of the bot {name!r}: {error}") from None
    if not words or not words[0] or "\0" in command:
        raise NotationError(f"the bot {name!r} has no command after ccp:")
    return words
