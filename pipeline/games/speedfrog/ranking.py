"""The day's list: each player's best attempt, fewest moves first."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from engine.errors import BadInput
from engine.ranks import shared_ranks
from engine.speedfrog.puzzle.attempts import Attempt, check
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.inputs.csv_file import read_rows
from pipeline.inputs.names import MAX_NAME, check_name, normal_form
from pipeline.inputs.text import file_name

# These keep a file's list within 1 GB of memory.
MAX_ROWS = 2_000_000
MAX_LETTERS = 40_000_000


class Entry(NamedTuple):
    rank: int  # equal counts share the better one
    player: str
    moves: int
    beat_computer: bool
    reached_par: bool


class Rejection(NamedTuple):
    row: int  # the line in a file, or the attempt's number from 1
    player: str
    reason: str


class Ranking(NamedTuple):
    entries: list[Entry]  # by rank, then by name
    rejected: list[Rejection]


def rank_attempts(challenge: Challenge, attempts: Iterable[tuple[str, Attempt]]) -> Ranking:
    rejected: list[Rejection] = []
    scores = _Scores(challenge, rejected.append)
    for number, (player, attempt) in enumerate(attempts, start=1):
        scores.add(number, player, attempt)
    return Ranking(scores.entries(), rejected)


def rank_file(challenge: Challenge, file: str | Path, reject: Callable[[Rejection], None]) -> list[Entry]:
    """The list from a CSV with the columns `player` and `moves`. Rejected rows are not kept."""
    scores = _Scores(challenge, reject)
    for line, cells, flaw in read_rows(file, ["player", "moves"], MAX_ROWS):
        if flaw:
            scores.reject(line, cells["player"], flaw)
        else:
            scores.add(line, cells["player"], cells["moves"])
        if scores.letters > MAX_LETTERS:
            raise BadInput(
                f"{file_name(file)}: the players' names exceed the limit of {MAX_LETTERS:,} letters"
            )
    return scores.entries()


class _Scores:
    def __init__(self, challenge: Challenge, reject: Callable[[Rejection], None]) -> None:
        self._challenge = challenge
        self._reject = reject
        self._best: dict[str, int] = {}
        self._honours: dict[int, tuple[bool, bool]] = {}  # by the number of moves
        self.letters = 0  # in the names that are kept

    def add(self, row: int, player: str, attempt: Attempt) -> None:
        try:
            name = _name(player)
            verdict = check(self._challenge, attempt)
        except BadInput as error:
            self.reject(row, player, str(error))
            return
        if verdict.shortfall:
            self.reject(row, name, verdict.shortfall)
            return
        self.letters += len(name) * (name not in self._best)
        self._best[name] = min(verdict.moves, self._best.get(name, verdict.moves))
        self._honours[verdict.moves] = verdict.beat_computer, verdict.reached_par

    def reject(self, row: int, player: object, reason: str) -> None:
        self._reject(Rejection(row, str(player)[:MAX_NAME], reason))

    def entries(self) -> list[Entry]:
        players = sorted(self._best)
        for key in (str.casefold, self._best.__getitem__):  # one key at a time takes less memory
            players.sort(key=key)
        counts = [self._best[player] for player in players]
        return [
            Entry(rank, player, moves, *self._honours[moves])
            for rank, player, moves in zip(shared_ranks(counts), players, counts, strict=True)
        ]


def _name(player: object) -> str:
    if not isinstance(player, str):
        raise BadInput(f"a player's name is text, not {repr(player)[:40]}")
    if not (name := normal_form(player)):
        raise BadInput("the player has no name")
    return check_name("player", name)
