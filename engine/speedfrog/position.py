"""Where every frog sits, and whose turn it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from engine.errors import BadInput
from engine.speedfrog.board import check_pads, distances
from engine.speedfrog.mover import Mover
from engine.speedfrog.notation import Move
from engine.speedfrog.rules import Rules


@dataclass(frozen=True, init=False)
class Position:
    clans: tuple[tuple[int, ...], ...]
    to_move: int
    rules: Rules

    def __init__(self, clans: Iterable[Iterable[int]], to_move: int = 0, rules: Rules | None = None) -> None:
        """`clans` holds each clan's pads. A clan may have fewer frogs than the rules give it, or none."""
        pads = [list(clan) for clan in clans]
        rules = rules or Rules(clans=len(pads))
        check_pads(chain(*pads))
        if len(pads) != rules.clans:
            raise BadInput(f"the position has {len(pads)} clans and the rules have {rules.clans}")
        if to_move not in range(rules.clans):
            raise BadInput(f"to_move is {to_move}, but the clans are numbered 0 to {rules.clans - 1}")
        for number, clan in enumerate(pads):
            if len(clan) > rules.frogs:
                raise BadInput(f"clan {number} has {len(clan)} frogs, more than {rules.frogs}")
        object.__setattr__(self, "clans", tuple(tuple(sorted(map(int, clan))) for clan in pads))
        object.__setattr__(self, "to_move", to_move)
        object.__setattr__(self, "rules", rules)

    @classmethod
    def start(cls, rules: Rules | None = None, starter: int = 0) -> Self:
        rules = rules or Rules()
        return cls([rules.home_of(clan) for clan in range(rules.clans)], starter, rules)

    def moves(self) -> list[Move]:
        """Every legal move with its shortest path. With none, the clan passes."""
        return self._mover().moves()

    def judge(self, move: Sequence[int]) -> Move:
        """The shortest path of a move given as a path or as its two ends, or `IllegalMove` with the rule."""
        return self._mover().judge(move)

    def remaining(self, clan: int) -> int:
        """The steps that a clan's frogs are from their goal on an empty board, added up."""
        steps = distances(self.rules.goal_of(clan))
        return sum(steps[pad] for pad in self.clans[clan])

    def _mover(self) -> Mover:
        own, rules = frozenset(self.clans[self.to_move]), self.rules
        others = frozenset(chain(*self.clans)) - own
        return Mover(own, others, rules.goal_of(self.to_move), rules.goal_lock, rules.jumps)


def stuck(frogs: Iterable[int], legal: Iterable[Move]) -> list[int]:
    """The frogs that have none of the legal moves."""
    return sorted(set(frogs) - {move[0] for move in legal})
