"""The owner's tools. Only the site's key may use them."""

from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, StrictBool

from pipeline.play import moderation
from pipeline.play.players import Account
from pipeline.service.callers import NEEDS_KEY, require_site
from pipeline.service.context import service_of
from pipeline.service.routes.shared import Body, Name, Paged

router = APIRouter(prefix="/v1/admin/players", tags=["owner"], dependencies=[Depends(require_site)])


class PlayerChange(Body):
    name: Name | None = None
    hidden: StrictBool | None = None


class PlayerLine(BaseModel):
    player: str
    name: str
    hidden: bool


class PlayerList(BaseModel):
    players: list[PlayerLine]


@router.get("", response_model=PlayerList, openapi_extra=NEEDS_KEY)
async def list_players(
    request: Request,
    paging: Paged,
    name: Annotated[str, Query(max_length=200, description="Only players whose name holds this text.")] = "",
) -> Any:
    """The players, in the order of their names."""

    def page(connection: Any) -> list[Account]:
        return list(islice(moderation.find_players(connection, name), paging.offset, sum(paging)))

    return {"players": [moderation.player_line(one) for one in await service_of(request).read_much(page)]}


@router.patch("/{player}", response_model=PlayerLine, openapi_extra=NEEDS_KEY)
async def change_player(request: Request, player: str, body: PlayerChange) -> Any:
    """Rename, hide or show a player. A hidden player can play on, but is on no list and in no figure."""
    service = service_of(request)
    changed = await service.write(
        moderation.change_player, player, service.now(), service.days.today(), body.name, body.hidden
    )
    return moderation.player_line(changed)


@router.delete("/{player}", status_code=204, openapi_extra=NEEDS_KEY)
async def erase_player(request: Request, player: str) -> None:
    """Erase a player with all that is theirs."""
    await service_of(request).erase(player)
