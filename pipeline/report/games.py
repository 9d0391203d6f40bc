"""A few games that are worth watching."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple, Self

import pandas as pd
import pyarrow.compute as pc

from pipeline.games.replay import Replay
from pipeline.games.stored import StoredGame
from pipeline.rating.pools import Pool
from pipeline.report.reviews import ChanceGraph, chance_graph
from pipeline.store.games import readable_volumes, volumes
from pipeline.store.reader import Reader
from pipeline.store.solos import terminal_games

MAX_GAMES = 12  # unless more are needed to show every pool
_VOLUMES = 2  # the last may have only just begun
_SOLOS = 2


class Pick(NamedTuple):
    why: str
    game: StoredGame
    replay: Replay
    graph: ChanceGraph | None

    @classmethod
    def of(cls, why: str, game: StoredGame) -> Self:
        return cls(why, game, game.replay(), chance_graph(game))

    def script(self) -> list[dict[str, Any]]:
        """The replay's turns, with what the review says of each."""
        turns = self.replay.script()
        return [a | b for a, b in zip(turns, self.graph.turns, strict=True)] if self.graph else turns


def pick_games(reader: Reader, pools: Sequence[Pool], played: dict[str, date]) -> list[Pick]:
    """`played` is each tournament's date."""
    games: list[tuple[str, StoredGame]] = []
    with reader.trying("The games"):
        games += _bots_games(reader, pools, played)
    # The service's players stay out of the report, where erasing them would not reach.
    games += [("Solo game", StoredGame(row, row["seats"])) for row in terminal_games(reader, _SOLOS)]
    picks = []
    for why, game in games:
        with reader.trying(f"The game {game.row['match_id']}"):
            picks.append(Pick.of(why, game))
    return picks


def _bots_games(
    reader: Reader, pools: Sequence[Pool], played: dict[str, date]
) -> Iterator[tuple[str, StoredGame]]:
    recent = list(readable_volumes(reader, _recent_volumes(reader, pools)))
    if not any(len(volume.matches) for volume in recent):
        return
    games = pd.concat(volume.matches.select(["match_id", "pool"]).to_pandas() for volume in recent)
    seats = pd.concat(volume.seats.to_pandas() for volume in recent).merge(games, on="match_id")
    for wanted, why in _picks(seats, pools, played).items():
        for volume in recent:
            game, rows = (table.filter(pc.equal(table["match_id"], wanted)).to_pylist() for table in volume)
            if game:
                yield why, StoredGame(game[0], rows)


def _recent_volumes(reader: Reader, pools: Sequence[Pool]) -> list[str]:
    """The last ones, and for each pool that is not in them, the last that has it."""
    unseen, wanted = {pool.name for pool in pools}, []
    for age, name in enumerate(reversed(volumes(reader.store))):
        if age >= _VOLUMES and not unseen:
            break
        for volume in readable_volumes(reader, [name], ["match_id", "pool"], ["match_id"]):
            if (there := set(volume.matches["pool"].unique().to_pylist())) & unseen or age < _VOLUMES:
                wanted.append(name)
            unseen -= there
    return wanted[::-1]


def _picks(seats: pd.DataFrame, pools: Sequence[Pool], played: dict[str, date]) -> dict[str, str]:
    """Each game's `match_id` with the reason to show it. Later games come first, then stronger bots."""
    elos = {(pool.name, row.identity): row.elo for pool in pools for row in pool.standings}
    seats = seats.assign(
        elo=[
            elos.get(key, 0.0) for key in zip(seats["pool"].tolist(), seats["identity"].tolist(), strict=True)
        ],
        day=seats["tournament"].map({name: day.toordinal() for name, day in played.items()}),
        failed=seats["fault"].notna(),
    )
    how = {"pool": "first", "day": "max", "elo": "sum", "failed": "any", "blocked": "any"}
    games = seats.groupby("match_id").agg(how).sort_values(["day", "elo"], ascending=False, kind="stable")
    tops = games.sort_values("failed", kind="stable").groupby("pool", sort=False).head(1)
    reasons = {
        "A fault": games[games["failed"]].head(1),
        "A blocked goal": games[games["blocked"] & ~games["failed"]].head(1),
        "Also played": games.drop_duplicates(["pool", "elo"]).groupby("pool").head(3),
    }
    picks = dict.fromkeys(tops.index, "Top table")
    for why, rows in reasons.items():
        for match_id in rows.index:
            if len(picks) < max(MAX_GAMES - _SOLOS, len(tops) + 2):
                picks.setdefault(match_id, why)
    return picks
