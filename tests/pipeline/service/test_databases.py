"""The service against databases that are set up oddly, or that fail."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from sqlalchemy import insert

from engine.errors import BadInput
from pipeline.database.connection import Database, DatabaseAway
from pipeline.database.tables import facts
from pipeline.database.url import parse_url, public_name
from pipeline.play import transactions
from pipeline.service import database_health
from tests.helpers.postgres import PGBOUNCER
from tests.helpers.processes import free_port, wait_for
from tests.helpers.serving import Pond, solution


def crowd_solves(ponds):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: ponds[n // 20 % 2].solve(f"p{n % 20}", n % 3), range(60)))
    for _ in range(8):  # psycopg would prepare a statement at its sixth use
        assert ponds[0].get("/v1/days/today/stats")["histogram"] == {"15": 20}
        assert ponds[1].get("/health")["status"] == "ok"


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_the_servers_default_isolation_changes_nothing(start, cluster, level):
    url = cluster.new_database(default_transaction_isolation=level)
    crowd_solves([start(url), start(url)])


@pytest.mark.skipif(not PGBOUNCER, reason="needs PgBouncer")
def test_pgbouncer_in_transaction_mode_works_and_gets_no_session_state(data, cluster):
    import psycopg

    with cluster.pooled(cluster.new_database()) as url, Pond(data, url) as one, Pond(data, url) as other:
        crowd_solves([one, other])
        with psycopg.connect(url, autocommit=True) as neighbour:
            for _ in range(2):
                assert not neighbour.execute(
                    "SELECT name FROM pg_settings WHERE source = 'session' AND name LIKE '%timeout'"
                ).fetchall()


def test_only_a_missing_player_is_unauthorized(pond):
    def twice(connection):
        connection.execute(insert(facts), [{"name": "same", "value": "1"}] * 2)

    @pond.client.app.get("/collision")
    async def collision():
        await pond.service.write(twice)

    pond.get("/collision", status="busy")


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_cannot_hold_every_name_is_refused(cluster, encoding):
    with pytest.raises(DatabaseAway, match=f"encoding is {encoding}.*--encoding UTF8"):
        Database(cluster.new_database(f"ENCODING {encoding} TEMPLATE template0"))


@pytest.mark.parametrize(
    "password", ["se@cret", "s@e@cret", "se/cret@x", "se?c#r:et", "s@e/cret", "100%cret"]
)
def test_a_password_is_read_whole_and_never_shown(password):
    address = parse_url(
        f"postgresql://frog:{password}@127.0.0.1:{(port := free_port())}/pond?sslmode=disable"
    )
    assert address["password"] == password
    assert public_name(address) == f"postgresql://frog@127.0.0.1:{port}/pond"
    with pytest.raises(DatabaseAway) as refusal:
        Database(f"postgresql://frog:{password}@127.0.0.1:{port}/pond")
    assert "cret" not in str(refusal.value) and "r:et" not in str(refusal.value)


def test_the_forms_of_a_url():
    assert parse_url("sqlite:////var/pond.db") == Path("/var/pond.db")
    assert parse_url("postgres:///pond?host=/run/pg") == {"dbname": "pond", "host": "/run/pg"}
    assert parse_url("postgresql+psycopg://me:a%40b@[::1]:5/d") == {
        "user": "me",
        "password": "a@b",
        "host": "::1",
        "port": "5",
        "dbname": "d",
    }
    address = parse_url("postgresql://localhost:5/d?user=me@home&password=secret")
    assert (address["password"], public_name(address)) == ("secret", "postgresql://me@home@localhost:5/d")
    for url in (
        "postgresql://me:secret",
        "postgresql://me:a@secret?x=1@localhost/d",
        "mysql://me:secret@x/d",
    ):
        with pytest.raises(BadInput) as refusal:
            parse_url(url)
        assert "secret" not in str(refusal.value)


def test_of_several_hosts_the_one_that_answers_is_used(start, cluster):
    pond = start(cluster.new_database().replace("@", f"@127.0.0.1:{free_port()},"))
    assert pond.get("/v1/players/me", pond.guest("Łukasz"))["name"] == "Łukasz"


@pytest.mark.parametrize("kind", ["nfs4", "cifs", "fuse.sshfs"])
def test_sqlite_on_a_network_file_system_is_refused(tmp_path, monkeypatch, kind):
    mounts = {"/": "ext4", tmp_path / "share": kind, tmp_path / "share/disk": "xfs"}
    table = [SimpleNamespace(mountpoint=str(place), fstype=own) for place, own in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: table)
    (tmp_path / "link").symlink_to("share")
    for file in ("share/data/service.db", "link/service.db"):
        with pytest.raises(DatabaseAway, match=r"network file system.*local disk"):
            Database(tmp_path / file)
    assert not (tmp_path / "share").exists()
    for file in ("share/disk/service.db", "shared/service.db"):
        Database(tmp_path / file).close()


def test_a_frozen_server_is_a_503_within_seconds_and_then_forgotten(start, cluster, monkeypatch):
    pond = start(cluster.new_database())
    pond.solve("al")
    with closing(Database(pond.settings.service.database, answer_seconds=1)) as other:
        with monkeypatch.context() as hurried, cluster.frozen():
            hurried.setattr(database_health, "ANSWER_SECONDS", 0.3)
            hurried.setattr(transactions, "DATABASE_SECONDS", 0.3)
            pond.get("/health", status="database_away")
            pond.post("/v1/days/today/attempts", "bo", "database_away", moves=solution())
            pond.now += 5
            assert pond.get("/v1/days/today")["par"] == 15
            with pytest.raises(DatabaseAway, match="does not answer"), other.reading() as connection:
                connection.execute(facts.select())
        with other.reading() as connection:
            connection.execute(facts.select())
    assert pond.solve("bo")["rank"] == 1 and pond.get("/health")["status"] == "ok"


@pytest.mark.parametrize("file", ["service.db", "service.db-wal"])
@pytest.mark.parametrize("replaced", [False, True])
def test_nothing_is_written_to_a_file_that_was_deleted(start, file, replaced):
    pond = start()
    pond.solve("al")
    copy = shutil.copy(pond.data / file, pond.data / "copy")
    (pond.data / file).unlink()
    if replaced:
        copy.rename(pond.data / file)
    for _ in range(3):
        pond.post("/v1/days/today/attempts", "bo", "database_away", moves=solution())
        pond.get("/health", status="database_away")
    assert (pond.data / "service.db").exists() == (replaced or file != "service.db")


def test_a_damaged_page_shows_before_a_player_meets_it(start, monkeypatch):
    monkeypatch.setattr(database_health, "_SCAN_EVERY", 0)
    pond = start()
    pond.solve("al")
    assert pond.get("/health")["status"] == "ok"
    with closing(sqlite3.connect(file := pond.data / "service.db")) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'attempts'")
    with file.open("r+b") as stream:
        stream.seek((page - 1) * 4096)
        stream.write(b"\xff" * 4096)
        stream.flush()
        wait_for(lambda: pond.client.get("/health").status_code == 503, 60)
        pond.get("/health", status="database_away")


def test_a_full_disk_shows(start, monkeypatch):
    pond = start()
    assert pond.get("/health")["status"] == "ok"
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    pond.get("/health", status="database_away")


def test_a_server_that_takes_no_writes_shows(start, cluster):
    start(url := cluster.new_database()).solve("al")
    with closing(Database(url)) as database, database.writing() as connection:
        connection.exec_driver_sql(
            f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only = on"
        )
    start(url).get("/health", status="database_away")
