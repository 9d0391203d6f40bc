"""Reading past damage: a file that cannot be read is left out and named, and costs nothing else."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.errors import MALFORMED, RunFailed
from pipeline.store.files import Ranges, no_rows, read_batches, read_rows
from pipeline.store.schemas import Table
from pipeline.store.store import Row, Store


class Reader:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.damage: list[str] = []

    @contextmanager
    def trying(self, what: str) -> Iterator[None]:
        try:
            yield
        except (RunFailed, *MALFORMED) as error:
            note = str(error) if isinstance(error, RunFailed) else f"{what} cannot be shown: {error}"
            if note not in self.damage:
                self.damage.append(note)

    def read(
        self, table: Table, columns: Sequence[str] | None = None, years: Sequence[int] | None = None
    ) -> pa.Table:
        """The years of a table that can be read."""
        parts = []
        for file in self.store.files(table, years):
            with self.trying(str(file)):
                parts.append(read_rows(file, table, columns))
        return pa.concat_tables([no_rows(table).select(columns or table.schema.names), *parts])

    def batches(
        self, table: Table, columns: Sequence[str] | None = None, within: Ranges | None = None
    ) -> Iterator[pa.Table]:
        """Like `read`, for a table that may be too large for memory."""
        first, last = (within or {}).get("date", (date.min, date.max))
        for file in self.store.files(table, range(first.year, last.year + 1)):
            with self.trying(str(file)):
                yield from read_batches(file, table, columns, within)

    def latest(
        self, table: Table, files: Sequence[Path], count: int, keep: Callable[[pa.Table], pa.Table]
    ) -> list[Row]:
        """The last `count` rows that `keep` leaves. Older files are read only if the newer have too few."""
        found: list[Row] = []
        for file in reversed(files):
            own: list[Row] = []
            with self.trying(str(file)):
                for rows in map(keep, read_batches(file, table)):
                    own = (own + rows[-count:].to_pylist())[-count:]
            if len(found := own + found) >= count:
                break
        return found[-count:]

    def raise_damage(self) -> None:
        if self.damage:
            raise RunFailed("\n".join(self.damage))


def nearest_days(rows: pa.Table, day: date, count: int) -> list[Row]:
    """The rows of the `count` stored days that are nearest to `day`."""
    days = pc.unique(rows["date"]).drop_null().to_pylist()
    days.sort(key=lambda other: (abs(other - day), other < day))
    return rows.filter(pc.is_in(rows["date"], pa.array(days[:count], pa.date32()))).to_pylist()
