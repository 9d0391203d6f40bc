"""The leaderboards for the terminal: the service's totals, with the games that only Parquet has."""

from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime, time
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc
from sqlalchemy import Connection

from engine.game import BotSpec
from engine.speedfrog.bots.levels import BOTS, make_bot
from pipeline.database import players, rooms, totals
from pipeline.database.totals import Total
from pipeline.games.speedfrog.solo import is_fast_row
from pipeline.games.state import Json
from pipeline.inputs.text import plain_name
from pipeline.play.leaderboards import Filter, Leaderboards, Order
from pipeline.play.solo import GAME
from pipeline.play.totals import sole_rival
from pipeline.store.players import id_array, left_out
from pipeline.store.reader import Reader
from pipeline.store.schemas import SOLOS
from pipeline.store.store import Row

_COLUMNS = [name for name in SOLOS.schema.names if name != "moves"]


def stored_leaderboard(
    connection: Connection | None,
    reader: Reader,
    order: Order,
    since: date | None,
    against: str | None,
    limit: int,
) -> list[Json]:
    """Each entry's `player` is a name. Without a database, the solo games that the night has copied count."""
    known = players.known_ids(connection) if connection else set()
    names: dict[str, str] = {}
    wins: dict[tuple[str, int], Json] = {}  # by player and time

    def from_parquet() -> Iterator[list[Total]]:
        for games in _games(reader, known | left_out(reader)):
            batch = list(map(_total, games))
            for game, total in zip(games, batch, strict=True):
                names[total.player] = game["player"]
                if total.fast_moves:
                    wins[total.player, total.ended] = {"match_id": game["match_id"], "against": _rivals(game)}
            yield batch

    boards = Leaderboards()
    boards.put(chain(totals.listed_totals(connection) if connection else (), from_parquet()))
    entries = boards.page(order, Filter(GAME, since, against and _rival([against])), 0, limit).entries
    if connection:
        served = [entry for entry in entries if entry["player"] in known]
        names |= players.names_of(connection, [entry["player"] for entry in served])
        if order == "fastest":
            wins |= _served_wins(connection, reader, served)
    for entry in entries:
        if order == "fastest":
            entry |= wins.get((entry["player"], entry.pop("ended")), {"match_id": None, "against": []})
        entry["player"] = names[entry["player"]]
    return entries


def _games(reader: Reader, but: Collection[str]) -> Iterator[list[Row]]:
    others = id_array(but)
    for rows in reader.batches(SOLOS, _COLUMNS):
        yield rows.filter(pc.invert(pc.is_in(rows["player_id"], others))).to_pylist()


def _total(game: Row) -> Total:
    """In the terminal, a player is known by name alone. A day's games are numbered as they end."""
    player, day, points = game["player_id"] or f"name:{game['player']}", game["date"], game["points"]
    ended = round(datetime.combine(day, time(), UTC).timestamp() * 1000) + game["number"]
    total = Total(player, GAME, day, _rival(_rivals(game)), points, 1, int(game["place"] == 1), points, ended)
    if is_fast_row(game):
        return total._replace(fast_moves=game["own_moves"], fast_ended=ended, fast_hints=game["hints"])
    return total


def _rivals(game: Row) -> list[str]:
    return [seat["bot"] for seat in game["seats"] if seat["seat"] != game["seat"]]


def _rival(bots: list[str]) -> str:
    """Outside bots play in the terminal too, and go by the names that they were given."""
    return sole_rival(
        make_bot(BotSpec(name)).identity if name in BOTS else name for name in map(plain_name, bots)
    )


def _served_wins(connection: Connection, reader: Reader, entries: list[Json]) -> dict[tuple[str, int], Json]:
    """A game has a `match_id` once the night has copied it."""
    fastest = {(entry["player"], entry["ended"]) for entry in entries}
    keys = {
        total.fast_room: (total.player, total.fast_ended)
        for batch in totals.listed_totals(connection)
        for total in batch
        if total.fast_room and (total.player, total.fast_ended) in fastest
    }
    ids, wins = list(keys), {}
    for first in range(0, len(ids), 5_000):
        for row in rooms.settings_of(connection, ids[first : first + 5_000]):
            wins[keys[row.id]] = {"match_id": None, "against": [bot for bot in row.settings["bots"] if bot]}
    for rows in reader.batches(SOLOS, ["game_id", "match_id"]):
        for game in rows.filter(pc.is_in(rows["game_id"], pa.array(ids, pa.string()))).to_pylist():
            wins[keys[game["game_id"]]]["match_id"] = game["match_id"]
    return wins
