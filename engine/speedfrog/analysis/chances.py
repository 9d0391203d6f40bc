"""From the moves that each clan needs to its lead and its chance of winning.

The chances are a softmax over the sides' finishing times. Its *spread* says how many moves of lead multiply
the odds by e. The spread's logarithm is a weighted sum of `terms`, and `make chances` fits the weights.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from engine.speedfrog.analysis.readout import Forecast, is_playing, last_mover
from engine.speedfrog.match import Match
from engine.speedfrog.rules import Rules

CALIBRATION = Path(__file__).with_name("calibration.json")
_DIGITS = 4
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
        first = min(times)
        if forecast.solved:
            odds = [float(time == first) for time in times]
        else:
            spread = math.exp(sum(_weights()[name] * value for name, value in terms(rules, first).items()))
            odds = [math.exp(-min((t - first) / spread, _MOST_LOG_ODDS)) * math.isfinite(t) for t in times]
    return [one / sum(odds) for one in odds] * (rules.clans // rules.sides)


def terms(rules: Rules, rounds_left: float) -> dict[str, float]:
    """What the spread depends on. A lead counts for more when the game is nearly over."""
    length, duel = math.log((max(rounds_left, 0) + 2) / 16), rules.clans <= 2
    table = "duel" if duel else "crowd"
    return {
        table: 1,
        f"{table} length": length,
        f"{table} length squared": length**2,
        f"{table} six frogs": rules.frogs == 6,
        f"{table} single jumps": rules.jumps == "single",
        "clans": 0 if duel else math.log(rules.clans / 4),
        "pairs": rules.pairs,
    }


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
