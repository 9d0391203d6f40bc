"""Practice puzzles from the bank. They are played as a day's puzzle is, but have no list."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Query, Request
from pydantic import Field

from engine.speedfrog.puzzle.attempts import check, legal_moves
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.games.plugin import EXPORT_FORMAT, Json
from pipeline.games.speedfrog.bank import bank_puzzles
from pipeline.games.speedfrog.export import puzzle_keys
from pipeline.play import practice
from pipeline.play.coaching import Coaching
from pipeline.play.players import Account
from pipeline.play.practice import PracticeResult, Wishes
from pipeline.play.refusals import Refusal
from pipeline.service.callers import (
    NEEDS_PLAYER,
    TAKES_PLAYER,
    AnyCaller,
    Caller,
    count_anonymous,
    count_request,
)
from pipeline.service.context import Service, service_of
from pipeline.service.routes.days import (
    AttemptResult,
    MovesBody,
    NextMoves,
    PuzzleHint,
    PuzzleKeys,
    PuzzleReview,
    moves_after,
)
from pipeline.service.routes.shared import Pad
from pipeline.store.store import Row

T = TypeVar("T")

router = APIRouter(prefix="/v1/practice", tags=["practice"])
_OPEN_TO_ALL: Json = {
    "response_model_exclude_unset": True,
    "dependencies": [Depends(count_anonymous)],
    "openapi_extra": TAKES_PLAYER,
}


class PracticePuzzle(PuzzleKeys):
    """It has a day's keys, but no date. A player gets the solutions once they have solved it."""

    format: int
    id: str
    frogs: list[Pad]
    sleepers: list[Pad]
    goal_pads: list[Pad]
    par: int
    computer_moves: int
    best: int | None = Field(description="The asking player's fewest moves.")


@router.get("", response_model=PracticePuzzle, **_OPEN_TO_ALL)
async def next_practice(
    request: Request,
    player: AnyCaller,
    difficulty: Annotated[
        str | None, Query(description="`easy`, `medium`, `hard`, `expert` or a number.")
    ] = None,
    theme: Annotated[str | None, Query(max_length=100, description="One of a puzzle's `themes`.")] = None,
    frogs: Annotated[int | None, Query(ge=1, le=10)] = None,
) -> Any:
    """A puzzle of the bank. A player gets an unsolved one that suits their last results."""
    service = service_of(request)
    results = await service.read_much(practice.results_of, player.id) if player else None
    wishes = Wishes(difficulty, theme, frogs)
    row = await service.chores.run(lambda: practice.choose_puzzle(_bank(service), wishes, results))
    return _keys(row, next((one for one in results or () if one.puzzle == row["id"]), None))


@router.get("/{id}", response_model=PracticePuzzle, **_OPEN_TO_ALL)
async def practice_puzzle(request: Request, player: AnyCaller, id: str) -> Any:
    return _keys(await _puzzle(request, id), await _result(request, player, id))


@router.post("/{id}/moves", response_model=NextMoves, dependencies=[Depends(count_request)])
async def practice_moves(request: Request, id: str, body: MovesBody) -> Any:
    """The pond after these moves, and the path of every move that may follow."""
    await _puzzle(request, id, body.id)
    return moves_after(Challenge.from_id(id), body)


@router.post("/{id}/attempts", response_model=AttemptResult, openapi_extra=NEEDS_PLAYER)
async def practice_attempt(request: Request, player: Caller, id: str, body: MovesBody) -> Any:
    """Referee an attempt, and keep the player's fewest moves. `rank` is always null."""
    service, row = service_of(request), await _puzzle(request, id, body.id)
    verdict, result = check(Challenge.from_id(id), body.moves), await _result(request, player, id)
    if verdict.solved:
        result = await service.write(practice.note_result, player.id, row, verdict.moves, service.now())
    standing = {"rank": None, "best": result and result.moves, "assisted": bool(result and result.assisted)}
    return verdict._asdict() | standing | {"late": False}


@router.post("/{id}/hint", response_model=PuzzleHint, openapi_extra=NEEDS_PLAYER)
async def practice_hint(request: Request, player: Caller, id: str, body: MovesBody) -> Any:
    """The best next move."""
    return (await _assist(request, player, id, body, Coaching.hint))._asdict()


@router.post("/{id}/review", response_model=PuzzleReview, openapi_extra=NEEDS_PLAYER)
async def practice_review(request: Request, player: Caller, id: str, body: MovesBody) -> Any:
    """What each move threw away."""
    return {"moves": [move._asdict() for move in await _assist(request, player, id, body, Coaching.review)]}


def _bank(service: Service) -> dict[str, Row]:
    return bank_puzzles(service.days.store())


async def _puzzle(request: Request, id: str, meant: str | None = None) -> Row:
    """An ID can spell out any pond, even the open day's, so only the bank's own may pass."""
    service = service_of(request)
    if (row := (await service.chores.run(_bank, service)).get(id)) is None:
        raise Refusal("no_puzzle", "the bank has no puzzle with this ID")
    if meant not in (None, id):
        raise Refusal("puzzle_changed", "the body's id is not the one in the path")
    return row


async def _result(request: Request, player: Account | None, id: str) -> PracticeResult | None:
    found = await service_of(request).read(practice.results_of, player.id, id) if player else []
    return found[0] if found else None


def _keys(row: Row, result: PracticeResult | None) -> Json:
    best = result.moves if result else None
    return puzzle_keys(row, solutions=best is not None) | {"format": EXPORT_FORMAT, "best": best}


async def _assist(
    request: Request, player: Account, id: str, body: MovesBody, ask: Callable[..., Awaitable[T]]
) -> T:
    service, row, challenge = service_of(request), await _puzzle(request, id, body.id), Challenge.from_id(id)
    played = legal_moves(challenge, body.moves)
    answer = await ask(service.coaching, challenge.puzzle, played, client=player.id, open_day=False)
    await service.write(practice.note_result, player.id, row, None, service.now())
    return answer
