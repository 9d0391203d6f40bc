"""Speedfrog, as the registry has it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from engine.game import Game, Opening, Record
from engine.speedfrog.rules import MAX_ROUNDS
from pipeline.games.plugin import Daily, Json, Page, Plugin, RowCheck
from pipeline.games.speedfrog.daily import day_seed, generate_puzzles, table_of
from pipeline.games.speedfrog.edits import restore_edits
from pipeline.games.speedfrog.export import board, puzzle_keys
from pipeline.games.speedfrog.results import attempt_faults
from pipeline.games.speedfrog.rules import speedfrog_rules
from pipeline.games.speedfrog.tables import ATTEMPTS, BANK, EDITS, PUZZLES, TRACKS
from pipeline.games.state import GameState
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.schemas import Table
from pipeline.store.store import Row, Writer

if TYPE_CHECKING:
    from engine.speedfrog.analysis.review import Review
    from pipeline.games.replay import Replay
    from pipeline.runtime.executor import Executor


class SpeedfrogDaily(Daily):
    def __init__(self, track: str | None = None) -> None:
        self._track, self.table, self.required = track, table_of(track), track is None

    @property
    def name(self) -> str:
        return self.table.name if self._track is None else f"puzzles of the track {self._track}"

    def track(self, name: str | None) -> "SpeedfrogDaily":
        return SpeedfrogDaily(name)

    def owns(self, row: Row) -> bool:
        return row.get("track") == self._track

    def restore(self, writer: Writer, days: Sequence[date]) -> None:
        restore_edits(writer, days, self._track)

    def warm_up(self, settings: Settings) -> None:
        from engine.speedfrog.puzzle.generate import generator

        generator.warm_up()

    def add(
        self, writer: Writer, executor: "Executor", days: Sequence[date], secret: str, settings: Settings
    ) -> None:
        seeds = {day: day_seed(secret, day, self._track) for day in days}
        recipe = settings.recipe(self._track)
        generate_puzzles(executor, seeds, recipe, self._track, lambda row: writer.add(self.table, [row]))

    def seed(self, secret: str, key: Row) -> int:
        return day_seed(secret, key["date"], self._track)

    def faults(self, row: Row, prove: bool) -> Iterator[str]:
        from pipeline.games.speedfrog.checks import puzzle_faults

        return puzzle_faults(row, prove)

    def export(self, rows: Sequence[Row], solutions: bool) -> Json:
        return puzzle_keys(rows[0], solutions) if rows else {}

    def export_files(self) -> Mapping[str, Json]:
        return {"board.json": board()}

    def page(self, reader: Reader, today: date, centre: date) -> Page:
        from pipeline.games.speedfrog.calendar import calendar_page

        return calendar_page(reader, today, centre)


class SpeedfrogPlugin(Plugin):
    daily: SpeedfrogDaily = SpeedfrogDaily()
    can_block = has_reviews = True
    end_reasons: Mapping[str, str] = {
        "finished": "the places are decided",
        "first_winner": "the first winner is home",
        "round_limit": f"round {MAX_ROUNDS} is over, so remaining distance decides",
        "no_moves": "nobody can move",
        "forfeit": "a bot failed and forfeits",
        "resigned": "the player resigned",
        "abandoned": "all players have left",
    }

    def game(self, options: Mapping[str, Any]) -> Game:
        from engine.speedfrog.game import Speedfrog

        return Speedfrog(speedfrog_rules(options))

    def state(self, game: Game, opening: Opening) -> GameState:
        from pipeline.games.speedfrog.state import FrogState

        return FrogState(speedfrog_rules(game.options), opening)

    def room_opening(self, game: Game, seed: int) -> Opening:
        """People begin at home, without the random first moves that vary the bots' games."""
        from engine.speedfrog.solo import draw_starter

        return Opening(draw_starter(speedfrog_rules(game.options), seed), "")

    def stand_in(self, game: Game) -> str:
        return "medium"

    def opening(self, game: Game, text: str) -> Opening:
        from pipeline.games.speedfrog.book import parse_opening

        return parse_opening(text, speedfrog_rules(game.options))

    def replay(self, game: Game, record: Record, names: Sequence[str]) -> "Replay":
        from pipeline.games.speedfrog.replay import PondReplay

        return PondReplay(speedfrog_rules(game.options), game.turns(record), names)

    def review(self, game: Game, record: Record, nodes: int | None = None) -> "Review":
        from engine.speedfrog.analysis.review import REVIEW_NODES, review

        return review(speedfrog_rules(game.options), record, REVIEW_NODES if nodes is None else nodes)

    def tables(self) -> Mapping[Table, RowCheck]:
        return {
            PUZZLES: self.daily.faults,
            TRACKS: self.daily.faults,
            BANK: self.daily.faults,
            EDITS: self._edit_faults,
            ATTEMPTS: attempt_faults,
        }

    def _edit_faults(self, edit: Row, prove: bool) -> Iterator[str]:
        if edit["id"] is not None:  # a day that was set may have had no puzzle
            yield from self.daily.faults(edit, prove)
        yield from (f"the replacement: {fault}" for fault in self.daily.faults(edit["replacement"], prove))


PLUGIN = SpeedfrogPlugin()
