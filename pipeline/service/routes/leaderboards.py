"""The leaderboards of the solo games."""

import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field
from sqlalchemy import Subquery

from pipeline.database import games
from pipeline.games.speedfrog.leaderboards import sole_rival
from pipeline.service.callers import TAKES_PLAYER, AnyCaller, count_request
from pipeline.service.context import service_of
from pipeline.service.routes.games import built_in
from pipeline.service.routes.shared import Paged

router = APIRouter(prefix="/v1/leaderboards", tags=["solo games"], dependencies=[Depends(count_request)])

Since = Annotated[datetime.date | None, Query(description="Only games that ended on this day or later.")]
Against = Annotated[str | None, Query(description="Only games in which every other clan was this bot.")]


class Leader(BaseModel):
    rank: int
    name: str
    own: bool = Field(description="Whether it is the asking player.")


class PointsLeader(Leader):
    points: int = Field(description="Of all their games together.")
    games: int
    wins: int
    best_points: int


class FastestLeader(Leader):
    moves: int
    date: datetime.date
    against: str | None = Field(description="Null if the bots differed.")
    hints: int


class PointsBoard(BaseModel):
    entries: list[PointsLeader]


class FastestBoard(BaseModel):
    entries: list[FastestLeader]


@router.get("/points", response_model=PointsBoard, openapi_extra=TAKES_PLAYER)
async def most_points(
    request: Request, paging: Paged, player: AnyCaller, since: Since = None, against: Against = None
) -> Any:
    """Most points first, one entry a player."""
    return await _entries(request, games.most_points(since, _rival(against)), paging, player)


@router.get("/fastest", response_model=FastestBoard, openapi_extra=TAKES_PLAYER)
async def fastest_wins(
    request: Request, paging: Paged, player: AnyCaller, since: Since = None, against: Against = None
) -> Any:
    """Each player's win in the fewest own moves: with chains, ten frogs, no pairs and no undo."""
    return await _entries(request, games.fewest_moves(since, _rival(against)), paging, player)


def _rival(name: str | None) -> str | None:
    return sole_rival([built_in(name)]) if name else None


async def _entries(request: Request, board: Subquery, paging: Paged, player: AnyCaller) -> Any:
    service = service_of(request)
    rows = await service.read(games.leaders, board, *paging, executor=service.leaderboards)
    return {"entries": [row | {"own": bool(player and row["player"] == player.id)} for row in rows]}
