"""Carrying erasures through to the files. A request only changes the database, and never waits for this."""

import logging
import sys
import time
from datetime import date
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Event, Lock, Thread

from pipeline.database import copies
from pipeline.database.connection import Database
from pipeline.errors import RunFailed
from pipeline.jobs.erase import apply_erasures, files_with_players
from pipeline.jobs.record import note_players
from pipeline.play.moderation import erase_again
from pipeline.store.players import erased_players
from pipeline.store.reader import Reader
from pipeline.store.store import Store

GATHER_SECONDS = 2.0  # for which requests are collected before a batch
RETRY_SECONDS = 600.0
_REST = 4  # after a batch, wait this many times as long as it took

log = logging.getLogger(__name__)


class Erasures:
    """A thread that handles all waiting players in one batch. The night does what it leaves undone."""

    def __init__(self, store_folder: Path, database: Database) -> None:
        self._folder, self._database = store_folder, database
        self._wanted, self._closed = Event(), Event()
        self._child: BaseProcess | None = None
        self._starting = Lock()

    def start(self, now: int, today: date) -> None:
        """A database from a backup may hold players who were erased since. They go before any request."""
        try:
            if erased := erased_players(Reader(Store(self._folder))):
                with self._database.writing() as connection:
                    erase_again(connection, erased, now, today)
        except (RunFailed, OSError) as error:
            log.warning(
                "Cannot check whether erased players are back in the database. The next night will check: %s",
                error,
            )
        Thread(target=self._run, name="erasures", daemon=True).start()
        self.wake()  # an earlier process may have stopped before its batch

    def wake(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        """A batch can be killed at any moment, so shutting down need not wait for it."""
        with self._starting:
            self._closed.set()
            if self._child:
                self._child.kill()
        self.wake()

    def _run(self) -> None:
        retry, log_is_clean = None, True
        while True:
            self._wanted.wait(retry)
            if self._closed.wait(GATHER_SECONDS):
                return
            self._wanted.clear()
            began = time.monotonic()
            try:
                with self._database.reading() as connection:
                    waiting = copies.erased_players(connection)
                if waiting or not log_is_clean:
                    log_is_clean = self._database.wipe_log()
                if waiting:
                    self._erase_from_parquet()
                retry = None if log_is_clean else GATHER_SECONDS
            except (RunFailed, OSError) as error:  # as on a machine that may only read the data folder
                if not self._closed.is_set():
                    log.warning(
                        "Erased players are still in Parquet, and the night will remove them: %s", error
                    )
                retry = RETRY_SECONDS if log_is_clean else GATHER_SECONDS
            self._closed.wait(_REST * (time.monotonic() - began))

    def _erase_from_parquet(self) -> None:
        if not (store := Store(self._folder)).was_written:  # then the rows are elsewhere, if there are any
            return
        with store.writing("erasing players") as writer:
            waiting = note_players(writer, self._database)
        if any(files_with_players(store)):
            # Another process gives its memory back afterwards, and never holds up the event loop.
            with self._starting:
                if self._closed.is_set():
                    return
                self._child = get_context("spawn").Process(target=_rewrite_files, args=(store,))
                self._child.start()
            self._child.join()
            if self._child.exitcode:
                raise RunFailed(f"the process that rewrites the files exited with {self._child.exitcode}")
        with self._database.writing() as connection:
            copies.mark_erased(connection, waiting)


def _rewrite_files(store: Store) -> None:
    try:
        with store.writing("erasing players") as writer:
            apply_erasures(writer)
    except RunFailed as error:
        sys.exit(str(error))
