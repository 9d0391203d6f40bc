"""The nightly job. Puzzles come first, and a step that fails never costs another step its work."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from engine.errors import BadInput
from pipeline.database.location import needs_database
from pipeline.errors import RunFailed, signals_received
from pipeline.games.plugin import Daily
from pipeline.games.registry import dailies, game_tables
from pipeline.games.secret import check_seed, secret_problem
from pipeline.games.speedfrog.tables import BANK
from pipeline.jobs.backup import make_backup
from pipeline.jobs.bank import CLAIM, fill_bank
from pipeline.jobs.dailies import days_from, fill
from pipeline.jobs.erase import apply_erasures
from pipeline.jobs.export import export_days, which_solutions
from pipeline.jobs.outdated import warn_of_outdated_days
from pipeline.jobs.plans import prepared
from pipeline.jobs.tournament import claim_of, plan_tournament, play_missing, rate
from pipeline.jobs.work import recording
from pipeline.rating.pools import Pool
from pipeline.report.frame import refresh_health
from pipeline.report.pages import write_report
from pipeline.runtime.executor import Executor
from pipeline.runtime.machine import cores
from pipeline.runtime.precompile import WarmUp, precompile
from pipeline.settings import NightlySettings, Settings
from pipeline.store.claims import Claimed
from pipeline.store.reader import Reader
from pipeline.store.runs import as_ended, read_runs, record_refusal
from pipeline.store.schemas import RUNS
from pipeline.store.store import Store, Writer
from pipeline.tournament.resume import OtherSettings, resumed
from pipeline.tournament.run import Tally

log = logging.getLogger(__name__)


@dataclass
class Night:
    """What a run did."""

    day: date
    new_days: dict[str, list[date]] = field(default_factory=dict)  # by the daily's name
    new_practice: int = 0  # puzzles that it added to the bank
    tournaments: dict[str, Tally] = field(default_factory=dict)
    pools: list[Pool] = field(default_factory=list)
    copied: dict[str, int] = field(default_factory=dict)  # rows from the service's database, by table
    export: Path | None = None
    backup: Path | None = None
    report: Path | None = None
    failures: list[str] = field(default_factory=list)


def run_nightly(settings: Settings, night: Night) -> None:
    """Fill in `night` while the work is done, so that the caller has it after a failure too."""
    begun = False
    try:
        with recording("nightly", settings, night.day, claim=f"the night of {night.day}") as writer:
            begun = True
            # This is all that a killed night leaves in the report. No puzzle waits for the database.
            _show_health(settings, night, database=False)
            with ExitStack() as stack:
                wanted = Executor(settings.ray, settings.workers)
                executor: Executor | None = None
                with _step(night, "ray"):
                    executor = stack.enter_context(wanted)
                if executor is None:  # a cluster's games would keep one process busy for too long
                    log.warning("This night goes on without Ray, and plays no tournament.")
                    executor, settings = Executor("off"), settings.model_copy(update={"tournaments": ()})
                _take_steps(writer, executor, settings, night)
            if night.failures:
                raise RunFailed("\n".join(night.failures))
    except BaseException as error:
        if not begun and not isinstance(error, Claimed):  # else the other run is this night's trace
            refuse_night(settings, night, error)
        elif not night.failures:
            night.failures.append(_cause(error))
        if begun and not night.report:
            _show_health(settings, night)
        raise


def refuse_night(settings: Settings, night: Night, error: BaseException) -> None:
    """Leave a trace of a night that could not begin, if there is a store that can take one."""
    night.failures.append(_cause(error))
    with suppress(BadInput, RunFailed, OSError):
        if (store := Store(settings.data)).was_written:
            record_refusal(store, "nightly", night.day, error)
            _show_health(settings, night, database=False)  # its setting may be among those that are refused


def _take_steps(writer: Writer, executor: Executor, settings: Settings, night: Night) -> None:
    day, reader = night.day, Reader(writer)
    precompile(_warm_ups(settings), settings.workers or cores())
    with _step(night, "seed"):  # the puzzles then come from the secret
        check_seed(writer, settings.seed)
    for daily in dailies(settings.tracks):
        with _step(night, daily.name):
            days = _days_due(writer, daily, day, settings.nightly)
            night.new_days[daily.name] = fill(writer, reader, executor, daily, days, settings)
    with suppress(RunFailed):  # the steps above have named any damage
        coming = [later for later in days_from(day, settings.nightly.days) if later > settings.day()]
        for track in [None, *settings.tracks]:
            warn_of_outdated_days(writer, settings, coming, track)
    if settings.export.out:
        with _step(night, "export"):  # up to the real today, whatever the night's date: this is public
            solutions = which_solutions(False, settings.export.solutions_past)
            export_days(writer, settings.export.out, settings.day(), solutions, settings.timezone)
            night.export = settings.export.out
    if needs_database(settings):
        with _step(night, "the service's results"):
            night.copied = _copy_results(writer, settings, max(day, settings.day()))
    with _step(night, "erasures"):  # restored files may hold erased players again
        apply_erasures(writer)
    if BANK in game_tables() and settings.bank.count:
        with _step(night, "bank"):
            night.new_practice = _add_practice(writer, executor, settings)
    for tournament in (each.on(day) for each in settings.tournaments):
        with _step(night, f"tournament {tournament.name}"):
            plan = prepared(plan_tournament(tournament, settings.seed, f"{tournament.name}-{day}"))
            with writer.claim(claim_of(plan)):
                plan = resumed(writer, plan)
                night.tournaments[plan.name] = play_missing(writer, executor, plan, tournament, settings, day)
    with _step(night, "ratings"):
        played = {tally.pool for tally in night.tournaments.values()}
        night.pools = rate(writer, settings, day, played, reader=reader)
    if settings.backup.to:
        with _step(night, "backup"):
            night.backup = make_backup(settings, day, partial(_end_own_run, night)).path
    with _step(night, "report"):
        today = _today(writer, settings, night)
        report = write_report(reader, settings, today, today, night.pools, night.failures)
        night.report = report.file
        night.failures += [note for note in report.damage if not any(note in old for old in night.failures)]


def _warm_ups(settings: Settings) -> list[WarmUp]:
    """One for each game's tournaments and one for each daily, since these share few kernels."""
    games = dict.fromkeys(tournament.game for tournament in settings.tournaments)
    for_games = [partial(_warm_up_tournaments, settings, game) for game in games]
    return [*for_games, *(partial(daily.warm_up, settings) for daily in dailies())]


def _warm_up_tournaments(settings: Settings, game: str) -> None:
    for tournament in settings.tournaments:
        if tournament.game == game:
            plan_tournament(tournament.variants()[0], settings.seed).warm_up()


def _add_practice(writer: Writer, executor: Executor, settings: Settings) -> int:
    if not settings.seed and secret_problem(writer):  # the daily puzzles' steps have named it
        return 0
    try:
        with writer.claim(CLAIM):
            return fill_bank(writer, executor, settings, settings.bank.count, settings.bank.tonight)
    except Claimed as error:
        log.warning("This night adds no practice puzzles, because another run is adding them: %s", error)
        return 0


def _copy_results(writer: Writer, settings: Settings, today: date) -> dict[str, int]:
    """What a night cannot copy, a later one does."""
    from pipeline.database.checks import check_whole
    from pipeline.database.ownership import open_database, remember_database
    from pipeline.jobs.record import copy_results

    copied = {}
    with closing(open_database(settings)) as database:
        remember_database(settings, database)
        try:
            copied = copy_results(writer, database, settings, today)
        except Claimed as error:
            log.warning("This night does not copy the service's results, because another run does: %s", error)
        check_whole(database)
    return copied


def _end_own_run(night: Night, snapshot: Path) -> None:
    """Otherwise a restored store would take the night that made its snapshot for one that was killed."""
    copy = Writer(snapshot, "nightly")
    running = [run for run in copy.rows(RUNS, night.day, night.day) if run["status"] == "running"]
    copy.replace(RUNS, [as_ended(run, night.failures) for run in running], RUNS.key)


def _today(store: Store, settings: Settings, night: Night) -> date:
    """A night that is made up for does not turn the report's day back. One that is run ahead turns it on."""
    if night.day <= settings.day():
        return settings.day()
    return max([night.day, *(run["date"] for run in read_runs(Reader(store)) if run["command"] == "nightly")])


def _show_health(settings: Settings, night: Night, database: bool = True) -> None:
    try:
        store = Store(settings.data)
        refresh_health(store, settings, _today(store, settings, night), database=database)
    except (RunFailed, OSError) as error:
        log.warning("The report could not be updated with this night's status: %s", error)


def _cause(error: BaseException) -> str:
    return "stopped by a signal" if isinstance(error, KeyboardInterrupt) else str(error)


def _days_due(store: Store, daily: Daily, day: date, settings: NightlySettings) -> list[date]:
    """The days ahead, and then those before that a missed night may have left out."""
    past = days_from(day - timedelta(days=settings.catch_up_days), settings.catch_up_days)
    stored = daily.days(Reader(store), sorted({earlier.year for earlier in past}))
    since = min(stored.intersection(past), default=day)
    return days_from(day, settings.days) + [earlier for earlier in past if earlier > since]


@contextmanager
def _step(night: Night, name: str) -> Iterator[None]:
    try:
        yield
    except OtherSettings as difference:
        log.warning("This night skips a tournament: %s", difference)
    except Exception as error:
        if signals_received:
            raise
        if not isinstance(error, BadInput | RunFailed | OSError):
            log.exception("The step %r hit a bug.", name)
        night.failures.append(f"{name}: {error}")
