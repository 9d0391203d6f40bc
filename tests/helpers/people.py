"""Rows of what the service's players did, made without the service."""

from datetime import UTC, date, datetime, timedelta
from functools import cache

from pipeline.store.schemas import SOLOS
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, THERE_AND_BACK, text

FIRST_DAY = date(2027, 3, 1)


def who(player):
    return {"player_id": f"id-{player}", "player": f"Name {player}"}


def attempt(number, player, day=FIRST_DAY, extra=0, late=False):
    """It arrives `number` seconds after the first day began, and is `extra` times two moves over par."""
    moves = THERE_AND_BACK * extra + SOLUTION
    received = datetime(2027, 3, 1, tzinfo=UTC) + timedelta(seconds=number)
    row = {"date": day, "received": received, "number": number, "id": CHALLENGE.id, **who(player)}
    return row | {"moves": len(moves), "attempt": text(moves), "assisted": False, "late": late}


def solo(number, player, day=FIRST_DAY):
    game = _played()
    seats = [
        seat | {"bot": f"Name {player}"} if seat["seat"] == game["seat"] else seat for seat in game["seats"]
    ]
    return game | who(player) | {"date": day, "game_id": f"game-{number}", "seats": seats}


@cache
def _played():
    return Store(ROOT / "tests/cases/format-1").read(SOLOS).to_pylist()[0]
