"""The store knows what it should hold, and damage costs only its own file."""

import os
import re
import shutil
from contextlib import suppress
from datetime import date
from itertools import count
from random import Random
from threading import Thread

import pyarrow.parquet as pq
import pytest

from pipeline import site
from pipeline.errors import RunFailed
from pipeline.health import judge_health
from pipeline.jobs.accept import accept_losses
from pipeline.jobs.audit import audit
from pipeline.jobs.dailies import days_from
from pipeline.jobs.tournament import run_tournament
from pipeline.rating.pools import rate_pools
from pipeline.settings import Settings
from pipeline.store import games
from pipeline.store.schemas import RUNS
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import stock
from tests.helpers.quick_night import TOY
from tests.helpers.tables import table

KEYS = {
    "sudokus": ["date", "size", "level"],
    "heaps": ["date"],
    "tournaments": ["tournament"],
    "ratings": ["date", "identity"],
    "runs": ["started"],
    "matches": ["match_id"],
    "seats": ["match_id", "seat"],
}


class Killed(BaseException):
    pass


def killed_night(nights, ahead, step):
    """From that step of publishing on, nothing more reaches the disk."""
    steps = count()

    def fsync(_):
        if next(steps) >= step:
            raise Killed

    with pytest.MonkeyPatch.context() as patch, suppress(Killed, RunFailed):
        patch.setattr(os, "fsync", fsync)
        nights.run(ahead)


def own_files(data):
    return sorted(f for name in KEYS for f in data.glob(f"{name}/*") if re.fullmatch(r"\d+\.parquet", f.name))


def held_rows(data):
    """Read without the product. A seat counts once its game does."""
    rows = {
        (file.parent.name, *row.values())
        for file in own_files(data)
        for row in pq.read_table(file, columns=KEYS[file.parent.name]).to_pylist()
    }
    return {row for row in rows if row[0] != "seats" or ("matches", row[1]) in rows}


@pytest.mark.parametrize("seed", range(12))
def test_status_and_audit_pass_together_only_when_nothing_is_missing(nights, monkeypatch, seed):
    monkeypatch.setattr(games, "VOLUME_BYTES", 3_000)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    random, data, backups, ahead = Random(seed), nights.data, [], 0
    nights.run()
    promised = ever = held_rows(data)  # by a night that ended well; and at any time
    for _ in range(14):
        backups += [(file, file.read_bytes()) for file in own_files(data)]
        file, strays = random.choice(own_files(data)), list(data.glob("*/*.bak"))
        match event := random.choice(
            ["night"] * 4 + ["kill", "kill", "stray", "delete", "older", "mend", "mend"]
        ):
            case "night":
                with suppress(RunFailed):
                    nights.run(ahead := ahead + random.randrange(2))
                    promised = promised | held_rows(data)
            case "kill":
                killed_night(nights, ahead := ahead + 1, random.randrange(36))
            case "stray":
                shutil.copy(file, f"{file}.bak")
            case "delete":
                file.unlink()
            case "older":
                file, content = random.choice(backups)
                file.write_bytes(content)
            case "mend":
                for stray in strays:
                    stray.unlink()
                for file, content in sorted(backups, key=lambda backup: len(backup[1])):
                    if not file.exists() or file.stat().st_size < len(content):
                        file.write_bytes(content)
        now, strays = held_rows(data), list(data.glob("*/*.bak"))
        ever = ever | now
        if promised - now or strays:
            assert nights.audit(), (event, promised - now)
        elif not ever - now:
            assert nights.audit() == "" and nights.health().damage == [], event


def test_lost_games_are_named_though_a_run_was_killed_that_day(nights):
    nights.run()
    with nights.store.writing("test") as writer:
        writer.replace(RUNS, [run | {"status": "killed"} for run in writer.read(RUNS).to_pylist()], RUNS.key)
    assert "killed" in nights.problems()
    for name in ("matches", "seats"):
        shutil.rmtree(nights.data / name)
    assert f"has lost 6 games of toy-{nights.today}" in nights.audit()
    assert "has lost 6 games" in nights.problems()


@pytest.mark.parametrize("manifest", ["kept", "from before there was one"])
def test_an_older_copy_of_matches_costs_no_seat(nights, manifest):
    nights.run()
    file = nights.data / "matches/000001.parquet"
    older = file.read_bytes()
    nights.run(ahead=1)
    newer, seats = file.read_bytes(), set(table(nights.data, "seats").match_id)
    file.write_bytes(older)
    if manifest != "kept":
        shutil.rmtree(nights.data / "manifest")
    assert "has lost 6 games" in nights.audit()
    with pytest.raises(RunFailed, match="has lost 6 games"):  # played again, they could count twice
        nights.run(ahead=1)
    nights.run(ahead=2)
    assert seats < set(table(nights.data, "seats").match_id) and "has lost 6 games" in nights.audit()
    file.write_bytes(newer)
    assert nights.audit() == "" and rate_pools(nights.store, "greedy")[0].games == 18


@pytest.mark.parametrize("name", ["matches", "seats"])
def test_a_store_of_format_1_shows_its_losses_too(tmp_path, name):
    store = Store(shutil.copytree(ROOT / "tests/cases/format-1", tmp_path / "data"))
    with store.writing("test") as writer:
        writer.replace(RUNS, [run | {"status": "killed"} for run in writer.read(RUNS).to_pylist()], RUNS.key)
    (store.folder / name / "000001.parquet").unlink()
    assert f"{name}/000001.parquet" in audit(store).problems[0]
    for file in store.folder.glob("*/000001.parquet"):
        file.unlink()
    assert ["has lost the games of" in problem for problem in audit(store).problems] == [True] * 3


def test_conflict_copies_of_games_are_not_rated(nights):
    nights.run()
    for name in ("matches", "seats"):
        shutil.copy(
            nights.data / name / "000001.parquet", nights.data / name / "000001.sync-conflict.parquet"
        )
    assert nights.run(ahead=1).pools[0].games == 12
    assert nights.audit().count("is a stray") == nights.problems().count("is a stray") == 2


@pytest.mark.parametrize("name", ["matches", "seats", "manifest/matches"])
def test_a_damaged_volume_costs_only_its_games_and_can_be_given_up(nights, name):
    nights.run()
    file = nights.data / name / "000001.parquet"
    file.write_bytes(torn := file.read_bytes()[:-50])
    with suppress(RunFailed):
        nights.run(ahead=1)
    left = 12 if "manifest" in name else 6
    assert rate_pools(nights.store, "greedy")[0].games == left and file.read_bytes() == torn
    assert str(file) in nights.problems() and str(file) in nights.audit()

    assert str(file) in accept_losses(nights.settings)[0]
    assert torn in [kept.read_bytes() for kept in (nights.data / "lost+found").iterdir()]
    assert nights.run(ahead=2).pools[0].games == left + 6
    assert nights.problems() == nights.audit() == "" and accept_losses(nights.settings) == []


def test_lost_days_stay_named_until_they_are_made_again(nights):
    nights.run(ahead=-10)
    for name in "sudokus", "spares":
        shutil.rmtree(nights.data / name)
    nights.run(ahead=10)
    assert "has lost" in nights.problems()
    with pytest.raises(RunFailed, match="are lost and cannot be recovered"):
        nights.run(ahead=-10)
    accept_losses(nights.settings)
    assert len(nights.run(ahead=-10).new_days["sudokus"]) == 4 and nights.audit() == ""


def test_a_damaged_year_costs_only_that_year(tmp_path):
    data = stock(tmp_path / "data", [date(2024, 5, 1), *days_from(today := date(2025, 3, 1), 7)])
    site.export(data, out := tmp_path / "public", "2024-05-01")
    whole = (out / "2024-05-01.json").read_text()
    (file := data / "puzzles/2024.parquet").write_bytes(file.read_bytes()[:500])
    health = judge_health(Store(data), Settings(), today)
    assert health.days_ahead["puzzles"] == 7 and [str(file) in note for note in health.problems] == [True]
    assert site.day(data, today)["par"] == 15
    with pytest.raises(RunFailed, match=r"2024\.parquet is damaged"):
        site.export(data, out, today)
    file.unlink()
    with pytest.raises(RunFailed, match=r"2024\.parquet has lost rows of 2024-05-01"):
        site.export(data, out, today)
    assert (out / f"{today}.json").exists() and (out / "2024-05-01.json").read_text() == whole


def test_tournaments_side_by_side_lose_no_game(nights, monkeypatch):
    monkeypatch.setattr(games, "SAVE_EVERY", 0)
    monkeypatch.setattr(games, "VOLUME_BYTES", 10_000)
    asked = [TOY.model_copy(update={"name": name, "openings": 40}) for name in "abc"]
    threads = [Thread(target=run_tournament, args=(nights.settings, one)) for one in asked]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (
        table(nights.data, "matches").groupby("tournament").number.apply(sorted).tolist()
        == [[*range(80)]] * 3
    )
    assert nights.audit() == ""
