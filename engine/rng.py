"""All chance comes from here, so that a seed means the same on every machine and library version."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

# SplitMix64 (Steele, Lea and Flood): a counter, scrambled. `engine.intrinsics` has its compiled twin.
STRIDE = 0x9E3779B97F4A7C15
SCRAMBLE = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
_MASK = 2**64 - 1


def derive(key: str | int, *labels: object) -> int:
    """The seed of the thing that `labels` name: a keyed hash, which tells nothing about `key`.

    It has 63 bits, to fit Parquet's int64.
    """
    parts = [str(part).encode(errors="surrogatepass") for part in (key, *labels)]
    message = b"".join(b"%d:%b" % (len(part), part) for part in parts)
    return int.from_bytes(hashlib.blake2b(message, digest_size=8).digest()) >> 1


class Rng:
    """A seeded stream of numbers."""

    def __init__(self, seed: int) -> None:
        self._state = seed

    def word(self) -> int:
        x = self._state = (self._state + STRIDE) & _MASK
        x = (x ^ x >> 30) * SCRAMBLE[0] & _MASK
        x = (x ^ x >> 27) * SCRAMBLE[1] & _MASK
        return x ^ x >> 31

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1."""
        return self.word() * limit >> 64

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for i in range(len(result) - 1, 0, -1):
            j = self.below(i + 1)
            result[i], result[j] = result[j], result[i]
        return result
