"""The secret: the key from which all daily puzzles come when no seed is given.

A wrong one would make puzzles that can be guessed, or that another site has, and stored days never change.
So it is used only if the store knows it: by its fingerprint, or by a stored day that came from it.
"""

import logging
import secrets
from pathlib import Path

from engine.errors import BadInput
from engine.rng import derive
from pipeline.errors import RunFailed
from pipeline.games.registry import dailies, game_tables
from pipeline.inputs.text import read_text
from pipeline.store.files import publish
from pipeline.store.folders import close_to_others, held, publish_text
from pipeline.store.reader import Reader
from pipeline.store.schemas import Table
from pipeline.store.store import Row, Store, Writer

SHORTEST = 16  # characters, of a secret that is accepted in place of another
_REMEDY = "Restore the secret from a backup, or go on with a new one by `speedfrog accept secret`"

log = logging.getLogger(__name__)


def key_of(writer: Writer, seed: str | None) -> str:
    """What new puzzles come from. A seed counts only in a store that has no other secret."""
    return seed if seed and not _has_other_secret(writer, seed) else secret_of(writer)


def check_seed(store: Store, seed: str | None) -> None:
    if seed and _has_other_secret(store, seed):
        raise BadInput(
            f"the store {store.folder} has a secret, so its puzzles may not come from a seed, which could be "
            "guessed. Leave out --seed, SPEEDFROG_SEED and the setting `seed`, or use another data folder"
        )


def has_secret(store: Store) -> bool:
    """Also if the secret has been lost."""
    return store.secret_file.exists() or store.fingerprint_file.exists()


def _has_other_secret(store: Store, seed: str) -> bool:
    if (fingerprint := store.fingerprint_file).exists():
        return _read(fingerprint) != _fingerprint(seed)
    return store.secret_file.exists() and _read(store.secret_file) != seed


def secret_of(writer: Writer) -> str:
    """The store's first puzzle makes it."""
    with held(writer.folder):
        if problem := secret_problem(writer):
            raise RunFailed(problem)
        return _adopt(writer)


def accept_secret(writer: Writer) -> None:
    """Make the coming days from the secret that is there now, or from a new one if there is none."""
    file = writer.secret_file
    with held(writer.folder):
        if file.exists() and secret_problem(writer) and len(_read(file)) < SHORTEST:
            raise BadInput(f"{file} has under {SHORTEST} characters, so it can be guessed: remove it first")
        _adopt(writer)


def secret_problem(store: Store) -> str | None:
    """Why no new puzzle may come from the secret, if that is so."""
    file, fingerprint = store.secret_file, store.fingerprint_file
    used = fingerprint.exists() or any(store.expected_files(table) for table in game_tables())
    if not file.exists():
        seeded = "" if fingerprint.exists() else " If they came from a --seed, give that seed."
        return f"the secret {file} is missing, but puzzles are stored.{seeded} {_REMEDY}" if used else None
    try:
        secret = _read(file)
    except PermissionError:  # a monitor may run as another user, and cannot tell
        return None
    if not secret:
        return f"the secret {file} is damaged: it holds no text. {_REMEDY}"
    if not used or (fingerprint.exists() and _read(fingerprint) == _fingerprint(secret)):
        return None
    for daily in dailies():
        if any(row["seed"] == daily.seed(secret, row) for row in _seeds(store, daily.table)):
            return None
    return f"the secret {file} is not the one that the stored puzzles came from. {_REMEDY}"


def _seeds(store: Store, table: Table) -> list[Row]:
    return Reader(store).read(table, [*table.key, "seed"]).to_pylist()


def _adopt(writer: Writer) -> str:
    file = writer.secret_file
    if not file.exists():
        publish(file, lambda stream: stream.write(f"{secrets.token_hex(32)}\n".encode()), mode=0o600)
        log.info("Made the puzzles' secret, %s. Back it up, and show it to nobody.", file)
    close_to_others(file)  # a tool that copied it may have dropped its rights
    publish_text(writer.fingerprint_file, f"{_fingerprint(secret := _read(file))}\n")
    return secret


def _read(file: Path) -> str:
    file.open("rb").close()  # so that a refusal is not taken for bad text
    try:
        return read_text(file).strip()
    except BadInput:
        return ""


def _fingerprint(secret: str) -> str:
    return f"{derive(secret, 'fingerprint'):016x}"
