"""Finding the games of tournaments and rooms by tournament, by bot or by fault, and writing them out."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import BadInput, unknown
from engine.rng import derive
from pipeline.games import pgn
from pipeline.games.labels import shown_name
from pipeline.games.state import PERSON
from pipeline.games.stored import StoredGame
from pipeline.inputs.overwrite import check_replaceable
from pipeline.jobs.roster import Roster
from pipeline.rating.pools import labels_of, usual_name
from pipeline.store.files import each_row, publish
from pipeline.store.games import readable_volumes, volumes
from pipeline.store.reader import Reader
from pipeline.store.schemas import MATCHES, ROOMS, TOURNAMENTS, Table

_SEAT_COLUMNS = ["match_id", "tournament", "bot", "identity", "place", "fault", "late_moves"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """`lost`, `faulted` and `late` are said of the `bot`, if there is one."""

    tournament: str | None = None
    bot: str | None = None
    lost: bool = False
    faulted: bool = False
    late: bool = False
    rooms: bool | None = None  # True for only the rooms' games, and False for only the tournaments'


def find_games(
    reader: Reader, wanted: Selection, *, moves: bool, roster: Roster | None = None
) -> Iterator[StoredGame]:
    """The tournaments' games and then the rooms', each in the order in which they are stored.

    A name that no game has is refused, before any game is given.
    """
    reader.store.check_exists()
    if wanted.rooms and wanted.tournament is not None:
        raise BadInput("a room belongs to no tournament: give either --rooms or --tournament")
    bot, roster = _bot(reader, wanted), roster or Roster(reader)
    if bot:
        _check_played(reader, wanted, bot, roster)
    for matches, seats in readable_volumes(reader, _volumes(reader, wanted), _columns(MATCHES, moves)):
        ids = pa.array(_fitting(seats.select(_SEAT_COLUMNS).to_pandas(), wanted, bot), pa.string())
        matches, seats = (rows.filter(pc.is_in(rows["match_id"], ids)) for rows in (matches, seats))
        by_game = groupby(each_row(seats), lambda seat: seat["match_id"])
        for match, (_, own) in zip(each_row(matches), by_game, strict=True):
            yield StoredGame(match, list(own))
    for rooms in _rooms(reader, wanted, _columns(ROOMS, moves), roster):
        ids = pa.array(_fitting(_room_seats(rooms), wanted, bot), pa.string())
        for room in each_row(rooms.filter(pc.is_in(rooms["match_id"], ids))):
            yield StoredGame(room, room["seats"])


def wanted_seats(reader: Reader, wanted: Selection) -> Callable[[StoredGame], list[int]]:
    """A function that gives the bot's seats in a game, or all seats if no bot was asked for."""
    bot = _bot(reader, wanted)

    def seats_of(game: StoredGame) -> list[int]:
        seats = pd.DataFrame(game.seats, columns=["seat", "bot", "identity"]).assign(tournament="")
        return (seats[_is_bot(seats, bot)] if bot else seats)["seat"].tolist()

    return seats_of


def _columns(table: Table, moves: bool) -> list[str]:
    return [name for name in table.schema.names if name != "log" and (moves or name != "moves")]


def _volumes(reader: Reader, wanted: Selection) -> list[str]:
    return [] if wanted.rooms else volumes(reader.store)


def _rooms(reader: Reader, wanted: Selection, columns: Sequence[str], roster: Roster) -> Iterator[pa.Table]:
    if wanted.tournament is None and wanted.rooms is not False:
        yield from map(roster.updated, reader.batches(ROOMS, columns))


def _room_seats(rooms: pa.Table) -> pd.DataFrame:
    """With the columns of a tournament's seats. Each room stands for a tournament of its own."""
    seats = rooms["seats"].combine_chunks()
    ids = rooms["match_id"].take(pc.list_parent_indices(seats)).to_pandas()
    return (
        pa.Table.from_struct_array(seats.flatten())
        .to_pandas()
        .assign(match_id=ids, tournament=ids, late_moves=0)
    )


def _bot(reader: Reader, wanted: Selection) -> str | None:
    """A tournament's losses are those of its first bot: a test's A, or a gauntlet's challenger."""
    rows = reader.read(TOURNAMENTS, ["tournament", "settings"]).to_pylist()
    settings = {row["tournament"]: row["settings"] for row in rows}
    if wanted.tournament is not None and wanted.tournament not in settings:
        raise unknown("tournament", wanted.tournament, settings, listed=len(settings) <= 20)
    if wanted.bot or not wanted.lost:
        return wanted.bot
    if wanted.tournament is None:
        raise BadInput("--lost needs a bot: give --bot, or --tournament for that tournament's first bot")
    defined = json.loads(settings[wanted.tournament])
    return defined[f"bot {defined['bots'][0]}"] if len(set(defined["bots"])) == 1 else defined["bots"][0]


def _check_played(reader: Reader, wanted: Selection, bot: str, roster: Roster) -> None:
    games = readable_volumes(reader, _volumes(reader, wanted), ["match_id"], _SEAT_COLUMNS[:4])
    rooms = _rooms(reader, wanted, ["match_id", "player_ids", "seats"], roster)
    known: set[str] = set()
    for rows in chain((seats.to_pandas() for _, seats in games), map(_room_seats, rooms)):
        rows = rows if wanted.tournament is None else rows[rows["tournament"] == wanted.tournament]
        if _is_bot(rows, bot).any():
            return
        known.update(rows["bot"][rows["identity"] != PERSON])
    raise unknown("bot", bot, sorted(known), listed=len(known) <= 20)


def _is_bot(seats: pd.DataFrame, bot: str) -> pd.Series:
    """By its name as typed or its identity, or else by the name in its identity: `strong` finds `level10`."""
    name = bot.strip().lower()
    exact = (seats["bot"].str.lower() == name) | (seats["identity"].str.lower() == name)
    has_exact = seats["tournament"].isin(seats["tournament"][exact])
    return exact | (~has_exact & seats["identity"].str.lower().str.startswith(f"{name}@"))


def _fitting(seats: pd.DataFrame, wanted: Selection, bot: str | None) -> list[str]:
    if wanted.tournament is not None:
        seats = seats[seats["tournament"] == wanted.tournament]
    if bot:
        seats = seats[_is_bot(seats, bot)]
    if wanted.lost:  # in none of its seats was it first
        seats = seats[seats.groupby("match_id")["place"].transform("min") > 1]
    if wanted.faulted or wanted.late:
        seats = seats[(seats["fault"].notna() & wanted.faulted) | ((seats["late_moves"] > 0) & wanted.late)]
    return seats["match_id"].unique().tolist()


def write_games(reader: Reader, wanted: Selection, out: Path | BinaryIO, roster: Roster | None = None) -> int:
    """Write the games as text, and count them. A file is put in place whole."""
    wanted = replace(wanted, rooms=bool(wanted.rooms))  # unasked, people must not get into the file's ratings
    if isinstance(out, Path):
        check_replaceable(out, "a file of games", pgn.START)
    names: dict[tuple[str, str], set[str]] = {}  # by game and identity
    pools, count = set(), 0
    for game in find_games(reader, wanted, moves=False, roster=roster):
        pools.add(game.row["pool"])
        count += 1
        for seat in (seat for seat in game.seats if seat["identity"] != PERSON):
            names.setdefault((game.row["game"], seat["identity"]), set()).add(seat["bot"])
    if len(pools) > 1:
        log.warning(
            "These games were played under %d rule sets. Rating this file would mix them.", len(pools)
        )
    labels = labels_of(
        {bot: shown_name(game, usual_name(typed), bot) for (game, bot), typed in names.items()}
    )
    begun = {
        row["tournament"]: row for row in reader.read(TOURNAMENTS, ["date", "tournament", "seed"]).to_pylist()
    }

    def write(stream: BinaryIO) -> None:
        for game in islice(find_games(reader, wanted, moves=True, roster=roster), count):
            if "tournament" in game.row:
                row = begun.get(name := game.row["tournament"], {})
                day, sample = (
                    row.get("date"),
                    f"{derive('', row.get('seed', name)) >> 31:08x}-{game.row['opening']}",
                )
            else:
                day, sample = game.row["date"], game.row["game_id"]
            stream.write(pgn.game_text(game, labels, day, sample).encode(errors="replace"))

    publish(out, write) if isinstance(out, Path) else write(out)
    return count
