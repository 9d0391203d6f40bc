"""The leaderboards of the finished games."""

import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from pipeline.inputs.dates import parse_date
from pipeline.play.leaderboards import Order, filter_of
from pipeline.play.players import Account
from pipeline.service.callers import TAKES_PLAYER, AnyCaller, count_request
from pipeline.service.context import service_of
from pipeline.service.routes.shared import Listed, Paged, Paging, shown_entry

router = APIRouter(prefix="/v1/leaderboards", tags=["solo games"], dependencies=[Depends(count_request)])

Since = Annotated[
    str | None,
    Query(description="Only games that ended on this day or later: `2027-03-01`, `today` or `-7`."),
]
Against = Annotated[str | None, Query(description="Only games in which every other clan was this bot.")]


class PointsLeader(Listed):
    points: int = Field(description="Of all their games together.")
    games: int
    wins: int
    best_points: int


class FastestLeader(Listed):
    moves: int
    date: datetime.date | None = Field(description="Null for a result that the owner imported.")
    against: str | None = Field(description="Null if the bots differed.")
    hints: int


class PointsBoard(BaseModel):
    entries: list[PointsLeader]
    players: int = Field(description="On the whole leaderboard.")
    own: PointsLeader | None = Field(description="The asking player's row, if they have one.")


class FastestBoard(BaseModel):
    entries: list[FastestLeader]
    players: int = Field(description="On the whole leaderboard.")
    own: FastestLeader | None = Field(description="The asking player's row, if they have one.")


@router.get(
    "/points", response_model=PointsBoard, response_model_exclude_unset=True, openapi_extra=TAKES_PLAYER
)
async def most_points(
    request: Request,
    paging: Paged,
    player: AnyCaller,
    since: Since = None,
    against: Against = None,
    game: Annotated[str, Query(description="Each game has its own points.")] = "speedfrog",
) -> Any:
    """Most points first, from solo games and rooms. Each player has one entry."""
    return await _board(request, "points", game, since, against, paging, player)


@router.get(
    "/fastest", response_model=FastestBoard, response_model_exclude_unset=True, openapi_extra=TAKES_PLAYER
)
async def fastest_wins(
    request: Request, paging: Paged, player: AnyCaller, since: Since = None, against: Against = None
) -> Any:
    """Each player's solo win in the fewest moves: with chains, all ten frogs home, no pairs and no undo."""
    return await _board(request, "fastest", "speedfrog", since, against, paging, player)


async def _board(
    request: Request,
    order: Order,
    game: str,
    since: str | None,
    against: str | None,
    paging: Paging,
    player: Account | None,
) -> Any:
    service = service_of(request)
    first = parse_date(since, on=service.days.today()) if since else None
    page = await service.leaderboard(order, filter_of(game, first, against), *paging, player)
    return {
        "entries": [shown_entry(request, entry, player) for entry in page.entries],
        "players": page.players,
        "own": page.own and shown_entry(request, page.own, player),
    }
