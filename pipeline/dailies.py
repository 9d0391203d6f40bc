"""What is published every day. A game's daily puzzle is one more entry in `DAILIES`."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.config import Settings
from pipeline.executor import Executor
from pipeline.puzzles.checks import puzzle_faults
from pipeline.puzzles.daily import add_puzzles
from pipeline.store.schemas import PUZZLES, SUDOKUS, Table
from pipeline.store.store import Row, Store, Writer
from pipeline.sudoku.daily import add_sudokus, sudoku_faults

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Daily:
    table: Table
    add: Callable[
        [Writer, Executor, Sequence[date], str, Settings], None
    ]  # gets the secret; stores whole days
    faults: Callable[[Row, bool], Iterator[str]]  # of a stored row; with True, it is proven again

    def stored_days(self, store: Store, years: Sequence[int] | None = None) -> set[date]:
        return set(store.read(self.table, ["date"], years)["date"].to_pylist())

    def fill(
        self, writer: Writer, executor: Executor, days: Sequence[date], settings: Settings
    ) -> list[date]:
        """Generate those of `days` that are not stored, in their order, and return them."""
        stored = self.stored_days(writer, sorted({day.year for day in days}))
        if missing := [day for day in days if day not in stored]:
            self.add(writer, executor, missing, settings.seed or writer.secret(), settings)
        elif not settings.seed and writer.lacks_secret():
            log.warning(
                "New %s will need the secret %s, which is missing.", self.table.name, writer.secret_file
            )
        return missing


def days_from(first: date, count: int) -> list[date]:
    return [first + timedelta(days=n) for n in range(count)]


SPEEDFROG = Daily(
    PUZZLES,
    lambda writer, executor, days, secret, settings: add_puzzles(
        writer, executor, days, secret, settings.puzzles
    ),
    puzzle_faults,
)
SUDOKU = Daily(
    SUDOKUS,
    lambda writer, _executor, days, secret, _settings: add_sudokus(writer, days, secret),
    lambda row, _prove: sudoku_faults(row),
)
DAILIES = (SPEEDFROG, SUDOKU)
