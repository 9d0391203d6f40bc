"""Erased players leave every file, and stay gone."""

import os
import shutil
from contextlib import suppress
from itertools import count

import pyarrow.parquet as pq
import pytest

from pipeline.errors import RunFailed
from pipeline.games.speedfrog.results import histograms
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.jobs import erase
from pipeline.jobs.accept import accept_losses
from pipeline.jobs.audit import audit
from pipeline.jobs.erase import apply_erasures, update_old_names
from pipeline.jobs.lookup import find_stored_game
from pipeline.settings import Settings
from pipeline.store import files, volumes
from pipeline.store.players import erased_players, remember_erased, remember_hidden
from pipeline.store.reader import Reader
from pipeline.store.schemas import SOLOS
from pipeline.store.solos import add_solos
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE
from tests.helpers.people import FIRST_DAY, attempt, solo

CROWDS = ["abcab", "cdcdc", "efeaf"]  # the players in each volume


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(volumes, "FULL_BYTES", 1)
    monkeypatch.setattr(files, "_BATCH_ROWS", 2)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    numbers = count()
    with Store(tmp_path / "data").writing("test") as writer:
        for crowd in CROWDS:
            writer.add(ATTEMPTS, [attempt(next(numbers), player) for player in crowd])
            add_solos(writer, [solo(next(numbers), player) for player in crowd])
    return writer


def erase_players(store, players):
    with store.writing("test") as writer:
        remember_erased(writer, players)
        apply_erasures(writer)


def everything(folder):
    """Each value in any Parquet file, as one text."""
    return repr([pq.read_table(file).to_pylist() for file in sorted(folder.rglob("*.parquet"))])


def named(folder):
    text = everything(folder)
    return "".join(player for player in "abcdef" if f"Name {player}" in text)


def listed(store):
    return sum(histograms(Reader(store), [{"date": FIRST_DAY, "id": CHALLENGE.id}])[0].values())


def test_a_batch_rewrites_only_the_files_that_hold_its_players(store):
    before = {file: file.stat().st_ino for table in (ATTEMPTS, SOLOS) for file in store.files(table)}
    erase_players(store, ["id-a", "id-b", "id-nobody"])
    untouched = [file.name for file, inode in before.items() if file.stat().st_ino == inode]
    assert untouched == ["2027_0002.parquet"] * 2 and named(store.folder) == "cdef"
    checked = audit(store)
    assert (checked.problems, checked.checked["attempts"], checked.checked["solos"]) == ([], 10, 10)
    assert erased_players(store) == {"id-a", "id-b", "id-nobody"}


def test_restored_files_are_erased_again_and_only_they_are_searched(store, tmp_path, monkeypatch):
    backup = shutil.copytree(store.folder, tmp_path / "backup")
    erase_players(store, ["id-a"])
    shutil.copytree(backup / "attempts", store.folder / "attempts", dirs_exist_ok=True)
    shutil.copytree(backup / "solos", store.folder / "solos", dirs_exist_ok=True)
    assert listed(store) == 5  # even before the files follow
    with pytest.raises(ValueError, match="there is no game"):
        find_stored_game(Settings(data=store.folder), "solo.20270301.1")
    searched, erase_in = [], erase._erase_in
    monkeypatch.setattr(
        erase, "_erase_in", lambda file, *rest: searched.append(file) or erase_in(file, *rest)
    )
    apply_erasures(store)
    apply_erasures(store)
    assert len(searched) == 4 and named(store.folder) == "bcdef" and audit(store).problems == []


def test_a_night_without_a_database_erases_restored_rows(nights):
    nights.run()
    erase_players(store := Store(nights.data), ["id-a"])
    add_solos(store, [solo(1, "a"), solo(2, "b")])
    nights.run()
    assert named(nights.data) == "b"


def test_a_hidden_player_counts_again_once_shown(store):
    remember_hidden(store, ["id-a", "id-c"])
    assert listed(store) == 4
    (store.folder / "hidden/players.parquet").write_text("junk")
    remember_hidden(store, ["id-c"])
    assert listed(store) == 5 and named(store.folder) == "abcdef"


def test_a_damaged_file_holds_up_no_other_and_leaves_no_name_in_lost_and_found(store):
    first, second, _ = store.files(ATTEMPTS)
    for file in (first, second):
        store.set_aside(file)
    first.write_bytes(first.read_bytes()[:-9])
    with pytest.raises(RunFailed, match=r"2027\.parquet is damaged"):
        erase_players(store, ["id-a"])
    assert "a" not in named(store.folder / "solos")
    accept_losses(Settings(data=store.folder))
    assert named(store.folder) == "bcdef" and named(store.folder / "lost+found") == "bcd"
    assert audit(store).problems == []


def killed_at_each_step(source, tmp_path, monkeypatch, work):
    """Yields a copy of the store for each point at which `work` can die, as the death leaves it."""
    for last in count():
        store, steps = Store(shutil.copytree(source, tmp_path / str(last))), count()

        def fsync(_, steps=steps, last=last):
            if next(steps) >= last:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(os, "fsync", fsync)
            work(store)
            assert last > 4
            return
        yield store


def test_an_erasure_that_dies_at_any_step_is_no_loss_and_is_finished_later(store, tmp_path, monkeypatch):
    def work(copy):
        erase_players(copy, ["id-b"])

    for copy in killed_at_each_step(store.folder, tmp_path, monkeypatch, work):
        assert audit(copy).problems == []
        work(copy)
        assert named(copy.folder) == "acdef" and len(copy.read(ATTEMPTS)) == 13


def test_files_of_format_1_get_the_current_names_wherever_the_upgrade_dies(tmp_path, monkeypatch):
    old = Store(ROOT / "tests/cases/release-1.1/data")
    rows = {table: old.read(table).to_pylist() for table in (ATTEMPTS, SOLOS)}
    player, name = next((game["player_id"], game["player"]) for game in rows[SOLOS] if game["player_id"])

    def work(store):
        with store.writing("test") as writer:
            update_old_names(writer, lambda: {player: "Frog 12345"})

    for store in killed_at_each_step(old.folder, tmp_path, monkeypatch, work):
        assert all(len(store.read(table)) == len(rows[table]) for table in rows)
        work(store)
        for table, before in rows.items():
            assert repr(store.read(table).to_pylist()) == repr(before).replace(repr(name), "'Frog 12345'")
    assert audit(store).problems == []


def test_an_erasure_does_not_hide_that_a_file_still_has_old_names(tmp_path):
    store = Store(shutil.copytree(ROOT / "tests/cases/release-1.1/data", tmp_path / "data"))
    gone, *others = dict.fromkeys(store.read(ATTEMPTS)["player_id"].to_pylist())
    erase_players(store, [gone])
    with store.writing("test") as writer:
        update_old_names(writer, lambda: dict.fromkeys(others, "Frog"))
    assert set(store.read(ATTEMPTS)["player"].to_pylist()) == {"Frog"}
