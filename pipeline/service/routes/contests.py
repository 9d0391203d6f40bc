"""The Sudoku contest at one screen, for up to four people and bots. The service measures each minute."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field, StrictInt

from pipeline.service.callers import TAKES_PLAYER, AnyCaller, count_request, count_signup
from pipeline.service.context import service_of
from pipeline.service.limits import network_of
from pipeline.service.routes.shared import Body, IdempotencyKey, Name

router = APIRouter(prefix="/v1/sudoku/contests", tags=["sudoku"])


class Contestant(Body):
    name: Name | None = None
    bot: str | None = Field(default=None, description="Null for a person.")


class NewContestBody(Body):
    level: str = "medium"
    players: (
        Annotated[StrictInt, Field(ge=2, le=4)]
        | Annotated[list[Name | Contestant], Field(min_length=2, max_length=4)]
    ) = Field(
        default=2,
        description="The number of people, or a list of seats. A text that is no bot's name is a person's.",
    )
    pause: Annotated[StrictInt, Field(ge=0, le=30)] = Field(
        default=0, description="Seconds before each minute, to see what happened and to change places."
    )


class LaidStone(Body):
    cell: StrictInt
    symbol: StrictInt


Stone = Annotated[tuple[StrictInt, StrictInt], Field(description="A cell and a symbol.")]
Stones = Annotated[list[LaidStone | Stone], Field(max_length=36)]


class StonesBody(Body):
    stones: Stones = Field(description="The stones to lay. A try at a wrong stone has at most one.")
    turn: StrictInt | None = Field(
        default=None, description="The contest's `turn` as last seen, for safe retries."
    )


class CheckedStone(BaseModel):
    seat: int
    cell: int
    symbol: int
    right: bool


class ContestTurn(BaseModel):
    seat: int
    stones: list[CheckedStone] = Field(
        description="The seat's own stones, and then the others' tries at the wrong ones."
    )


class ContestPosition(BaseModel):
    givens: str
    grid: str = Field(description="The givens and the right stones.")
    stones_left: list[int] = Field(description="How many stones of each symbol are still to be laid.")
    points: list[int]
    wrong_stone: int | None = Field(
        description="If set, `to_move` has one try to place a stone of this symbol."
    )
    log: list[ContestTurn]


class ContestSeat(BaseModel):
    name: str
    bot: str | None = Field(description="Null for a person.")


class ContestView(ContestPosition):
    id: str
    level: str
    players: list[ContestSeat]
    to_move: int | None = Field(description="A person's seat, or null once it is over.")
    laid: list[Stone] = Field(description="The stones of the running turn so far.")
    turn: int = Field(description="How many turns and tries people have taken.")
    starts_in: float = Field(description="Seconds of the pause that are left.")
    seconds_left: float = Field(
        description="What is left of the minute. Stones that come later are not laid."
    )
    time_up: bool = Field(description="Whether the last stones came too late.")
    over: bool
    end_reason: str | None
    places: list[int] | None


@router.post(
    "",
    status_code=201,
    response_model=ContestView,
    dependencies=[Depends(count_signup)],
    openapi_extra=TAKES_PLAYER,
)
async def new_contest(
    request: Request, player: AnyCaller, body: NewContestBody, key: IdempotencyKey = None
) -> Any:
    """Begin a contest. It belongs to the asking player, or else to anyone who knows its id."""
    contests = service_of(request).contests
    seats = [Contestant()] * body.players if isinstance(body.players, int) else body.players
    written = [seat if isinstance(seat, str) else seat.model_dump() for seat in seats]
    key = key and f"{player.id if player else network_of(request.scope)}\0{key}"
    return await contests.view(await contests.begin(player, body.level, written, body.pause, key))


@router.get(
    "/{id}", response_model=ContestView, dependencies=[Depends(count_request)], openapi_extra=TAKES_PLAYER
)
async def contest(request: Request, player: AnyCaller, id: str) -> Any:
    contests = service_of(request).contests
    return await contests.view(await contests.get(id, player))


@router.post(
    "/{id}/stones",
    response_model=ContestView,
    dependencies=[Depends(count_request)],
    openapi_extra=TAKES_PLAYER,
)
async def contest_stones(request: Request, player: AnyCaller, id: str, body: StonesBody) -> Any:
    """Store all stones of the running turn so far. They count even if the turn is ended too late."""
    contests = service_of(request).contests
    return await contests.view(await contests.lay(id, player, stones_of(body.stones), body.turn))


@router.post(
    "/{id}/turns",
    response_model=ContestView,
    dependencies=[Depends(count_request)],
    openapi_extra=TAKES_PLAYER,
)
async def contest_turn(request: Request, player: AnyCaller, id: str, body: StonesBody) -> Any:
    """End the turn of `to_move` with these stones. The bots play on up to the next person's turn."""
    contests = service_of(request).contests
    return await contests.view(await contests.end_turn(id, player, stones_of(body.stones), body.turn))


def stones_of(written: Stones) -> list[tuple[int, int]]:
    return [(one.cell, one.symbol) if isinstance(one, LaidStone) else one for one in written]
