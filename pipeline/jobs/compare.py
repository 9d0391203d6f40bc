"""Is A stronger than B? With a name, the games and the verdict are stored, and the test resumes."""

import logging
from dataclasses import asdict, replace
from itertools import islice

from pipeline.jobs.plans import make_plan, prepared
from pipeline.jobs.tournament import claim_of
from pipeline.jobs.work import working
from pipeline.rating.sequential import Test
from pipeline.runtime.executor import Executor
from pipeline.settings import MatchSettings, Settings
from pipeline.store.schemas import COMPARISONS
from pipeline.store.store import Row, Store
from pipeline.tournament.compare import PAIR_COLUMNS, Comparison, compare, pairs_of
from pipeline.tournament.plan import Plan
from pipeline.tournament.resume import resumed, stored_seats
from pipeline.tournament.run import recorder_of

_KEPT_LLRS = 100

log = logging.getLogger(__name__)


def run_comparison(
    settings: Settings,
    asked: MatchSettings,
    bots: tuple[str, str],
    test: Test,
    max_games: int,
    name: str | None = None,
) -> Comparison:
    # The name has no part in the seed, so a test that is run again with one stores the very same games.
    plan, result = prepared(make_plan("compare", bots, asked, settings.seed)), Comparison(test)
    # An opening that came round again would count as new evidence, though most bots only repeat its games.
    max_pairs = min(max_games // 2, len(plan.book) or max_games)
    if name is None:
        with Executor(settings.ray, settings.workers) as executor:
            compare(executor, plan, result, max_pairs)
    else:
        plan = resumed(Store(settings.data), replace(plan, name=name, test=str(test)))
        _compare_and_store(settings, plan, result, max_pairs)
    if not result.decided and 0 < len(plan.book) <= result.judgement.pairs:
        log.warning(
            "The test has played every opening of the book (%d), and each counts only once."
            " For a verdict, give a larger book or leave out --book.",
            len(plan.book),
        )
    return result


def _compare_and_store(settings: Settings, plan: Plan, result: Comparison, max_pairs: int) -> None:
    day = settings.day()
    with working("compare", settings, day, claim_of(plan), comparison=plan.name) as (writer, executor):
        stored = pairs_of(plan, stored_seats(writer, plan.name, PAIR_COLUMNS))
        for pair in islice(stored, len(plan.book) or None):
            result.add(pair)
        if done := result.judgement.pairs:
            log.info("The test %r has %d pairs stored.", plan.name, done)
        with recorder_of(writer, plan, day) as recorder:
            try:
                compare(executor, plan, result, max_pairs, recorder)
            finally:
                if recorder.begun:
                    recorder.games.save()
                    writer.replace(
                        COMPARISONS, [_row(plan, result) | {"date": recorder.row["date"]}], by=["name"]
                    )


def _row(plan: Plan, result: Comparison) -> Row:
    (a, b), (a_identity, b_identity) = plan.names, (bot.identity for bot in plan.bots)
    stride = -(-len(result.llrs) // _KEPT_LLRS) or 1
    return {
        **{"name": plan.name, "pool": plan.game.pool, "a": a, "b": b},
        **{"a_identity": a_identity, "b_identity": b_identity, "llrs": result.llrs[::-stride][::-1]},
        **asdict(result.test),
        **result.figures(),
    }
