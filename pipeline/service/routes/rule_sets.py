"""The games' rules as /openapi.json describes them.

Each game reads its own rules, and forgives other spellings. So these types only describe, and check nothing.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import StrictBool, StrictInt, WithJsonSchema

from engine.speedfrog.rules import CHOICES, SEATING
from engine.sudoku.grid import LEVELS
from pipeline.games.plugin import Json

SPEEDFROG_CHOICES: dict[str, Sequence[Any]] = {
    "clans": [clans for clans in SEATING if clans > 1],
    "frogs": [10, 6],
    "pairs": [False, True],
    **CHOICES,
}
_CONTEST_CHOICES: dict[str, Sequence[Any]] = {"players": [2, 3, 4], "level": LEVELS}
_TYPES = {bool: "boolean", int: "integer", str: "string"}
_PAD = {"type": "integer", "minimum": 0, "maximum": 120}


def _one_of(choices: Mapping[str, Sequence[Any]]) -> Json:
    return {rule: {"type": _TYPES[type(values[0])], "enum": list(values)} for rule, values in choices.items()}


def _object(properties: Json, required: bool) -> Json:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | {"required": list(properties)} if required else schema


_RULES = _one_of(SPEEDFROG_CHOICES)
_SOME_RULES = _object(_RULES, required=False)
_LISTS = {rule: {"type": "array", "items": one} for rule, one in _RULES.items()}
_FROGS = {"type": "array", "items": {"type": "array", "items": _PAD}, "description": "Each clan's frogs."}
_WHERE = {"clans": _FROGS, "to_move": {"type": "integer"}, "round": {"type": "integer"}}
_Values = dict[str, StrictBool | StrictInt | str]

SomeRules = Annotated[_Values, WithJsonSchema(_SOME_RULES)]
AllRules = Annotated[_Values, WithJsonSchema(_object(_RULES, required=True))]
RoomRules = Annotated[
    _Values, WithJsonSchema({"anyOf": [_SOME_RULES, _object(_one_of(_CONTEST_CHOICES), required=False)]})
]
RuleChoices = Annotated[Json, WithJsonSchema(_object(_LISTS, required=True))]
# A position carries its rules, so that `speedfrog moves` and `speedfrog hint` can read it.
GamePosition = Annotated[Json, WithJsonSchema(_object(_RULES | _WHERE, required=True))]
