"""The tables of players' results go on in further files, and hold each row once."""

import os
import shutil
from contextlib import suppress
from datetime import date, timedelta
from itertools import count
from random import Random

import pyarrow as pa
import pytest

from pipeline.games.speedfrog.results import histograms
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.jobs.audit import audit
from pipeline.jobs.lookup import find_stored_game
from pipeline.settings import Settings
from pipeline.store import files, manifest, volumes
from pipeline.store.files import Damaged, read_batches, without, write_rows
from pipeline.store.reader import Reader
from pipeline.store.schemas import SOLOS
from pipeline.store.solos import add_solo, add_solos, terminal_games
from pipeline.store.store import Store
from pipeline.store.upkeep import tidy
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE
from tests.helpers.people import FIRST_DAY, attempt, solo
from tests.helpers.tables import table


@pytest.fixture
def writer(tmp_path, monkeypatch):
    monkeypatch.setattr(volumes, "FULL_BYTES", 2_000)
    monkeypatch.setattr(files, "_BATCH_ROWS", 4)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    with Store(tmp_path / "data").writing("test") as writer:
        yield writer


def fill(writer, count=30):
    for first in range(0, count, 5):
        writer.add(ATTEMPTS, [attempt(n, n % 7) for n in range(first, first + 5)])
        add_solos(writer, [solo(first + n, n) for n in range(2)])


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.parquet")}


def test_new_rows_neither_read_nor_change_the_full_volumes(writer, monkeypatch):
    fill(writer)
    names = [file.name for file in writer.files(ATTEMPTS)]
    assert names == ["2027.parquet", "2027_0002.parquet", "2027_0003.parquet"]
    before, read, conformed = contents(writer.folder), [], files._conformed
    monkeypatch.setattr(files, "_conformed", lambda rows, *rest: read.append(rows) or conformed(rows, *rest))
    writer.add(ATTEMPTS, [attempt(99, "late", late=True)])  # its date is that of every volume
    assert before.items() <= contents(writer.folder).items()
    assert {number for rows in read for number in rows["number"].to_pylist()} <= {*range(20, 30), 99}


@pytest.mark.parametrize("seed", range(4))
def test_each_row_is_stored_once_however_often_the_writer_dies(writer, monkeypatch, seed):
    random, days = Random(seed), [date(2026, 12, 31), FIRST_DAY, FIRST_DAY + timedelta(1)]
    attempts = [attempt(n, n % 5, random.choice(days)) for n in range(40)]
    games = [solo(n, n % 5, random.choice(days)) for n in range(10)]
    for _ in range(12):
        steps, last = count(), random.randrange(14)

        def fsync(_, steps=steps, last=last):
            if next(steps) >= last:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(os, "fsync", fsync)
            add_solos(writer, random.sample(games, 2))
            writer.add(ATTEMPTS, random.sample(attempts, 8))
    writer.add(ATTEMPTS, attempts)
    add_solos(writer, games)
    tidy(writer, [ATTEMPTS, SOLOS])
    assert sorted(table(writer.folder, "attempts").number) == list(range(40))
    stored = table(writer.folder, "solos")
    assert sorted(stored.game_id) == sorted(game["game_id"] for game in games) and stored.match_id.is_unique
    assert audit(writer).problems == []


def test_lost_rows_go_back_into_their_own_volume_and_new_ones_do_not(writer):
    fill(writer)
    backup = contents(writer.folder)
    lost = [writer.files(ATTEMPTS)[-1], writer.files(SOLOS)[-1]]
    for file in lost:
        file.unlink()
    writer.add(ATTEMPTS, [attempt(30, "new")])
    assert add_solo(writer, solo(99, "new")) == "solo.20270301.13"
    assert len(audit(writer).problems) == 2 and not any(file.exists() for file in lost)
    fill(writer)
    assert audit(writer).problems == []
    for file in lost:
        file.write_bytes(backup[file])
    checked = audit(writer)
    assert (checked.problems, checked.checked["attempts"], checked.checked["solos"]) == ([], 31, 13)


def test_a_damaged_volume_stops_only_its_own_rows(writer):
    fill(writer, 25)
    (last := writer.files(ATTEMPTS)[-1]).write_text("junk")
    writer.add(ATTEMPTS, [attempt(30, "new")])
    with pytest.raises(Damaged, match=last.name):
        writer.add(ATTEMPTS, [attempt(24, 3)])
    assert sum(map(len, (reader := Reader(writer)).batches(ATTEMPTS))) == 21 and len(reader.damage) == 1


def test_audit_finds_a_row_that_stands_in_two_volumes(writer):
    fill(writer)
    shutil.copy(writer.files(ATTEMPTS)[0], writer.folder / "attempts/2027_0009.parquet")
    twin = solo(0, 0) | {"number": 77}
    write_rows(writer.folder / "solos/2027_0009.parquet", SOLOS, pa.Table.from_pylist([twin], SOLOS.schema))
    problems = audit(writer).problems
    assert len(problems) == 11 and all("is stored 2 times" in problem for problem in problems)
    assert "game-0" in problems[-1]


def test_an_erasure_between_a_look_at_the_manifest_and_at_the_file_is_no_loss(writer, monkeypatch):
    fill(writer, 5)
    read_rows = manifest.read_rows

    def erase_meanwhile(*arguments):
        rows = read_rows(*arguments)
        monkeypatch.setattr(manifest, "read_rows", read_rows)
        writer.remove(ATTEMPTS, player_id="id-1")
        return rows

    monkeypatch.setattr(manifest, "read_rows", erase_meanwhile)
    assert len(manifest.complete_keys(writer.files(ATTEMPTS)[0], ATTEMPTS)) == 4


def test_a_days_figures_and_games_are_found_across_volumes(writer):
    first = add_solo(writer, solo(-1, "at home") | {"player_id": None, "game_id": None})
    fill(writer)
    writer.add(ATTEMPTS, [attempt(40, 0, extra=1), attempt(41, "slow", extra=1), attempt(42, "x", late=True)])
    puzzles = [{"date": FIRST_DAY + timedelta(n), "id": CHALLENGE.id} for n in range(-40, 2)]
    assert histograms(Reader(writer), puzzles) == [{}] * 40 + [{15: 7, 17: 1}, {}]
    assert [game["match_id"] for game in terminal_games(Reader(writer), 2)] == [first]
    assert find_stored_game(Settings(data=writer.folder), "solo.20270301.10").row["game_id"] == "game-20"


def test_a_file_of_format_1_stays_as_it_is_and_its_rows_are_not_added_again(tmp_path):
    store = Store(shutil.copytree(ROOT / "tests/cases/release-1.1/data", tmp_path / "data"))
    before, attempts, games = contents(store.folder), store.read(ATTEMPTS), store.read(SOLOS).to_pylist()
    day = games[-1]["date"]
    names = add_solos(store, [*(game for game in games if game["game_id"]), solo(1, "new", day)])
    assert (store.folder / "format").read_text() == "2\n"
    assert names[-1] == f"solo.{day:%Y%m%d}.{games[-1]['number'] + 1}"
    with store.writing("test") as writer:
        writer.add(ATTEMPTS, [*attempts.to_pylist(), attempt(99, "new", day)])
    assert before.items() <= contents(store.folder).items()
    checked = audit(store)
    assert checked.problems == []
    assert (checked.checked["attempts"], checked.checked["solos"]) == (len(attempts) + 1, len(games) + 1)


@pytest.mark.parametrize("seed", range(3))
def test_comparing_and_reading_in_parts_gives_what_plain_python_does(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(files, "_COMPARED_AT_ONCE", 7)
    random = Random(seed)
    values = [None, *range(9)]
    rows, others = (
        [{"a": random.choice(values), "b": random.choice(values[:3])} for _ in range(n)] for n in (60, 15)
    )
    left = without(pa.Table.from_pylist(rows), pa.Table.from_pylist(others), ["a", "b"])
    assert left.to_pylist() == [row for row in rows if row not in others]

    monkeypatch.setitem(files._OPTIONS, "row_group_size", 5)
    write_rows(
        file := tmp_path / "2027.parquet",
        ATTEMPTS,
        pa.Table.from_pylist([attempt(n, n) for n in range(30)], ATTEMPTS.schema),
    )
    low, high = sorted(random.sample(range(30), 2))
    found = pa.concat_tables(read_batches(file, ATTEMPTS, ["number"], {"number": (low, high)}))
    assert found["number"].to_pylist() == list(range(low, high + 1))
