"""The leaderboards of the stored solo games. The service's database has the same two, by the same rules."""

from collections.abc import Sequence
from datetime import date

from engine.game import BotSpec
from engine.ranks import shared_ranks
from engine.speedfrog.bots.levels import BOTS, make_bot
from pipeline.games.speedfrog.solo import is_fast_row
from pipeline.inputs.text import plain_name
from pipeline.store.schemas import SOLOS
from pipeline.store.store import Row, Store


def sole_rival(bots: Sequence[str]) -> str | None:
    """The bot that a game was against, if all at the table were the same one. `level10` is `strong`."""
    names = {make_bot(BotSpec(name)).name if name in BOTS else name for name in map(plain_name, bots)}
    return names.pop() if len(names) == 1 else None


def fastest_wins(store: Store, since: date | None = None, against: str | None = None) -> list[Row]:
    """Each player's win in the fewest own moves. Equal counts share a rank, the earlier first."""
    best: dict[object, Row] = {}
    for win in sorted(filter(is_fast_row, _games(store, since, against)), key=lambda game: game["own_moves"]):
        best.setdefault(_player(win), win)
    ranks = shared_ranks([win["own_moves"] for win in best.values()])
    return [
        {"rank": rank, "moves": win["own_moves"]}
        | {key: win[key] for key in ("player", "date", "hints", "match_id")}
        | {"against": _rivals(win)}
        for rank, win in zip(ranks, best.values(), strict=True)
    ]


def most_points(store: Store, since: date | None = None, against: str | None = None) -> list[Row]:
    """Each player's points, added up. Equal sums share a rank, and whoever finished earlier is first."""
    players: dict[object, list[Row]] = {}
    for game in _games(store, since, against):
        own = players[_player(game)] = players.pop(
            _player(game), []
        )  # to the end, for the order among equals
        own.append(game)
    rows = [
        {
            "player": games[-1]["player"],
            "points": sum(game["points"] for game in games),
            "games": len(games),
            "wins": sum(game["place"] == 1 for game in games),
            "best_points": max(game["points"] for game in games),
        }
        for games in players.values()
    ]
    rows.sort(key=lambda row: -row["points"])
    ranks = shared_ranks([-row["points"] for row in rows])
    return [{"rank": rank} | row for rank, row in zip(ranks, rows, strict=True)]


def _games(store: Store, since: date | None, against: str | None) -> list[Row]:
    """In the order in which they were stored."""
    games = store.read(SOLOS, [name for name in SOLOS.schema.names if name != "moves"]).to_pylist()
    return [
        game
        for game in games
        if game["date"] >= (since or date.min)
        and (not against or sole_rival(_rivals(game)) == sole_rival([against]))
    ]


def _player(game: Row) -> object:
    """At the terminal, a player is known by name alone."""
    return game["player_id"] or (game["player"],)


def _rivals(game: Row) -> list[str]:
    return [seat["bot"] for seat in game["seats"] if seat["seat"] != game["seat"]]
