"""The two leaderboards, for the service and for the terminal: the most points, and the fastest win.

The players' totals are held in arrays. The standings under a filter are added up once, and from then on only
for the players whose totals change. So a request costs about the same however many games were played.
"""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

import numpy as np
from sqlalchemy import Connection

from engine.game import BotSpec
from pipeline.database import players, totals
from pipeline.database.totals import Total
from pipeline.games.registry import make_game
from pipeline.games.state import Json
from pipeline.play.lobby import built_in
from pipeline.play.totals import sole_rival

Order = Literal["points", "fastest"]
Array = np.ndarray[Any, Any]

UNDATED = date(1970, 1, 1)  # the date of imported standings, which no `since` takes in
_KEPT_FILTERS = 8
_KEPT_UPDATES = 1_000
_FIRST_PAGES = 500  # entries that are sorted at once
_UNLISTED = np.iinfo(np.int64).max
_SUMS, _MAXIMA = ("points", "games", "wins"), ("best_points", "ended")
_OF_FASTEST = ("fast_moves", "fast_ended", "fast_hints", "date", "against")
# A `Total` in numbers. Texts are numbered as they come, a date is its ordinal, and None is 0.
_ROW = np.dtype([(name, np.int64 if "ended" in name else np.int32) for name in Total._fields[:-1]])


class Filter(NamedTuple):
    game: str
    since: date | None = None
    against: str | None = None


def filter_of(game: str, since: date | None, against: str | None) -> Filter:
    """From what a player asked for. `against` must be a built-in bot."""
    rules = make_game(game, {})
    rival = sole_rival([rules.bot(BotSpec(built_in(rules, against))).identity]) if against else None
    return Filter(rules.name, since, rival)


class LeaderboardPage(NamedTuple):
    entries: list[Json]
    players: int  # on the whole leaderboard
    own: Json | None


class _Standings:
    """What each player's totals add up to under one filter. The arrays go by the players' numbers."""

    def __init__(self) -> None:
        self.figures = {name: np.zeros(0, np.int64) for name in (*_SUMS, *_MAXIMA, *_OF_FASTEST)}
        self.scores = {order: np.zeros(0, np.int64) for order in ("points", "fastest")}  # the lowest leads
        self._leaders: dict[Order, Array] = {}

    def put(self, changed: Array, rows: Array, capacity: int) -> None:
        """`rows` are all that the `changed` players have now."""
        figures, scores = self.figures, self.scores
        if more := capacity - len(figures["points"]):
            figures |= {name: np.pad(column, (0, more)) for name, column in figures.items()}
            scores |= {
                name: np.pad(one, (0, more), constant_values=_UNLISTED) for name, one in scores.items()
            }
        for column in figures.values():
            column[changed] = 0
        for names, combine in ((_SUMS, np.add), (_MAXIMA, np.maximum)):
            for name in names:
                combine.at(figures[name], rows["player"], rows[name].astype(np.int64))
        wins = rows[rows["fast_moves"] > 0]
        wins = wins[np.lexsort((wins["fast_ended"], wins["fast_moves"]))]
        winners, fastest = np.unique(wins["player"], return_index=True)
        for name in _OF_FASTEST:
            figures[name][winners] = wins[name][fastest]
        points, games, moves = (figures[name][changed] for name in ("points", "games", "fast_moves"))
        scores["points"][changed] = np.where(points + games > 0, -points, _UNLISTED)
        scores["fastest"][changed] = np.where(moves > 0, moves, _UNLISTED)
        self._leaders = {}

    def leaders(self, order: Order, count: int, tie_breaks: Array) -> Array:
        """At least the first `count` players in order. Among equals, whoever got there earlier leads."""
        if order not in self._leaders or len(self._leaders[order]) < count:
            scores, last = self.scores[order], min(max(count, _FIRST_PAGES), len(self.scores[order])) - 1
            found = np.flatnonzero(scores <= min(np.partition(scores, last)[last], _UNLISTED - 1))
            ended = self.figures["ended" if order == "points" else "fast_ended"]
            self._leaders[order] = found[np.lexsort((tie_breaks[found], ended[found], scores[found]))]
        return self._leaders[order]


class Leaderboards:
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}  # of the players
        self._ids: list[str] = []
        self._tie_breaks = np.zeros(1, np.int64)  # from the ids, so that every process has the same order
        self._texts = {"": 0}
        self._updates: list[tuple[Array, Array]] = []  # changed players and their rows, the oldest first
        self._standings: OrderedDict[Filter, _Standings] = OrderedDict()
        self._last_change: int | None = None

    def read(
        self, connection: Connection, order: Order, among: Filter, offset: int, limit: int, own: str | None
    ) -> LeaderboardPage:
        """A page as the database has it now, with the players' names."""
        self.catch_up(connection)
        page = self.page(order, among, offset, limit, own)
        shown = [*page.entries, *([page.own] if page.own else [])]
        names = players.names_of(connection, [entry["player"] for entry in shown])
        for entry in shown:
            entry["name"] = names[entry["player"]]
        return page

    def catch_up(self, connection: Connection) -> None:
        if (last := totals.last_change(connection)) != (before := self._last_change):
            changed = [] if before is None else totals.changed_players(connection, before)
            self.put(totals.listed_totals(connection, before), changed)
            self._last_change = last

    def put(self, batches: Iterable[Sequence[Total]], emptied: Iterable[str] = ()) -> None:
        """Replace all totals of the players in these batches. The `emptied` have no others than these."""
        known = len(self._ids)
        try:
            rows = np.concatenate(
                [np.zeros(0, _ROW), *(np.array([*map(self._row, one)], _ROW) for one in batches)]
            )
        finally:
            self._note_ids(known)
        changed = np.union1d(
            rows["player"], np.array([self._numbers[id] for id in emptied if id in self._numbers], int)
        )
        self._updates.append((changed, rows))
        if len(self._updates) > _KEPT_UPDATES:
            self._all_rows()
        for among, standings in self._standings.items():
            standings.put(changed, self._filtered(rows, among), len(self._tie_breaks))

    def page(
        self, order: Order, among: Filter, offset: int, limit: int, own: str | None = None
    ) -> LeaderboardPage:
        """Equal scores share a rank. Each entry has the `player`, but no name."""
        standings = self._standings_of(among)
        scores = standings.scores[order]
        listed = int(np.count_nonzero(scores != _UNLISTED))
        leaders = standings.leaders(order, min(offset + limit, listed), self._tie_breaks)[: offset + limit]
        ranks = 1 + np.searchsorted(scores[leaders], scores[leaders[offset:]])
        entries = self._entries(standings, order, leaders[offset:], ranks)
        if (number := self._numbers.get(own or "")) is None or scores[number] == _UNLISTED:
            return LeaderboardPage(entries, listed, None)
        rank = 1 + np.count_nonzero(scores < scores[number])
        return LeaderboardPage(
            entries, listed, self._entries(standings, order, np.array([number]), np.array([rank]))[0]
        )

    def _entries(self, standings: _Standings, order: Order, numbers: Array, ranks: Array) -> list[Json]:
        columns = {"rank": ranks.tolist(), "player": [self._ids[number] for number in numbers]}
        figures = {name: column[numbers].tolist() for name, column in standings.figures.items()}
        if order == "points":
            columns |= {name: figures[name] for name in (*_SUMS, "best_points")}
        else:
            texts, days = list(self._texts), map(date.fromordinal, figures["date"])
            columns |= {name: figures[f"fast_{name}"] for name in ("moves", "hints", "ended")}
            columns["date"] = [None if day == UNDATED else day for day in days]
            columns["against"] = [texts[number] or None for number in figures["against"]]
        return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]

    def _standings_of(self, among: Filter) -> _Standings:
        if among not in self._standings:
            standings = _Standings()
            everyone = np.arange(len(self._ids))
            standings.put(everyone, self._filtered(self._all_rows(), among), len(self._tie_breaks))
            self._standings[among] = standings
            if len(self._standings) > _KEPT_FILTERS:
                self._standings.popitem(last=False)
        self._standings.move_to_end(among)
        return self._standings[among]

    def _all_rows(self) -> Array:
        """Join the updates into one, in which each player has only their latest rows."""
        if len(self._updates) != 1:
            replaced, parts = np.zeros(len(self._ids), bool), [np.zeros(0, _ROW)]
            for changed, rows in reversed(self._updates):
                parts.append(rows[~replaced[rows["player"]]])
                replaced[changed] = True
            self._updates = [(np.flatnonzero(replaced), np.concatenate(parts))]
        return self._updates[0][1]

    def _filtered(self, rows: Array, among: Filter) -> Array:
        wanted = rows["game"] == self._texts.get(among.game, -1)
        if among.since:
            wanted &= rows["date"] >= max(among.since.toordinal(), UNDATED.toordinal() + 1)
        if among.against:
            wanted &= rows["against"] == self._texts.get(among.against, -1)
        return rows[wanted]

    def _row(self, total: Total) -> tuple[int, ...]:
        player, game, day, against, points, games, wins, best, ended, moves, fast_ended, hints, _ = total
        if (number := self._numbers.get(player)) is None:
            number = self._numbers[player] = len(self._ids)
            self._ids.append(player)
        texts = self._texts
        key = (
            number,
            texts.setdefault(game, len(texts)),
            day.toordinal(),
            texts.setdefault(against, len(texts)),
        )
        return *key, points, games, wins, best, ended, moves or 0, fast_ended or 0, hints or 0

    def _note_ids(self, known: int) -> None:
        if len(self._ids) > len(
            self._tie_breaks
        ):  # it grows in steps, so that a new player seldom copies arrays
            self._tie_breaks = np.pad(self._tie_breaks, (0, len(self._ids) * 9 // 8 - len(self._tie_breaks)))
        new = [int.from_bytes(id.encode()[:7].ljust(7)) for id in self._ids[known:]]
        self._tie_breaks[known : len(self._ids)] = new
