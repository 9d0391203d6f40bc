"""A toy third game, whole in one module: take one to three pebbles, and whoever takes the last wins.

Taking three earns another turn, so only the engine can say who moved. The daily puzzle is a heap.
"""

from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from rich.text import Text

from engine.errors import IllegalMove, unknown
from engine.game import Opening, Record, Seat, Turn, Turns
from engine.rng import Rng, derive
from pipeline.games.plugin import Daily, Plugin
from pipeline.games.replay import Replay
from pipeline.games.state import GameState
from pipeline.inputs.rules import rule_set
from pipeline.store.schemas import DATE, INT, LONG, define

BOTS = {"random": "Any number", "greedy": "As many as it can"}


class Taker(NamedTuple):
    identity: str


@dataclass(frozen=True)
class Pebbles:
    players: int = 2
    name = "pebbles"
    options = property(asdict)
    pool = property(lambda self: f"pebbles {self.players} players")
    seats = sides = property(lambda self: self.players)

    def bots(self):
        return BOTS

    def bot(self, spec):
        if spec.name not in BOTS:
            raise unknown("bot", spec.name, BOTS)
        return Taker(f"{spec.name}@1")

    def warm_up(self, bots):
        pass

    def opening(self, seed, number):
        return Opening(derive(seed, number) % self.players, str(12 + number))

    def play(self, opening, players, seed):
        rng = Rng(seed)

        def take(seat, most):
            return most if players[seat].identity == "greedy@1" else 1 + rng.below(most)

        return self._referee(opening, take)[0]

    def replay(self, record):
        return self._replay(record)[0]

    def turns(self, record):
        return self._replay(record)[1]

    def _replay(self, record):
        numbers = iter(record.turns.numbers)
        return self._referee(record.opening, lambda *_: next(numbers, 0))

    def _referee(self, opening, take):
        heap = Heap(opening, self.players)
        while heap.to_move is not None:
            heap.play(heap.judge([take(heap.to_move, heap.most)], ()))
        return heap.record(), list(heap.turns)


@dataclass
class Heap(GameState):
    opening: Opening
    players: int
    turns: tuple = ()
    stopped: str | None = None
    left = property(lambda self: int(self.opening.setup) - sum(turn.move[0] for turn in self.turns))
    most = property(lambda self: min(self.left, 3))
    handed_on = property(lambda self: sum(turn.move[0] < 3 for turn in self.turns))
    round = property(lambda self: self.handed_on // self.players + 1)

    @property
    def to_move(self):
        return (
            (self.opening.starter + self.handed_on) % self.players if self.left and not self.stopped else None
        )

    def copy(self):
        return replace(self)

    def judge(self, written, laid):
        if written not in self.view(may_move=True)["legal"]:
            raise IllegalMove(f"cannot take {written} of {self.left}")
        return written

    def pass_move(self):
        return [1]

    def play(self, move):
        self.turns += (Turn(self.round, self.to_move, tuple(move)),)

    def stop(self, end_reason):
        self.stopped = end_reason

    def bot_move(self, bot, seed):
        return [self.most if bot.identity == "greedy@1" else 1 + Rng(seed + self.left).below(self.most)]

    def view(self, may_move):
        return {"position": {"heap": self.left}, "legal": [[n + 1] for n in range(self.most * may_move)]}

    def record(self):
        winner = None if self.stopped else self.turns[-1].seat
        moves = [sum(turn.seat == own for turn in self.turns) for own in range(self.players)]
        seats = tuple(
            Seat(1 + (own != winner), int(own == winner), 0, moves[own]) for own in range(self.players)
        )
        turns = Turns.of([turn.move for turn in self.turns])
        return Record(
            self.opening, turns, self.turns[-1].round if self.turns else 0, self.stopped or "empty", seats
        )


class HeapReplay(Replay):
    def __init__(self, heap, turns):
        super().__init__(turns)
        self._heap = heap

    def told(self, turn):
        return f"takes {turn.move[0]}"

    def picture(self, count):
        return Text(f"<{'o' * (self._heap - sum(turn.move[0] for turn in self.turns[:count]))}>")


class DailyHeap(Daily):
    table = define("heaps", ("date",), date=DATE, seed=LONG, heap=INT)

    def add(self, writer, executor, days, secret, settings):
        seeds = {day: self.seed(secret, {"date": day}) for day in days}
        writer.add(self.table, [{"date": day, "seed": s, "heap": 10 + s % 10} for day, s in seeds.items()])

    def seed(self, secret, key):
        return derive(secret, "pebbles", key["date"])

    def faults(self, row, prove):
        if row["heap"] != 10 + row["seed"] % 10:
            yield "the heap is not its seed's"

    def export(self, rows, solutions):
        return {"heap": rows[0]["heap"]} if rows else {}


class PebblesPlugin(Plugin):
    daily = DailyHeap()
    end_reasons = {"empty": "the last pebble is taken"}  # noqa: RUF012

    def game(self, options):
        return rule_set(Pebbles, options, seats="players")

    def state(self, game, opening):
        return Heap(opening, game.seats)

    def replay(self, game, record, names):
        return HeapReplay(int(record.opening.setup), game.turns(record))


PLUGIN = PebblesPlugin()
