"""From the moves that each clan needs to its lead and its chance of winning.

A side that is `d` moves behind the leader has exp(-(d / spread) ** power) times the leader's chance. The
spread's logarithm is a weighted sum of `terms`. `make chances` fits those weights and the power.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from engine.speedfrog.analysis.readout import Forecast, is_playing, last_mover
from engine.speedfrog.match import Match
from engine.speedfrog.rules import MAX_ROUNDS, WARNING_ROUND, Rules

CALIBRATION = Path(__file__).with_name("calibration.json")
_DIGITS = 4
_LONGEST = 60  # rounds to go; the fit has seen few games that are longer
_MOST_LOG_ODDS = 30  # so that only a certain result has the chance 0 or 1


def finishing_times(match: Match, forecast: Forecast) -> list[float]:
    """The rounds until each side is home. They are infinite for a side that is home or has forfeited."""
    rules, first = match.rules, last_mover(match) + 1
    times = {
        clan: needs + (clan - first) % rules.clans / rules.clans
        for clan, needs in enumerate(forecast.needs)
        if is_playing(match, clan)
    }
    by_side = ([t for clan, t in times.items() if clan % rules.sides == side] for side in range(rules.sides))
    return [_latest(own, forecast.solved) if own else math.inf for own in by_side]


def lead(match: Match, forecast: Forecast, clan: int) -> float:
    """By how many moves a clan's side is ahead of its best rival that still plays."""
    times = finishing_times(match, forecast)
    own = times.pop(clan % match.rules.sides)
    now = 1 - 1 / match.rules.clans  # the time of the move that has just been made, less one round
    own, rival = (now if math.isinf(time) else time for time in (own, min(times, default=math.inf)))
    return rival - own


def win_chances(match: Match, forecast: Forecast) -> list[float]:
    """Each clan's chance of the first place. Partners have the same, and sides that tie divide it."""
    rules, places = match.rules, match.state[0]["places"]
    if outcome := match.outcome:
        odds = [float(place == 1) for place in outcome.places[: rules.sides]]
    elif places.any():
        odds = [float(place == 1) for place in places[: rules.sides]]
    else:
        times = finishing_times(match, forecast)
        odds = [float(time == min(times)) for time in times] if forecast.solved else _odds(match, times)
    return [one / sum(odds) for one in odds] * (rules.clans // rules.sides)


def table_of(rules: Rules) -> str:
    return "duel" if rules.clans <= 2 else "crowd"


def terms(match: Match, rounds_left: float) -> dict[str, float]:
    """What the spread depends on. A lead counts for more when the game is nearly over."""
    rules, table = match.rules, table_of(match.rules)
    length = math.log((min(max(rounds_left, 0), MAX_ROUNDS - match.round, _LONGEST) + 2) / 16)
    return {
        table: 1,
        f"{table} length": length,
        f"{table} length squared": length**2,
        f"{table} six frogs": rules.frogs == 6,
        f"{table} single jumps": rules.jumps == "single",
        "clans": math.log(rules.clans / 4) if table == "crowd" else 0,
        "pairs": rules.pairs,
        # In these two cases, the search judges by distance and not with a network.
        f"{table} last rounds": match.round >= WARNING_ROUND,
        f"{table} missing frogs": any(len(clan) < rules.frogs for clan in match.first.clans),
    }


def _odds(match: Match, times: list[float]) -> list[float]:
    first, weights = min(times), _weights()
    spread = math.exp(sum(weights[name] * value for name, value in terms(match, first).items()))
    power = math.exp(weights[f"{table_of(match.rules)} power"])
    return [math.exp(-min(((t - first) / spread) ** power, _MOST_LOG_ODDS)) * math.isfinite(t) for t in times]


def rounded(chance: float) -> float:
    """A chance as it is shown. Rounding never makes a result look certain."""
    step = 10**-_DIGITS
    return chance if chance in (0, 1) else round(min(max(chance, step), 1 - step), _DIGITS)


def _latest(times: list[float], solved: bool) -> float:
    """A pair waits for its slower clan. Unless the race is solved, either may turn out to be that one."""
    latest = max(times)
    return latest if solved else latest + math.log(sum(math.exp(time - latest) for time in times))


@cache
def _weights() -> Mapping[str, float]:
    return json.loads(CALIBRATION.read_text())
