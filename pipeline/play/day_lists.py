"""The rules of a day's list: which attempts count, and how they rank. A rank costs the same at any length."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection

from engine.rng import derive
from pipeline.database import lists, players
from pipeline.database.lists import ListKey as ListKey
from pipeline.database.players import Account
from pipeline.games.state import Json
from pipeline.play.players import Login, admit


class Submission(NamedTuple):
    """A solution that the referee has accepted."""

    login: Login
    key: ListKey
    attempt: str  # each move by its two ends
    moves: int
    today: date
    received: int  # milliseconds since 1970

    @property
    def late(self) -> bool:
        return self.key.date < self.today


class Receipt(NamedTuple):
    rank: int | None  # of the player's best, if this attempt counts
    best: int | None
    assisted: bool


def store_attempts(connection: Connection, submissions: Sequence[Submission]) -> list[Receipt | None]:
    """A receipt for each, or None where the token is unknown. What is stored already is not stored again."""
    accounts = admit(connection, [one.login for one in submissions])
    known = {
        n: (accounts[one.login.digest], one)
        for n, one in enumerate(submissions)
        if one.login.digest in accounts
    }
    receipts: dict[int, Receipt] = {}
    for key in sorted({one.key for _, one in known.values()}):
        own = {n: pair for n, pair in known.items() if pair[1].key == key}
        receipts.update(
            zip(own, _store(connection, lists.lock_list(connection, key), [*own.values()]), strict=True)
        )
    return [receipts.get(n) for n in range(len(submissions))]


def note_assist(connection: Connection, key: ListKey, player: Account) -> None:
    lists.add_assist(connection, lists.lock_list(connection, key), player.login)


def standing(connection: Connection, key: ListKey, player: Account) -> Receipt:
    """Where one player stands on a list."""
    number = lists.list_number(connection, key)
    best = lists.best_moves(connection, number, [player.id]).get(player.id)
    rank = None if best is None or player.hidden else _rank(lists.tally(connection, number), best)
    return Receipt(rank, best, bool(lists.assisted_logins(connection, number, [player.login])))


def histogram(connection: Connection, key: ListKey) -> dict[int, int]:
    """How many players have each count of moves as their best, fewest moves first."""
    return lists.tally(connection, lists.list_number(connection, key))


def page(connection: Connection, key: ListKey, offset: int, limit: int) -> tuple[int, list[Json]]:
    """The length of the list, and a part of it. Equal counts share a rank, and the earlier stands first."""
    tally = lists.tally(connection, number := lists.list_number(connection, key))
    ranks = {moves: _rank(tally, moves) for moves in tally}
    fewest = max((moves for moves in tally if ranks[moves] <= offset + 1), default=0)
    rows = lists.entries_from(connection, number, fewest, offset + 1 - ranks.get(fewest, 1), limit)
    return sum(tally.values()), [
        {"rank": ranks[n], "player": id, "name": name, "moves": n} for id, name, n in rows
    ]


def _store(
    connection: Connection, number: int, submissions: Sequence[tuple[Account, Submission]]
) -> list[Receipt]:
    ids = {player.id for player, _ in submissions}
    assisted = lists.assisted_logins(connection, number, {player.login for player, _ in submissions})
    known, best = lists.known_attempts(connection, number, ids), lists.best_moves(connection, number, ids)
    tally = Counter(before := lists.tally(connection, number))
    new: list[Json] = []
    improved: dict[
        str, tuple[int, bool]
    ] = {}  # for each player: which of the new attempts, and whether hidden
    visitors: dict[date, set[str]] = {}
    for player, one in submissions:
        if (player.id, digest := derive(one.attempt)) in known:
            continue
        known.add((player.id, digest))
        visitors.setdefault(one.today, set()).add(player.id)
        helped = player.login in assisted
        if not one.late and not helped and one.moves < best.get(player.id, one.moves + 1):
            if not player.hidden:
                tally.subtract([best[player.id]] if player.id in best else [])
                tally[one.moves] += 1
            best[player.id], improved[player.id] = one.moves, (len(new), player.hidden)
        row = {
            "player": player.id,
            "list": number,
            "digest": digest,
            "moves": one.moves,
            "attempt": one.attempt,
        }
        new.append(row | {"assisted": helped, "late": one.late, "received": one.received, "copied": False})
    numbers = lists.add_attempts(connection, new) if new else []
    entries = [
        {"player": id, "list": number, "moves": best[id], "attempt": numbers[index], "hidden": hidden}
        for id, (index, hidden) in improved.items()
    ]
    lists.put_entries(connection, entries)
    lists.put_tally(connection, number, {moves: n for moves, n in tally.items() if n != before.get(moves, 0)})
    for day, own in visitors.items():
        players.note_visits(connection, own, day)

    def receipt(player: Account, one: Submission) -> Receipt:
        counts = player.id in best and not (one.late or player.hidden or player.login in assisted)
        return Receipt(
            _rank(tally, best[player.id]) if counts else None, best.get(player.id), player.login in assisted
        )

    return [receipt(player, one) for player, one in submissions]


def _rank(tally: Mapping[int, int], moves: int) -> int:
    return 1 + sum(count for fewer, count in tally.items() if fewer < moves)
