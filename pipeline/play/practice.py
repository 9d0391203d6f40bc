"""Practice on the puzzles of the bank: which one suits a player, and their results. There is no list."""

import random
from collections.abc import Mapping, Sequence
from math import inf, isfinite
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import Connection

from engine.errors import BadInput
from engine.speedfrog.puzzle.puzzle import Challenge
from engine.speedfrog.puzzle.scoring import beats_computer, reaches_par
from pipeline.database import players, practice
from pipeline.inputs.text import plain_name
from pipeline.play.refusals import Refusal, unknown_token
from pipeline.store.store import Row

# A puzzle's difficulty is how many moves over par a keen player needs.
BANDS = {"easy": (0.0, 1.5), "medium": (1.5, 3.0), "hard": (3.0, 4.5), "expert": (4.5, inf)}
_FIRST_DIFFICULTY = 1.0
_NEAR_ENOUGH = 0.3  # puzzles that are this close to the best fit are drawn by lot, for variety
_RECENT = 3  # results that decide what comes next


class PracticeResult(NamedTuple):
    puzzle: str
    difficulty: float
    assisted: bool
    moves: int | None  # the fewest; None while the player has only asked for help


class Wishes(NamedTuple):
    difficulty: str | None = None  # one of `BANDS`, or a number
    theme: str | None = None
    frogs: int | None = None


def results_of(connection: Connection, player: str, puzzle: str | None = None) -> list[PracticeResult]:
    """In the order of play."""
    rows = practice.practice_of(connection, player, puzzle)
    return [PracticeResult(row.puzzle, row.difficulty, row.assisted, row.moves) for row in rows]


def note_result(
    connection: Connection, player: str, puzzle: Row, moves: int | None, now: int
) -> PracticeResult:
    """Keep a solution's moves. None stands for help, which counts if it comes before a solution."""
    if not players.lock_accounts(connection, [player]):
        raise unknown_token()
    unplayed = PracticeResult(puzzle["id"], puzzle["difficulty"] or 0.0, False, None)
    [old] = results_of(connection, player, puzzle["id"]) or [unplayed]
    if moves is None:
        new = old._replace(assisted=old.assisted or old.moves is None)
    else:
        new = old._replace(moves=min(moves, old.moves or moves))
    if new != old:
        practice.put_practice(connection, new._asdict() | {"player": player, "played": now})
    return new


def choose_puzzle(bank: Mapping[str, Row], wishes: Wishes, results: Sequence[PracticeResult] | None) -> Row:
    """`results` are the player's, or None without a player. A solved puzzle comes last of all."""
    low, high, wanted = _difficulty(wishes.difficulty)
    fitting = [
        row
        for row in bank.values()
        if low <= (row["difficulty"] or 0) < high
        and wishes.frogs in (None, len(row["frogs"]))
        and (not wishes.theme or plain_name(wishes.theme) in map(plain_name, row["themes"] or ()))
    ]
    if not fitting:
        raise Refusal(
            "no_puzzle", "the bank has no such puzzle" if bank else "there are no practice puzzles yet"
        )
    solved = {result.puzzle for result in results or () if result.moves is not None}
    fitting = [row for row in fitting if row["id"] not in solved] or fitting
    if wanted is None and results is not None:
        wanted = _next_difficulty(results)
    if wanted is not None:
        misses = [abs((row["difficulty"] or 0) - wanted) for row in fitting]
        most = min(misses) + _NEAR_ENOUGH
        fitting = [row for row, miss in zip(fitting, misses, strict=True) if miss <= most]
    return random.choice(fitting)


def _difficulty(text: str | None) -> tuple[float, float, float | None]:
    """The range that the player asks for, and the number if they name one."""
    if not text:
        return -inf, inf, None
    if plain_name(text) in BANDS:
        return *BANDS[plain_name(text)], None
    try:
        if isfinite(number := float(text)):
            return -inf, inf, number
    except ValueError:
        pass
    raise BadInput(f"a difficulty is a number or one of {', '.join(BANDS)}, not {text[:40]!r}")


def _next_difficulty(results: Sequence[PracticeResult]) -> float:
    """Success leads to harder puzzles. Needing help or losing to the computer leads to easier ones."""

    def suggested(result: PracticeResult) -> float:
        puzzle = Challenge.from_id(result.puzzle)
        if result.moves is not None and not result.assisted:
            if reaches_par(result.moves, puzzle.par):
                return result.difficulty + 1
            if beats_computer(result.moves, puzzle.computer_moves):
                return result.difficulty + 0.4
        return result.difficulty - 0.6

    return fmean(map(suggested, results[-_RECENT:])) if results else _FIRST_DIFFICULTY
