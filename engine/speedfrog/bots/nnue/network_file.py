"""An NNUE as it lies in memory and in a `.npy` file. `network.py` says what its numbers mean.

The names of the fields are part of the stored format.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import BadInput
from engine.speedfrog.board import PADS

NAMES = ("duel", "big", "sprint", "crowd", "crowd3", "crowd4", "crowd6", "quick", "single")
SHIPPED = Path(__file__).parent / "weights"

# The rows of weights. A *seated* network has more, as it tells all the seats of one table apart.
ROWS, SEATED_ROWS = 3 * len(PADS) + 3, 6 * len(PADS) + 3
# Hidden units: few for every move, and more for the few moves that look good. A big network has most.
ROUGH, FINE, BIG_FINE = 128, 384, 896


def rows_and_heads(seated: bool) -> tuple[int, int]:
    return (SEATED_ROWS, 6) if seated else (ROWS, 2)


def _layout(fine: int, seated: bool) -> np.dtype[Any]:
    """The layout of a file with this many fine units."""
    rows, heads = rows_and_heads(seated)
    fine_part = [("fine", "<i2", (rows, fine)), ("fine_heads", "<i2", (heads, fine))]
    rough_part = [
        ("hidden", "<i2", (rows, ROUGH)),
        ("heads", "<i2", (heads, ROUGH)),
        ("linear", "<i4", rows),
        ("head_biases", "<i4", heads),
        ("learned", "<i4"),
    ]
    return np.dtype([*fine_part, *rough_part] if fine else rough_part)


_SIZES = (0, False), (FINE, False), (BIG_FINE, False), (FINE, True)
_LAYOUTS = {_layout(*size).itemsize: _layout(*size) for size in _SIZES}
# In memory every network has room for the most units and rows, so that one compiled search serves them all.
NETWORK = np.dtype([*_layout(BIG_FINE, True).descr, ("fine_units", "<i4"), ("seated", "<i4")])
Network = np.ndarray[Any, Any]  # an array of just one such record


def aligned(dtype: np.dtype[Any], length: int) -> np.ndarray[Any, Any]:
    """An array of zeros that starts on a cache line, where vectors load fastest."""
    size = dtype.itemsize * length
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype)


def blank(fine_units: int = FINE, seated: bool = False) -> Network:
    network = aligned(NETWORK, 1)
    network["fine_units"], network["seated"] = fine_units, seated
    return network


def stored(network: Network) -> np.ndarray[Any, Any]:
    """The array that a file holds."""
    record = np.zeros(1, _layout(network["fine_units"][0], network["seated"][0]))
    for name in record.dtype.names or ():
        record[name] = network[name][tuple(map(slice, record[name].shape))]
    return record


def _loaded(record: np.ndarray[Any, Any]) -> Network:
    """A file without the fine part gets one of zeros, which changes none of its scores."""
    fine_units = BIG_FINE if record.dtype == _layout(BIG_FINE, False) else FINE
    network = blank(fine_units, seated=record.dtype == _layout(FINE, True))
    for name in record.dtype.names or ():
        network[name][tuple(map(slice, record[name].shape))] = record[name]
    return network


def to_bytes(network: Network) -> bytes:
    return stored(network).tobytes()


def from_bytes(weights: bytes) -> Network:
    return _loaded(np.frombuffer(weights, _LAYOUTS[len(weights)]))


def read(file: Path) -> Network:
    try:
        # Mapped, so that a damaged header cannot ask for any amount of memory.
        record = np.lib.format.open_memmap(file, "r")
    except OSError as error:
        raise BadInput(f"cannot read the network {file}: {error.strerror}") from None
    except Exception:  # NumPy's parser raises many kinds
        raise BadInput(f"{file} is not a network: it is damaged, or no .npy file") from None
    if record.dtype not in _LAYOUTS.values() or record.shape != (1,):
        raise BadInput(f"{file} is not a network: it holds other data")
    return _loaded(record)


def read_folder(folder: Path) -> dict[str, Network]:
    """The networks that a folder holds, by name."""
    files = {name: folder / f"{name}.npy" for name in NAMES}
    try:
        return {name: read(file) for name, file in files.items() if file.exists()}
    except OSError as error:
        raise BadInput(f"cannot read networks from {folder}: {error.strerror}") from None


@cache
def shipped(name: str) -> Network:
    """A network that comes with the package, in which it is stored compressed."""
    with np.load(SHIPPED / f"{name}.npz") as archive:
        return _loaded(archive["network"])


def digest(weights: bytes) -> str:
    return hashlib.blake2b(weights, digest_size=4).hexdigest()
