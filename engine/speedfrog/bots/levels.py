"""The built-in bots by name. This loads no compiler, so listing and checking them is quick."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, Self

from engine.errors import BadInput, unknown
from engine.game import BotSpec, Budget
from engine.speedfrog.bots.nnue.network_file import (
    NAMES,
    Network,
    digest,
    read_folder,
    shipped,
    to_bytes,
)
from engine.speedfrog.rules import SEATING, Rules

# `best` is alpha-beta against one rival and the tree search against several. Only training plays a `dash`:
# a race from the first move on, which ignores the rivals.
Method = Literal["random", "greedy", "alpha-beta", "mcts", "best", "dash"]
Weights = tuple[tuple[str, bytes], ...]  # networks by their names
FULL_SIGHT = 100
_EVERY_KIND = [*map(Rules, SEATING), Rules(4, pairs=True), Rules(frogs=6), Rules(jumps="single")]
# Stored games know these shipped networks by one hash, which was taken of all of them together. They keep
# that name, so that their ratings go on: `duel` with `big` and `sprint`, then `crowd`, `quick` and `single`.
_STORED_HASHES = dict.fromkeys(["aea2aafe", "9a5425c9", "bd5603ad", "d122528d"], "4db76cf0")


class Networks(NamedTuple):
    """Names of networks, by what they are used for."""

    search: str
    race: str
    close_game: str | None = None
    rivals: str | None = None  # that the tree search expects them to play by, if not `search`


@dataclass(frozen=True)
class BuiltInBot:
    name: str
    method: Method
    budget: Budget = field(default_factory=Budget)
    learned: bool = False
    weights: Weights = field(default=(), repr=False)  # in place of the shipped ones
    # With two clans, and with more. Raise one with any change to the moves that the bot makes there, so that
    # its old games are rated apart.
    versions: tuple[int, int] = (1, 1)
    sight: int = FULL_SIGHT  # the chance in percent to notice each hop of one of its own moves
    other_sight: bool = False  # than its name stands for
    seated: bool = False  # whether it plays with the networks that are trained for one number of clans
    rules: Rules | None = None  # of the pool that it is rated in, if it is in one

    @cached_property
    def identity(self) -> str:
        """Name, version and all that changes its play under its rules, such as `medium@2:nodes=500`."""
        options = [str(self.budget)] if self.budget else []
        if self.other_sight:
            options.append(f"sight={self.sight}")
        if self.learned:
            tables = [self.rules] if self.rules else _EVERY_KIND
            used = {name for rules in tables for name in self.networks(rules) if name}
            options.append(f"weights={_digest(self.weights, frozenset(used))}")
        version = self.versions[not self.rules or self.rules.clans > 2]
        return f"{self.name}@{version}" + (":" + ",".join(options) if options else "")

    def networks(self, rules: Rules) -> Networks:
        """The networks that it plays with under these rules."""
        if rules.jumps == "single":
            return Networks("single", "single")
        if rules.frogs == 6:
            return Networks("quick", "quick")
        if rules.clans <= 2:
            return Networks("duel", "sprint", "big" if self._may_replace("duel", "big") else None)
        own = f"crowd{rules.clans}"
        seated = self.seated and own in NAMES and not rules.pairs and self._may_replace("crowd", own)
        return Networks(own, own, rivals="crowd") if seated else Networks("crowd", "crowd")

    def _may_replace(self, parent: str, child: str) -> bool:
        """A shipped network never replaces a user's own, which would then seldom or never play."""
        own = dict(self.weights)
        return child in own or parent not in own

    def using(self, networks: Mapping[str, Network]) -> Self:
        return replace(self, weights=tuple((name, to_bytes(network)) for name, network in networks.items()))


def _level(number: int, nodes: int, sight: int) -> tuple[BuiltInBot, str]:
    bot = BuiltInBot(f"level{number}", "best", Budget(nodes=nodes), learned=True, sight=sight)
    search = f"Searches {nodes:,} nodes" if nodes > 1 else "Does not look ahead"
    return bot, search + (f", and overlooks {FULL_SIGHT - sight}% of hops" if sight < FULL_SIGHT else "")


_STRONG = BuiltInBot("strong", "best", Budget(nodes=50_000), learned=True, versions=(3, 3), seated=True)
_CLASSIC = [
    (BuiltInBot("random", "random"), "Any legal move"),
    (BuiltInBot("greedy", "greedy"), "The move that gains the most ground"),
    (
        BuiltInBot("easy", "alpha-beta", Budget(nodes=8), versions=(2, 2)),
        "Looks a move or two ahead, and judges by distance",
    ),
    (
        BuiltInBot("medium", "alpha-beta", Budget(nodes=500), versions=(2, 2)),
        "Looks a few moves ahead, and judges by distance",
    ),
    (
        BuiltInBot("untrained", "alpha-beta", Budget(nodes=50_000), versions=(2, 2)),
        "Deep search, but judges by distance",
    ),
    (
        BuiltInBot("mcts", "mcts", Budget(nodes=20_000), learned=True, versions=(3, 3), seated=True),
        "Monte Carlo tree search with the learned evaluation",
    ),
    (_STRONG, "Deep search with the learned evaluation"),
]
# Neighbours lie 150 to 400 Elo apart, which `tests/bench/levels.py` holds.
_LADDER = [
    _level(1, nodes=1, sight=49),
    _level(2, nodes=1, sight=58),
    _level(3, nodes=1, sight=68),
    _level(4, nodes=1, sight=78),
    _level(5, nodes=5, sight=88),
    _level(6, nodes=14, sight=95),
    _level(7, nodes=80, sight=98),
    _level(8, nodes=500, sight=99),
    _level(9, nodes=4_000, sight=100),
]
# The levels are a fixed scale for people, so `level10` does without the seated networks. With two clans it is
# the same bot as `strong`, and the two share their identity and their rating.
_BY_NAME = {bot.name: (bot, line) for bot, line in _CLASSIC + _LADDER} | {
    "level10": (
        replace(_STRONG, seated=False),
        "The same as strong with two clans, and weaker with more",
    )
}
BOTS: Mapping[str, str] = {name: line for name, (_, line) in _BY_NAME.items()}


def make_bot(spec: BotSpec, rules: Rules | None = None) -> BuiltInBot:
    """The bot that `spec` asks for. Those that do not search ignore a budget.

    It can play under any rules. `rules` only narrows its identity to what affects its play under them.
    """
    if spec.name not in _BY_NAME:
        raise unknown("bot", spec.name, BOTS)
    bot = replace(_BY_NAME[spec.name][0], rules=rules)
    known = ("nodes", "movetime", "weights", "sight") if bot.learned else ("nodes", "movetime")
    for option, value in spec.options.items():
        if option not in known[2:]:
            raise unknown(f"option of {spec.name}", option, known)
        if option == "weights":
            bot = bot.using(_networks_in(Path(value).expanduser()))
        elif value in map(str, range(FULL_SIGHT + 1)):
            bot = replace(bot, sight=int(value), other_sight=int(value) != bot.sight)
        else:
            raise BadInput(f"sight is a whole percentage from 0 to {FULL_SIGHT}, not {value[:40]!r}")
    if not spec.budget or not bot.budget:
        return bot
    if any(amount is not None and amount < 1 for amount in (spec.budget.nodes, spec.budget.movetime)):
        raise BadInput(f"{spec.name} needs a budget of 1 or more, not {spec.budget}")
    return replace(bot, budget=spec.budget)


def _networks_in(folder: Path) -> dict[str, Network]:
    if networks := read_folder(folder):
        return networks
    raise BadInput(f"{folder} is not a folder with a network, such as the {NAMES[0]}.npy that train writes")


@lru_cache(maxsize=64)
def _digest(weights: Weights, names: frozenset[str]) -> str:
    own = dict(weights)
    hashed = digest(b"".join(own.get(name) or to_bytes(shipped(name)) for name in NAMES if name in names))
    return _STORED_HASHES.get(hashed, hashed)
