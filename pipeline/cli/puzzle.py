"""`puzzle generate`."""

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Option

from pipeline.cli.options import AsJson, Config, Data, Ray, Seed, Track, Workers, settings_from
from pipeline.cli.output import print_json, print_table


def generate(
    first: Annotated[
        str | None, Option("--from", metavar="DATE", help="The first day. Default: today.")
    ] = None,
    days: Annotated[int, Option(min=1, max=36_600, metavar="N", help="How many days to cover.")] = 1,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    seed: Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    json: AsJson = False,
) -> None:
    """Generate and store daily puzzles, Sudokus included. A stored day is never changed."""
    from pipeline.games.speedfrog.daily import stored_puzzles
    from pipeline.games.speedfrog.plugin import PLUGIN
    from pipeline.jobs.dailies import days_from, generate_days
    from pipeline.store.store import Store

    settings = settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    wanted = days_from(settings.day(first), days)
    settings.recipe(track)  # a misspelt name is no failed run
    new = generate_days(settings, wanted, track)[PLUGIN.daily.track(track).name]
    rows = stored_puzzles(Store(settings.data), wanted[0], wanted[-1], track)
    print_days(rows, json, len(new))


def print_days(rows: Sequence[dict[str, Any]], json: bool, new: int | None = None) -> None:
    """`new` is how many of them are new, if not all are."""
    if json:
        for row in rows:
            print_json(row)
    else:
        print_puzzles(rows, len(rows) if new is None else new)


def print_puzzles(rows: Sequence[dict[str, Any]], new: int) -> None:
    cells = [
        (
            f"{row['date']:%a %Y-%m-%d}",
            row["par"],
            row["computer_moves"],
            *_grade(row),
            row["title"],
            row["id"],
        )
        for row in rows
    ]
    print_table(
        ["day", "par", "computer", "difficulty", "win rate", "title", "id"], cells, f"Puzzles: {new} new"
    )


def _grade(row: dict[str, Any]) -> tuple[str, str]:
    return ("-", "-") if row["difficulty"] is None else (f"{row['difficulty']:.1f}", f"{row['win_rate']:.0%}")
