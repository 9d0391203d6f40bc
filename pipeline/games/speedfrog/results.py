"""How players did on a daily puzzle, beside what was predicted."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from engine.speedfrog.puzzle.scoring import beats_computer, reaches_par
from pipeline.games.plugin import Json
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.store.players import id_array, left_out, without_players
from pipeline.store.reader import Reader
from pipeline.store.store import Row

Histogram = Mapping[int, int]  # how many players have each count of moves as their best

_LIST = ["date", "track", "id"]
_COLUMNS = [*_LIST, "player_id", "moves", "assisted", "late"]
_DAYS_AT_ONCE = 28  # so that years of attempts never lie in memory together


def histograms(
    reader: Reader, puzzles: Sequence[Row], newer: Sequence[Row] = (), unlisted: Collection[str] | None = None
) -> list[Histogram]:
    """The histogram of each puzzle's list.

    `newer` are attempts that Parquet may not have yet. The `unlisted` players do not count; by default they
    are those whom the store knows as erased or hidden.
    """
    left = id_array(left_out(reader) if unlisted is None else unlisted)
    days = sorted({row["date"] for row in puzzles})
    schema = pa.schema(map(ATTEMPTS.schema.field, _COLUMNS))
    uncopied = pa.Table.from_pylist(list(newer), schema)
    found: dict[tuple[date, str | None, str], Counter[int]] = {}
    for first in range(0, len(days), _DAYS_AT_ONCE):
        some = days[first : first + _DAYS_AT_ONCE]
        stored = reader.batches(ATTEMPTS, _COLUMNS, {"date": (some[0], some[-1])})
        rows = pa.concat_tables(_listed(part, some, left) for part in chain([uncopied], stored))
        bests = rows.group_by([*_LIST, "player_id"], use_threads=False).aggregate([("moves", "min")])
        for row in bests.group_by([*_LIST, "moves_min"]).aggregate([([], "count_all")]).to_pylist():
            found.setdefault(_list_of(row), Counter())[row["moves_min"]] = row["count_all"]
    return [found.get(_list_of(row), {}) for row in puzzles]


def _listed(attempts: pa.Table, days: Sequence[date], unlisted: pa.Array) -> pa.Table:
    """Those that count for the lists of these days."""
    wanted = pc.is_in(attempts["date"], pa.array(days, pa.date32()))
    counted = attempts.filter(pc.and_not(wanted, pc.or_(attempts["assisted"], attempts["late"])))
    return without_players(counted, unlisted)


def day_stats(puzzle: Json, histogram: Histogram) -> Json:
    """`win_rate` predicts the share who beat the computer, and `difficulty` predicts `over_par`."""
    par, computer, players = puzzle["par"], puzzle["computer_moves"], sum(histogram.values())
    over_par = sum((moves - par) * count for moves, count in histogram.items())
    return {
        "players": players,
        "histogram": dict(sorted(histogram.items())),
        "beat_computer": sum(count for moves, count in histogram.items() if beats_computer(moves, computer)),
        "reached_par": sum(count for moves, count in histogram.items() if reaches_par(moves, par)),
        "win_rate": puzzle.get("win_rate"),
        "over_par": round(over_par / players, 2) if players else None,
        "difficulty": puzzle.get("difficulty"),
        "par": par,
        "computer_moves": computer,
    }


def attempt_faults(row: Row, _prove: bool) -> Iterator[str]:
    from engine.speedfrog.puzzle.attempts import check
    from pipeline.games.speedfrog.daily import challenge_of

    verdict = check(challenge_of(row), row["attempt"])
    if verdict.shortfall:
        yield f"the attempt is no solution: {verdict.shortfall}"
    elif verdict.moves != row["moves"]:
        yield f"the attempt has {verdict.moves} moves, not {row['moves']}"


def _list_of(row: Row) -> tuple[date, str | None, str]:
    return row["date"], row.get("track"), row["id"]
