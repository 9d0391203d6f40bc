"""Bringing along the standings that a site's players had before it used this service."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from pipeline.database import players, totals
from pipeline.database.totals import Total
from pipeline.inputs.names import generated_name
from pipeline.inputs.standings import EarlierStanding
from pipeline.play.leaderboards import UNDATED
from pipeline.play.players import Login, admit
from pipeline.play.solo import GAME

_AT_ONCE = 5_000


class Imported(NamedTuple):
    rows: int
    new: int  # players
    changed: int  # players who were here already, and whose name or imported figures have changed


def import_standings(connection: Connection, standings: Sequence[EarlierStanding]) -> Imported:
    """A player has one undated total, which a later import replaces. So importing again adds nothing.

    A name is only given to a player who has not chosen one.
    """
    new: set[str] = set()
    names: dict[str, str] = {}
    rows: list[Total] = []
    for first in range(0, len(standings), _AT_ONCE):
        batch = {Login.of_site(one.id): one for one in standings[first : first + _AT_ONCE]}
        known = players.accounts_by_login(connection, [login.digest for login in batch])
        accounts = admit(connection, batch)
        new |= {account.id for digest, account in accounts.items() if digest not in known}
        stored = totals.totals_on(connection, [account.id for account in known.values()], UNDATED)
        for login, one in batch.items():
            account = accounts[login.digest]
            if one.name and one.name != account.name == generated_name(account.id):
                names[account.id] = one.name
            old = stored.get(account.id, Total(account.id, GAME, UNDATED, "", 0, 0, 0, 0, 0))
            figures = {"points": one.points, "games": one.games, "wins": one.wins, "fast_moves": one.fastest}
            row = old._replace(**{key: value for key, value in figures.items() if value is not None})  # type: ignore[arg-type]
            row = row._replace(fast_moves=row.fast_moves or None)
            if row != old:
                rows.append(row._replace(fast_ended=0, fast_hints=0))
    players.rename_players(connection, names)
    totals.put_totals(connection, rows)
    return Imported(len(standings), len(new), len({*names, *(row.player for row in rows)} - new))
