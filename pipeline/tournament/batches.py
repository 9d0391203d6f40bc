"""How many games go into one task."""

from collections.abc import Iterable, Iterator
from itertools import islice

TARGET_SECONDS = 0.5  # long against a task's few milliseconds of overhead, short against a save
MAX_SIZE = 2_000


class Batcher:
    """Sizes batches by how long the last ones took. No result depends on the sizes."""

    def __init__(self, total: int, workers: int) -> None:
        self._left, self._workers = total, workers
        self._size = 1
        self._seconds_each = 0.0

    def split(self, numbers: Iterable[int]) -> Iterator[list[int]]:
        numbers = iter(numbers)
        # Batches shrink towards the end, so that all workers finish together.
        while batch := list(islice(numbers, max(1, min(self._size, self._left // (2 * self._workers))))):
            self._left -= len(batch)
            yield batch

    def took(self, count: int, seconds: float) -> None:
        # Slow to trust quick games: the next ones may be between stronger bots.
        self._seconds_each = max(seconds / count, 0.7 * self._seconds_each + 0.3 * seconds / count, 1e-6)
        self._size = max(1, min(2 * self._size, MAX_SIZE, int(TARGET_SECONDS / self._seconds_each)))
