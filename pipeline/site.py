"""What a game site calls. It imports neither Ray nor pandas, and is safe from threads.

Whatever is the caller's to mend raises `BadInput`. docs/site.md is the manual.
"""

import json
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from datetime import date
from pathlib import Path
from typing import Any

from engine.errors import BadInput
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle import attempts
from engine.speedfrog.puzzle.attempts import Attempt, Pond, Verdict
from engine.speedfrog.puzzle.coaches import Coaches
from engine.speedfrog.puzzle.hints import Coach, Hint, ReviewedMove
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from pipeline.games.speedfrog.daily import challenge_from_id
from pipeline.games.speedfrog.export import board
from pipeline.games.speedfrog.ranking import Ranking, rank_attempts
from pipeline.inputs import dates
from pipeline.jobs.export import export_days, stored_day, which_solutions
from pipeline.store.store import Store
from pipeline.store.timezone import timezone_for

__all__ = [
    "BadInput",
    "Hint",
    "Ranking",
    "ReviewedMove",
    "Verdict",
    "board",
    "check",
    "day",
    "export",
    "hint",
    "moves",
    "ranking",
    "review",
]


def day(
    data: str | Path,
    when: date | str | None = None,
    *,
    solutions: bool = False,
    future: bool = False,
    timezone: str | None = None,
    track: str | None = None,
) -> dict[str, Any]:
    """A day's puzzles as `export` writes them; by default today's. A later day needs `future`."""
    timezone = _timezone(data, timezone)
    today = _date(None, timezone)
    wanted = _date(when, timezone) if when is not None else today
    if wanted > today and not future:
        raise BadInput(f"{wanted} has not come yet")
    if found := stored_day(Store(data), wanted, solutions, track):
        return json.loads(json.dumps(found))  # the caller's own copy
    raise BadInput(f"there is no puzzle for {wanted}" + ("" if track is None else f" in the track {track!r}"))


def check(puzzle_id: str, attempt: Attempt) -> Verdict:
    """Referee an attempt: a line of moves, or a list of them, each as text or as a path."""
    return attempts.check(_challenge(puzzle_id), attempt)


def moves(puzzle_id: str, attempt: Attempt = ()) -> list[Move]:
    """The path of every move that may follow an attempt's moves so far."""
    challenge = _challenge(puzzle_id)
    return Pond.of(challenge.puzzle).after(attempts.legal_moves(challenge, attempt)).moves()


def hint(puzzle_id: str, attempt: Attempt = (), *, keep: bool = True) -> Hint:
    """The best move after an attempt's moves so far.

    A pond's first question makes tables that speed up later ones. With `keep=False` they are not kept.
    """
    challenge = _challenge(puzzle_id)
    played = attempts.legal_moves(challenge, attempt)
    with _coach(challenge.puzzle, keep) as coach:
        return coach.hint(played)


def review(puzzle_id: str, attempt: Attempt, *, keep: bool = True) -> list[ReviewedMove]:
    """For each move of an attempt: how many moves it threw away, and what was better. `keep` as in `hint`."""
    challenge = _challenge(puzzle_id)
    played = attempts.legal_moves(challenge, attempt)
    with _coach(challenge.puzzle, keep) as coach:
        return coach.review(played)


def ranking(puzzle_id: str, attempts: Iterable[tuple[str, Attempt]]) -> Ranking:
    """The day's list from pairs of player and attempt. Bad attempts are listed, and raise nothing."""
    return rank_attempts(_challenge(puzzle_id), attempts)


def export(
    data: str | Path,
    out: str | Path,
    until: date | str | None = None,
    *,
    solutions: bool = False,
    solutions_past: bool = False,
    timezone: str | None = None,
    track: str | None = None,
) -> list[date]:
    """Write a JSON file for each day up to `until`, by default today. Returns the days."""
    which = which_solutions(solutions, solutions_past)
    timezone = _timezone(data, timezone)
    return export_days(Store(data), Path(out), _date(until, timezone), which, timezone, track)


def _coach(puzzle: Puzzle, keep: bool) -> AbstractContextManager[Coach]:
    return _coaches.of(puzzle) if keep or puzzle in _coaches else nullcontext(Coach(puzzle))


def _date(when: date | str | None, timezone: str) -> date:
    return dates.parse_date("today" if when is None else str(when), timezone)


def _timezone(data: str | Path, asked: str | None) -> str:
    return timezone_for(Path(data), None if asked is None else dates.parse_timezone(asked))


def _challenge(puzzle_id: object) -> Challenge:
    if not isinstance(puzzle_id, str):
        raise BadInput(f"a puzzle's ID is text, not {repr(puzzle_id)[:40]}")
    return challenge_from_id(puzzle_id)


_coaches = Coaches()
