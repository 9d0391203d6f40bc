"""The parts that several routes' bodies and answers have."""

from typing import Annotated, Any, NamedTuple

from fastapi import Depends, Header, Query, Request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt, model_validator
from pydantic.json_schema import SkipJsonSchema

from pipeline.inputs.names import MAX_NAME, check_name
from pipeline.play.players import Account
from pipeline.service.callers import is_site

_MOST_KEYS = 20

Absent = SkipJsonSchema[None]  # for a key of an answer that is left out, and never null
Pad = Annotated[int, Field(ge=0, le=120)]
Path = Annotated[list[Pad], Field(description="The pads that a frog touches. A pass is empty.")]
WrittenMove = Annotated[
    str | Annotated[list[StrictInt], Field(fail_fast=True)],
    Field(description="A path or its two ends: `97-71-50`, `[97, 50]` or `pass`."),
]
Name = Annotated[
    str, Field(min_length=1, max_length=MAX_NAME), AfterValidator(lambda name: check_name("player", name))
]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=200,
        description="A random text. A request that repeats it gets the game that the first one began.",
    ),
]


class Body(BaseModel):
    """A misspelt key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _few_keys(cls, values: Any) -> Any:
        """Listing an error for each of thousands of keys would hold up all other requests."""
        for one in (values, *values.values()) if isinstance(values, dict) else ():
            if isinstance(one, dict) and len(one) > _MOST_KEYS:
                raise ValueError(f"an object has at most {_MOST_KEYS} keys")
        return values


class Paging(NamedTuple):
    offset: int
    limit: int


async def _paging(
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0, limit: Annotated[int, Query(ge=1, le=500)] = 50
) -> Paging:
    return Paging(offset, limit)


Paged = Annotated[Paging, Depends(_paging)]


class Listed(BaseModel):
    """What an entry of every list has."""

    rank: int
    name: str
    own: bool = Field(description="Whether it is the asking player's.")
    player: str | Absent = Field(default=None, description="The player's id. Only the site's key is told it.")


def shown_entry(request: Request, entry: dict[str, Any], asker: Account | None) -> dict[str, Any]:
    shown = entry | {"own": bool(asker and entry["player"] == asker.id)}
    if not is_site(request):
        del shown["player"]
    return shown
