"""What one player has done: their statistics, the days that they solved, and the export of all their data."""

from collections.abc import Collection, Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from engine.speedfrog.puzzle.puzzle import Challenge
from engine.speedfrog.puzzle.scoring import beats_computer, reaches_par
from pipeline.database import lists, players, practice, rooms, totals
from pipeline.database.players import Account
from pipeline.database.totals import Total
from pipeline.games.state import Json
from pipeline.inputs.names import generated_name
from pipeline.play.leaderboards import UNDATED
from pipeline.play.solo import GAME
from pipeline.play.totals import added


def profile(connection: Connection, player: Account, today: date, now: int) -> Json:
    """A puzzle counts once. Only an entry on its list can beat the computer or reach par."""
    attempts = lists.attempts_of(connection, player.id)
    entries = [
        (Challenge.from_id(puzzle), moves) for puzzle, moves in lists.entries_of(connection, player.id)
    ]
    own = totals.totals_of(connection, player.id)
    by_game = {
        game: _figures([row for row in own if row.game == game]) for game in {GAME, *(r.game for r in own)}
    }
    streak, best_streak = streaks({one.date for one in attempts if not one.late}, today)
    statistics = by_game.pop(GAME) | {
        "puzzles_solved": len({(one.date, one.track, one.puzzle) for one in attempts}),
        "beat_computer": sum(beats_computer(moves, day.computer_moves) for day, moves in entries),
        "reached_par": sum(reaches_par(moves, day.par) for day, moves in entries),
        "practice_solved": sum(row.moves is not None for row in practice.practice_of(connection, player.id)),
        "streak": streak,
        "best_streak": best_streak,
        "running": sum(rooms.count_running(connection, player.id, kind, now) for kind in ("solo", "shared")),
        "other_games": by_game,
    }
    return {
        "player": player.id,
        "name": player.name,
        "named": player.name != generated_name(player.id),
        "has_recovery_code": players.has_recovery(connection, player.id),
        "statistics": statistics,
    }


def streaks(days: Collection[date], today: date) -> tuple[int, int]:
    """The present and the longest run of days. Today, while it is unsolved, does not break a run."""
    runs: dict[date, int] = {}
    for day in sorted(days):
        runs[day] = runs.get(day - timedelta(1), 0) + 1
    return runs.get(today) or runs.get(today - timedelta(1), 0), max(runs.values(), default=0)


def solved_days(
    connection: Connection, player: str, track: str, puzzles: Mapping[date, str]
) -> dict[date, int]:
    """The player's fewest moves on each day. A solution of a puzzle that was replaced does not count."""
    fewest: dict[date, int] = {}
    for one in lists.attempts_of(connection, player):
        if one.track == track and puzzles.get(one.date) == one.puzzle:
            fewest[one.date] = min(one.moves, fewest.get(one.date, one.moves))
    return dict(sorted(fewest.items()))


def export(connection: Connection, player: Account, today: date, now: int) -> Json:
    """All that is stored of the player, but for the hashes of their secrets and the games' seeds."""
    return profile(connection, player, today, now) | {
        "hidden": player.hidden,
        "attempts": [
            _day(one)
            | {key: getattr(one, key) for key in ("moves", "attempt", "assisted", "late")}
            | {"received": _time(one.received)}
            for one in lists.attempts_of(connection, player.id)
        ],
        "assisted_days": [_day(one) for one in lists.assists_of(connection, player.login)],
        "practice": [
            {"id": row.puzzle, "moves": row.moves, "assisted": row.assisted, "played": _time(row.played)}
            for row in practice.practice_of(connection, player.id)
        ],
        "games": [_game(connection, row) for row in rooms.rooms_of_player(connection, player.id)],
        "totals": [_total(row) for row in totals.totals_of(connection, player.id)],
    }


def _total(row: Total) -> Json:
    day = None if row.date == UNDATED else row.date
    return {"game": row.game, "date": day, "against": row.against or None} | _figures([row])


def _figures(rows: list[Total]) -> Json:
    if not rows:
        return {"games": 0, "wins": 0, "points": 0, "best_points": None, "fastest_win": None}
    total = added(rows)
    figures = {key: getattr(total, key) for key in ("games", "wins", "points", "best_points")}
    return figures | {"fastest_win": total.fast_moves}


def _day(row: Any) -> Json:
    return {"date": row.date, "track": row.track or None, "id": row.puzzle}


def _game(connection: Connection, row: Any) -> Json:
    """It names no other player: events speak of seats only."""
    events = rooms.events_between(connection, row.id, 0, row.version)
    moves = []
    for event in events:
        if event["type"] in ("moved", "timed_out"):
            moves.append(event["move"])
        elif event["type"] == "undone":
            del moves[len(moves) - event["turns"] :]
    return {key: row.settings.get(key) for key in ("kind", "game", "rules", "names")} | {
        "id": row.id,
        "seat": row.seat,
        "begun": _time(row.created),
        "outcome": row.summary["outcome"],
        "moves": moves,
        "events": events,
    }


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
