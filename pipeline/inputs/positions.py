"""Files of Speedfrog positions and puzzles."""

from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from engine.errors import BadInput
from engine.speedfrog.position import Position
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.rules import CHOICES, MAX_ROUNDS, Rules
from pipeline.inputs.json_file import read_objects
from pipeline.inputs.models import Choice, Whole


class Situation(NamedTuple):
    position: Position
    round: int


class _PositionKeys(BaseModel):
    clans: list[list[Whole]]
    to_move: Whole = 0
    round: Whole = Field(1, ge=1, le=MAX_ROUNDS)
    frogs: Whole | None = None
    goal: Choice = Rules.goal
    goal_lock: Choice = Rules.goal_lock
    jumps: Choice = Rules.jumps
    pairs: bool = Rules.pairs
    end: Choice = Rules.end
    blocking: Choice = Rules.blocking

    def situation(self) -> Situation:
        frogs = self.frogs or (6 if all(len(clan) <= 6 for clan in self.clans) else 10)
        rules = Rules(len(self.clans), frogs, **self.model_dump(include={*CHOICES, "pairs"}))
        return Situation(Position(self.clans, self.to_move, rules), self.round)


class _PuzzleKeys(BaseModel):
    frogs: list[Whole]
    sleepers: list[Whole] = []
    goal: Choice = Rules.goal
    goal_lock: Choice = Rules.goal_lock
    jumps: Choice = Rules.jumps

    def puzzle(self) -> Puzzle:
        if self.jumps != Rules.jumps:
            raise BadInput(f"a puzzle is played with chains, so jumps cannot be {self.jumps!r}")
        return Puzzle(tuple(self.frogs), tuple(self.sleepers), self.goal, self.goal_lock)


class _TitledKeys(_PuzzleKeys):
    title: str | None = None
    titles: Any = None  # an exported day has them, and they would be taken for a misspelt `title`


def read_positions(file: str | Path) -> list[Situation]:
    return read_objects(file, _PositionKeys, _PositionKeys.situation)


def read_puzzles(file: str | Path) -> list[Puzzle]:
    return read_objects(file, _PuzzleKeys, _PuzzleKeys.puzzle)


def read_titled_puzzles(file: str | Path) -> list[tuple[Puzzle, str | None]]:
    return read_objects(file, _TitledKeys, lambda keys: (keys.puzzle(), keys.title))
