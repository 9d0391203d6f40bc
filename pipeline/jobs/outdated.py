"""Telling the operator that stored days were made before the settings changed. Such days stay as they are."""

import json
import logging
import shlex
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from pipeline.games.speedfrog.daily import stored_puzzles
from pipeline.games.speedfrog.plugin import SpeedfrogDaily
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.runs import read_runs
from pipeline.store.store import Row, Store

log = logging.getLogger(__name__)


def warn_of_outdated_days(store: Store, settings: Settings, days: Sequence[date], track: str | None) -> None:
    """A day's settings are those of the run that made it, which the table `runs` keeps."""
    now = _recipe_in(settings.model_dump(mode="json"), track)
    generated = [
        row["date"]
        for row in (stored_puzzles(store, min(days), max(days), track) if days and now else ())
        if row["seed"] is not None  # else it was set by hand
    ]
    recipes = _recipes_by_day(read_runs(Reader(store)), track) if generated else {}
    differing = {
        day: {k for k, was in recipes.get(day, {}).items() if now.get(k, was) != was} for day in generated
    }
    changed = {day: keys for day, keys in differing.items() if keys}
    if not changed:
        return
    first, last = min(changed), max(changed)
    span = f"{first}" if first == last else f"{len(changed):,} days from {first} to {last}"
    section = "[puzzles]" if track is None else f"[tracks.{track}]"
    keys = ", ".join(sorted(set().union(*changed.values())))
    advice = "Days that have begun are best left as they are."
    if coming := [day for day in changed if day > settings.day()]:
        commands = " and ".join(f"`{command}`" for command in _vetoes(settings, coming, track))
        advice = f"To replace the coming ones, run {commands}."
    log.warning(
        "The stored puzzles of %s predate the settings: %s had another %s then. %s",
        span,
        section,
        keys,
        advice,
    )


def _vetoes(settings: Settings, days: Sequence[date], track: str | None) -> Iterator[str]:
    """A command for each unbroken span, so that the days between them stay."""
    flags = [*(["--track", track] if track else []), *settings.as_flags()]
    for _, numbered in groupby(enumerate(days), lambda item: item[1].toordinal() - item[0]):
        span = [day for _, day in numbered]
        yield shlex.join(["speedfrog", "puzzle", "veto", str(span[0]), "--days", str(len(span)), *flags])


def _recipe_in(settings: dict[str, Any], track: str | None) -> dict[str, Any]:
    """Without the `max_` keys, which only limit the generator's effort."""
    recipe = settings.get("puzzles", {}) if track is None else settings.get("tracks", {}).get(track, {})
    return {key: value for key, value in recipe.items() if not key.startswith("max_")}


def _recipes_by_day(runs: Sequence[Row], track: str | None) -> dict[date, dict[str, Any]]:
    """A day comes from the first run that covered it and made its days, unless a veto has replaced it."""
    recipes: dict[date, dict[str, Any]] = {}
    step = SpeedfrogDaily(track).name
    for run in runs:
        if run["command"] not in ("nightly", "puzzle generate", "puzzle veto") or not _made_days(run, step):
            continue
        asked = json.loads(run["settings"])
        is_veto = run["command"] == "puzzle veto"
        if asked.get("track") != track and (is_veto or asked.get("track")):
            continue
        first = date.fromisoformat(asked["first"]) if "first" in asked else run["date"]
        count = asked["nightly"]["days"] if run["command"] == "nightly" else asked.get("days", 1)
        for day in (first + timedelta(days=n) for n in range(count)):
            if is_veto or not recipes.get(day):
                recipes[day] = _recipe_in(asked, track)
    return recipes


def _made_days(run: Row, step: str) -> bool:
    """A night goes on after a failure, and its error has a line for each step that failed."""
    if run["command"] != "nightly" or run["status"] != "failed" or not run["settings"]:
        return bool(run["status"] == "ok")
    return not any(line.startswith(f"{step}: ") for line in (run["error"] or "").splitlines())
