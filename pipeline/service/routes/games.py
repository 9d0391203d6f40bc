"""Solo games against the built-in bots."""

import datetime
from contextlib import suppress
from dataclasses import asdict
from itertools import product
from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, StrictInt

from engine.errors import BadInput
from engine.speedfrog.bots.levels import BOTS
from engine.speedfrog.rules import MAX_ROUNDS, WARNING_ROUND, Rules
from engine.speedfrog.scoring import UNDO_COST
from pipeline.games.plugin import Json
from pipeline.games.speedfrog.rules import speedfrog_rules
from pipeline.play.solo import solo_view
from pipeline.service.callers import NEEDS_PLAYER, Caller
from pipeline.service.context import service_of
from pipeline.service.routes.rule_sets import (
    SPEEDFROG_CHOICES,
    AllRules,
    GamePosition,
    RuleChoices,
    SomeRules,
)
from pipeline.service.routes.shared import Body, IdempotencyKey, Pad, Paged, Path, WrittenMove

router = APIRouter(prefix="/v1", tags=["solo games"])

TurnSeen = Annotated[
    StrictInt,
    Field(description="The game's `turn` as last seen. If the game has moved on, the answer is 409."),
]


class NewGameBody(Body):
    rules: SomeRules = Field(
        default={},
        description="The rules that differ from the defaults. /v1/rules lists the choices.",
        examples=[{}],
    )
    bots: list[str] = Field(
        default=["medium"],
        min_length=1,
        max_length=5,
        description="The bots' names, for the seats after the player's. A list that is too short repeats.",
    )
    seat: StrictInt | None = Field(
        default=None, description="The player's clan. Default: the one at the bottom."
    )


class MoveBody(Body):
    move: WrittenMove
    turn: TurnSeen


class TurnBody(Body):
    turn: TurnSeen | None = None


class GameOutcome(BaseModel):
    """Each list has an entry for each clan."""

    end_reason: str
    rounds: int
    places: list[int]
    points: list[int] = Field(description="The cost of undos is taken off the player's points.")
    remaining: list[int]
    own_moves: list[int]
    blocked: list[bool]
    fast_win: bool = Field(description="Whether it counts for the list of the fastest wins.")


class GameSummary(BaseModel):
    id: str
    rules: AllRules
    bots: list[str | None] = Field(description="Each clan's bot, and null for the player's clan.")
    seat: int
    turn: int = Field(description="The turns so far, of all clans.")
    round: int
    undos: int
    hints: int
    begun: datetime.datetime
    outcome: GameOutcome | None = Field(description="Null while the game runs.")


class ClanSide(BaseModel):
    home_point: int
    goal_point: int
    goal_pads: list[Pad]
    in_goal: int
    remaining: int


class Reply(BaseModel):
    seat: int
    move: Path


class GameView(GameSummary):
    position: GamePosition
    clans: list[ClanSide]
    legal: list[Path] = Field(
        description="The player's legal moves. If there are none in a running game, the player must pass."
    )
    hops: list[int] = Field(description="The number of hops in each of `legal`. A step has 0.")
    stuck: list[Pad] = Field(description="The player's frogs that cannot move.")
    moves: list[Path] = Field(description="Every turn so far.")
    replies: list[Reply] = Field(description="The turns since the player's last.")
    can_undo: bool
    max_rounds: int
    warning_round: int
    warning: bool = Field(description="Whether the game runs and has come to `warning_round`.")


class OwnGames(BaseModel):
    games: list[GameSummary]


class GameHint(BaseModel):
    move: Path


class BotLine(BaseModel):
    name: str
    about: str


class RuleBook(BaseModel):
    choices: RuleChoices
    defaults: AllRules
    rule_sets: list[SomeRules] = Field(
        description="The allowed mixes of `clans`, `frogs`, `goal` and `pairs`. Other rules mix freely."
    )
    bots: list[BotLine]
    max_rounds: int
    warning_round: int
    undo_cost: int


@router.post("/games", status_code=201, response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def new_game(request: Request, player: Caller, body: NewGameBody, key: IdempotencyKey = None) -> Any:
    """Begin a game. If a bot is drawn to start, its move is made."""
    return solo_view(await service_of(request).solo.begin(player, body.rules, body.bots, body.seat, key))


@router.get("/games", response_model=OwnGames, openapi_extra=NEEDS_PLAYER)
async def own_games(request: Request, player: Caller, paging: Paged) -> Any:
    """The player's running games, and then the finished ones, newest first."""
    return {"games": await service_of(request).solo.listing(player, *paging)}


@router.get("/games/{id}", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def game(request: Request, player: Caller, id: str) -> Any:
    return solo_view(await service_of(request).solo.get(id, player))


@router.post("/games/{id}/moves", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def move(request: Request, player: Caller, id: str, body: MoveBody) -> Any:
    """Move or pass. The answer has the bots' replies. A retry is 409, and never moves twice."""
    return solo_view(await service_of(request).solo.move(id, player, body.move, body.turn))


@router.post("/games/{id}/undo", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def undo(request: Request, player: Caller, id: str, body: TurnBody | None = None) -> Any:
    """Take back the player's last move and the replies, for a price. With `turn`, a retry is safe."""
    return solo_view(await service_of(request).solo.undo(id, player, body.turn if body else None))


@router.post("/games/{id}/resign", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def resign(request: Request, player: Caller, id: str, body: TurnBody | None = None) -> Any:
    """Give up. The game ends, and the player takes the last place."""
    return solo_view(await service_of(request).solo.resign(id, player, body.turn if body else None))


@router.post("/games/{id}/hint", response_model=GameHint, openapi_extra=NEEDS_PLAYER)
async def game_hint(request: Request, player: Caller, id: str) -> Any:
    """The move that the strong bot would make."""
    return {"move": await service_of(request).solo.hint(id, player)}


@router.get("/rules", response_model=RuleBook)
async def rule_book() -> Any:
    """What a game may be played with: the rules' choices and the built-in bots."""
    return _RULE_BOOK


def _rule_book() -> Json:
    choices = SPEEDFROG_CHOICES
    bound, rule_sets = ("clans", "frogs", "goal", "pairs"), []
    for values in product(*(choices[rule] for rule in bound)):
        with suppress(BadInput):
            speedfrog_rules(rules := dict(zip(bound, values, strict=True)))
            rule_sets.append(rules)
    return {
        "choices": choices,
        "defaults": asdict(Rules()),
        "rule_sets": rule_sets,
        "bots": [{"name": name, "about": about} for name, about in BOTS.items()],
        "max_rounds": MAX_ROUNDS,
        "warning_round": WARNING_ROUND,
        "undo_cost": UNDO_COST,
    }


_RULE_BOOK = _rule_book()
