"""Rooms: games among people, each at their own screen."""

import io
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated, Any

import segno
from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse, format_sse_event
from pydantic import BaseModel, Field, StrictBool, StrictInt
from pydantic_core import to_json

from engine.errors import BadInput
from pipeline.play.players import Account
from pipeline.play.room import Departure, Event, EventType, Room, State, Tempo
from pipeline.service.callers import (
    NEEDS_PLAYER,
    TAKES_PLAYER,
    AnyCaller,
    Caller,
    count_anonymous,
    count_request,
    is_site,
    player_of,
)
from pipeline.service.context import service_of
from pipeline.service.limits import network_of
from pipeline.service.routes.contests import ContestPosition, Stone, Stones, stones_of
from pipeline.service.routes.games import ClanSide, GameOutcome, TurnSeen
from pipeline.service.routes.rule_sets import GamePosition, RoomRules
from pipeline.service.routes.shared import Absent, Body, IdempotencyKey, Pad, Paged, Path, WrittenMove

router = APIRouter(prefix="/v1/rooms", tags=["rooms"])

_WEEK = 7 * 86_400
_DATA = {"contentMediaType": "application/json", "contentSchema": {"$ref": "#/components/schemas/RoomEvent"}}
_EVENT = {"type": "object", "properties": {"id": {"type": "string"}, "data": {"type": "string"} | _DATA}}
_After = Annotated[int | None, Field(ge=0, le=10**9)]


class NewRoomBody(Body):
    game: str = Field(default="speedfrog", description="`speedfrog` or `sudoku`.")
    rules: RoomRules = Field(
        default={}, description="Those that differ from the game's defaults.", examples=[{}]
    )
    seats: list[str] | None = Field(
        default=None,
        min_length=1,
        max_length=6,
        description="`me`, `open` or a bot's name for each seat. By default, `me` and the rest open.",
    )
    thinking_time: StrictInt = Field(default=60, ge=5, le=_WEEK, description="Seconds for each move.")
    tempo: Tempo = "normal"
    public: StrictBool = Field(default=False, description="Whether the lobby lists the room.")


class JoinBody(Body):
    seat: StrictInt | None = Field(default=None, description="By default, the first open one.")


class StartBody(Body):
    bot: str | None = Field(default=None, description="It takes the open seats. By default, `medium`.")


class RoomMoveBody(Body):
    move: WrittenMove | Stones
    turn: TurnSeen


class LaidBody(Body):
    stones: Stones = Field(description="All that the player has laid in this turn so far.")
    turn: TurnSeen


class SeatView(BaseModel):
    name: str | None = Field(description="Null while the seat is open, and for a player who was erased.")
    bot: str | None = Field(description="The bot that plays the seat, also while it only stands in.")
    open: bool
    away: bool


class RoomSummary(BaseModel):
    id: str
    game: str
    rules: RoomRules
    thinking_time: int
    tempo: Tempo
    public: bool
    state: State
    version: int = Field(description="The number of the room's last event.")
    seats: list[SeatView]
    host: int | None
    seat: int | None = Field(description="The asking player's.")
    to_move: int | None
    turn: int = Field(description="The turns so far, of all seats.")
    round: int
    outcome: GameOutcome | None = Field(description="Null until the end, and if the game never started.")
    rematch: str | None = Field(description="The id of the next room, once somebody has asked for one.")


class RoomView(RoomSummary):
    position: GamePosition | ContestPosition | None = Field(
        description="A contest hides its grid until it starts."
    )
    moves: list[Path | list[Stone]] = Field(description="Every turn so far.")
    legal: list[Path] = Field(
        description="For the player who is to move: their paths, or each possible stone."
    )
    laid: list[Stone] = Field(description="The stones of a contest's running turn.")
    starts_in: float = Field(description="Seconds until the frogs have landed and the thinking time begins.")
    seconds_left: float | None = Field(description="Of the thinking time. Null unless a person is to move.")
    # Speedfrog alone has these, as in a solo game.
    clans: list[ClanSide] = []
    hops: list[int] = []
    stuck: list[Pad] = []
    max_rounds: int | Absent = None
    warning_round: int | Absent = None
    warning: bool | Absent = None


class RoomList(BaseModel):
    rooms: list[RoomSummary] = Field(description="The player's own, and then the public ones that wait.")


class RoomEvent(BaseModel):
    """The data of a server-sent event. Its `id` is the room's `version` after it."""

    type: EventType
    seat: int | Absent = None
    move: Path | list[Stone] | Absent = None
    reason: Departure | Absent = None
    bots: list[str | None] | Absent = None
    identities: list[str] | Absent = None
    turns: int | Absent = Field(default=None, description="How many an undo took back, in a solo game.")
    outcome: GameOutcome | None = None


@router.post("/{id}/moves", response_model=RoomView, openapi_extra=NEEDS_PLAYER)
async def room_move(request: Request, id: str, body: RoomMoveBody) -> Response:
    """Move, pass, or end a contest's turn. Bots reply later, as events. A retry never moves twice."""
    player, move = await player_of(request), body.move
    written = move if isinstance(move, str) or all(isinstance(one, int) for one in move) else stones_of(move)  # type: ignore[arg-type]
    return await _answer(
        request, await service_of(request).lobby.move(id, player, written, body.turn), player
    )


@router.get(
    "/{id}", response_model=RoomView, dependencies=[Depends(count_anonymous)], openapi_extra=TAKES_PLAYER
)
async def room(request: Request, player: AnyCaller, id: str) -> Response:
    """Whoever knows the id may watch."""
    return await _answer(request, await service_of(request).lobby.get(id, player), player)


@router.post("", status_code=201, response_model=RoomView, openapi_extra=NEEDS_PLAYER)
async def new_room(
    request: Request, player: Caller, body: NewRoomBody, key: IdempotencyKey = None
) -> Response:
    """Make a room. It starts when its last seat is taken."""
    made = await service_of(request).lobby.create(
        player, body.game, body.rules, body.seats, body.thinking_time, body.tempo, body.public, key
    )
    return await _answer(request, made, player, 201)


@router.get("", response_model=RoomList, dependencies=[Depends(count_anonymous)], openapi_extra=TAKES_PLAYER)
async def lobby(request: Request, player: AnyCaller, paging: Paged) -> Any:
    """The player's own rooms, and the public ones that wait. Only the player's own are paged."""
    return {"rooms": await service_of(request).lobby.listing(player, *paging)}


@router.post("/{id}/join", response_model=RoomView, openapi_extra=NEEDS_PLAYER)
async def join(request: Request, player: Caller, id: str, body: JoinBody | None = None) -> Response:
    """Take a seat, or take your own back from a bot. Joining again changes nothing."""
    return await _answer(
        request, await service_of(request).lobby.join(id, player, body.seat if body else None), player
    )


@router.post("/{id}/start", response_model=RoomView, openapi_extra=NEEDS_PLAYER)
async def start(request: Request, player: Caller, id: str, body: StartBody | None = None) -> Response:
    """The host fills the open seats with a bot."""
    return await _answer(
        request, await service_of(request).lobby.start(id, player, body.bot if body else None), player
    )


@router.post("/{id}/stones", response_model=RoomView, openapi_extra=NEEDS_PLAYER)
async def room_stones(request: Request, player: Caller, id: str, body: LaidBody) -> Response:
    """Store the stones of a contest's running turn. They count even if the turn is never ended."""
    changed = await service_of(request).lobby.lay(id, player, stones_of(body.stones), body.turn)
    return await _answer(request, changed, player)


@router.post("/{id}/leave", response_model=RoomView, openapi_extra=NEEDS_PLAYER)
async def leave(request: Request, player: Caller, id: str) -> Response:
    """Before the start, the seat opens again. After it, a bot plays the seat until the player joins again."""
    return await _answer(request, await service_of(request).lobby.leave(id, player), player)


@router.post("/{id}/rematch", response_model=RoomView, openapi_extra=NEEDS_PLAYER)
async def rematch(request: Request, player: Caller, id: str) -> Response:
    """Take a seat in the next room, which is the same one for all who ask."""
    return await _answer(request, await service_of(request).lobby.rematch(id, player), player)


@router.get(
    "/{id}/events",
    response_class=Response,
    responses={
        200: {"content": {"text/event-stream": {"itemSchema": _EVENT}}},
        204: {"description": "The game is over, and the client has every event."},
    },
    dependencies=[Depends(count_anonymous)],
    openapi_extra=TAKES_PLAYER,
)
async def events(
    request: Request,
    player: AnyCaller,
    id: str,
    after: Annotated[
        _After, Query(description="The last event that the client has. By default, none.")
    ] = None,
    last_event_id: Annotated[_After, Header(description="The same. It goes before `after`.")] = None,
) -> Response:
    """Server-sent events, each a `RoomEvent`, up to the game's end. A comment is sent every ten seconds."""
    service = service_of(request)
    found, known = (
        await service.lobby.get(id, player),
        (after or 0) if last_event_id is None else last_event_id,
    )
    if found.state == "over" and known == found.version:
        return Response(status_code=204)
    stream = service.streams.follow(
        found, known, player, None if is_site(request) else network_of(request.scope)
    )
    missed = await anext(stream)  # a refusal must come before the answer begins

    async def body() -> AsyncIterator[bytes]:
        async with aclosing(stream):
            yield _encoded(missed)
            async for numbered in stream:
                yield _encoded(numbered)

    return EventSourceResponse(body(), headers={"X-Accel-Buffering": "no"})


@router.get(
    "/{id}/qr",
    response_class=Response,
    responses={200: {"content": {"image/svg+xml": {}}}},
    dependencies=[Depends(count_request)],
)
async def qr_code(
    request: Request, id: str, url: Annotated[str, Query(max_length=300, description="The link to the room.")]
) -> Response:
    """The room's link as a QR code."""
    service = service_of(request)
    if (await service.lobby.get(id, None)).id not in url:
        raise BadInput("the url must hold the room's id")
    return Response(await service.chores.run(_qr_svg, url), media_type="image/svg+xml")


async def _answer(request: Request, room: Room, player: Account | None, status: int = 200) -> Response:
    """Checking the answer against its model would cost more than the move, and more with every turn."""
    view = await service_of(request).lobby.view(room, player)
    return Response(to_json(view), status, media_type="application/json")


def _encoded(numbered: list[tuple[int, Event]]) -> bytes:
    messages = (
        format_sse_event(data_str=to_json(event).decode(), id=str(number)) for number, event in numbered
    )
    return b"".join(messages) or KEEPALIVE_COMMENT


def _qr_svg(url: str) -> bytes:
    segno.make_qr(url).save(svg := io.BytesIO(), kind="svg", light="#fff", omitsize=True)
    return svg.getvalue()
