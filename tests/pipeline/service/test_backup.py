"""`backup` and `restore`, on both databases."""

import os
import shutil
import subprocess
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest

from engine.errors import BadInput
from pipeline.database.ownership import open_database, remember_database
from pipeline.errors import RunFailed
from pipeline.jobs.accept import accept_losses
from pipeline.jobs.audit import audit
from pipeline.jobs.backup import make_backup
from pipeline.jobs.restore import restore
from pipeline.settings import BackupSettings, Settings
from pipeline.store import copying
from pipeline.store.folders import publish_text
from pipeline.store.store import Store
from tests.drills.backup import drill
from tests.helpers.command import ROOT
from tests.helpers.copying import copy_results
from tests.helpers.manual import code_block
from tests.helpers.processes import system_program
from tests.helpers.serving import DAY, Pond
from tests.helpers.tables import results, table


def back_up(data, database=None, **section):
    section = BackupSettings(**{"to": data.parent / "vault"} | section)
    return make_backup(Settings(data=data, backup=section).with_service(database=database), DAY).path


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def copy_to_store(pond):
    with closing(open_database(pond.settings)) as database:
        remember_database(pond.settings, database)
    with Store(pond.data).writing("test") as writer:
        return copy_results(writer, pond.settings, DAY + timedelta(1))


def test_a_restored_store_serves_the_same_lists(speedfrog, pond, database, request, tmp_path):
    guest = pond.guest("Al")
    pond.solve(guest, 1), pond.solve("bo")
    copy_to_store(pond)
    pond.solve("cy", 2)
    (made,) = speedfrog("backup", "--to", "vault", "--json").rows  # the store knows its database
    listed, snapshot = pond.listed(), tmp_path / made["path"]
    pond.solve("late")
    assert snapshot.stat().st_mode & 0o777 == 0o700
    assert not [name for name, content in contents(snapshot).items() if b"hunter2" in content]
    assert audit(Store(snapshot)).problems == []

    empty = database and request.getfixturevalue("cluster").new_database()
    speedfrog("restore", "vault", "--data", "new", *["--database", empty] * bool(empty))
    with Pond(tmp_path / "new") as restored:
        assert restored.listed() == listed and restored.get("/v1/players/me", guest)["name"] == "Al"
        assert copy_to_store(restored)["attempts"] == 1
    assert len(pond.listed()) == 4 and (tmp_path / "new").stat().st_mode & 0o007 == 0
    assert (
        "overwrites nothing"
        in speedfrog(
            "restore", snapshot, "--data", "new", *["--database", empty] * bool(empty), code=2
        ).stderr
    )


@pytest.mark.drill
def test_a_database_that_outlived_its_store_is_kept_and_fills_the_gap(start, data, database, tmp_path):
    pond = start(url := database or f"sqlite:///{tmp_path}/pond.db")
    pond.solve("al"), copy_to_store(pond)
    snapshot = back_up(data)
    pond.solve("bo"), copy_to_store(pond)
    shutil.rmtree(data)
    assert restore(pond.settings, snapshot).database_kept
    copy_to_store(pond)
    assert len(table(data, "attempts")) == len(pond.listed()) == 2

    other = tmp_path / "other"
    with Pond(other) as stranger:
        stranger.guest("Al"), copy_to_store(stranger)
    with pytest.raises(BadInput, match=r"is in use|cannot be restored to PostgreSQL"):
        restore(Settings(data=tmp_path / "third").with_service(database=url), back_up(other))


@pytest.mark.parametrize("known_to", ["a later snapshot", "the old store"])
def test_a_player_who_was_erased_since_stays_erased(start, data, tmp_path, known_to):
    pond = start()
    pond.solve(al := pond.guest("Al")), pond.solve(pond.guest("Bo")), copy_to_store(pond)
    snapshot = back_up(data)
    pond.ask("DELETE", "/v1/players/me", al, None, 204), copy_to_store(pond)
    if known_to == "a later snapshot":
        back_up(data)
    restore(Settings(data=(new := tmp_path / "new")), snapshot, data if known_to == "the old store" else None)
    with Pond(new) as restored:
        assert [name for _, name, _ in restored.listed()] == list(table(new, "attempts").player) == ["Bo"]
    assert audit(Store(new)).problems == []


def test_results_that_are_given_up_come_from_the_database_again(start, data):
    pond = start()
    pond.solve("al"), copy_to_store(pond)
    shutil.rmtree(data / "attempts")
    assert (
        accept_losses(pond.settings) and copy_to_store(pond)["attempts"] == len(table(data, "attempts")) == 1
    )


@pytest.mark.skipif(not system_program("pgbouncer"), reason="needs PgBouncer")
def test_pg_dump_never_goes_through_a_pooler(data, cluster):
    with cluster.pooled(url := cluster.new_database()) as pooled:
        open_database(Settings(data=data).with_service(database=pooled)).close()
        with pytest.raises(RunFailed, match="behind a pooler"):
            back_up(data, pooled)
        section = BackupSettings(to=data.parent / "vault", database=url)
        made = make_backup(Settings(data=data, backup=section).with_service(database=pooled), DAY)
    assert (made.path / "service.dump").stat().st_size > 1_000


def test_snapshots_share_unchanged_files_and_never_change(nights):
    nights.run()
    before = contents(first := back_up(nights.data))
    second = back_up(nights.data)  # within the same second, perhaps
    nights.run(ahead=1)
    third = back_up(nights.data)
    assert contents(first) == before and results(third) == results(nights.data) != results(first)
    assert all((second / name).samefile(first / name) for name in before if name.name != "snapshot.json")
    assert (third / "secret").samefile(first / "secret")
    assert not (third / "secret").samefile(nights.data / "secret")

    (first / "secret").write_text("rotten")  # and so in all three
    assert (back_up(nights.data) / "secret").read_text() == nights.store.secret_file.read_text()
    with pytest.raises(RunFailed, match="secret has changed"):
        restore(Settings(data=(new := nights.data.with_name("new"))), third)
    assert list(new.iterdir()) == []


def test_keep_deletes_only_this_stores_oldest_snapshots(nights, tmp_path):
    nights.run()
    (tmp_path / "vault/notes").mkdir(parents=True)
    made = [back_up(nights.data, keep=2) for _ in range(3)]
    assert made[1].exists() and made[2].exists() and len(list((tmp_path / "vault").iterdir())) == 3
    shutil.rmtree(nights.data)  # a new store in the same place must not push the lost one's snapshots out
    nights.run()
    made += [back_up(nights.data, keep=1) for _ in range(2)]
    assert {path.name for path in (tmp_path / "vault").iterdir()} == {
        "notes",
        *(made[n].name for n in (1, 2, 4)),
    }
    with pytest.raises(BadInput, match="several stores"):
        restore(Settings(data=tmp_path / "new"), tmp_path / "vault")


def test_a_new_folder_of_snapshots_goes_on_after_the_mirrored_ones(data, tmp_path):
    for _ in range(2):
        back_up(data, to=tmp_path / "remote")
    newest = back_up(data).rename(tmp_path / "remote/newest")
    assert restore(Settings(data=tmp_path / "new"), tmp_path / "remote").snapshot == newest


def test_fetched_snapshots_are_closed_to_others(data, tmp_path):
    (fetched := back_up(data)).chmod(0o755)
    newest = back_up(data)
    assert not fetched.stat().st_mode & 0o007
    fetched.chmod(0o755), newest.chmod(0o755)
    restore(Settings(data=tmp_path / "new"), newest)
    assert not (fetched.stat().st_mode | newest.stat().st_mode) & 0o007


def test_an_old_store_whose_database_is_not_named_gets_no_snapshot(nights):
    nights.run()
    shutil.copytree(ROOT / "tests/cases/release-1.1/data/attempts", nights.data / "attempts")
    with pytest.raises(RunFailed, match="has players' results"):
        back_up(nights.data)
    assert "has players' results" in nights.problems()
    with pytest.raises(RunFailed, match="has players' results"):
        nights.run(ahead=1)
    assert nights.health().days_ahead["sudokus"] == 5


def test_a_trial_restore_leaves_the_live_database_alone(start, data, database, tmp_path):
    pond = start(url := database or f"sqlite:///{tmp_path}/pond.db")
    pond.solve("al"), copy_to_store(pond)
    with pytest.raises(BadInput, match="still there"):
        restore(Settings(data=tmp_path / "trial").with_service(database=url), back_up(data))
    assert copy_to_store(pond)["attempts"] == 0 and not list((tmp_path / "trial").iterdir())


@pytest.mark.parametrize("sound", [True, False])
def test_the_manuals_restore_keeps_a_sound_sqlite_database(start, data, tmp_path, sound):
    pond = start()
    pond.solve("al"), copy_to_store(pond)
    snapshot = back_up(data)
    pond.solve("bo"), copy_to_store(pond)
    start.stop(pond)
    script = code_block("docs/backup.md", "mv data").partition("speedfrog restore")[0]
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    if not sound:
        os.truncate(data / "service.db", 5_000)
        with pytest.raises(RunFailed, match="move this one"):
            restore(Settings(data=data), snapshot)
        for file in data.glob("service.db*"):
            file.unlink()
    assert restore(Settings(data=data), snapshot, tmp_path / "data.old").database_kept == sound
    copy_to_store(pond := start())
    assert len(table(data, "attempts")) == len(pond.listed()) == 1 + sound


def test_no_night_begins_a_new_store_in_the_place_of_one_that_has_snapshots(nights, tmp_path):
    nights.run(backup=(backup := BackupSettings(to=tmp_path / "vault")))
    nights.data.rename(tmp_path / "unmounted")
    with pytest.raises(RunFailed, match="Mount its disk"):
        nights.run(backup=backup)
    assert not nights.data.exists()


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[60] ^= 0xFF
    file.write_bytes(content)


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("seats/000001.parquet", flip_a_byte),
        ("matches/000001.parquet", os.remove),
        ("secret", os.remove),
        ("service.db", lambda file: os.truncate(file, 5_000)),
    ],
)
def test_a_harmed_store_never_costs_the_good_snapshot(nights, tmp_path, name, harm):
    open_database(nights.settings).close()
    nights.run()
    before = contents(back_up(nights.data).parent)
    harm(nights.data / name)
    with pytest.raises(RunFailed, match=str(nights.data / name)):
        back_up(nights.data, keep=1)
    assert contents(tmp_path / "vault") == before


@pytest.mark.parametrize(
    ("to", "cause"), [("data/vault", "inside the data folder"), ("file", "cannot write")]
)
def test_a_wrong_place_is_refused(nights, tmp_path, to, cause):
    nights.run()
    (tmp_path / "file").touch()
    with pytest.raises((BadInput, RunFailed), match=cause):
        back_up(nights.data, to=tmp_path / to)


def test_the_night_makes_a_snapshot_and_status_watches_its_age(nights, tmp_path):
    nights.run()
    nights.settings = nights.settings.model_copy(update={"backup": BackupSettings(to=tmp_path / "vault")})
    assert "there is no backup" in nights.problems()
    snapshot = nights.run().backup
    assert nights.problems() == "" and list(table(snapshot, "runs").status) == ["ok", "ok"]
    nights.run(ahead=2, backup=BackupSettings())
    assert "a backup is overdue" in nights.problems(today=nights.today + timedelta(2), age_by_date=True)


@pytest.mark.parametrize("moment", range(1, 11))
def test_a_copy_shows_the_folder_at_one_moment(tmp_path, monkeypatch, moment):
    """A writer changes every file just when the copy opens one of them."""
    store, opened, really_open = tmp_path / "store", count(1), Path.open
    for name in "abcdefghij":
        publish_text(store / name, "old")

    def open_during_a_change(file, *arguments, **options):
        if file.parent == store and next(opened) == moment:
            (store / "a").unlink()
            for name in "bcdefghijk":
                publish_text(store / name, "new")
        return really_open(file, *arguments, **options)

    monkeypatch.setattr(copying, "_MOST_OPEN", 6)
    monkeypatch.setattr(Path, "open", open_during_a_change)
    copying.copy_store(store, tmp_path / "copy", (), None)
    assert contents(tmp_path / "copy") == {Path(name): b"new" for name in "bcdefghijk"}


@pytest.mark.drill
@pytest.mark.skipif(not shutil.which("rclone"), reason="there is no rclone on PATH")
def test_snapshots_under_load_come_back_through_rclone(tmp_path, database, request):
    drill(tmp_path, database, lambda: database and request.getfixturevalue("cluster").new_database())
