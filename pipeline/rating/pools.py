"""Ratings and statistics of the stored games. Each rule set is a pool of its own."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pipeline.rating.advantage import Advantage, advantage
from pipeline.rating.contradictions import Contradiction, contradictions
from pipeline.rating.fit import DEFAULT_PRIOR, Duel, Results, cross_table, fit
from pipeline.store.games import readable_volumes, volumes
from pipeline.store.reader import Reader
from pipeline.store.schemas import RATINGS, TOURNAMENTS
from pipeline.store.store import Store, Writer

_MATCH_COLUMNS = ["match_id", "tournament", "game", "pool", "opening", "starter", "end_reason"]
_SEAT_COLUMNS = ["match_id", "seat", "side", "bot", "identity", "place"]
_SEAT_COLUMNS += ["own_moves", "blocked", "fault", "late_moves", "cpu_seconds"]

log = logging.getLogger(__name__)


class Standing(NamedTuple):
    """A bot in a pool."""

    bot: str
    identity: str
    elo: float
    elo_low: float
    elo_high: float
    games: int
    group: int  # bots of different groups cannot be compared
    bound: str | None = None  # "lower" or "upper" if the games give only that
    los: float | None = None  # the chance that it is stronger than the next of its group
    cpu_ms_per_move: float | None = None
    faults: int = 0
    late_moves: int = 0

    def interval(self, written: Callable[[float], str]) -> str:
        """In words, and only as far as the games tell it."""
        if self.group:
            return "never met the anchor"
        low, high = written(self.elo_low), written(self.elo_high)
        return {"lower": f"at least {low}", "upper": f"at most {high}", None: f"{low} to {high}"}[self.bound]


@dataclass(frozen=True)
class Pool:
    """A score is the share of rivals that were beaten, with a tie as half: 0.5 is fair."""

    name: str
    games: int
    anchor: str  # an identity
    standings: list[Standing]  # best first
    duels: dict[tuple[str, str], Duel]  # by identities
    game: str = ""  # empty for results from a file
    contradictions: list[Contradiction] = field(default_factory=list)
    seats: list[Advantage] = field(default_factory=list)  # by side
    starter: Advantage | None = None
    end_reasons: dict[str, int] = field(default_factory=dict)
    blocked_games: int = 0  # in which a clan was left too few goal pads
    faults: dict[tuple[str, str], int] = field(default_factory=dict)  # by identity and kind
    names: dict[str, set[str]] = field(default_factory=dict)  # by identity: all that it has played under

    @property
    def labels(self) -> dict[str, str]:
        return labels_of({row.identity: row.bot for row in self.standings})

    def rated_as_in(self, whole: "Pool") -> "Pool":
        """Its own games, counts and names, with the ratings of a pool that has more games."""
        own = {row.identity: row for row in self.standings}
        counted = ("bot", "games", "cpu_ms_per_move", "faults", "late_moves")
        rows = [
            row._replace(**{name: getattr(own[row.identity], name) for name in counted})
            for row in whole.standings
            if row.identity in own
        ]
        return replace(self, standings=rows, anchor=whole.anchor)


def labels_of(names: Mapping[str, str]) -> dict[str, str]:
    """What to call each identity: its bot's name, unless several have had that name."""
    uses = Counter(names.values())
    return {identity: name if uses[name] == 1 else identity for identity, name in names.items()}


def usual_name(typed: Collection[str]) -> str:
    """Of the names that one identity was given."""
    return min(typed, key=lambda name: (len(name), name.swapcase()))


def rate_results(name: str, results: Results, anchor: str, prior: float | None = None) -> Pool:
    """Where `anchor` has not played, the first bot by name is the anchor."""
    alike = [bot for bot in results.bots if bot.lower() == anchor.lower()]
    zero = anchor if anchor in alike else min(alike, default=None)
    ratings = fit(results, zero, DEFAULT_PRIOR if prior is None else prior)
    rows = []
    for rank, rating in enumerate(ratings.ratings, start=1):
        below = next((other for other in ratings.ratings[rank:] if other.group == rating.group), None)
        los = ratings.los(rating.bot, below.bot) if below else None
        rows.append(Standing(rating.bot, *rating, los=los))
    duels = cross_table(results)
    odd = contradictions({row.bot: row.elo for row in rows}, duels, results.places.shape[1])
    return Pool(name, len(results.places), ratings.anchor, rows, duels, contradictions=odd)


def rate_pools(
    store: Store,
    anchor: str,
    prior: float | None = None,
    *,
    pools: Collection[str] | None = None,
    tournament: str | None = None,
    since: date = date.min,
    until: date = date.max,
    reader: Reader | None = None,
) -> list[Pool]:
    """Rate every pool, or those named, by the tournaments that began from one date to another.

    `anchor` is a name or an identity. Damaged files are passed over, and noted in `reader` or else logged.
    """
    notes = reader or Reader(store)
    begun = notes.read(TOURNAMENTS, ["date", "tournament", "seed"]).to_pylist()
    leave_out = [row["tournament"] for row in begun if not since <= row["date"] <= until]
    seeds = {row["tournament"]: row["seed"] for row in begun}
    tallies: dict[str, _Tally] = {}
    for matches, seats in readable_volumes(notes, volumes(store), _MATCH_COLUMNS, _SEAT_COLUMNS):
        seats = seats.append_column("game", pc.index_in(seats["match_id"], matches["match_id"]))
        games, players = (rows.drop_columns("match_id").to_pandas() for rows in (matches, seats))
        if tournament is not None:
            games = games[games["tournament"] == tournament]
        for pool, own in games[~games["tournament"].isin(leave_out)].groupby("pool"):
            if pools is None or pool in pools:
                tally = tallies.setdefault(pool, _Tally(own["game"].iloc[0], seeds))
                tally.add(own, players[players["game"].isin(own.index)])
    stored = notes.read(RATINGS, ["pool", "anchor"])
    for note in () if reader else notes.damage:
        log.warning("Left out of the ratings: %s", note)
    former = dict(zip(stored["pool"].to_pylist(), stored["anchor"].to_pylist(), strict=True))
    return [
        tally.rated(pool, tally.anchor(anchor, former.get(pool)), prior)
        for pool, tally in sorted(tallies.items())
    ]


def store_ratings(writer: Writer, pools: Collection[Pool], day: date) -> None:
    rows = [
        standing._asdict() | {"date": day, "pool": pool.name, "anchor": pool.anchor}
        for pool in pools
        for standing in pool.standings
    ]
    writer.replace(RATINGS, rows, by=["date", "pool"])


class _Tally:
    """One pool's games, boiled down to a few bytes each."""

    def __init__(self, game: str, seeds: Mapping[str, int]) -> None:
        self.game, self.seeds = game, seeds  # by tournament
        self.identities: dict[str, int] = {}
        self.sources: dict[str, int] = {}  # of openings
        self.names: dict[str, set[str]] = {}  # by identity, as they were typed
        self.columns: list[tuple[Any, ...]] = []
        self.end_reasons: Counter[str] = Counter()
        self.faults: Counter[tuple[str, str]] = Counter()
        self.seconds: Counter[str] = Counter()
        self.moves: Counter[str] = Counter()
        self.late_moves: Counter[str] = Counter()
        self.blocked = 0

    def add(self, games: pd.DataFrame, seats: pd.DataFrame) -> None:
        """Both are sorted by game, as in the files."""
        sides = seats[seats["seat"] == seats["side"]]  # a pair is one entrant
        entrants = _numbered(sides["identity"], self.identities).astype(np.int32).reshape(len(games), -1)
        places = sides["place"].to_numpy(np.int8).reshape(entrants.shape)
        # Tests share a seed, and so their openings.
        seeds = {name: str(self.seeds.get(name, name)) for name in games["tournament"].unique()}
        sources = _numbered(games["tournament"].map(seeds), self.sources)
        samples = sources << 32 | games["opening"].to_numpy(np.int64)
        self.columns.append((entrants, places, samples, games["starter"].to_numpy(np.int8) % places.shape[1]))
        by_bot = seats.groupby("identity")
        for identity, names in by_bot["bot"].unique().items():
            self.names.setdefault(identity, set()).update(names)
        self.seconds.update(by_bot["cpu_seconds"].sum().to_dict())
        self.moves.update(by_bot["own_moves"].sum().to_dict())
        self.late_moves.update(by_bot["late_moves"].sum().astype(int).to_dict())
        self.faults.update(seats.groupby(["identity", "fault"]).size().to_dict())
        self.end_reasons.update(games["end_reason"].value_counts().to_dict())
        self.blocked += seats["game"][seats["blocked"]].nunique()

    def anchor(self, wanted: str, former: str | None) -> str:
        """The identity that `wanted` names. Of several, or of none, the former anchor is preferred."""
        known = {bot: {name.lower() for name in (bot, *names)} for bot, names in self.names.items()}
        fitting = (
            [bot for bot, names in known.items() if wanted.lower() in names]
            or [bot for bot in known if bot.partition("@")[0] == wanted.lower()]
            or list(known)
        )
        return former if former and former in fitting else min(fitting)

    def rated(self, pool: str, anchor: str, prior: float | None) -> Pool:
        entrants, places, samples, starters = map(np.concatenate, zip(*self.columns, strict=True))
        results = Results(list(self.identities), entrants, places, samples)
        plain = rate_results(pool, results, anchor, prior)
        rows = [
            row._replace(
                bot=usual_name(self.names[row.identity]),
                cpu_ms_per_move=round(
                    1000 * self.seconds[row.identity] / max(self.moves[row.identity], 1), 4
                ),
                faults=sum(count for (bot, _), count in self.faults.items() if bot == row.identity),
                late_moves=self.late_moves[row.identity],
            )
            for row in plain.standings
        ]
        elo_of = {row.identity: row.elo for row in rows}
        elos = np.array([elo_of[identity] for identity in self.identities])
        return replace(
            plain,
            standings=rows,
            game=self.game,
            names=self.names,
            seats=[advantage(results, elos, np.full(len(places), side)) for side in range(places.shape[1])],
            starter=advantage(results, elos, starters),
            end_reasons=dict(sorted(self.end_reasons.items())),
            blocked_games=self.blocked,
            faults=dict(sorted(self.faults.items())),
        )


def _numbered(column: pd.Series, numbers: dict[str, int]) -> Any:
    codes, values = column.factorize()
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)[codes]
