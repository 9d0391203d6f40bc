"""The stored sequential tests as the report shows them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.games.stored import StoredGame
from pipeline.report.games import Pick
from pipeline.store.games import readable_volumes, volumes
from pipeline.store.reader import Reader
from pipeline.store.schemas import COMPARISONS
from pipeline.store.store import Row

MAX_TESTS = 50
_TESTS_WITH_LOSSES, _LOSSES = 8, 3
_WIDTH, _UPPER, _LOWER = 100, 3, 33  # of the drawing in tests.html, and where the bounds lie in it


class ComparisonView(NamedTuple):
    row: Row
    course: str  # the points of a line
    losses: list[Pick]  # the first games that A lost


def view_tests(reader: Reader) -> list[ComparisonView]:
    rows = reader.read(COMPARISONS).sort_by([("date", "descending"), ("name", "descending")])
    views, losses = [], _losses(reader, rows[:_TESTS_WITH_LOSSES].to_pylist())
    for row in rows[:MAX_TESTS].to_pylist():
        with reader.trying(f"The test {row['name']}"):
            heights = np.interp([0, *row["llrs"]], [row["lower"], row["upper"]], [_LOWER, _UPPER])
            points = zip(np.linspace(0, _WIDTH, len(heights)), heights, strict=True)
            course = " ".join(f"{x:.0f},{y:.1f}" for x, y in points)
            views.append(ComparisonView(row, course, losses.get(row["name"], [])))
    return views


def _losses(reader: Reader, tests: list[Row]) -> dict[str, list[Pick]]:
    """Of most volumes, only a few small columns are read."""
    losses: dict[str, list[Pick]] = {test["name"]: [] for test in tests}
    columns = ["match_id", "tournament", "bot", "identity", "place"]
    for volume in volumes(reader.store) if tests else ():
        wanted: dict[str, str] = {}  # each game's test
        for _, seats in readable_volumes(reader, [volume], ["match_id"], columns):
            for test in tests:
                lost = _lost_by_a(seats, test)[: _LOSSES - len(losses[test["name"]])]
                wanted |= dict.fromkeys(lost, str(test["name"]))
        for games in readable_volumes(reader, [volume] if wanted else []):
            for match_id, name in wanted.items():
                with reader.trying(f"The game {match_id}"):
                    match, own = (
                        rows.filter(pc.equal(rows["match_id"], match_id)).to_pylist() for rows in games
                    )
                    losses[name].append(Pick.of(f"A loss in the test {name}", StoredGame(match[0], own)))
    return losses


def _lost_by_a(seats: pa.Table, test: Row) -> list[str]:
    """The games in which none of A's seats came first."""
    own = (pc.field("tournament") == test["name"]) & (pc.field("bot") == test["a"])
    seats = seats.filter(own & (pc.field("identity") == test["a_identity"]))
    best = seats.group_by("match_id", use_threads=False).aggregate([("place", "min")])
    return best.filter(pc.field("place_min") > 1)["match_id"].to_pylist()
