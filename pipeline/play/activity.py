"""How many people played on each day, and how many of them had played before."""

from datetime import timedelta

from sqlalchemy import Connection

from pipeline.database import players
from pipeline.games.state import Json


def activity_by_day(connection: Connection) -> list[Json]:
    """A player counts on a day on which they solved a daily puzzle or finished a game. No day is skipped."""
    counted = {row.date: (row.players, int(row.new)) for row in players.visits_by_day(connection)}
    if not counted:
        return []
    first, last = min(counted), max(counted)
    days = (first + timedelta(n) for n in range((last - first).days + 1))
    figures = ((day, *counted.get(day, (0, 0))) for day in days)
    return [
        {"date": day, "players": count, "new": new, "returning": count - new} for day, count, new in figures
    ]
