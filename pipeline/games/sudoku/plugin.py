"""Sudoku Junior, as the registry has it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from engine.errors import BadInput
from engine.game import Game, Opening, Record
from engine.sudoku.grid import Grid
from pipeline.games.plugin import Daily, Json, Page, Plugin
from pipeline.games.state import GameState
from pipeline.games.sudoku.daily import add_sudokus, easiest_first, sudoku_faults, sudoku_seed
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.inputs.rules import rule_set
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.store import Row, Writer

if TYPE_CHECKING:
    from pipeline.games.replay import Replay
    from pipeline.runtime.executor import Executor


class SudokuDaily(Daily):
    table = SUDOKUS

    def add(
        self, writer: Writer, executor: "Executor", days: Sequence[date], secret: str, settings: Settings
    ) -> None:
        add_sudokus(writer, days, secret)

    def seed(self, secret: str, key: Row) -> int:
        return sudoku_seed(secret, key["date"], key["size"], key["level"])

    def faults(self, row: Row, prove: bool) -> Iterator[str]:
        return sudoku_faults(row)

    def export(self, rows: Sequence[Row], solutions: bool) -> Json:
        keys = ["size", "level", "givens"] + ["solution"] * solutions
        return {"sudokus": [{key: row[key] for key in keys} for row in sorted(rows, key=easiest_first)]}

    def page(self, reader: Reader, today: date, centre: date) -> Page:
        from pipeline.games.sudoku.page import sudokus_page

        return sudokus_page(reader, today, centre)


class SudokuPlugin(Plugin):
    daily = SudokuDaily()
    end_reasons: Mapping[str, str] = {
        "solved": "the grid is solved",
        "stalled": "ten rounds passed without a right stone",
        "abandoned": "all players have left",
    }

    def game(self, options: Mapping[str, Any]) -> Game:
        from engine.sudoku.contest import Contest

        return rule_set(Contest, options, seats="players")

    def state(self, game: Game, opening: Opening) -> GameState:
        from pipeline.games.sudoku.state import ContestState

        return ContestState(opening, game.seats)

    def stand_in(self, game: Game) -> str:
        return "medium"

    def opening(self, game: Game, text: str) -> Opening:
        from engine.sudoku.contest import SIZE
        from engine.sudoku.solver import solve

        if (givens := Grid.parse(text)).size != SIZE or not givens.empty or not solve(givens).solution:
            raise BadInput(f"a contest needs a {SIZE}×{SIZE} puzzle with exactly one solution")
        return Opening(0, str(givens))

    def replay(self, game: Game, record: Record, names: Sequence[str]) -> "Replay":
        from pipeline.games.sudoku.replay import ContestReplay

        return ContestReplay(Grid.parse(record.opening.setup), game.turns(record))


PLUGIN = SudokuPlugin()
