"""The Sudoku contest, for up to four people and bots at one table. The service keeps the minute."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field, StrictInt
from sqlalchemy import Row

from engine.game import BotSpec, Opening
from engine.sudoku.bots import MODELS, model
from engine.sudoku.contest import Contest, MixedContest
from engine.sudoku.referee import MINUTE
from pipeline.database import games, tables
from pipeline.database.players import Account, new_id
from pipeline.games.plugin import Json
from pipeline.inputs.text import plain_name
from pipeline.play.refusals import Refusal
from pipeline.service.callers import TAKES_PLAYER, AnyCaller, count_request, count_signup
from pipeline.service.context import Service, service_of
from pipeline.service.routes.shared import Body, Name, is_id

GRACE = 2_000  # milliseconds after the minute, for the stones' way here
KEPT = 24 * 3_600_000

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
        description="So many people, or each seat. A bot's name is that bot, and any other text a person.",
    )
    pause: Annotated[StrictInt, Field(ge=0, le=30)] = Field(
        default=0, description="Seconds before each minute, to see what happened and to change places."
    )


class LaidStone(Body):
    cell: StrictInt
    symbol: StrictInt


class StonesBody(Body):
    stones: list[LaidStone | tuple[StrictInt, StrictInt]] = Field(
        max_length=36, description="Each a cell and a symbol. A try at a wrong stone has one, or none."
    )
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
        description="The seat's own, and then the others' tries at the wrong ones."
    )


class ContestView(BaseModel):
    id: str
    level: str
    players: list[Contestant]
    givens: str
    grid: str = Field(description="The givens and the right stones.")
    stones_left: list[int] = Field(description="In the box, of each symbol from 1 on.")
    points: list[int]
    to_move: int | None = Field(description="A person's seat, or null once it is over.")
    wrong_stone: int | None = Field(
        description="If set, `to_move` has one try to place a stone of this symbol."
    )
    turn: int = Field(description="How many turns and tries people have taken.")
    starts_in: float = Field(description="Seconds of the pause that are left.")
    seconds_left: float = Field(description="Of the minute. At 0, send the turn: later stones are not laid.")
    time_up: bool = Field(description="Whether the last stones came too late.")
    log: list[ContestTurn]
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
async def new_contest(request: Request, player: AnyCaller, body: NewContestBody) -> Any:
    """Begin a contest. It is the asking player's; without one, it is anyone's who knows its id."""
    service = service_of(request)
    seats = [Contestant()] * body.players if isinstance(body.players, int) else body.players
    players = [_seat(number, seat) for number, seat in enumerate(seats, start=1)]
    rules = Contest(len(players), plain_name(body.level))
    opening = await service.chores.run(rules.opening, service.new_seed(), 0)
    state = {"level": rules.level, "players": players, "pause": body.pause * 1000, "opening": opening}
    state |= {"seed": service.new_seed(), "turns": [], "since": (now := service.now()), "time_up": False}
    row = {"id": new_id(), "player": player and player.id, "version": 0, "begun": now, "state": state}
    view = await service.chores.run(_view, row["id"], state, now)
    await service.write(games.add_contest, row, now - KEPT)
    return view


@router.get(
    "/{id}", response_model=ContestView, dependencies=[Depends(count_request)], openapi_extra=TAKES_PLAYER
)
async def contest(request: Request, player: AnyCaller, id: str) -> Any:
    service = service_of(request)
    return await service.chores.run(_view, id, (await _own(service, player, id)).state, service.now())


@router.post(
    "/{id}/turns",
    response_model=ContestView,
    dependencies=[Depends(count_request)],
    openapi_extra=TAKES_PLAYER,
)
async def contest_turn(request: Request, player: AnyCaller, id: str, body: StonesBody) -> Any:
    """Lay the stones of `to_move`. The bots then play on, up to the next person's turn or try."""
    service = service_of(request)
    now, row = service.now(), await _own(service, player, id)
    if body.turn not in (None, turn := len(row.state["turns"])):
        raise Refusal("stale_turn", f"the contest's turn is {turn}: get it again")
    late = now > row.state["since"] + row.state["pause"] + MINUTE + GRACE
    stones = [(one.cell, one.symbol) if isinstance(one, LaidStone) else one for one in body.stones]
    state = row.state | {
        "turns": [*row.state["turns"], [] if late else stones],
        "since": now,
        "time_up": late,
    }
    view = await service.chores.run(_view, id, state, now)
    if not await service.write(games.change, tables.contests, row, {"state": state}):
        raise Refusal("stale_turn", "another request has changed the contest: get it again")
    return view


def _seat(number: int, seat: str | Contestant) -> Json:
    if isinstance(seat, str):
        seat = Contestant(bot=seat) if plain_name(seat) in MODELS else Contestant(name=seat)
    bot = None if seat.bot is None else model(BotSpec(plain_name(seat.bot))).name
    return {"name": seat.name or bot or f"Player {number}", "bot": bot}


async def _own(service: Service, player: Account | None, id: str) -> Row[Any]:
    row = await service.read(games.find_contest, id) if is_id(id) else None
    if row is None or row.player not in (None, player and player.id):
        raise Refusal("not_found", "there is no such contest")
    return row


def _view(id: str, state: Json, now: int) -> Json:
    """A contest is stored as its people's stones. The bots' follow from the seed, in a few milliseconds."""
    opening = Opening(*state["opening"])
    bots = [MODELS[seat["bot"]][0] if seat["bot"] else None for seat in state["players"]]
    mixed = MixedContest(opening, bots, state["seed"])
    for stones in state["turns"]:
        if mixed.table.end_reason:
            raise Refusal("game_over", "the contest is over")
        mixed.play([(cell, symbol) for cell, symbol in stones])
    table, over = mixed.table, bool(mixed.table.end_reason)
    waiting = state["since"] + state["pause"] - now
    return {key: state[key] for key in ("level", "players", "time_up")} | {
        "id": id,
        "givens": opening.setup,
        "grid": str(table.grid),
        "stones_left": [table.grid.size - table.grid.cells.count(n + 1) for n in range(table.grid.size)],
        "points": table.points,
        "to_move": None if over else table.to_move,
        "wrong_stone": table.wrong_stone,
        "turn": len(state["turns"]),
        "starts_in": 0 if over else max(waiting, 0) / 1000,
        "seconds_left": 0 if over else min(max(waiting + MINUTE, 0), MINUTE) / 1000,
        "log": [
            {"seat": (opening.starter + n) % len(bots), "stones": [stone._asdict() for stone in stones]}
            for n, stones in enumerate(table.turns)
        ],
        "over": over,
        "end_reason": table.end_reason,
        "places": table.places if over else None,
    }
