"""The service's players as they are now, for the commands that read their old rows in Parquet.

A row keeps the name that its player had when it was copied, and an erasure reaches the files only later.
So these commands ask the database. If there is none, they go by what the store remembers.
"""

import logging
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import pyarrow as pa

from pipeline.database.location import has_database
from pipeline.errors import RunFailed
from pipeline.settings import Settings
from pipeline.store.players import (
    erased_players,
    hidden_players,
    id_array,
    remember_erased,
    remember_hidden,
    with_names,
    without_players,
)
from pipeline.store.reader import Reader

if TYPE_CHECKING:
    from sqlalchemy import Connection

T = TypeVar("T")

log = logging.getLogger(__name__)


class _Unlisted(NamedTuple):
    erased: set[str]
    hidden: set[str]


class Roster:
    """It opens the database only when it is needed, since most stores have no players."""

    def __init__(self, reader: Reader, settings: Settings | None = None) -> None:
        self._reader = reader
        self._settings = settings if settings and has_database(settings) else None

    @property
    def left_out(self) -> set[str]:
        """The players who count in no figure."""
        return self._unlisted.erased | self._unlisted.hidden

    def remaining(self, games: pa.Table) -> pa.Table:
        """Rows of `solos` or `rooms`, without the erased players."""
        return without_players(games, id_array(self._unlisted.erased))

    def updated(self, games: pa.Table) -> pa.Table:
        """Like `remaining`, and with the players' present names."""
        return with_names(self.remaining(games), self._names)

    def remember(self) -> None:
        """Tell the store who is erased and who is hidden, for the readers that never ask the database."""
        reader = self._reader
        if reader.store.was_written and self._unlisted != (erased_players(reader), hidden_players(reader)):
            with reader.trying("The hidden players"), reader.store.writing("noting players") as writer:
                remember_hidden(writer, self._unlisted.hidden)
                remember_erased(writer, self._unlisted.erased)

    def ask(self, query: Callable[["Connection"], T]) -> T | None:
        """None if there is no database, or if it does not answer."""
        if self._settings is None:
            return None
        from pipeline.database.ownership import open_database

        try:
            with closing(open_database(self._settings)) as database, database.reading() as connection:
                return query(connection)
        except RunFailed as error:
            log.warning("The database cannot be read, so only results in the store are used: %s", error)
            self._settings = None
            return None

    @cached_property
    def _unlisted(self) -> _Unlisted:
        def query(connection: "Connection") -> tuple[list[str], list[str]]:
            from pipeline.database import copies

            return copies.all_erased(connection), copies.hidden_players(connection)

        erased, hidden = self.ask(query) or ([], hidden_players(self._reader))
        return _Unlisted(erased_players(self._reader).union(erased), set(hidden))

    @cached_property
    def _names(self) -> dict[str, str]:
        def query(connection: "Connection") -> dict[str, str]:
            from pipeline.database import copies

            return copies.names(connection)

        return self.ask(query) or {}
