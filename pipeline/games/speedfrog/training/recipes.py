"""How each shipped network is made. With the default seed and effort, these give exactly its weights."""

from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

from engine.speedfrog.bots.learn.learner import Loss
from engine.speedfrog.bots.learn.selfplay import BROAD, NARROW, Exploration
from engine.speedfrog.bots.nnue.network_file import BIG_FINE, FINE
from engine.speedfrog.rules import Rules


class Generation(NamedTuple):
    nodes: int  # a move
    games: int  # at each table
    rate: float  # of learning


class Stage(NamedTuple):
    """Generations that are alike, but for a learning rate that falls evenly towards `last_rate`."""

    generations: int
    games: int
    nodes: int
    first_rate: float
    last_rate: float


@dataclass(frozen=True)
class TrainingRecipe:
    """A generation's games are shared out among `tables`, and the final test is played at the first."""

    tables: tuple[Rules, ...]
    stages: tuple[Stage, ...]
    loss: Loss
    parent: str | None = None  # the network to start from, if it was kept
    dash: bool = False
    fine_units: int = FINE
    exploration: Exploration = BROAD
    seated: bool = False  # for the number of clans at the first table
    epochs: int = 4  # how many times each generation is studied
    among_parents: bool = False  # whether it has one clan in each game, and its parent has the others

    def generations(self, effort: float) -> list[Generation]:
        """`effort` scales the number of games, by adding or dropping whole generations as far as it can."""
        plan = []
        for stage in self.stages:
            count, fall = ceil(stage.generations * effort), stage.first_rate - stage.last_rate
            games = round(stage.games * stage.generations * effort / count)
            rates = [stage.first_rate - fall * n / count for n in range(count)]
            plan += [Generation(stage.nodes, max(1, games // len(self.tables)), rate) for rate in rates]
        return plan


def _six(clans: int, goal: str = "point", jumps: str = "chain") -> Rules:
    return Rules(clans, frogs=6, goal=goal, jumps=jumps)


def _seated(clans: int, generations: int, td_lambda: float) -> TrainingRecipe:
    """New games cost less than studying them, so each is studied only once."""
    stage = Stage(generations, 1600, 1, 0.0003, 0.000005)
    loss = Loss(shared_weight=0.1, td_lambda=td_lambda)
    return TrainingRecipe((Rules(clans),), (stage,), loss, "crowd", exploration=NARROW, seated=True, epochs=1)


_LANDING = Rules(goal_lock="landing")
_SINGLE = Rules(jumps="single")

# A parent comes before its children.
RECIPES = {
    "duel": TrainingRecipe(
        (Rules(), Rules(), Rules(), _LANDING),
        (
            Stage(250, 3200, 1, 0.003, 0.0018),
            Stage(150, 2400, 12, 0.0018, 0.0007),
            Stage(130, 1600, 40, 0.0007, 0.00001),
        ),
        Loss(shared_weight=0.02),
    ),
    "big": TrainingRecipe(
        (Rules(), Rules(), Rules(), _LANDING),
        (
            Stage(110, 3200, 12, 0.0007, 0.0004),
            Stage(120, 1600, 40, 0.0004, 0.0001),
            Stage(30, 1600, 150, 0.0001, 0.000005),
        ),
        Loss(shared_weight=0.02, td_lambda=0.65, lead_discount=0.45),
        parent="duel",
        fine_units=BIG_FINE,
        exploration=NARROW,
    ),
    "sprint": TrainingRecipe(
        (Rules(), Rules(), Rules(1)),
        (Stage(90, 1500, 50, 0.002, 0.00001),),
        Loss(shared_weight=0.3),
        parent="duel",
        dash=True,
    ),
    "crowd": TrainingRecipe(
        (Rules(3), Rules(3), Rules(4), Rules(4, pairs=True), Rules(6)),
        (Stage(400, 1500, 1, 0.002, 0.00001),),
        Loss(shared_weight=0.15),
        parent="duel",
    ),
    "crowd3": _seated(3, 200, 0.7),
    "crowd4": _seated(4, 170, 0.75),
    "crowd6": replace(_seated(6, 500, 0.8), among_parents=True),
    "quick": TrainingRecipe(
        (_six(2), _six(2), _six(2), _six(2, "tip"), _six(2, "tip"), _six(3), _six(4, "tip"), _six(6)),
        (Stage(100, 3200, 1, 0.003, 0.001), Stage(60, 2400, 12, 0.001, 0.00001)),
        Loss(shared_weight=0.15),
    ),
    "single": TrainingRecipe(
        (
            _SINGLE,
            _SINGLE,
            _SINGLE,
            _six(2, jumps="single"),
            _six(2, "tip", "single"),
            Rules(3, jumps="single"),
            Rules(4, jumps="single"),
            _six(6, jumps="single"),
        ),
        (Stage(80, 1600, 1, 0.002, 0.001), Stage(40, 1600, 12, 0.001, 0.00001)),
        Loss(shared_weight=0.15),
    ),
}
