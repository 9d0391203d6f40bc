"""Signing up, a player's own statistics, and erasing."""

import logging

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from pipeline.database import players
from pipeline.errors import RunFailed
from pipeline.jobs.erase import erase_in_child
from pipeline.play.refusals import Refusal
from pipeline.service.callers import NEEDS_PLAYER, Caller, count_signup
from pipeline.service.context import Service, service_of
from pipeline.service.routes.shared import Body, Name
from pipeline.store.store import Store

router = APIRouter(prefix="/v1/players", tags=["players"])
log = logging.getLogger(__name__)


class NameBody(Body):
    name: Name


class NewGuest(BaseModel):
    player: str
    name: str
    token: str = Field(description="It is shown only this once.")


class PlayerStatistics(BaseModel):
    puzzles_solved: int
    beat_computer: int = Field(description="Among the results on a day's list, as is `reached_par`.")
    reached_par: int
    games: int = Field(description="Finished solo games.")
    running: int
    wins: int
    points: int
    best_points: int | None
    fastest_win: int | None = Field(description="In own moves, among the wins that count for that list.")


class Profile(BaseModel):
    player: str
    name: str
    statistics: PlayerStatistics


@router.post("", status_code=201, dependencies=[Depends(count_signup)])
async def sign_up(request: Request, body: NameBody) -> NewGuest:
    """A new guest."""
    service = service_of(request)
    if not service.settings.service.guests:
        raise Refusal("guests_off", "this service takes no guests")
    account, token = await service.write(players.add_guest, body.name)
    return NewGuest(player=account.id, name=account.name, token=token)


@router.get("/me", openapi_extra=NEEDS_PLAYER)
async def profile(request: Request, player: Caller) -> Profile:
    service = service_of(request)
    statistics = await service.read(players.statistics, player.id, executor=service.chores)
    return Profile(player=player.id, name=player.name, statistics=PlayerStatistics(**statistics))


@router.patch("/me", openapi_extra=NEEDS_PLAYER)
async def rename(request: Request, player: Caller, body: NameBody) -> Profile:
    """Change the name that the lists show."""
    await service_of(request).write(players.rename, player.id, body.name)
    return await profile(request, player._replace(name=body.name))


@router.delete("/me", status_code=204, openapi_extra=NEEDS_PLAYER)
async def erase(request: Request, player: Caller) -> None:
    """Erase the player, with their attempts and games, from the database and from Parquet."""
    service = service_of(request)
    await service.write(players.erase, player.id)
    try:
        await service.erasures.run(_wipe, service, player.id)
    except (RunFailed, Refusal) as error:  # as on a machine that only reads the data folder
        log.warning("The next night will erase a player from Parquet: %s", error)


def _wipe(service: Service, player: str) -> None:
    service.database.wipe_log()
    erase_in_child(Store(service.settings.data), player)
