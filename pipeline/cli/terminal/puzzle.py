"""A puzzle at the prompt."""

from collections.abc import Mapping
from functools import cached_property

from rich.text import Text

from engine.errors import IllegalMove
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.hints import Coach
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.cli.terminal.advice import moves_needed, no_solution, review_in_words
from pipeline.cli.terminal.sitting import Commands
from pipeline.drawing import terminal
from pipeline.games.speedfrog import text_board


class PuzzleSitting:
    undo_price = ", for free"

    def __init__(self, title: str, challenge: Challenge) -> None:
        self._title, self._challenge = title, challenge
        self._start = Pond.of(challenge.puzzle)
        self.commands: Commands = {
            "review": (self.review, "what each of your moves cost, and what was better")
        }
        self.played: list[Move] = []

    @property
    def over(self) -> bool:
        return self._pond.solved

    def moves(self) -> list[Move]:
        return self._pond.moves()

    def picture(self, marks: Mapping[int, text_board.Mark]) -> Text:
        notes = [
            *text_board.puzzle_notes(self._title, self._challenge),
            "",
            f"Your moves: {len(self.played)}",
        ]
        return text_board.draw(text_board.puzzle_marks(self._pond) | dict(marks), notes)

    def play(self, move: Move) -> None:
        self.played.append(self._pond.judge(move))

    def hint(self) -> Move:
        hint = self._coach.hint(self.played)
        if not hint.move:
            raise IllegalMove(no_solution(hint))
        terminal.show(moves_needed(hint))
        return hint.move

    def review(self) -> None:
        terminal.show(review_in_words(self._coach.review(self.played)))

    def undo(self) -> None:
        if not self.played:
            raise IllegalMove("there is no move to take back")
        self.played.pop()

    @property
    def _pond(self) -> Pond:
        return self._start.after(self.played)

    @cached_property
    def _coach(self) -> Coach:
        return Coach(self._challenge.puzzle)
