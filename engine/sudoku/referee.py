"""The contest's rules: the minute, the check, the wrong stones and the score."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, Self

from engine.errors import BadInput, IllegalMove
from engine.game import Opening, Record, Seat, Turn, Turns
from engine.ranks import shared_ranks
from engine.sudoku.grid import Grid
from engine.sudoku.solver import solve

MINUTE = 60_000  # simulated milliseconds
QUICKEST_STONE = 3_000  # picking a stone up and putting it down
IDLE_ROUNDS = 10

Stones = list[tuple[int, int]]  # each a cell and a symbol


class Action(NamedTuple):
    """Time spent, and the cell and symbol of the stone that it ends in, if any."""

    milliseconds: int
    stone: tuple[int, int] | None = None


class Player(Protocol):
    """One seat in one contest. It is shown the right stones only."""

    def turn(self, grid: Grid) -> Iterable[Action]:
        """What it does, in order. The referee stops asking when the minute is over."""

    def place(self, grid: Grid, symbol: int) -> int:
        """The cell on which it tries another player's wrong stone."""


class JudgedStone(NamedTuple):
    """A stone that was checked."""

    seat: int
    cell: int
    symbol: int
    right: bool


class ContestTable:
    """A contest under way. `to_move` lays stones, or tries the `wrong_stone` if there is one."""

    def __init__(self, opening: Opening, players: int) -> None:
        if not 0 <= opening.starter < players:
            raise BadInput(f"player {opening.starter} cannot start a contest of {players}")
        self.grid = Grid.parse(opening.setup)
        solution = solve(self.grid).solution
        if solution is None or self.grid.size != 6:
            raise BadInput(f"a contest needs a 6×6 puzzle with exactly one solution, not {self.grid}")
        self.turns: list[list[JudgedStone]] = []  # each with the others' tries at its wrong stones
        self.points, self.own_moves = [0] * players, [0] * players
        self.history: list[tuple[int, Grid, int | None]] = []  # who faced which grid and wrong stone
        self.opening, self._solution = opening, solution
        self._tries: list[tuple[int, int, int]] = []  # the wrong stone's number and symbol, and who tries
        self._last_right = 0  # the round

    @property
    def to_move(self) -> int:
        if self._tries:
            return self._tries[0][2]
        return (self.opening.starter + len(self.turns)) % len(self.points)

    @property
    def wrong_stone(self) -> int | None:
        """Its symbol."""
        return self._tries[0][1] if self._tries else None

    @property
    def rounds(self) -> int:
        """Those that have begun."""
        return -(-len(self.turns) // len(self.points))

    @property
    def end_reason(self) -> str | None:
        if not self.grid.empty:
            return "solved"
        idle = len(self.turns) // len(self.points) - self._last_right
        return "stalled" if idle >= IDLE_ROUNDS and not self._tries else None

    @property
    def places(self) -> list[int]:
        return shared_ranks([-points for points in self.points])

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.turns, twin.history = [turn.copy() for turn in self.turns], self.history.copy()
        twin.points, twin.own_moves = self.points.copy(), self.own_moves.copy()
        twin._tries = self._tries.copy()
        return twin

    def legal_stones(self) -> Stones:
        """Every stone that may be laid next, right or wrong."""
        grid = self.grid
        in_box = [symbol for symbol in range(1, grid.size + 1) if grid.cells.count(symbol) < grid.size]
        symbols = [self.wrong_stone] if self.wrong_stone else in_box
        return [(cell, symbol) for cell in grid.empty for symbol in symbols]

    def check(self, stones: Stones) -> None:
        """Raise `IllegalMove` unless these stones may be laid now. Whether they are right stays hidden."""
        if self.end_reason:
            raise IllegalMove("the contest is over")
        grid = self.grid
        for stone in stones:
            _check_stone(grid, *stone)
            grid = grid.with_stone(*stone)
        if (symbol := self.wrong_stone) and [laid for _, laid in stones] not in ([], [symbol]):
            raise IllegalMove(f"this is a try at a wrong stone: lay one stone with symbol {symbol}, or none")

    def play(self, stones: Stones) -> None:
        """Lay a minute's stones, or make the one try, which a player may do without."""
        self.check(stones)
        self.history.append((self.to_move, self.grid, self.wrong_stone))
        if self._tries:
            self._try(stones)
            return
        seat = self.to_move
        self.turns.append([])
        self.own_moves[seat] += bool(stones)
        wrong = [symbol for cell, symbol in stones if not self._judge(seat, cell, symbol)]
        others = _in_turn_order(seat, len(self.points))[1:]
        self._tries = [(number, symbol, other) for number, symbol in enumerate(wrong) for other in others]

    def record(self, stopped: str | None = None, seconds: Sequence[float] | None = None) -> Record:
        """The finished contest. `stopped` is the end reason of one that was given up before its end."""
        end_reason, empty = stopped or self.end_reason, len(self.grid.empty)
        assert end_reason
        figures = zip(
            self.places, self.points, self.own_moves, seconds or [0.0] * len(self.points), strict=True
        )
        seats = tuple(
            Seat(place, points, empty, moves, cpu_seconds=cpu) for place, points, moves, cpu in figures
        )
        turns = [[number for stone in turn for number in stone[:3]] for turn in self.turns]
        return Record(self.opening, Turns.of(turns), self.rounds, end_reason, seats)

    def _try(self, stones: Stones) -> None:
        number, _, seat = self._tries.pop(0)
        if stones and self._judge(seat, *stones[0]):
            self._tries = [later for later in self._tries if later[0] != number]

    def _judge(self, seat: int, cell: int, symbol: int) -> bool:
        right = self._solution.cells[cell] == symbol
        self.turns[-1].append(JudgedStone(seat, cell, symbol, right))
        if right:
            self.grid = self.grid.with_stone(cell, symbol)
            self.points[seat] += 1
            self._last_right = self.rounds
        return right


def referee(opening: Opening, players: Sequence[Player], cpu: Callable[[], float] = lambda: 0.0) -> Record:
    """Play a whole contest. The clock `cpu` measures what each player's turns cost, and decides nothing."""
    table, seconds = ContestTable(opening, len(players)), [0.0] * len(players)
    while not table.end_reason:
        seat, began = table.to_move, cpu()
        table.play(decide(players[seat], table.grid, table.wrong_stone))
        seconds[seat] += cpu() - began
    return table.record(seconds=seconds)


def decide(player: Player, grid: Grid, wrong_stone: int | None) -> Stones:
    """What a simulated player lays in its turn, or in its try at a wrong stone."""
    return [(player.place(grid, wrong_stone), wrong_stone)] if wrong_stone else _minute(player, grid)


def turns_of(record: Record) -> list[Turn]:
    order = _in_turn_order(record.opening.starter, players := len(record.seats))
    return [
        Turn(n // players + 1, order[n % players], move) for n, move in enumerate(record.turns.unpacked())
    ]


def _minute(player: Player, grid: Grid) -> Stones:
    """The stones that a simulated player lays before its minute is over."""
    clock, stones = 0, []
    for milliseconds, stone in player.turn(grid):
        clock += max(milliseconds, QUICKEST_STONE)
        if clock > MINUTE:
            break
        if stone:
            stones.append(stone)
    return stones


def _in_turn_order(first: int, players: int) -> list[int]:
    return [(first + later) % players for later in range(players)]


def _check_stone(grid: Grid, cell: int, symbol: int) -> None:
    if not 0 <= cell < len(grid.cells) or grid.cells[cell]:
        raise IllegalMove(f"cell {cell} is not an empty cell")
    # The box holds just enough stones, so a wrong one always has a right cell left.
    if not 1 <= symbol <= grid.size or grid.cells.count(symbol) == grid.size:
        raise IllegalMove(f"no stone with symbol {symbol} is left")
