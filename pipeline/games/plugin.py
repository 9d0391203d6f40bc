"""What a game tells the pipeline about itself. `registry` has one `Plugin` for each game.

A plugin is imported by every command, so its methods import what is slow to load only when they run.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.errors import BadInput
from engine.game import Game, Opening, Record
from pipeline.games.state import GameState
from pipeline.games.state import Json as Json
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.schemas import Table
from pipeline.store.store import Row, Store, Writer

if TYPE_CHECKING:
    from markupsafe import Markup

    from engine.speedfrog.analysis.review import Review
    from pipeline.games.replay import Replay
    from pipeline.runtime.executor import Executor

EXPORT_FORMAT = 1
RowCheck = Callable[[Row, bool], Iterator[str]]  # what is wrong with a row; with True, it is proven again


class Page(NamedTuple):
    """A daily puzzle's part of the report."""

    body: "Markup"
    overview: "Markup | None" = None  # for the first page


class Daily(ABC):
    """A game's puzzle of the day. Its table has a `date` and a `seed`, and names its page of the report."""

    table: Table
    required = False  # whether a store that never had this puzzle is short of it

    @property
    def name(self) -> str:
        """In messages and in `--json`."""
        return self.table.name

    def track(self, name: str) -> "Daily | None":
        """A further puzzle for each day, made from `[tracks.NAME]`, if the game has tracks."""
        return None

    def owns(self, row: Row) -> bool:
        """Whether a row of its table is its own, going by the key. Tracks share a table."""
        return True

    def days(self, store: Store | Reader, years: Sequence[int] | None = None) -> set[date]:
        keys = store.read(self.table, self.table.key, years).to_pylist()
        return {key["date"] for key in keys if self.owns(key)}

    def restore(self, writer: Writer, days: Sequence[date]) -> None:  # noqa: B027
        """Put back those of `days` that an editor chose, since the secret would give others."""

    def warm_up(self, settings: Settings) -> None:  # noqa: B027
        """Compile what `add` needs, if that takes long."""

    @abstractmethod
    def add(
        self, writer: Writer, executor: "Executor", days: Sequence[date], secret: str, settings: Settings
    ) -> None:
        """Generate these days from the secret, and store each whole."""

    @abstractmethod
    def seed(self, secret: str, key: Row) -> int:
        """The `seed` of the row with these key columns. It shows which secret a stored day came from."""

    @abstractmethod
    def faults(self, row: Row, prove: bool) -> Iterator[str]:
        """See `RowCheck`."""

    @abstractmethod
    def export(self, rows: Sequence[Row], solutions: bool) -> Json:
        """Its keys in a day's file, from that day's rows, if any. Pick them by name: no seed may slip out."""

    def export_files(self) -> Mapping[str, Json]:
        """What a site needs beside the days, by file name."""
        return {}

    def page(self, reader: Reader, today: date, centre: date) -> Page | None:
        """Its days around `centre`."""
        return None


class Plugin(ABC):
    end_reasons: Mapping[str, str]  # each in words
    daily: Daily | None = None
    can_block = False  # whether a player can be kept from finishing
    has_reviews = False

    @abstractmethod
    def game(self, options: Mapping[str, Any]) -> Game:
        """The game under the rule set that `options` name. Rules that are left out have their default."""

    @abstractmethod
    def replay(self, game: Game, record: Record, names: Sequence[str]) -> "Replay":
        """How a finished game is shown. `names` are by seat."""

    @abstractmethod
    def state(self, game: Game, opening: Opening) -> GameState:
        """The start of a game that people play in a room."""

    def review(self, game: Game, record: Record, nodes: int | None = None) -> "Review":
        """A judgement of every move of a finished game. Without `nodes`, the search takes a few seconds."""
        raise BadInput(f"a game of {game.name} cannot be reviewed")

    def room_opening(self, game: Game, seed: int) -> Opening:
        """How a game in a room begins."""
        return game.opening(seed, 0)

    def stand_in(self, game: Game) -> str:
        """The middling bot that plays for someone who is away."""
        return list(game.bots())[len(game.bots()) // 2]

    def opening(self, game: Game, text: str) -> Opening:
        """A line of an opening book, or `BadInput`."""
        raise BadInput(f"{game.name} cannot be played with a book of openings: leave out the book")

    def tables(self) -> Mapping[Table, RowCheck]:
        """The yearly tables that belong to this game, each with the check that `audit` runs on its rows."""
        return {self.daily.table: self.daily.faults} if self.daily else {}
