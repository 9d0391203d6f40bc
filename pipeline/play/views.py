"""What a player or a watcher sees of a shared room. Neither the seed nor a player's id is among it."""

from collections.abc import Mapping
from typing import Any

from pipeline.database.players import Account
from pipeline.games.state import Json
from pipeline.inputs.names import generated_name
from pipeline.play.room import Room, RoomSettings
from pipeline.play.storage import summary


def room_view(room: Room, asker: Account | None, now: int) -> Json:
    keys = _keys(room.id, room.settings, room.state, room.version, summary(room), room.players, asker)
    may_move = room.to_move is not None and room.to_move == keys["seat"] and not room.bot_name(room.to_move)
    board = room.board.view(may_move) if room.identities else room.board.waiting_view()
    return (
        keys
        | board
        | clock_keys(room, now)
        | {"moves": room.moves, "laid": room.laid, "rematch": room.rematch}
    )


def listed_room(row: Any, players: Mapping[int, Account], asker: Account | None) -> Json:
    """The keys that need no replay, from the room's row in the database."""
    return _keys(row.id, RoomSettings(**row.settings), row.state, row.version, row.summary, players, asker)


def clock_keys(room: Room, now: int) -> Json:
    """`starts_in` counts down until the frogs have landed, and only then does `seconds_left`."""
    if room.deadline is None or room.since is None:
        return {"starts_in": 0, "seconds_left": None}
    whole = 1000 * (room.settings.thinking_time or 0)
    left = min(max(room.since + whole - now, 0), whole)
    return {"starts_in": max(room.since - now, 0) / 1000, "seconds_left": left / 1000}


def _keys(
    id: str,
    settings: RoomSettings,
    state: str,
    version: int,
    facts: Json,
    players: Mapping[int, Account],
    asker: Account | None,
) -> Json:
    def name(number: int, seat: Json) -> str | None:
        if (player := players.get(number)) is None:
            return None if seat["away"] else seat["bot"]
        return generated_name(player.id) if player.hidden and settings.strangers else player.name

    return {key: facts[key] for key in ("host", "to_move", "turn", "round", "outcome")} | {
        "id": id,
        "game": settings.game,
        "rules": settings.rules,
        "thinking_time": settings.thinking_time,
        "tempo": settings.tempo,
        "public": settings.public,
        "state": state,
        "version": version,
        "seats": [seat | {"name": name(number, seat)} for number, seat in enumerate(facts["seats"])],
        "seat": next((seat for seat, player in players.items() if asker and player.id == asker.id), None),
    }
