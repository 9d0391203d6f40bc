"""A player's own account: signing up, statistics, the recovery code, the export, and erasing."""

import datetime
from typing import Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from pipeline.play import history, moderation, players
from pipeline.play.refusals import Refusal, unknown_token
from pipeline.play.room import Kind
from pipeline.service.callers import NEEDS_PLAYER, Caller, count_signup, is_site
from pipeline.service.context import Service, service_of
from pipeline.service.limits import network_of
from pipeline.service.routes.contests import Stone
from pipeline.service.routes.games import GameOutcome
from pipeline.service.routes.rooms import RoomEvent
from pipeline.service.routes.rule_sets import RoomRules
from pipeline.service.routes.shared import Body, Name, Path

router = APIRouter(prefix="/v1", tags=["players"])


class NameBody(Body):
    name: Name


class SignUpBody(Body):
    name: Name | None = Field(default=None, description="Without one, the player gets a generated name.")


class RecoverBody(Body):
    code: str = Field(max_length=100, description="Letter case, spaces and dashes do not matter.")


class NewGuest(BaseModel):
    player: str
    name: str
    token: str = Field(description="It is shown only this once.")


class RecoveryCode(BaseModel):
    code: str = Field(description="It is shown only this once.")


class GameFigures(BaseModel):
    games: int = Field(description="Finished ones, solo and in rooms.")
    wins: int
    points: int
    best_points: int | None
    fastest_win: int | None = Field(description="In own moves, among the wins that count for that list.")


class PlayerStatistics(GameFigures):
    """The games' figures are Speedfrog's."""

    puzzles_solved: int
    beat_computer: int = Field(description="Among the results on a day's list, as is `reached_par`.")
    reached_par: int
    practice_solved: int
    streak: int = Field(description="Days in a row, up to today or yesterday, that were solved while open.")
    best_streak: int
    running: int
    other_games: dict[str, GameFigures] = Field(description="By game, such as `sudoku`.")


class Profile(BaseModel):
    player: str
    name: str
    named: bool = Field(description="False while the name is the generated one.")
    has_recovery_code: bool
    statistics: PlayerStatistics


class ExportedDay(BaseModel):
    date: datetime.date
    track: str | None
    id: str


class ExportedAttempt(ExportedDay):
    moves: int
    attempt: str
    assisted: bool
    late: bool
    received: datetime.datetime


class ExportedPractice(BaseModel):
    id: str
    moves: int | None
    assisted: bool
    played: datetime.datetime


class ExportedGame(BaseModel):
    id: str
    kind: Kind
    game: str
    rules: RoomRules
    names: list[str] | None = Field(description="Those of a contest at one screen.")
    seat: int | None
    begun: datetime.datetime
    outcome: GameOutcome | None
    moves: list[Path | list[Stone]]
    events: list[RoomEvent]


class ExportedTotal(GameFigures):
    game: str
    date: datetime.date | None
    against: str | None


class PlayerExport(Profile):
    hidden: bool
    attempts: list[ExportedAttempt]
    assisted_days: list[ExportedDay]
    practice: list[ExportedPractice]
    games: list[ExportedGame]
    totals: list[ExportedTotal]


class PublicSettings(BaseModel):
    guests: bool = Field(description="Whether players may sign up by themselves.")
    guest_hints: bool = Field(description="Whether guests get hints and reviews on the open day.")


@router.post("/players", status_code=201, dependencies=[Depends(count_signup)])
async def sign_up(request: Request, body: SignUpBody | None = None) -> NewGuest:
    """A new guest."""
    service = _taking_guests(request)
    account, token = await service.write(players.add_guest, body and body.name, service.now())
    return NewGuest(player=account.id, name=account.name, token=token)


@router.post("/players/recover")
async def recover(request: Request, body: RecoverBody) -> NewGuest:
    """A further token for the player who has this recovery code. Earlier tokens keep working."""
    service = _taking_guests(request)
    if not is_site(request):
        service.recoveries.count(network_of(request.scope))
    account, token = await service.write(players.recover, body.code, service.now())
    return NewGuest(player=account.id, name=account.name, token=token)


@router.get("/players/me", response_model=Profile, openapi_extra=NEEDS_PLAYER)
async def profile(request: Request, player: Caller) -> Any:
    service = service_of(request)
    return await service.read_much(history.profile, player, service.days.today(), service.now())


@router.patch("/players/me", response_model=Profile, openapi_extra=NEEDS_PLAYER)
async def rename(request: Request, player: Caller, body: NameBody) -> Any:
    """Change the name that the lists show."""
    service = service_of(request)
    renamed = await service.write(
        moderation.change_player, player.id, service.now(), service.days.today(), body.name
    )
    return await profile(request, renamed)


@router.delete("/players/me", status_code=204, openapi_extra=NEEDS_PLAYER)
async def erase(request: Request, player: Caller) -> None:
    """Erase the player with their attempts and games. The lists follow at once, and the stored files soon."""
    try:
        await service_of(request).erase(player.id)
    except Refusal as refusal:
        raise (unknown_token() if refusal.code == "not_found" else refusal) from None


@router.post("/players/me/recovery", openapi_extra=NEEDS_PLAYER)
async def recovery_code(request: Request, player: Caller) -> RecoveryCode:
    """A code to write down, with which another device gets into this account. It replaces an earlier one."""
    return RecoveryCode(code=await service_of(request).write(players.new_recovery_code, player.id))


@router.get("/players/me/export", response_model=PlayerExport, openapi_extra=NEEDS_PLAYER)
async def export(request: Request, player: Caller) -> Response:
    """All that is stored of the player."""
    service = service_of(request)
    service.exports.count(player.id)
    stored = await service.read_much(history.export, player, service.days.today(), service.now())
    return Response(await service.chores.run(to_json, stored), media_type="application/json")


@router.get("/settings")
async def public_settings(request: Request) -> PublicSettings:
    """What this service lets guests do."""
    own = service_of(request).settings.service
    return PublicSettings(guests=own.guests, guest_hints=own.guest_hints)


def _taking_guests(request: Request) -> Service:
    if not (service := service_of(request)).settings.service.guests:
        raise Refusal("guests_off", "this service takes no guests")
    return service
