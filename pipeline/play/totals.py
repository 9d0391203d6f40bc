"""Adding a finished game to its players' totals."""

from collections.abc import Iterable
from datetime import date

from sqlalchemy import Connection

from pipeline.database import players, totals
from pipeline.database.totals import Total
from pipeline.games.state import PERSON
from pipeline.play.room import Room


def add_results(connection: Connection, room: Room, ended: int, today: date) -> None:
    """The players' rows must be locked. Someone who is away at the end has played, but wins nothing."""
    outcome, rows = room.outcome, []
    assert outcome
    for seat, player in room.players.items():
        points, won = outcome["points"][seat], outcome["places"][seat] == 1 and not room.seats[seat].away
        against = sole_rival(name for other, name in enumerate(room.identities) if other != seat)
        game = Total(player.id, room.settings.game, today, against, points, 1, int(won), points, ended)
        if outcome["fast_win"]:
            fast = {"fast_moves": outcome["own_moves"][seat], "fast_ended": ended, "fast_hints": room.hints}
            game = game._replace(**fast, fast_room=room.id)
        earlier = totals.find_total(connection, game)
        rows.append(added([earlier, game]) if earlier else game)
    players.note_visits(connection, [player.id for player in room.players.values()], today)
    totals.put_totals(connection, rows)


def added(parts: list[Total]) -> Total:
    """The total of several. Of equally fast wins, the earlier is the fastest."""
    fast = [part for part in parts if part.fast_moves]
    fastest = min(fast, key=lambda part: (part.fast_moves, part.fast_ended), default=parts[0])
    return fastest._replace(
        points=sum(part.points for part in parts),
        games=sum(part.games for part in parts),
        wins=sum(part.wins for part in parts),
        best_points=max(part.best_points for part in parts),
        ended=max(part.ended for part in parts),
    )


def sole_rival(identities: Iterable[str]) -> str:
    """The bot's name if all rivals were the same bot, and else empty. `level10` counts as `strong`."""
    names = {identity.partition("@")[0] for identity in identities}
    return names.pop() if len(names) == 1 and PERSON not in names else ""
