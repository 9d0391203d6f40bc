"""A file that says where a network's training stands, so that a stopped run can go on from there."""

import logging
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from engine.intrinsics import Array
from engine.speedfrog.bots.nnue.network_file import Network, from_bytes, to_bytes
from pipeline.store.files import publish

log = logging.getLogger(__name__)


class Checkpoint(NamedTuple):
    studied: int  # the number of generations that are done
    learner: dict[str, Array]  # see `Learner.state`
    players: dict[int, Network]  # for each generation that is still to be studied, the network that plays it


def write_checkpoint(file: Path, training: int, checkpoint: Checkpoint) -> None:
    """`training` is a hash of everything that decides the result."""
    arrays = {"training": np.array(training), "studied": np.array(checkpoint.studied)}
    arrays |= {f"learner {name}": values for name, values in checkpoint.learner.items()}
    for generation, network in checkpoint.players.items():
        arrays[f"player {generation}"] = np.frombuffer(to_bytes(network), np.uint8)
    publish(file, lambda stream: np.savez(stream, allow_pickle=False, **arrays))


def read_checkpoint(file: Path, training: int) -> Checkpoint | None:
    """Returns None if there is no checkpoint of this training that can be used."""
    if not file.exists():
        return None
    try:
        with file.open("rb") as stream, np.load(stream) as archive:
            arrays = dict(archive)
        if arrays["training"] != training:
            log.warning("%s is from a run with other settings, so training starts again.", file)
            return None
        players = {int(n): from_bytes(array.tobytes()) for n, array in _of_kind("player ", arrays).items()}
        return Checkpoint(int(arrays["studied"]), _of_kind("learner ", arrays), players)
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        log.warning("%s is damaged, so training starts again.", file)
        return None


def _of_kind(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
