"""The daily puzzle: the days, legal moves, attempts, hints and the day's list."""

import datetime
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi import Path as InPath
from pydantic import BaseModel, Field

from engine.speedfrog.mover import hops
from engine.speedfrog.position import stuck
from engine.speedfrog.puzzle.attempts import Pond, check, legal_moves, read_moves
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline import site
from pipeline.games.speedfrog.results import day_stats
from pipeline.play import day_lists, history
from pipeline.play.coaching import Coaching
from pipeline.play.day_lists import ListKey, Receipt, Submission
from pipeline.play.players import Account
from pipeline.play.refusals import Refusal, unknown_token
from pipeline.service.callers import (
    NEEDS_PLAYER,
    TAKES_PLAYER,
    X_PLAYER,
    AnyCaller,
    Caller,
    account_of,
    count_request,
    is_site,
    login_of,
)
from pipeline.service.context import service_of
from pipeline.service.days import ServedDay
from pipeline.service.routes.shared import Absent, Body, Listed, Pad, Paged, Path, WrittenMove, shown_entry

T = TypeVar("T")

router = APIRouter(prefix="/v1", tags=["daily puzzle"])

_WHEN, _TRACK = "A date such as 2027-03-01, or `today`.", "A track's name. Leave it out for the main puzzle."
When = Annotated[str, InPath(description=_WHEN)]
Track = Annotated[str | None, Query(description=_TRACK)]
# The two busiest routes read these themselves: FastAPI's way would take a third of their time.
_DAY_AND_TRACK = [
    {"name": "day", "in": "path", "required": True, "schema": {"type": "string"}, "description": _WHEN},
    {"name": "track", "in": "query", "required": False, "schema": {"type": "string"}, "description": _TRACK},
]


class MovesBody(Body):
    moves: str | Annotated[list[WrittenMove], Field(fail_fast=True)] = Field(
        default=[], description="All moves from the start, as a list or as one line of text."
    )
    id: str | None = Field(
        default=None,
        description="The ID of the puzzle that the player sees. If the day has another, the answer is 409.",
    )


class DaySudoku(BaseModel):
    size: Literal[4, 6]
    level: Literal["easy", "medium", "hard"]
    givens: str
    solution: str | Absent = None


class Titles(BaseModel):
    en: str
    de: str


class PuzzleKeys(BaseModel):
    id: str | Absent = None
    track: str | Absent = None
    title: str | Absent = None
    titles: Titles | Absent = None
    family: str | Absent = None
    themes: list[str] | Absent = None
    difficulty: float | Absent = None
    win_rate: float | Absent = None
    frogs: list[Pad] | Absent = None
    sleepers: list[Pad] | Absent = None
    goal: Literal["point", "tip"] | Absent = None
    goal_lock: Literal["strict", "landing"] | Absent = None
    goal_pads: list[Pad] | Absent = None
    par: int | Absent = None
    computer_moves: int | Absent = None
    solution: list[Path] | Absent = None
    computer_solution: list[Path] | Absent = None


class DaySudokus(BaseModel):
    date: datetime.date
    sudokus: list[DaySudoku]


class DayKeys(PuzzleKeys, DaySudokus):
    """A day as in the export. A day with only Sudokus lacks the puzzle's keys. A past day has solutions."""

    format: int
    open: bool = Field(description="Whether its list still takes entries.")
    next_at: datetime.datetime = Field(description="When the next day begins.")
    damaged: list[str] | Absent = Field(
        default=None, description="The parts that cannot be read just now, such as `sudokus`."
    )


class DayIndex(BaseModel):
    days: list[datetime.date] = Field(description="The days that have a puzzle, up to today, oldest first.")
    tracks: list[str]
    solved: dict[datetime.date, int] = Field(
        description="The asking player's fewest moves on each day solved."
    )
    today: datetime.date
    next_at: datetime.datetime


class BoardPad(BaseModel):
    pad: Pad
    q: int
    r: int
    x: float
    y: float
    neighbours: list[Pad | None]


class Board(BaseModel):
    format: int
    pads: list[BoardPad]
    points: list[list[Pad]]
    tips: list[list[Pad]]
    next_at: datetime.datetime


class NextMoves(BaseModel):
    moves: list[Path] = Field(description="The legal moves from here.")
    hops: list[int] = Field(description="The number of hops in each of `moves`. A step has 0.")
    frogs: list[Pad] = Field(description="The pads that the frogs sit on now.")
    stuck: list[Pad] = Field(description="The frogs that cannot move.")
    solved: bool
    beat_computer: bool = Field(description="Whether these moves would beat the computer if handed in.")
    reached_par: bool


class AttemptResult(BaseModel):
    solved: bool
    moves: int
    par: int
    computer_moves: int
    beat_computer: bool
    reached_par: bool
    frogs_outside: int
    illegal_move: int | None
    error: str | None
    rank: int | None = Field(
        description="The rank of the player's best attempt. Null unless this attempt counts for the list."
    )
    best: int | None = Field(description="The moves of the player's entry on the list.")
    assisted: bool
    late: bool = Field(description="The day is over, and its list is closed.")


class PuzzleHint(BaseModel):
    move: Path | None
    remaining: int | None
    exact: bool


class MoveReview(BaseModel):
    move: Path
    remaining: int | None
    lost: int | None
    better: Path | None
    exact: bool


class PuzzleReview(BaseModel):
    moves: list[MoveReview]


class ListEntry(Listed):
    moves: int


class OwnStanding(BaseModel):
    rank: int | None
    best: int | None
    assisted: bool


class DayList(BaseModel):
    entries: list[ListEntry]
    players: int = Field(description="The number of players on the whole list.")
    open: bool
    own: OwnStanding | None = Field(description="The asking player's standing. Null without a player.")


class DayStats(BaseModel):
    date: datetime.date
    id: str
    players: int
    histogram: dict[int, int] = Field(description="How many players have each count of moves as their best.")
    beat_computer: int
    reached_par: int
    win_rate: float | None = Field(description="The predicted share of keen players who beat the computer.")
    over_par: float | None = Field(description="The players' mean moves over par.")
    difficulty: float | None = Field(description="The prediction of `over_par`.")
    par: int
    computer_moves: int


@router.get(
    "/days/{day}",
    response_model=DayKeys,
    responses={304: {"description": "It matches If-None-Match."}},
    openapi_extra={"parameters": _DAY_AND_TRACK},
)
async def day_keys(request: Request) -> Response:
    """A day's puzzles. A day that has not begun gets 404."""
    found = await service_of(request).days.day(*_day_and_track(request))
    headers = {"ETag": found.etag, "Cache-Control": "no-cache"}
    return Response(found.body, headers=headers, media_type="application/json")


@router.post(
    "/days/{day}/attempts",
    response_model=AttemptResult,
    openapi_extra=NEEDS_PLAYER | {"parameters": [*_DAY_AND_TRACK, X_PLAYER]},
)
async def attempt(request: Request, body: MovesBody) -> Any:
    """Referee an attempt, and store it if it is a solution. Sending it again changes nothing."""
    service, login = service_of(request), login_of(request)
    found, key, challenge = await _puzzle(request, *_day_and_track(request), body.id)
    verdict = check(challenge, body.moves)
    if verdict.solved:
        ends = " ".join(f"{move[0]}-{move[-1]}" for move in read_moves(body.moves))
        today = key.date if found.open else service.days.today()
        receipt = await service.submit(Submission(login, key, ends, verdict.moves, today, service.now()))
        if receipt is None:
            raise unknown_token()
    else:
        player = await account_of(request, login)
        receipt = (await service.read(day_lists.standing, key, player))._replace(rank=None)
    return verdict._asdict() | receipt._asdict() | {"late": not found.open}


@router.post("/days/{day}/moves", response_model=NextMoves, dependencies=[Depends(count_request)])
async def next_moves(request: Request, day: When, body: MovesBody, track: Track = None) -> Any:
    """The pond after these moves, and the path of every move that may follow."""
    *_, challenge = await _puzzle(request, day, track, body.id)
    return moves_after(challenge, body)


@router.get(
    "/days/{day}/ranking",
    response_model=DayList,
    response_model_exclude_unset=True,
    openapi_extra=TAKES_PLAYER,
)
async def ranking(request: Request, day: When, paging: Paged, player: AnyCaller, track: Track = None) -> Any:
    """Each player's best attempt, fewest moves first. Ties share a rank, and the earlier stands first."""
    service = service_of(request)
    found, key, _ = await _puzzle(request, day, track)
    players, entries = await service.read(day_lists.page, key, *paging)
    own: Receipt | None = await service.read(day_lists.standing, key, player) if player else None
    return {
        "entries": [shown_entry(request, entry, player) for entry in entries],
        "players": players,
        "open": found.open,
        "own": own and own._asdict(),
    }


@router.get("/days/{day}/stats", response_model=DayStats)
async def stats(request: Request, day: When, track: Track = None) -> Any:
    """How the players on the day's list did."""
    found, key, _ = await _puzzle(request, day, track)
    histogram = await service_of(request).read(day_lists.histogram, key)
    return {"date": key.date, "id": key.puzzle} | day_stats(found.keys, histogram)


@router.get("/days/{day}/sudokus", response_model=DaySudokus, response_model_exclude_unset=True)
async def day_sudokus(request: Request, day: When) -> Any:
    """A day's Sudokus alone. They come even while the day's frog puzzle cannot be read."""
    keys = (await service_of(request).days.day(day, None, partial=True)).keys
    if "sudokus" in keys.get("damaged", ()):
        raise Refusal("store_unreadable", "the stored Sudokus cannot be read", 60)
    return keys


@router.post("/days/{day}/hint", response_model=PuzzleHint, openapi_extra=NEEDS_PLAYER)
async def puzzle_hint(
    request: Request, day: When, body: MovesBody, player: Caller, track: Track = None
) -> Any:
    """The best next move. On the open day a guest gets 403, and later attempts stay off the list."""
    return (await _assist(request, day, track, body, player, Coaching.hint))._asdict()


@router.post("/days/{day}/review", response_model=PuzzleReview, openapi_extra=NEEDS_PLAYER)
async def review(request: Request, day: When, body: MovesBody, player: Caller, track: Track = None) -> Any:
    """What each move threw away. On the open day a guest gets 403, and later attempts stay off the list."""
    return {
        "moves": [
            move._asdict() for move in await _assist(request, day, track, body, player, Coaching.review)
        ]
    }


@router.get(
    "/days", response_model=DayIndex, dependencies=[Depends(count_request)], openapi_extra=TAKES_PLAYER
)
async def day_index(request: Request, player: AnyCaller, track: Track = None) -> Any:
    """The days that can be played, the tracks, and which days the asking player has solved."""
    service = service_of(request)
    index = await service.days.index(track or None)
    solved = (
        await service.read_much(history.solved_days, player.id, track or "", index["days"]) if player else {}
    )
    return index | {"days": list(index["days"]), "solved": solved}


@router.get("/board", response_model=Board)
async def board(request: Request) -> Any:
    """Where the pads lie, and which belong to each point of the star."""
    days = service_of(request).days
    days.today()
    return _BOARD | {"next_at": days.next_at}


_BOARD = site.board()


def moves_after(challenge: Challenge, body: MovesBody) -> dict[str, Any]:
    pond = Pond.of(challenge.puzzle).after(legal_moves(challenge, body.moves))
    moves, verdict = pond.moves(), check(challenge, body.moves) if pond.solved else None
    return {
        "moves": moves,
        "hops": [hops(move) for move in moves],
        "frogs": sorted(pond.frogs),
        "stuck": [] if pond.solved else stuck(pond.frogs, moves),
        "solved": pond.solved,
        "beat_computer": bool(verdict and verdict.beat_computer),
        "reached_par": bool(verdict and verdict.reached_par),
    }


def _day_and_track(request: Request) -> tuple[str, str | None]:
    track = request.query_params.get("track") if request.scope["query_string"] else None
    return request.path_params["day"], track or None


async def _puzzle(
    request: Request, when: str, track: str | None, meant: str | None = None
) -> tuple[ServedDay, ListKey, Challenge]:
    day = await service_of(request).days.day(when, track or None)
    if day.puzzle is None:
        raise Refusal("no_puzzle", f"{day.keys['date']} has Sudokus only")
    if meant not in (None, day.keys["id"]):
        raise Refusal("puzzle_changed", f"{day.keys['date']} now has another puzzle: get the day again")
    return day, *day.puzzle


async def _assist(
    request: Request,
    when: str,
    track: str | None,
    body: MovesBody,
    player: Account,
    ask: Callable[..., Awaitable[T]],
) -> T:
    """The player is marked before the answer leaves, and only if there is one."""
    service = service_of(request)
    day, key, challenge = await _puzzle(request, when, track, body.id)
    if day.open and not is_site(request) and not service.settings.service.guest_hints:
        raise Refusal("day_open", "guests get no help while the day's list is open: try a past day")
    played = legal_moves(challenge, body.moves)
    answer = await ask(service.coaching, challenge.puzzle, played, client=player.id, open_day=day.open)
    if day.open:
        await service.write(day_lists.note_assist, key, player)
    return answer
