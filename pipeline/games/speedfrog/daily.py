"""Speedfrog's puzzle of the day: from the secret and the date to a stored row, and back.

A `track` of None is the main puzzle, in `puzzles`. Any other is a name in `tracks`.
"""

import logging
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict
from datetime import date
from functools import lru_cache

from engine.errors import BadInput
from engine.rng import derive
from engine.speedfrog.puzzle.generate.daily_puzzle import DailyPuzzle, NoPuzzle
from engine.speedfrog.puzzle.generate.recipe import GENERATOR, Recipe
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.games.speedfrog.tables import PUZZLE_COLUMNS, PUZZLES, TRACKS
from pipeline.runtime.executor import Executor
from pipeline.runtime.progress import progress
from pipeline.store.schemas import Table
from pipeline.store.store import Row, Store

MAX_FAILURES = 3  # one day with no puzzle must not hold up the others, but these many condemn the settings

log = logging.getLogger(__name__)


def table_of(track: str | None) -> Table:
    return PUZZLES if track is None else TRACKS


def stored_puzzles(store: Store, first: date, last: date, track: str | None = None) -> list[Row]:
    return [row for row in store.rows(table_of(track), first, last) if row.get("track") == track]


def stored_puzzle(store: Store, day: date, track: str | None = None) -> Row:
    if rows := stored_puzzles(store, day, day, track):
        return rows[0]
    which = "" if track is None else f" of the track {track!r}"
    raise BadInput(f"there is no puzzle{which} for {day} in {store.folder}")


def challenge_of(row: Row) -> Challenge:
    return challenge_from_id(row["id"])


challenge_from_id = lru_cache(maxsize=512)(Challenge.from_id)  # a site asks for the same few all day


def row_of(day: date, track: str | None, columns: Row) -> Row:
    """A puzzle's columns as a row of its table."""
    place = {"date": day} if track is None else {"date": day, "track": track}
    return place | {name: columns.get(name) for name in PUZZLE_COLUMNS}


def columns_of(daily: DailyPuzzle, seed: int | None) -> Row:
    """A puzzle that was made by hand has no `seed`."""
    challenge = daily.challenge
    return {
        "id": challenge.id,
        "frogs": list(challenge.puzzle.frogs),
        "sleepers": list(challenge.puzzle.sleepers),
        "goal": challenge.puzzle.goal,
        "par": challenge.par,
        "solution": [list(move) for move in daily.solution],
        "computer_moves": challenge.computer_moves,
        "computer_solution": [list(move) for move in daily.computer_solution],
        "seed": seed,
        "generator": None if seed is None else GENERATOR,
        "candidate": daily.candidate,
        **asdict(daily.measures),
        "difficulty": daily.difficulty,
        "win_rate": daily.win_rate,
        "themes": list(daily.themes),
        "family": daily.family,
        "title": daily.title,
    }


def day_seed(secret: str, day: date, track: str | None) -> int:
    return derive(secret, "speedfrog", day.isoformat(), *([] if track is None else ["track", track]))


def generate_puzzles(
    executor: Executor,
    seeds: Mapping[date, int],
    recipe: Recipe,
    track: str | None,
    keep: Callable[[Row], None],
) -> None:
    """Generate these days, and `keep` each row as it arrives. Workers get a day's seed, never the secret."""
    from engine.speedfrog.puzzle.generate import generator  # slow to load, and readers have no need of it

    generator.warm_up()
    tasks = [(day, seed, recipe) for day, seed in seeds.items()]
    failures = []
    with (
        progress("puzzles", len(seeds)) as advance,
        closing(executor.map(_generated_or_why_not, tasks, ordered=True)) as results,
    ):
        for day, columns in zip(seeds, results, strict=True):
            if isinstance(columns, str):
                failures.append(f"{day}: {columns}")
            else:
                keep(row := row_of(day, track, columns))
                warn_of_missed_aims(row, recipe)
            if len(failures) == MAX_FAILURES:
                break
            advance(1)
    if failures:
        raise BadInput("\n".join(failures))


def _generated_or_why_not(task: tuple[date, int, Recipe]) -> Row | str:
    from engine.speedfrog.puzzle.generate import generator

    day, seed, recipe = task
    try:
        return columns_of(generator.generate(seed, day, recipe), seed)
    except NoPuzzle as error:
        return str(error)


def warn_of_missed_aims(row: Row, recipe: Recipe) -> None:
    weekday = row["date"].weekday()
    if recipe.difficulty_miss(weekday, row["difficulty"]) or recipe.win_rate_miss(weekday, row["win_rate"]):
        log.warning(
            "%s has difficulty %.2f and win rate %.2f, where the settings ask for %s and %s.",
            *(row["date"], row["difficulty"], row["win_rate"]),
            *(list(recipe.difficulty[weekday]), recipe.win_rate[weekday]),
        )
