"""Showing a stored game: all at once, or a turn at a time."""

from collections.abc import Sequence

from rich.text import Text

from engine.speedfrog.position import Position
from engine.sudoku.grid import Grid
from pipeline.cli.output import print_table
from pipeline.cli.terminal import board
from pipeline.cli.terminal.prompt import ask
from pipeline.replays import END_REASONS, final_points, grid_turns, pond_turns, remarks, rules_of
from pipeline.store.store import Row
from pipeline.sudoku.drawing import grid_text


class _PondFilm:
    """`lines` tell each turn. `picture(n)` is the board after `n` of them."""

    def __init__(self, game: Row, names: list[str]) -> None:
        self._rules, self._turns, self._names = rules_of(game), pond_turns(game), names
        self.lines = [(turn.round, turn.seat, board.described(turn.move)) for turn in self._turns]

    def picture(self, turn: int) -> Text:
        position = self._turns[turn - 1].after if turn else Position.start(self._rules)
        marks = board.left_marks([self._turns[turn - 1].move] if turn else []) | board.game_marks(position)
        return board.draw(marks, board.clan_notes(position, self._names))


class _GridFilm:
    def __init__(self, game: Row, seats: Sequence[Row]) -> None:
        turns = grid_turns(game, seats)
        self._grids = [grid := Grid.parse(game["setup"]), *(turn.after for turn in turns)]
        self.lines = []
        for turn in turns:
            told = [
                f"{board.LETTERS[stone.seat]} tries " * (stone.seat != turn.seat) + stone.told(grid)
                for stone in turn.stones
            ]
            self.lines.append((turn.round, turn.seat, "; ".join(told) or "no stone"))

    def picture(self, turn: int) -> Text:
        return Text(grid_text(self._grids[turn]))


class Replay:
    def __init__(self, game: Row, seats: Sequence[Row]) -> None:
        self._game, self._seats = game, seats
        names = [seat["bot"] for seat in seats]
        self._film = _GridFilm(game, seats) if game["game"] == "sudoku" else _PondFilm(game, names)
        self.turns = len(self._film.lines)

    def show_all(self) -> None:
        self._show_title()
        board.show(*map(self._line, range(1, self.turns + 1)), "", self._film.picture(self.turns))
        show_result(self._game, self._seats)

    def show_turn(self, turn: int) -> None:
        board.show("", self._film.picture(turn), self._line(turn) if turn else "The start")
        if turn == self.turns:
            show_result(self._game, self._seats)

    def step(self, turn: int) -> None:
        self._show_title()
        self.show_turn(turn)
        prompt = "Enter: next, b: back, a turn's number, e: end, q: quit > "
        while (line := ask(f"[{turn}/{self.turns}] {prompt}")) not in (None, "q", "quit"):
            if line == "" and turn == self.turns:
                return
            keys = {"": turn + 1, "n": turn + 1, "b": turn - 1, "e": self.turns}
            keys |= {str(number): number for number in range(self.turns + 1)}
            if line in keys:
                self.show_turn(turn := max(0, min(keys[line], self.turns)))

    def _show_title(self) -> None:
        board.show(f"{self._game['match_id']}: {self._game['pool']}")

    def _line(self, turn: int) -> Text:
        round, seat, told = self._film.lines[turn - 1]
        return Text.assemble(f"Turn {turn:>3}, round {round:>3} ", board.badge(seat), f" {told}")


def show_result(game: Row, seats: Sequence[Row]) -> None:
    """The closing table."""
    reason = game["end_reason"]
    board.show("", f"End after {board.plural(game['rounds'], 'round')}: {END_REASONS[reason]} ({reason}).")
    rows = [
        [
            seat["place"],
            board.LETTERS[seat["seat"]],
            seat["bot"],
            final_points(game, seat),
            seat["own_moves"],
            seat["remaining"],
            remarks(game, seat),
        ]
        for seat in sorted(seats, key=lambda seat: seat["place"])
    ]
    print_table(["place", "seat", "player", "points", "moves", "remaining", ""], rows)
