"""The limits of one search, and the only source of its large arrays."""

import contextlib
import mmap
import weakref
from typing import Any

import numpy as np

from engine.intrinsics import Array

_SMALL = 1 << 19  # from here on an array gets a huge page, and so wastes at most three quarters of it
_HUGE_PAGE = 1 << 21


class OverBudget(Exception):
    """The search would pass the limit that the text names: "memory" or "states"."""


class MemoryBudget:
    """Counts the bytes in use and the states stored so far. A limit of None is no limit."""

    def __init__(self, max_memory: int | None = None, max_states: int | None = None) -> None:
        self.max_memory, self.max_states = max_memory, max_states
        self.memory = self.states = 0
        self.cache: dict[int, Array] = {}  # arrays that can be made again; the lowest key goes first

    @property
    def spare_memory(self) -> int | None:
        return None if self.max_memory is None else self.max_memory - self.memory

    def count(self, states: int) -> None:
        if self.max_states is not None and self.states + states > self.max_states:
            raise OverBudget("states")
        self.states += states

    def zeros(self, length: int, dtype: Any) -> Array:
        """An array whose bytes count until it and all its views are gone."""
        size = length * np.dtype(dtype).itemsize
        if size >= _SMALL:
            size = max(size, _HUGE_PAGE)
        while self.max_memory is not None and self.memory + size > self.max_memory:
            if not self.cache:
                raise OverBudget("memory")
            del self.cache[min(self.cache)]
        try:
            array = np.zeros(length, dtype) if size < _SMALL else np.frombuffer(_pages(size), dtype, length)
        except (MemoryError, OSError):
            raise OverBudget("memory") from None
        self.memory += size
        # A finalizer that held the budget would keep the arrays in its cache alive for ever.
        weakref.finalize(array, _release, weakref.ref(self), size)
        return array


def _release(owner: weakref.ref[MemoryBudget], size: int) -> None:
    if budget := owner():
        budget.memory -= size


def _pages(size: int) -> mmap.mmap:
    """Memory straight from the system: unlike the heap's, it goes back there the moment it is freed."""
    pages = mmap.mmap(-1, size + -size % _HUGE_PAGE, flags=mmap.MAP_PRIVATE)  # such a length gets aligned
    with contextlib.suppress(AttributeError, OSError):  # only some Linux kernels have huge pages
        pages.madvise(mmap.MADV_HUGEPAGE, 0, size - size % _HUGE_PAGE)
    return pages
