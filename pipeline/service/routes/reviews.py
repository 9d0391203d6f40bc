"""Reviews of finished solo games and rooms."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from engine.speedfrog.analysis.review import Judgement, Phase, Review
from pipeline.service.callers import NEEDS_PLAYER, TAKES_PLAYER, AnyCaller, Caller, count_anonymous
from pipeline.service.context import service_of
from pipeline.service.limits import network_of
from pipeline.service.routes.shared import Pad, Path

router = APIRouter(prefix="/v1", tags=["reviews"])

Chance = Annotated[float, Field(ge=0, le=1)]


class GameReviewMove(BaseModel):
    turn: int = Field(description="How many turns came before this one.")
    seat: int
    move: Path
    chance: Chance = Field(description="The mover's chance of winning after the move.")
    lost: Chance = Field(description="The chance that the move threw away.")
    better: Path | None = Field(description="A move that would have kept it. Null if nothing was lost.")
    verdict: Judgement | None
    chances: list[Chance] = Field(description="Each seat's chance of winning after the move.")
    moves_lost: float = Field(description="The lead that the move threw away, in moves.")
    phase: Phase


class GameReview(BaseModel):
    start: list[list[Pad]] = Field(description="Each seat's frogs before the first move.")
    chances: list[Chance] = Field(description="Each seat's chance of winning before the first move.")
    moves: list[GameReviewMove]


@router.post("/games/{id}/review", response_model=GameReview, openapi_extra=NEEDS_PLAYER)
async def game_review(request: Request, player: Caller, id: str) -> Any:
    """Judge every move of a finished solo game. The first request takes a few seconds."""
    service = service_of(request)
    return _keys(await service.reviews.of(await service.solo.get(id, player), player.id))


@router.post(
    "/rooms/{id}/review",
    response_model=GameReview,
    dependencies=[Depends(count_anonymous)],
    openapi_extra=TAKES_PLAYER,
)
async def room_review(request: Request, player: AnyCaller, id: str) -> Any:
    """Judge every move of a finished room. Whoever may watch the room may ask."""
    service, client = service_of(request), player.id if player else network_of(request.scope)
    return _keys(await service.reviews.of(await service.lobby.get(id, player), client))


def _keys(review: Review) -> dict[str, Any]:
    return review._asdict() | {"moves": [move._asdict() for move in review.moves]}
