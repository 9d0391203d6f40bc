"""Filling the bank of practice puzzles."""

from contextlib import closing

from engine.rng import derive
from engine.speedfrog.board import mirrored
from pipeline.games.secret import check_seed, key_of
from pipeline.games.speedfrog.bank import store_puzzles
from pipeline.games.speedfrog.daily import columns_of
from pipeline.games.speedfrog.tables import BANK, EDITS, PUZZLES, TRACKS
from pipeline.jobs.work import working
from pipeline.runtime.executor import Executor
from pipeline.runtime.progress import progress
from pipeline.settings import Settings
from pipeline.store.reader import Reader
from pipeline.store.store import Row, Store, Writer

CLAIM = "the bank"
_BATCH = 10  # puzzles that are stored at a time, and so the most that a killed run has to make again

Pond = tuple[int, ...]  # the sleepers
Task = tuple[int, int, frozenset[Pond]]  # a puzzle's number, its seed, and the ponds that it must not have


def make_bank(settings: Settings, count: int) -> int:
    """Fill the bank up to `count` puzzles, and return how many of them are new."""
    check_seed(Store(settings.data), settings.seed)
    with working("puzzle bank", settings, settings.day(), CLAIM, count=count) as (writer, executor):
        return fill_bank(writer, executor, settings, count)


def fill_bank(
    writer: Writer, executor: Executor, settings: Settings, count: int, most: int | None = None
) -> int:
    """Add at most `most` of the puzzles that are missing. Each follows from the secret and its number."""
    bank = writer.read(BANK, ["number", "id"])
    stored, ids = set(bank["number"].to_pylist()), set(bank["id"].to_pylist())
    if not (numbers := [number for number in range(count) if number not in stored][:most]):
        return 0
    from engine.speedfrog.puzzle.generate import generator  # slow to load

    generator.warm_up()
    key, taken = key_of(writer, settings.seed), _ponds_of_days(writer)
    tasks = [(number, derive(key, "speedfrog", "bank", number), taken) for number in numbers]
    rows: list[Row] = []
    with (
        progress("practice puzzles", len(numbers)) as advance,
        closing(executor.map(_practice_puzzle, tasks, ordered=True)) as results,
    ):
        try:
            for task, found in zip(tasks, results, strict=True):
                rows.append(row := _unlike(ids, task, found))
                ids.add(row["id"])
                if len(rows) == _BATCH:
                    store_puzzles(writer, rows)
                    rows.clear()
                advance(1)
        finally:
            store_puzzles(writer, rows)
    return len(numbers)


def _ponds_of_days(store: Store) -> frozenset[Pond]:
    """Those that the bank might hit upon, with their mirror images. Only older or hand-made days have any."""
    from engine.speedfrog.puzzle.generate.families import is_practice_pond

    days = (Reader(store).read(table, ["sleepers"])["sleepers"] for table in (PUZZLES, TRACKS, EDITS))
    taken = [pond for ponds in days for pond in ponds.drop_null().to_pylist() if is_practice_pond(pond)]
    return frozenset(tuple(seen) for pond in taken for seen in (pond, sorted(map(mirrored, pond))))


def _unlike(ids: set[str], task: Task, row: Row) -> Row:
    """Two searches among few frogs can end at the same puzzle. The later one must then find another pond."""
    number, seed, taken = task
    while row["id"] in ids:
        taken |= {tuple(row["sleepers"])}
        row = _practice_puzzle((number, seed, taken))
    return row


def _practice_puzzle(task: Task) -> Row:
    from engine.speedfrog.puzzle.generate import generator

    number, seed, taken = task
    return {"number": number} | columns_of(generator.practice(seed, number, taken), seed)
