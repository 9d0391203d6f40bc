"""A bot that is another program: how to start it, what it may spend, and which version it is."""

import socket
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import BadInput
from engine.game import Budget, Game
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.rules import Rules
from pipeline.ccp import protocol, sources
from pipeline.errors import RunFailed
from pipeline.inputs.bots import BotEntry, Limits
from pipeline.inputs.time_control import TimeControl

DEFAULT_BUDGET = Budget(nodes=20_000)


@dataclass(frozen=True)
class OutsideBot:
    name: str
    command: tuple[str, ...]
    folder: str
    rules: Rules
    budget: Budget  # empty if it plays on the clock
    limits: Limits
    control: TimeControl | None = None
    options: tuple[tuple[str, str], ...] = ()
    # What `introduction.introduce` learns:
    version: str = ""
    declared: tuple[protocol.Declared, ...] = ()
    answers: tuple[str, ...] = ()  # to fixed positions
    host: str = ""
    files: tuple[tuple[Path, str], ...] = ()  # its code on that host, with digests

    @classmethod
    def of(
        cls, entry: BotEntry, game: Game, budget: Budget, limits: Limits, control: TimeControl | None = None
    ) -> "OutsideBot":
        if not isinstance(game, Speedfrog):
            raise BadInput(f"outside bots play only Speedfrog, not {game.name}")
        if budget := entry.under(budget).budget:
            control = None
        elif not control:
            budget = DEFAULT_BUDGET
        bot = cls(entry.name, entry.command, str(Path.cwd()), game.rules, budget, limits, control)
        return bot.using(dict(entry.spec.options))

    def using(self, options: dict[str, str]) -> "OutsideBot":
        """With these options, in place of any of the same names, and spelt as it declares them."""
        if rules := sorted(protocol.RULES.intersection(map(str.lower, options))):
            raise BadInput(
                f"{rules[0]} is a rule of the game, so it cannot be set for the bot {self.name!r} alone"
                f": give --{rules[0].replace('_', '-')} instead"
            )
        spelling = {option.name.lower(): option.name for option in self.declared}
        merged = {k.lower(): (spelling.get(k.lower(), k), v) for k, v in (*self.options, *options.items())}
        return replace(self, options=tuple(merged[key] for key in sorted(merged)))

    @property
    def identity(self) -> str:
        spent = f"tc={self.control}" if self.control else str(self.budget)
        options = [f"{key.lower()}={value}" for key, value in self.options]
        return f"{self.name}@{self.version}:{','.join([spent, *options])}"

    @property
    def timed(self) -> bool:
        return not self.budget.nodes

    def check_unchanged(self) -> None:
        """Games of two versions must not be stored as one's."""
        for file, digest in self.files if self.host == socket.gethostname() else ():
            if sources.digest(file) != digest:
                raise RunFailed(
                    f"the bot {self.name!r} changed during the run: {file} was edited. "
                    "Only the games that ended before the edit are kept"
                )
