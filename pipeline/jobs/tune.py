"""Tuning a bot's options by self-play. Each step is stored, so the same command resumes or extends it."""

import json
import logging
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow.compute as pc

from engine.rng import derive
from pipeline.inputs.bots import parse_bot, with_options
from pipeline.inputs.parameters import Span
from pipeline.jobs.plans import make_plan, prepared
from pipeline.jobs.work import working
from pipeline.rating.spsa import settled
from pipeline.runtime.progress import progress
from pipeline.settings import MatchSettings, Settings
from pipeline.store.games import SAVE_EVERY
from pipeline.store.schemas import TUNINGS
from pipeline.store.store import Row, Store
from pipeline.tournament.resume import OtherSettings, defining, differences
from pipeline.tournament.tuning import Tuner

log = logging.getLogger(__name__)


class Tuned(NamedTuple):
    name: str
    bot: str
    values: dict[str, float]
    start: dict[str, float]
    games: int


def run_tuning(
    settings: Settings,
    asked: MatchSettings,
    bot: str,
    spans: Sequence[Span],
    games: int,
    batch: int,
    name: str | None,
) -> Tuned:
    """Without a `name`, it gets one from all that decides its games."""
    (entry,) = with_options([parse_bot(bot)], asked.options)
    tuner = Tuner.of(prepared(make_plan("tune", [bot], asked, settings.seed)), entry, asked, spans)
    keys = [parameter.key for parameter in tuner.parameters]
    now = defining(tuner.plan) | {"seed": f"{derive(tuner.plan.seed):x}", "batch": batch}
    now["parameters"] = [[*one, start] for one, start in zip(tuner.parameters, tuner.start, strict=True)]
    name = name or f"{entry.spec.name}-{derive(json.dumps(now)) >> 31:08x}"
    day = settings.day()
    _stored_steps(Store(settings.data), name, now)  # so that a refusal is no failed run
    with working("tune", settings, day, f"the tuning {name!r}") as (writer, executor):
        steps = _stored_steps(writer, name, now)
        done, values = (steps[-1]["games"] // 2, _values(steps[-1])) if steps else (0, list(tuner.start))
        if steps:
            log.info("The tuning %r has %d games stored, and goes on from there.", name, 2 * done)
        saved, saved_at = len(steps), time.monotonic()
        same = {"date": day, "name": name, "bot": entry.name}
        try:
            with progress(f"tuning {entry.name}", games, 2 * done) as advance:
                for values, pairs in tuner.steps(executor, values, done, games // 2, batch):  # noqa: B020
                    step = same | {
                        "games": 2 * pairs,
                        "values": json.dumps(dict(zip(keys, values, strict=True))),
                    }
                    steps.append(step | {"settings": None if steps else json.dumps(now)})
                    advance(
                        2 * (pairs - done),
                        ", ".join(f"{k} {v:.4g}" for k, v in zip(keys, values, strict=True)),
                    )
                    done = pairs
                    if time.monotonic() - saved_at >= SAVE_EVERY:
                        writer.add(TUNINGS, steps[saved:])
                        saved, saved_at = len(steps), time.monotonic()
        finally:
            writer.add(TUNINGS, steps[saved:])
    best = settled(tuner.parameters, [_values(step) for step in steps])
    start = [one.rounded(value) for one, value in zip(tuner.parameters, tuner.start, strict=True)]
    return Tuned(
        name, entry.name, dict(zip(keys, best, strict=True)), dict(zip(keys, start, strict=True)), 2 * done
    )


def _stored_steps(store: Store, name: str, now: dict[str, Any]) -> list[Row]:
    rows = store.read(TUNINGS)
    steps: list[Row] = rows.filter(pc.equal(rows["name"], name)).sort_by("games").to_pylist()
    if steps and (changes := differences(json.loads(steps[0]["settings"] or "{}"), now)):
        raise OtherSettings(
            f"the tuning {name!r} is stored with other settings: {'; '.join(changes.values())}. "
            "Use the stored settings to resume it, or choose another name"
        )
    return steps


def _values(step: Row) -> list[float]:
    return list(json.loads(step["values"]).values())
