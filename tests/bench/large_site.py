"""A year of a popular site, in SQLite and in Parquet, for `tests.bench.large`.

A few games are really played and copied, and all others repeat them. The year's last day waits for the night.
Only the games that the benchmark loads or erases have their events in the database, which saves 6 GB.
"""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from engine.game import BotSpec
from pipeline.database import players
from pipeline.database.ownership import open_database
from pipeline.games.registry import make_game, plugin
from pipeline.games.speedfrog.tables import ATTEMPTS, PUZZLES
from pipeline.play.room import Room, RoomSettings
from pipeline.play.storage import Moment, save_room
from pipeline.settings import Settings
from pipeline.store import manifest, volumes
from pipeline.store.files import write_rows
from pipeline.store.players import with_names
from pipeline.store.schemas import ROOMS, SOLOS
from pipeline.store.store import Store
from tests.helpers.copying import copy_results
from tests.helpers.known_puzzle import CHALLENGE, stock
from tests.helpers.serving import solution

PLAYERS, GAMES, SOLUTIONS, DAYS = 200_000, 1_000_000, 3_000_000, 365
FIRST, LAST = date(2025, 1, 1), date(2025, 12, 31)
START = round(datetime(2025, 1, 1, tzinfo=UTC).timestamp() * 1000)
RIVALS = ["greedy", "easy", "medium"]
PLAYED = 18  # solo games that are really played; a ninth as many rooms are
KEENEST = 3  # these first players have by far the most rows, and the benchmark erases them


def ids(kind, numbers):
    """24 hexadecimal digits that look as random as the service's."""
    mixed = (np.asarray(numbers, np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return np.array([f"{number:016x}{kind:08x}" for number in mixed.tolist()], object)


def build(data, share, old=None):
    """The past is `share` of the full size. The last day always has a full day's rows.

    The folder `old` gets the same site, with its attempts and its solo games in one file of format 1 each.
    """
    random, people = np.random.default_rng(0), ids(1, range(round(PLAYERS * share)))
    names = {id: f"Player {number}" for number, id in enumerate(people)}
    played = _play(data.with_name(f"{data.name}-played"))

    def happenings(count):
        past, today = round(count * share * (DAYS - 1) / DAYS), count // DAYS
        day = np.concatenate([np.sort(random.integers(DAYS - 1, size=past)), np.full(today, DAYS - 1)])
        number = pd.Series(day).groupby(day).cumcount().to_numpy() + 1
        who = (len(people) * random.random(len(day)) ** 2).astype(int)
        time = START + day * 86_400_000 + number * 1000
        return pd.DataFrame({"day": day, "number": number, "time": time, "who": who, "player": people[who]})

    attempts, games = happenings(SOLUTIONS), happenings(GAMES)
    attempts["extra"] = random.integers(5, size=len(attempts))
    games["id"], games["like"] = ids(2, games.index), random.integers(len(played["rooms"]), size=len(games))
    games["rival"] = people[(games.who + 1 + random.integers(len(people) - 1, size=len(games))) % len(people)]

    with Store(stock(data, [LAST])).writing("bench") as writer:
        puzzle = writer.read(PUZZLES).to_pylist()[0]
        writer.add(PUZZLES, [puzzle | {"date": FIRST + timedelta(n)} for n in range(DAYS)])
    open_database(Settings(data=data)).close()
    with closing(sqlite3.connect(data / "service.db")) as database, database:
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-1000000")
        accounts = {"id": people, "login": people, "name": list(names.values()), "hidden": False}
        _insert(database, "players", pd.DataFrame(accounts))
        _insert_attempts(database, attempts)
        _insert_games(database, games, played)
    past = games[games.day < DAYS - 1]
    _store(data, ROOMS, past[past.like >= PLAYED], lambda part: _room_rows(part, played), names)
    if old:
        shutil.copytree(data, old)
    _store(data, ATTEMPTS, attempts[attempts.day < DAYS - 1], _attempt_rows, names, old)
    _store(data, SOLOS, past[past.like < PLAYED], lambda part: _solo_rows(part, played), names, old)


def _play(folder):
    """The rows that the real games leave in the database and in Parquet."""
    settings, game = Settings(data=folder), make_game("speedfrog", {})
    people = [players.Account(f"{n:024x}", f"Player {n}", str(n)) for n in range(2)]
    with closing(open_database(settings)) as database, database.writing() as connection:
        players.add_accounts(connection, people)
        for n in range(PLAYED + PLAYED // 9):
            kind, rival = ("solo", RIVALS[n % 3]) if n < PLAYED else ("shared", None)
            opening = plugin("speedfrog").room_opening(game, n)
            rules = RoomSettings(kind, "speedfrog", game.options, n, opening, [None, rival], 60)
            room = Room(f"{n:024x}", rules, people[0].id if rival else None, START)
            for person in people[: 1 if rival else 2]:
                room.join(person, None, 0)
            while room.state != "over":
                room.move_bot(room.board.bot_move(room.bot_to_move() or game.bot(BotSpec("medium")), n), 0)
            save_room(connection, room, Moment(START + n, 0, FIRST))
    with Store(folder).writing("bench") as writer:
        copy_results(writer, settings, LAST)
    with closing(sqlite3.connect(folder / "service.db")) as database:
        rows = {"rooms": "id", "events": "room"}
        rows = {
            name: pd.read_sql(f"SELECT * FROM {name} ORDER BY {key}", database) for name, key in rows.items()
        }
    rows |= {table: writer.read(table) for table in (SOLOS, ROOMS)}
    shutil.rmtree(folder)
    return rows


def _insert(database, table, rows):
    marks = ", ".join("?" * len(rows.columns))
    values = zip(*(rows[name].tolist() for name in rows.columns), strict=True)
    database.executemany(
        f"INSERT OR IGNORE INTO {table} ({', '.join(rows.columns)}) VALUES ({marks})", values
    )


def _dates(days):
    return np.array([str(FIRST + timedelta(n)) for n in range(DAYS)], object)[days]


def _texts(extra):
    return np.array([solution(n) for n in range(5)], object)[extra]


def _insert_attempts(database, attempts):
    lists = {"number": range(1, DAYS + 1), "date": _dates(range(DAYS)), "track": "", "puzzle": CHALLENGE.id}
    _insert(database, "lists", pd.DataFrame(lists))
    rows = attempts[["player"]].assign(list=attempts.day + 1, moves=15 + 2 * attempts.extra)
    own = {"number": rows.index + 1, "digest": rows.index, "attempt": _texts(attempts.extra)}
    flags = {"assisted": False, "late": False, "copied": attempts.day < DAYS - 1}
    _insert(database, "attempts", rows.assign(**own, received=attempts.time, **flags))
    best = rows.assign(attempt=rows.index + 1).sort_values(["player", "list", "moves"])
    best = best.drop_duplicates(["player", "list"])
    _insert(database, "entries", best.assign(hidden=False))
    _insert(database, "tallies", best.groupby(["list", "moves"]).size().reset_index(name="players"))
    _insert(database, "visits", best[["player"]].assign(date=_dates(best.list - 1)))


def _insert_games(database, games, played):
    solo, days, waiting = games.like < PLAYED, _dates(games.day), games.day == DAYS - 1
    rooms = played["rooms"].iloc[games.like].reset_index(drop=True)
    times = {"created": games.time - 600_000, "ended": games.time, "date": days, "copied": ~waiting}
    _insert(database, "rooms", rooms.assign(id=games.id, owner=games.player.where(solo), **times))
    seats = pd.DataFrame({"room": games.id, "seat": 0, "player": games.player, "away": False})
    _insert(database, "seats", pd.concat([seats, seats.assign(seat=1, player=games.rival)[~solo]]))
    logged = games[waiting | (games.who < KEENEST)]
    _insert(database, "events", played["events"].iloc[logged.like].assign(room=logged.id.to_numpy()))

    own = [seats[0] for table in (SOLOS, ROOMS) for seats in played[table]["seats"].to_pylist()]
    own = pd.DataFrame(own).iloc[games.like].reset_index(drop=True)
    against = np.where(solo, np.array(RIVALS, object)[games.like % 3], "")
    results = own.assign(
        player=games.player, date=days, against=against, ended=games.time, won=own.place == 1
    )
    # Real players' fastest wins differ, while those of a few repeated games would all tie.
    results["fast"] = (own.own_moves + games.index % 23).where(results.won & solo)
    figures = {"points": ("points", "sum"), "games": ("points", "size"), "wins": ("won", "sum")}
    figures |= {"best_points": ("points", "max"), "ended": ("ended", "max"), "fast_moves": ("fast", "min")}
    totals = results.groupby(["player", "date", "against"]).agg(**figures).reset_index()
    fast = totals.fast_moves.notna()
    _insert(
        database, "totals", totals.assign(game="speedfrog", fast_ended=totals.ended.where(fast), fast_hints=0)
    )
    _insert(database, "visits", totals[["player", "date"]])


def _days(part):
    return pa.array(part.day.to_numpy().astype(np.int32) + (FIRST - date(1970, 1, 1)).days).cast(pa.date32())


def _attempt_rows(part):
    count = len(part)
    columns = {"date": _days(part), "received": part.time.to_numpy(), "number": part.index + 1}
    columns |= {"track": pa.nulls(count), "id": [CHALLENGE.id] * count, "player": [""] * count}
    columns |= {"player_id": part.player, "moves": 15 + 2 * part.extra, "attempt": _texts(part.extra)}
    return pa.table(columns | dict.fromkeys(["assisted", "late"], np.zeros(count, bool))).cast(
        ATTEMPTS.schema
    )


def _solo_rows(part, played):
    names = [f"solo.{day.replace('-', '')}.{n}" for day, n in zip(_dates(part.day), part.number, strict=True)]
    own = {"date": _days(part), "number": part.number, "match_id": names}
    return _with(
        played[SOLOS].take(part.like.to_numpy()), own | {"player_id": part.player, "game_id": part.id}
    )


def _room_rows(part, played):
    own = {"date": _days(part), "ended": part.time, "game_id": part.id, "match_id": "room." + part.id}
    people = part[["player", "rival"]].to_numpy().tolist()
    return _with(played[ROOMS].take(part.like.to_numpy() - PLAYED), own | {"player_ids": people})


def _with(rows, columns):
    return pa.table({name: columns.get(name, rows[name]) for name in rows.column_names}).cast(rows.schema)


def _store(data, table, frame, rows_of, names, old=None):
    (folder := data / table.name).mkdir(exist_ok=True)
    full = volumes.FULL_BYTES * 100 // rows_of(frame[:100]).nbytes + 1
    # The last volume is nearly full, which is the dearest case for the night.
    ends = [*range(len(frame) - full * 9 // 10, 0, -full)][::-1]
    parts = [with_names(rows_of(frame[a:b]), names) for a, b in zip([0, *ends], [*ends, None], strict=True)]
    for number, rows in enumerate(parts, start=1):
        write_rows(file := folder / f"2025{f'_{number:04}' * (number > 1)}.parquet", table, rows)
        manifest.reset(file, table, rows)
    if old:
        (old / table.name).mkdir()
        rows = pa.concat_tables(parts).replace_schema_metadata({"speedfrog.format": "1"})
        pq.write_table(rows, file := old / table.name / "2025.parquet", compression="zstd")
        manifest.reset(file, table, rows)
