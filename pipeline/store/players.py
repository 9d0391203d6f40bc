"""What the store knows about the service's players: who is erased, and who is hidden.

An erased player's id is kept for good, so that their rows can be removed again after files are restored.
"""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.store.files import read_rows, write_rows
from pipeline.store.folders import held
from pipeline.store.reader import Reader
from pipeline.store.schemas import ERASURES, HIDDEN, TEXT, Table
from pipeline.store.store import Store, Writer

ERASED_NAME = "(erased)"  # on an erased player's seat in a room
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


def id_array(players: Collection[str]) -> pa.Array:
    return pa.array(list(players), TEXT)


def id_column(table: Table) -> str:
    """A room has a list of players, and any other row has one."""
    return "player_ids" if "player_ids" in table.schema.names else "player_id"


def rows_with(rows: pa.Table, players: pa.Array) -> pa.Table:
    """The rows that have one of these players."""
    if "player_id" in rows.column_names:
        return rows.filter(pc.is_in(rows["player_id"], players))
    ids = rows["player_ids"].combine_chunks()
    return _rooms_where(rows, ids, pc.is_in(ids.flatten(), players))


def without_players(rows: pa.Table, players: pa.Array) -> pa.Table:
    """The rows as they are once these players are erased. A room stays while it has another person."""
    if "player_id" in rows.column_names:
        return rows.filter(pc.invert(pc.is_in(rows["player_id"], players)))
    ids = rows["player_ids"].combine_chunks()
    erased = pc.is_in(ids.flatten(), players)
    rows = _with_items(rows, "player_ids", left := pc.if_else(erased, None, ids.flatten()))
    if "seats" in rows.column_names:
        rows = _with_seat_names(rows, pc.if_else(erased, ERASED_NAME, None))
    return _rooms_where(rows, ids, left.is_valid())


def with_names(rows: pa.Table, names: Mapping[str, str]) -> pa.Table:
    """The rows, with these names for the players whose ids are in `names`."""

    def named(ids: pa.Array) -> pa.Array:
        return pa.array([names.get(player) for player in ids.to_pylist()], TEXT)

    if "player_ids" in rows.column_names:
        return _with_seat_names(rows, named(pc.list_flatten(rows["player_ids"])))
    rows = _with_column(rows, "player", pc.coalesce(known := named(rows["player_id"]), rows["player"]))
    if "seats" not in rows.column_names:
        return rows
    seats = rows["seats"].combine_chunks()
    game = pc.list_parent_indices(seats)
    is_own = pc.equal(seats.flatten().field("seat"), rows["seat"].combine_chunks().take(game))
    return _with_seat_names(rows, pc.if_else(is_own, known.take(game), None))


def _rooms_where(rooms: pa.Table, ids: pa.ListArray, seats: pa.Array) -> pa.Table:
    """The rooms that have a seat which is true in `seats`."""
    return rooms.take(pc.list_parent_indices(ids).filter(seats).unique())


def _with_seat_names(games: pa.Table, names: pa.Array) -> pa.Table:
    """`names` runs through the seats of all the games. A null leaves the name as it is."""
    seats = games["seats"].combine_chunks().flatten()
    fields = {field.name: seats.field(field.name) for field in seats.type}
    fields["bot"] = pc.coalesce(names, fields["bot"])
    return _with_items(games, "seats", pa.StructArray.from_arrays(fields.values(), fields=list(seats.type)))


def _with_items(rows: pa.Table, column: str, items: pa.Array) -> pa.Table:
    """Replace the items of a column of lists."""
    lists = rows[column].combine_chunks()
    offsets = pc.subtract(lists.offsets, lists.offsets[0])
    return _with_column(rows, column, pa.ListArray.from_arrays(offsets, items, lists.type))


def _with_column(rows: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return rows.set_column(rows.schema.get_field_index(name), rows.schema.field(name), values)
