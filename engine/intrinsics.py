"""Machine instructions and seeded chance for kernels. None of this can be called from plain Python."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from engine.jit import inlined
from engine.rng import SCRAMBLE, STRIDE

Word = Any  # a uint64. Numba turns `word + 1` into another type, so cast every constant that meets one.
Array = np.ndarray[Any, Any]
I64 = ir.IntType(64)


def primitive(typer: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's `intrinsic`: `typer` maps argument types to a signature and a function that emits the code."""
    return intrinsic(prefer_literal=True)(typer)


@primitive
def popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@primitive
def lowest(_: Any, word: Any) -> Any:
    """The index of the lowest set bit of a word that is not zero."""
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.cttz(args[0], ir.IntType(1)(1))


@inlined
def without_lowest(word: Word) -> Word:
    return word & (word - np.uint64(1))


@inlined
def scramble(x: Word) -> Word:
    """Spread every bit of `x` over the whole word."""
    x = (x ^ x >> np.uint64(30)) * np.uint64(SCRAMBLE[0])
    x = (x ^ x >> np.uint64(27)) * np.uint64(SCRAMBLE[1])
    return x ^ x >> np.uint64(31)


@inlined
def random_word(rng: Array) -> Word:
    """The next word of `Rng`'s stream. `rng` is one uint64, at first the seed."""
    rng[0] += np.uint64(STRIDE)
    return scramble(rng[0])


@inlined
def random_below(rng: Array, limit: int) -> Any:
    """A number from 0 to `limit` - 1, for a limit far below 2**32."""
    return np.int64((random_word(rng) >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))
