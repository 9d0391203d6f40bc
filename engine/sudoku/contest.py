"""The contest, as a tournament sees it."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from time import thread_time
from typing import Any

from engine.errors import BadInput, IllegalMove
from engine.game import BotSpec, Opening, Record, Turn
from engine.rng import Rng, derive
from engine.sudoku.bots import MODELS, Model, Simulated, model
from engine.sudoku.generator import generate
from engine.sudoku.grid import Grid, check_kind
from engine.sudoku.referee import Action, referee, turns_of

SIZE = 6


@dataclass(frozen=True)
class Contest:
    """An opening's `setup` is the puzzle's givens."""

    players: int = 2
    level: str = "medium"

    def __post_init__(self) -> None:
        if self.players not in (2, 3, 4):
            raise BadInput(f"a Sudoku contest has 2, 3 or 4 players, not {self.players}")
        check_kind(SIZE, self.level)

    @property
    def name(self) -> str:
        return "sudoku"

    @property
    def options(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def pool(self) -> str:
        return f"sudoku {self.players} players, {self.level}"

    @property
    def seats(self) -> int:
        return self.players

    @property
    def sides(self) -> int:
        return self.players

    def bots(self) -> Mapping[str, str]:
        return {name: about for name, (_, about) in MODELS.items()}

    def bot(self, spec: BotSpec) -> Model:
        return model(spec)

    def warm_up(self, bots: Sequence[Any]) -> None:
        opening = Opening(0, str(generate(SIZE, "hard", 0).givens))
        referee(opening, [Simulated(MODELS["strong"][0], Rng(0))])

    def opening(self, seed: int, number: int) -> Opening:
        puzzle = generate(SIZE, self.level, derive(seed, "contest", number))
        return Opening(derive(seed, "starter", number) % self.players, str(puzzle.givens))

    def play(self, opening: Opening, players: Sequence[Model], seed: int) -> Record:
        if len(players) != self.players or not all(isinstance(player, Model) for player in players):
            raise BadInput(f"this contest needs exactly {self.players} players, all built-in Sudoku bots")
        seated = [Simulated(bot, Rng(derive(seed, seat))) for seat, bot in enumerate(players)]
        return referee(opening, seated, thread_time)

    def replay(self, record: Record) -> Record:
        script = _Script(record.turns.unpacked())
        replayed = referee(record.opening, [_Scripted(script, seat) for seat in range(self.players)])
        if replayed.turns != record.turns:
            raise IllegalMove("the stored stones are not those that the contest's rules allow")
        return replayed

    def turns(self, record: Record) -> list[Turn]:
        return turns_of(record)


class _Script:
    """Stored turns, handed out stone by stone."""

    def __init__(self, turns: list[tuple[int, ...]]) -> None:
        self.turns = deque(turns)
        self.stones: deque[tuple[int, int, int]] = deque()


@dataclass
class _Scripted:
    script: _Script
    seat: int

    def turn(self, grid: Grid) -> Iterator[Action]:
        if not self.script.turns:
            raise IllegalMove("the stored turns end before the contest does")
        turn = self.script.turns.popleft()
        stones = self.script.stones = deque(zip(turn[::3], turn[1::3], turn[2::3], strict=False))
        while stones and stones[0][0] == self.seat:
            yield Action(0, stones.popleft()[1:])

    def place(self, grid: Grid, symbol: int) -> int:
        if not self.script.stones:
            raise IllegalMove(f"player {self.seat} never tries the wrong stone with symbol {symbol}")
        return self.script.stones.popleft()[1]
