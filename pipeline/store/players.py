"""What the store knows about the service's players: who is erased, and who is hidden.

An erased player's id is kept for good, so that their rows can be removed again after files are restored.
"""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import BadInput
from pipeline.store.files import read_batches, read_rows, write_rows
from pipeline.store.folders import held
from pipeline.store.reader import Reader
from pipeline.store.schemas import ERASURES, HIDDEN, TEXT, Table
from pipeline.store.store import Row, Store, Writer

_HIDDEN_FILE = f"{HIDDEN.name}/players.parquet"


def erased_players(store: Store | Reader) -> set[str]:
    return set(store.read(ERASURES, ["player_id"])[0].to_pylist())


def hidden_players(reader: Reader) -> set[str]:
    """As the database last said."""
    if (file := reader.store.folder / _HIDDEN_FILE).exists():
        with reader.trying(str(file)):
            return set(read_rows(file, HIDDEN)[0].to_pylist())
    return set()


def left_out(reader: Reader) -> set[str]:
    """The players who count in no figure."""
    return erased_players(reader) | hidden_players(reader)


def remember_erased(writer: Writer, players: Collection[str]) -> None:
    if new := set(players) - erased_players(Reader(writer)):
        today = datetime.now(UTC).date()
        writer.add(ERASURES, [{"date": today, "player_id": player} for player in new])


def remember_hidden(writer: Writer, players: Collection[str]) -> None:
    """These are all the hidden players."""
    if hidden_players(reader := Reader(writer)) != set(players) or reader.damage:
        with held((file := writer.folder / _HIDDEN_FILE).parent):
            if reader.damage:
                file.unlink()
            write_rows(file, HIDDEN, pa.table([id_array(players)], HIDDEN.schema))


def find_row(reader: Reader, table: Table, match_id: str) -> Row:
    """A game that people played, without the players who are erased."""
    erased, within = id_array(erased_players(reader)), {"match_id": (match_id, match_id)}
    for file in reversed(reader.store.files(table)):
        with reader.trying(str(file)):
            if any(read_batches(file, table, ["match_id"], within)):  # one column is quick to search
                for rows in read_batches(file, table, within=within):
                    for row in without_players(rows, erased).to_pylist():
                        return row
    reader.raise_damage()  # it may be in there
    raise BadInput(f"there is no game {match_id!r} in {reader.store.folder}")


def id_array(players: Collection[str]) -> pa.Array:
    return pa.array(list(players), TEXT)


def rows_with(rows: pa.Table, players: pa.Array) -> pa.Table:
    """The rows that belong to one of these players."""
    return rows.filter(pc.is_in(rows["player_id"], players))


def without_players(rows: pa.Table, players: pa.Array) -> pa.Table:
    """The rows as they are once these players are erased."""
    return rows.filter(pc.invert(pc.is_in(rows["player_id"], players)))


def with_names(rows: pa.Table, names: Mapping[str, str]) -> pa.Table:
    """Attempts or solo games, in which each player of `names` has that name."""
    known = pa.array([names.get(player) for player in rows["player_id"].to_pylist()], TEXT)
    rows = _with_column(rows, "player", pc.coalesce(known, rows["player"]))
    if "seats" not in rows.column_names:
        return rows
    lists = rows["seats"].combine_chunks()
    seats, game = lists.flatten(), pc.list_parent_indices(lists)
    is_own = pc.equal(seats.field("seat"), rows["seat"].combine_chunks().take(game))
    name = pc.coalesce(pc.if_else(is_own, known.take(game), None), seats.field("bot"))
    fields = [name if field.name == "bot" else seats.field(field.name) for field in seats.type]
    named = pa.StructArray.from_arrays(fields, fields=list(seats.type))
    offsets = pc.subtract(lists.offsets, lists.offsets[0])
    return _with_column(rows, "seats", pa.ListArray.from_arrays(offsets, named, lists.type))


def _with_column(rows: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return rows.set_column(rows.schema.get_field_index(name), rows.schema.field(name), values)
