"""A stored game of any kind, ready to be shown."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from engine.game import Turn
from engine.speedfrog.scoring import UNDO_COST
from pipeline.drawing.text import plural
from pipeline.games.registry import plugin, stored_game
from pipeline.games.replay import Replay
from pipeline.games.state import ABANDONED
from pipeline.store.store import Row
from pipeline.tournament.rows import to_record

if TYPE_CHECKING:
    from engine.speedfrog.analysis.review import Review

_INFO = (("score", "+g"), ("mate", "+d"), ("depth", "d"), ("nodes", "d"))


class StoredGame(NamedTuple):
    row: Row  # of `matches`, `solos` or `rooms`
    seats: Sequence[Row]

    def replay(self) -> Replay:
        name, names = self.row["game"], [seat["bot"] for seat in self.seats]
        return plugin(name).replay(
            stored_game(name, self.row["rules"]), to_record(self.row, self.seats), names
        )

    def review(self, nodes: int | None = None) -> "Review":
        name = self.row["game"]
        return plugin(name).review(
            stored_game(name, self.row["rules"]), to_record(self.row, self.seats), nodes
        )

    def turns(self) -> list[Turn]:
        return stored_game(self.row["game"], self.row["rules"]).turns(to_record(self.row, self.seats))

    @property
    def ending(self) -> str:
        """Why it ended, in words."""
        reason = self.row["end_reason"]
        return (
            "all people had left"
            if reason == ABANDONED
            else plugin(self.row["game"]).end_reasons.get(reason, reason)
        )

    def info(self) -> dict[int, str]:
        """What the bots said of their searches, by the number of turns before each."""
        said = (info for seat in self.seats for info in seat.get("info") or ())
        return {
            info["turn"]: ", ".join(
                f"{key} {info[key]:{form}}" for key, form in _INFO if info[key] is not None
            )
            for info in said
        }

    def points(self, seat: Row) -> int:
        """The points that count. Undos cost some, and a person who was away at the end gets none."""
        if seat["seat"] == self.row.get("seat"):
            return self.row["points"]
        return seat["awarded" if "awarded" in seat else "points"]

    def remarks(self, seat: Row) -> str:
        """What explains a seat's result, if anything does."""
        notes = []
        if seat["fault"]:
            notes.append(f"{seat['fault'].replace('_', ' ')} on turn {seat['fault_turn'] + 1}")
        if seat.get("late_moves"):
            notes.append(plural(seat["late_moves"], "late move"))
        if seat.get("away"):
            notes.append("away at the end")
        if seat["blocked"]:
            notes.append("goal blocked")
        if seat["seat"] == self.row.get("seat") and self.row["undos"]:
            notes.append(f"{seat['points']} points less {UNDO_COST * self.row['undos']} for undos")
        return ", ".join(notes)
