"""Removing erased players from Parquet. The report names none of them, so it needs no change.

The store remembers every erased id. It also notes which files it has searched for those ids, so a night
searches only the files that have changed since. That is how a restored file is noticed.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from pipeline.errors import RunFailed
from pipeline.games.registry import yearly_tables
from pipeline.store import manifest
from pipeline.store.files import (
    Damaged,
    format_of,
    no_rows,
    read_batches,
    remove_drafts,
    rewrite_rows,
    without,
)
from pipeline.store.folders import held, publish_text
from pipeline.store.players import (
    erased_players,
    id_array,
    id_column,
    rows_with,
    with_names,
    without_players,
)
from pipeline.store.schemas import FORMAT, Table
from pipeline.store.store import Store, Writer

_SEARCHED = ".erasures-applied"  # without this file, everything is searched again

log = logging.getLogger(__name__)


def apply_erasures(writer: Writer) -> None:
    """Remove all remembered players. A file that cannot be changed fails this, but only after the others."""
    if not (erased := sorted(erased_players(writer))):
        return
    players, digest = id_array(erased), hashlib.blake2b(" ".join(erased).encode(), digest_size=8).hexdigest()
    before, searched, failures = _searched(writer), {}, []
    for table, file in files_with_players(writer):
        name = str(file.relative_to(writer.folder))
        with held(file.parent):
            try:
                if file.exists() and before.get(name) != _stamp(file, digest):
                    remove_drafts(file.parent)  # a killed writer's draft may hold the players too
                    _erase_in(file, table, players)
                if file.exists():
                    searched[name] = _stamp(file, digest)
            except RunFailed as error:
                failures.append(str(error))
    with held(writer.folder):
        publish_text(writer.folder / _SEARCHED, json.dumps(searched))
    if failures:
        raise RunFailed("\n".join(failures))


def update_old_names(writer: Writer, names: Callable[[], Mapping[str, str]]) -> None:
    """Bring the files of format 1 to the current format, by giving each player their name in `names`.

    In format 1, a site's player was named after the site's private id. Each file is replaced whole, and
    its footer says whether that has happened, so a killed run or a restored file needs no special care.
    """
    names = cache(names)
    for table, file in files_with_players(writer):
        with held(file.parent), suppress(Damaged):  # `status` names a damaged file
            if format_of(file) < FORMAT:
                rewrite_rows(file, table, partial(with_names, names=names()), FORMAT)


def files_with_players(store: Store) -> Iterator[tuple[Table, Path]]:
    """All files that can hold players."""
    for table in yearly_tables():
        if table.split:
            yield from ((table, file) for file in (*store.files(table), *store.files_set_aside(table)))


def _erase_in(file: Path, table: Table, players: pa.Array) -> None:
    is_live = file.parent.name == table.name
    try:
        if not any(len(rows_with(rows, players)) for rows in read_batches(file, table, [id_column(table)])):
            return
        if is_live:
            manifest.forget(file, table, _keys_that_go(file, table, players))
        rewrite_rows(file, table, partial(without_players, players=players), format_of(file))
    except Damaged:
        if is_live:
            raise
        log.warning("Deleting %s: it may hold an erased player, and is too damaged to be changed.", file)
        file.unlink()


def _keys_that_go(file: Path, table: Table, players: pa.Array) -> pa.Table:
    theirs = (rows_with(rows, players) for rows in read_batches(file, table, [*table.key, id_column(table)]))
    gone = (without(rows, without_players(rows, players), table.key).select(table.key) for rows in theirs)
    return pa.concat_tables([no_rows(table).select(table.key), *gone])


def _searched(store: Store) -> dict[str, str]:
    try:
        return dict(json.loads((store.folder / _SEARCHED).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _stamp(file: Path, digest: str) -> str:
    """It changes when the file does, and when another player is erased."""
    stat = file.stat()
    return f"{digest} {stat.st_size} {stat.st_mtime_ns}"
