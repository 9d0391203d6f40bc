"""A quick review for each of the report's replays: the graph of chances, and a mark on each poor move."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.game import Record
from engine.speedfrog.notation import format_move
from pipeline.drawing.text import percent
from pipeline.games.registry import plugin, stored_game
from pipeline.games.stored import StoredGame
from pipeline.tournament.rows import to_record

if TYPE_CHECKING:
    from engine.speedfrog.analysis.review import JudgedMove

QUICK_NODES = 40_000  # for a game. A report has dozens, and is written again after many commands
_WIDTH, _HEIGHT = 400, 90  # of the graph in games.html
_SIGNS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


class ChanceGraph(NamedTuple):
    lines: list[str]  # the points of each side's line
    marks: Sequence[tuple[float, float, str]]  # where each poor move is, and its verdict
    turns: list[dict[str, Any]]  # further keys for the turns of the replay's script


def chance_graph(game: StoredGame) -> ChanceGraph | None:
    name = game.row["game"]
    return (
        _graph(name, game.row["rules"], to_record(game.row, game.seats)) if plugin(name).has_reviews else None
    )


@lru_cache(maxsize=64)  # a test's loss may be among the recent games too
def _graph(name: str, rules: str, record: Record) -> ChanceGraph:
    game = stored_game(name, rules)
    review = plugin(name).review(game, record, QUICK_NODES)
    chances = [review.chances, *(move.chances for move in review.moves)]

    def point(turns: int, seat: int) -> tuple[float, float]:
        across = _WIDTH * turns / max(len(review.moves), 1)
        return round(across, 1), round(_HEIGHT * (1 - chances[turns][seat]), 1)

    lines = [
        " ".join("{:g},{:g}".format(*point(turns, side)) for turns in range(len(chances)))
        for side in range(game.sides)
    ]
    marks = [(*point(move.turn + 1, move.seat), move.verdict) for move in review.moves if move.verdict]
    return ChanceGraph(lines, marks, [_script_keys(move) for move in review.moves])


def _script_keys(move: "JudgedMove") -> dict[str, Any]:
    note = f"The mover's chance is {percent(move.chance)}."
    if not move.verdict:
        return {"note": note}
    better = format_move(move.better or ())
    note += f" This {move.verdict} threw away {percent(move.lost)}, and {better} was better."
    return {"note": note, "verdict": move.verdict, "sign": _SIGNS[move.verdict]}
