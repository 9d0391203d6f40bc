"""The built-in bots by name. This imports nothing heavy, so listing and checking them is quick."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from engine.errors import BadInput, unknown
from engine.game import BotSpec, Budget

# Raise it with any change to the moves that a bot makes, so that its old games are rated apart.
VERSION = 1
SHIPPED_WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Bot:
    name: str
    method: Literal["random", "greedy", "alpha-beta", "mcts", "dash"]  # only training plays a pure dash
    budget: Budget = field(default_factory=Budget)
    learned: bool = False
    # A network to play with in place of the shipped ones, as training has them.
    weights: bytes | None = field(default=None, repr=False)

    @cached_property
    def identity(self) -> str:
        """Name, version and all that changes its play, such as `medium@1:nodes=500`."""
        options = [str(self.budget)] if self.budget else []
        if self.learned:
            options.append(f"weights={digest(self.weights) if self.weights else _shipped_digest()}")
        return f"{self.name}@{VERSION}" + (":" + ",".join(options) if options else "")


_LEVELS = {
    Bot("random", "random"): "Any legal move",
    Bot("greedy", "greedy"): "The move that gains the most ground",
    Bot("easy", "alpha-beta", Budget(nodes=8)): "Looks a move or two ahead, and judges by distance",
    Bot("medium", "alpha-beta", Budget(nodes=500)): "Looks a few moves ahead, and judges by distance",
    Bot("untrained", "alpha-beta", Budget(nodes=50_000)): "The search of strong, but judges by distance",
    Bot(
        "mcts", "mcts", Budget(nodes=20_000), learned=True
    ): "Monte Carlo tree search with the learned evaluation",
    Bot(
        "strong", "alpha-beta", Budget(nodes=50_000), learned=True
    ): "Deep search with the learned evaluation",
}
BOTS: Mapping[str, str] = {bot.name: line for bot, line in _LEVELS.items()}


def make_bot(spec: BotSpec) -> Bot:
    """The bot that `spec` asks for. Those that do not search ignore a budget."""
    level = next((bot for bot in _LEVELS if bot.name == spec.name), None)
    if level is None:
        raise unknown("bot", spec.name, BOTS)
    for option in spec.options:
        raise unknown(f"option of {spec.name}", option, ("nodes", "movetime"))
    if not spec.budget or not level.budget:
        return level
    if any(amount is not None and amount < 1 for amount in (spec.budget.nodes, spec.budget.movetime)):
        raise BadInput(f"{spec.name} needs a budget of 1 or more, not {spec.budget}")
    return replace(level, budget=spec.budget)


def digest(weights: bytes) -> str:
    return hashlib.blake2b(weights, digest_size=4).hexdigest()


@cache
def _shipped_digest() -> str:
    return digest(b"".join(file.read_bytes() for file in sorted(SHIPPED_WEIGHTS.glob("*.npy"))))
