"""The operator's commands: `nightly`, `report`, `status` and `audit`."""

import os
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option
from typer.core import TyperCommand

from engine.errors import BadInput
from pipeline.cli.options import (
    AsJson,
    Config,
    Data,
    DatabaseUrl,
    Ray,
    Seed,
    Today,
    Workers,
    asked_settings,
    settings_from,
)
from pipeline.cli.output import print_json, say
from pipeline.cli.puzzle import print_puzzles
from pipeline.cli.ratings import print_pool
from pipeline.drawing.text import local_time

if TYPE_CHECKING:
    from pipeline.jobs.nightly import Night
    from pipeline.settings import Settings


class NightCommand(TyperCommand):
    """A night whose command line is refused has failed too, and `status` must say so."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [part for word in args for part in (word.split("=", 1) if word[:2] == "--" else [word])]
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if message := getattr(error, "format_message", None):  # --help ends with an exception too
                _refuse(_path_in(words, "config"), _path_in(words, "data"), BadInput(message()))
            raise


def _path_in(words: list[str], option: str) -> Path | None:
    text = dict(pairwise(words)).get(f"--{option}") or os.environ.get(f"SPEEDFROG_{option.upper()}")
    return Path(text) if text else None


def _refuse(config: Path | None, data: Path | None, error: BadInput) -> "Night":
    """Record a night that cannot begin in the store that it was meant for."""
    from pipeline.config import data_folder_only
    from pipeline.jobs.nightly import Night, refuse_night
    from pipeline.settings import Settings

    if known := data_folder_only(config, data):
        refuse_night(known, Night(known.day()), error)
    return Night((known or Settings()).day(), failures=[str(error)])


def nightly(
    day: Today = None,
    data: Data = None,
    config: Config = None,
    seed: Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    database: DatabaseUrl = None,
    json: AsJson = False,
) -> None:
    """Make the coming week's puzzles, play the tournaments, rate the bots and write the report."""
    from pipeline.config import in_store_timezone
    from pipeline.jobs.nightly import Night, run_nightly

    failures = []
    try:
        settings = asked_settings(config, data=data, seed=seed, workers=workers, ray=ray, database=database)
        try:
            settings = in_store_timezone(settings)
        except BadInput as error:  # the coming puzzles must not depend on it
            failures.append(str(error))
            settings = in_store_timezone(settings, overrule=True)
        night = Night(settings.day(day), failures=failures)
    except BadInput as error:
        night = _refuse(config, data, error)
        if json:
            print_json(_night_keys(night))
        raise
    try:
        run_nightly(settings, night)
    finally:
        print_json(_night_keys(night)) if json else _print_night(night, settings)


def _night_keys(night: "Night") -> dict[str, Any]:
    games = {name: tally.played for name, tally in night.tournaments.items()}
    done = {"date": night.day, "new_days": night.new_days, "games": games, "copied": night.copied}
    return done | {
        "new_practice": night.new_practice,
        "export": night.export,
        "backup": night.backup,
        "report": night.report,
        "failures": night.failures,
    }


def _print_night(night: "Night", settings: "Settings") -> None:
    from pipeline.games.speedfrog.tables import PUZZLES
    from pipeline.store.store import Store

    for table, days in night.new_days.items():
        if table == PUZZLES.name:
            last = night.day + timedelta(days=settings.nightly.days - 1)
            print_puzzles(Store(settings.data).rows(PUZZLES, min([night.day, *days]), last), len(days))
            say()
        else:
            say(f"{table[0].upper() + table[1:]}: {len(days)} new days.")
    if night.new_practice:
        say(f"Bank: {night.new_practice:,} new practice puzzles.")
    if night.copied:
        say(
            f"Copied from the service: {', '.join(f'{n:,} to {table}' for table, n in night.copied.items())}."
        )
    for name, tally in night.tournaments.items():
        say(f"Tournament {name}: {tally.played:,} games played, {tally.stored:,} stored.")
    say()
    for pool in night.pools:
        if any(tally.pool == pool.name for tally in night.tournaments.values()):
            print_pool(pool, json=False, brief=True)
    if night.export:
        say(f"Export: {night.export}")
    if night.backup:
        say(f"Backup: {night.backup}")
    if night.report:
        say(f"Report: {night.report}")


def report(
    day: Annotated[
        str | None, Option("--date", metavar="DATE", help="Centre the calendars on this day.")
    ] = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Write the report as static HTML. Exit 1 if part of the store cannot be read."""
    from pipeline.jobs.roster import Roster
    from pipeline.report.pages import write_report
    from pipeline.store.reader import Reader
    from pipeline.store.store import Store

    settings = settings_from(config, data=data)
    reader = Reader(Store(settings.data))
    Roster(reader, settings).remember()
    written = write_report(reader, settings, settings.day(), settings.day(day))
    if json:
        print_json({"report": written.file, "problems": written.damage})
    else:
        say(f"Report: {written.file}")
    raise Exit(bool(written.damage))


def status(
    day: Today = None,
    max_age: Annotated[
        float | None, Option(metavar="HOURS", help="How old a night or a backup may be. Default: 36.")
    ] = None,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Check the nights, the puzzles, the files, the database and the backups. Exit 1 on any problem."""
    from pipeline.health import judge_health
    from pipeline.inputs.models import validate
    from pipeline.settings import NightlySettings
    from pipeline.store.store import Store

    settings = settings_from(config, data=data, database=database)
    if max_age is not None:
        limits = validate(NightlySettings, settings.nightly.model_dump() | {"max_age": max_age})
        settings = settings.model_copy(update={"nightly": limits})
    store, today = Store(settings.data), settings.day(day)
    now = judge_health(store, settings, today, age_by_date=day is not None, thorough=True)
    run, night = (
        one and {key: one[key] for key in ("command", "date", "status", "started", "finished")}
        for one in (now.last_run, now.last_good_night)
    )
    if json:
        figures = {"date": now.today, "days_ahead": now.days_ahead, "last_run": run, "last_good_night": night}
        print_json({"ok": not now.problems, **figures, "problems": now.problems})
    else:
        say("\n".join(f"PROBLEM: {problem}" for problem in now.problems) or "OK")
        say(f"Days stored from {now.today} on: " + ", ".join(f"{t} {n}" for t, n in now.days_ahead.items()))
        if run:
            began = local_time(run["started"], settings.timezone)
            say(f"Last run: {run['command']} at {began}, {run['status']}")
        if night:
            say(f"Last good night: {night['date']}, ended {local_time(night['finished'], settings.timezone)}")
    raise Exit(bool(now.problems))


def audit(
    prove: Annotated[
        bool, Option("--prove", help="Prove every par again, under the strict and the landing lock.")
    ] = False,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Read and replay everything that is stored. Exit 1, naming the files, if anything is wrong."""
    from pipeline.jobs.audit import audit
    from pipeline.store.store import Store

    result = audit(Store(settings_from(config, data=data).data), prove)
    if json:
        print_json({"ok": not result.problems, "checked": result.checked, "problems": result.problems})
    else:
        say("\n".join(f"PROBLEM: {problem}" for problem in result.problems) or "OK")
        say("Rows checked: " + (", ".join(f"{t} {n:,}" for t, n in result.checked.items()) or "none"))
    raise Exit(bool(result.problems))
