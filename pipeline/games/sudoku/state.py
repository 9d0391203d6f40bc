"""The Sudoku contest's side of a room. A move is a list of stones, each a cell and a symbol."""

import copy
from typing import Any, Self

from engine.errors import NotationError
from engine.game import Bot, Opening, Record
from engine.rng import Rng, derive
from engine.sudoku.bots import Model, Simulated
from engine.sudoku.referee import ContestTable, Stones, decide
from pipeline.games.state import GameState, Json, RoomMove

_CHECK = {False: 2_000, True: 1_000}  # milliseconds to watch the check, at the normal and the fast tempo


class ContestState(GameState):
    grace = 2_000

    def __init__(self, opening: Opening, players: int) -> None:
        self._table = ContestTable(opening, players)
        self._stopped: str | None = None

    @property
    def to_move(self) -> int | None:
        return None if self._stopped or self._table.end_reason else self._table.to_move

    @property
    def round(self) -> int:
        return self._table.rounds

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._table = self._table.copy()
        return twin

    def judge(self, written: Any, laid: RoomMove) -> Stones:
        """Stones that were laid stay, unless the player now puts another on their cell or makes a try."""
        stones = self.judge_laid(written)
        if stones and self._table.wrong_stone:
            return stones
        cells = {cell for cell, _ in stones}
        return self.judge_laid([*(stone for stone in laid if stone[0] not in cells), *stones])

    def judge_laid(self, written: Any) -> Stones:
        if written == "pass":
            return []
        if isinstance(written, str) or any(isinstance(stone, int) for stone in written):
            raise NotationError("a move is a list of stones, each a cell and a symbol, such as [[14, 3]]")
        self._table.check(stones := [(cell, symbol) for cell, symbol in written])
        return stones

    def play(self, move: RoomMove) -> None:
        self._table.play([(cell, symbol) for cell, symbol in move])

    def stop(self, end_reason: str) -> None:
        self._stopped = end_reason

    def bot_move(self, bot: Bot, seed: int) -> Stones:
        """A bot keeps notes from turn to turn, so it first thinks through its earlier turns again."""
        assert isinstance(bot, Model)
        table = self._table
        player = Simulated(bot, Rng(derive(seed, table.to_move)))
        for seat, grid, wrong_stone in table.history:
            if seat == table.to_move:
                decide(player, grid, wrong_stone)
        return decide(player, table.grid, table.wrong_stone)

    def landing(self, move: RoomMove, fast: bool) -> int:
        return _CHECK[fast]

    def view(self, may_move: bool) -> Json:
        table, grid = self._table, self._table.grid
        starter, players = table.opening.starter, len(table.points)
        position = {
            "givens": table.opening.setup,
            "grid": str(grid),
            "stones_left": [grid.size - grid.cells.count(symbol + 1) for symbol in range(grid.size)],
            "points": table.points,
            "wrong_stone": table.wrong_stone,
            "log": [
                {"seat": (starter + number) % players, "stones": [stone._asdict() for stone in stones]}
                for number, stones in enumerate(table.turns)
            ],
        }
        return {"position": position, "legal": table.legal_stones() if may_move else []}

    def waiting_view(self) -> Json:
        """The host could solve the grid while waiting for the others."""
        return {"position": None, "legal": []}

    def record(self) -> Record:
        return self._table.record(self._stopped)
