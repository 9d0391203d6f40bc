"""A solo game at the prompt."""

from collections.abc import Mapping

from rich.text import Text

from engine.speedfrog.notation import Move, format_move
from engine.speedfrog.replay import RESIGNED
from engine.speedfrog.rules import MAX_ROUNDS, WARNING_ROUND
from engine.speedfrog.scoring import UNDO_COST
from pipeline.cli.terminal.sitting import Commands
from pipeline.drawing.text import plural
from pipeline.games.speedfrog import text_board
from pipeline.games.speedfrog.solo import SoloGame


class SoloSitting:
    undo_price = f" and the replies, for {UNDO_COST} points"

    def __init__(self, table: SoloGame) -> None:
        self._solo, self._names = table.solo, table.names
        self.play, self.hint, self.undo = self._solo.play, self._solo.hint, self._solo.undo
        self.commands: Commands = {
            "finish": (self._solo.play_out, "have a decided game played out for you; each move is a hint"),
            "resign": (self._solo.resign, "give up, and take the last place"),
        }

    @property
    def over(self) -> bool:
        return self._solo.match.over

    def moves(self) -> list[Move]:
        return self._solo.match.position.moves()

    def picture(self, marks: Mapping[int, text_board.Mark]) -> Text:
        solo, position = self._solo, self._solo.match.position
        # A player who finishes early waits out many rounds: the last one is enough.
        replies = solo.replies[1 - position.rules.clans :]
        out = {clan: kind if kind == RESIGNED else "failed" for clan, (kind, _) in solo.faults.items()}
        notes = [*self._round(), "", *text_board.clan_notes(position, self._names, out)]
        if solo.undos:
            notes += [f"Undos: {solo.undos} (-{UNDO_COST * solo.undos} points)"]
        shown = text_board.left_marks(replies) | text_board.game_marks(position, solo.clan) | dict(marks)
        picture = text_board.draw(shown, notes, bottom=position.rules.point_of(solo.clan))
        picture += f"\nThey played: {', '.join(map(format_move, replies))}" if replies else ""
        return picture + ("\nThe game is decided. Type finish to have it played out." if solo.decided else "")

    def _round(self) -> list[Text]:
        round = self._solo.match.round
        if self.over:
            return [Text("Game over", "bold")]
        lines = [Text(f"Round {round} of {MAX_ROUNDS}", "bold")]
        if round >= WARNING_ROUND:
            lines += [Text(f"Warning: {plural(MAX_ROUNDS + 1 - round, 'round')} left", "bold red")]
        return lines
