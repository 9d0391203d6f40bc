"""Solo games against the built-in bots. A game lives in the database, and each request takes it up again."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from itertools import product
from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, StrictBool, StrictInt
from sqlalchemy import Row

from engine.errors import BadInput, unknown
from engine.game import Turn
from engine.speedfrog.bots.levels import BOTS
from engine.speedfrog.game import repeated
from engine.speedfrog.mover import hops
from engine.speedfrog.notation import format_move, parse_move
from engine.speedfrog.rules import CHOICES, MAX_ROUNDS, SEATING, WARNING_ROUND, Rules
from engine.speedfrog.scoring import UNDO_COST, after_undos
from engine.speedfrog.solo import Solo
from pipeline.database import games, tables
from pipeline.database.players import Account, new_id
from pipeline.games.plugin import Json
from pipeline.games.speedfrog.leaderboards import sole_rival
from pipeline.games.speedfrog.rules import speedfrog_rules
from pipeline.games.speedfrog.solo import SoloGame, is_fast, resumed, seated
from pipeline.inputs.text import plain_name
from pipeline.play.executors import search_cost
from pipeline.play.refusals import Refusal
from pipeline.service.callers import NEEDS_PLAYER, Caller
from pipeline.service.context import Service, service_of
from pipeline.service.routes.shared import Body, Pad, Paged, Path, WrittenMove, is_id, stuck
from pipeline.settings import MatchSettings

router = APIRouter(prefix="/v1", tags=["solo games"])

_TurnSeen = Annotated[
    StrictInt, Field(description="The game's `turn` as last seen. If it has moved on: 409.")
]


class NewGameBody(Body):
    rules: dict[str, StrictBool | StrictInt | str] = Field(
        default={},
        description="Those that differ from the defaults. /v1/rules has the choices.",
        examples=[{}],
    )
    bots: list[str] = Field(
        default=["medium"],
        min_length=1,
        max_length=5,
        description="By name. They take the seats after the player's, and again from the first if too few.",
    )
    seat: StrictInt | None = Field(
        default=None, description="The player's clan. Default: the one at the bottom."
    )


class MoveBody(Body):
    move: WrittenMove
    turn: _TurnSeen


class TurnBody(Body):
    turn: _TurnSeen | None = None


class GameOutcome(BaseModel):
    """Each list has an entry for each clan."""

    end_reason: str
    rounds: int
    places: list[int]
    points: list[int] = Field(description="The player's are less the price of undos.")
    remaining: list[int]
    own_moves: list[int]
    blocked: list[bool]
    fast_win: bool = Field(description="Whether it counts for the list of the fastest wins.")


class GameSummary(BaseModel):
    id: str
    rules: dict[str, bool | int | str]
    bots: list[str | None] = Field(description="By clan, with null for the player's.")
    seat: int
    turn: int = Field(description="The turns so far, of all clans.")
    round: int
    undos: int
    hints: int
    begun: datetime.datetime
    outcome: GameOutcome | None = Field(description="Null while the game runs.")


class GamePosition(BaseModel):
    """With the rules beside these keys, as `speedfrog moves` and `speedfrog hint` read it."""

    model_config = {"extra": "allow"}

    clans: list[list[Pad]]
    to_move: int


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
        description="The player's moves. With none in a running game, the player passes."
    )
    hops: list[int] = Field(description="Of each of `legal`; 0 is a step.")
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
    choices: dict[str, list[bool | int | str]]
    defaults: dict[str, bool | int | str]
    rule_sets: list[dict[str, bool | int | str]] = Field(
        description="The allowed mixes of `clans`, `frogs`, `goal` and `pairs`. Other rules mix freely."
    )
    bots: list[BotLine]
    max_rounds: int
    warning_round: int
    undo_cost: int


@router.post("/games", status_code=201, response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def new_game(request: Request, player: Caller, body: NewGameBody) -> Any:
    """Begin a game. If a bot is drawn to start, its move is made."""
    service = service_of(request)
    bots = [built_in(name) for name in body.bots]
    settings = MatchSettings(rules=body.rules)

    def begin() -> tuple[Json, Json]:
        with seated(player.name, body.seat, bots, settings, str(service.new_seed())) as table:
            row = {"id": new_id(), "player": player.id, "version": 0, "begun": service.now(), "hints": 0}
            row |= _columns(table, service.now(), None)
            return row, _view(row, table)

    row, view = await service.searches.run(begin, client=player.id, cost=search_cost(bots))
    if not await service.write(games.add_game, row, most := service.settings.service.open_games):
        raise Refusal("too_many_games", f"a player may have {most} running games: finish or resign one")
    return view


@router.get("/games", response_model=OwnGames, openapi_extra=NEEDS_PLAYER)
async def own_games(request: Request, player: Caller, paging: Paged) -> Any:
    """The player's games: those that run, and then the latest."""
    service = service_of(request)
    rows = await service.read(games.own_games, player.id, *paging, executor=service.chores)
    return {"games": [_summary(row._asdict()) for row in rows]}


@router.get("/games/{id}", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def game(request: Request, player: Caller, id: str) -> Any:
    service = service_of(request)
    row = await _own(service, player, id)
    return await service.chores.run(lambda: _view(row._asdict(), resumed(row.state, player.name, row.hints)))


@router.post("/games/{id}/moves", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def move(request: Request, player: Caller, id: str, body: MoveBody) -> Any:
    """Move or pass. The answer has the bots' replies. A retry is 409, and never moves twice."""
    path = parse_move(body.move if isinstance(body.move, str) else format_move(body.move))
    return await _change(request, player, id, body.turn, lambda solo: solo.play(path), searches=True)


@router.post("/games/{id}/undo", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def undo(request: Request, player: Caller, id: str, body: TurnBody | None = None) -> Any:
    """Take back the player's last move and the replies, for a price. With `turn`, a retry is safe."""
    return await _change(request, player, id, body.turn if body else None, Solo.undo)


@router.post("/games/{id}/resign", response_model=GameView, openapi_extra=NEEDS_PLAYER)
async def resign(request: Request, player: Caller, id: str, body: TurnBody | None = None) -> Any:
    """End the game, with the last place."""
    return await _change(request, player, id, body.turn if body else None, Solo.resign)


@router.post("/games/{id}/hint", response_model=GameHint, openapi_extra=NEEDS_PLAYER)
async def game_hint(request: Request, player: Caller, id: str) -> Any:
    """The move that the strong bot would make."""
    service = service_of(request)
    row = _running(await _own(service, player, id), None)
    hint = await service.searches.run(
        lambda: resumed(row.state, player.name, 0).solo.hint(), client=player.id, cost=search_cost(["strong"])
    )
    await service.write(games.count_hint, id)
    return {"move": hint}


@router.get("/rules", response_model=RuleBook)
async def rule_book() -> Any:
    """What a game may be played with: the rules' choices and the built-in bots."""
    return _RULE_BOOK


def built_in(name: str) -> str:
    """Only a bare name passes, so that no request names a program, a folder or a budget."""
    if plain_name(name) not in BOTS:
        raise unknown("bot", name, BOTS)
    return plain_name(name)


async def _own(service: Service, player: Account, id: str) -> Row[Any]:
    if not is_id(id) or not (row := await service.read(games.own_game, player.id, id)):
        raise Refusal("not_found", "the player has no such game")
    return row


def _running(row: Row[Any], turn: int | None) -> Row[Any]:
    if turn not in (None, turns := len(row.state["moves"])):
        raise Refusal("stale_turn", f"the game's turn is {turns}: get the game again")
    if row.ended is not None:
        raise Refusal("game_over", "the game is over")
    return row


async def _change(
    request: Request,
    player: Account,
    id: str,
    turn: int | None,
    act: Callable[[Solo], None],
    searches: bool = False,
) -> Json:
    """No lock is held while bots think. Of two racing changes, the first to be stored stands."""
    service = service_of(request)
    row, today = _running(await _own(service, player, id), turn), service.days.today()

    def changed() -> tuple[Json, Json]:
        table = resumed(row.state, player.name, row.hints)
        act(table.solo)
        columns = _columns(table, service.now(), today)
        return columns, _view(row._asdict() | columns, table)

    cost = search_cost(row.state["bots"]) if searches else 0
    columns, view = await service.searches.run(changed, client=player.id, cost=cost)
    if not await service.write(games.change, tables.games, row, columns):
        raise Refusal("stale_turn", "another request has changed the game: get it again")
    return view


def _columns(table: SoloGame, now: int, today: datetime.date | None) -> Json:
    """`state` also holds what a list of games shows, which spares that list replaying them."""
    solo, state = table.solo, table.state()
    state |= {"round": min(solo.match.round, MAX_ROUNDS), "outcome": None}
    if (end := solo.match.outcome) is None:
        return {"state": state}
    points = [after_undos(n, solo.undos) if clan == solo.clan else n for clan, n in enumerate(end.points)]
    fast = is_fast(table.game.rules, end.places[solo.clan], end.end_reason, solo.undos)
    return {
        "state": state | {"round": end.rounds, "outcome": asdict(end) | {"points": points, "fast_win": fast}},
        "ended": now,
        "date": today,
        "against": sole_rival([name for name in state["bots"] if name]),
        "won": int(end.places[solo.clan] == 1),
        "points": points[solo.clan],
        "fast_moves": end.own_moves[solo.clan] if fast else None,
        "copied": False,
    }


def _summary(row: Json) -> Json:
    state = row["state"]
    return {key: state[key] for key in ("bots", "round", "undos", "outcome")} | {
        "id": row["id"],
        "rules": asdict(Rules()) | state["rules"],
        "seat": state["bots"].index(None),
        "turn": len(state["moves"]),
        "hints": row["hints"],
        "begun": datetime.datetime.fromtimestamp(row["begun"] // 1000, datetime.UTC),
    }


def _view(row: Json, table: SoloGame) -> Json:
    solo, rules, summary = table.solo, table.game.rules, _summary(row)
    match, position = solo.match, solo.match.position
    legal = [] if match.over else position.moves()
    turns: list[Turn] = []
    repeated(match.first, match.moves, {}, turns.append)
    where = {"clans": position.clans, "to_move": position.to_move, "round": summary["round"]}
    return summary | {
        "position": summary["rules"] | where,
        "clans": [
            {
                "home_point": rules.point_of(clan),
                "goal_point": (rules.point_of(clan) + 3) % 6,
                "goal_pads": sorted(rules.goal_of(clan)),
                "in_goal": standing.in_goal,
                "remaining": standing.remaining,
            }
            for clan, standing in enumerate(match.standing())
        ],
        "legal": legal,
        "hops": [hops(move) for move in legal],
        "stuck": [] if match.over else stuck(position.clans[solo.clan], legal),
        "moves": match.moves,
        "replies": [turn._asdict() for turn in turns[len(turns) - len(solo.replies) :]],
        "can_undo": solo.can_undo,
        "max_rounds": MAX_ROUNDS,
        "warning_round": WARNING_ROUND,
        "warning": not match.over and match.round >= WARNING_ROUND,
    }


def _rule_book() -> Json:
    choices: Json = {
        "clans": [n for n in SEATING if n > 1],
        "frogs": [10, 6],
        "pairs": [False, True],
        **CHOICES,
    }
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
