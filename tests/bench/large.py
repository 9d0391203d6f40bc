"""A year of a popular site: `python -m tests.bench.large [SHARE]`, where 0.1 is a tenth of its size.

It has 200,000 players, a million games and three million attempts, and needs 5 GB of disk.
"""

import json
import sqlite3
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count, product
from pathlib import Path

import httpx2

from tests.bench.harness import finish, measured, report
from tests.helpers.command import COMMAND
from tests.helpers.serving import KEY, as_site, served

GIGABYTE = 10**9 / 2**20  # in MiB
FILTERS = ["", "since=2025-07-01", "against=easy", "since=2025-12-01&against=medium"]
# The builder's memory must not count for the commands, so it has a process of its own too.
BUILD = "from pathlib import PosixPath; from tests.bench.large_site import build; build{!r}"
COPY = """
import json; from datetime import date
from tests.helpers.copying import copy_results; from pipeline.jobs.work import recording
from pipeline.settings import Settings
settings = Settings(data={!r})
with recording("bench", settings, today := date(2026, 1, 1)) as writer:
    print(json.dumps(copy_results(writer, settings, today)))
"""


def build(*arguments):
    measured([sys.executable, "-c", BUILD.format(arguments)])


def bounded(what, *command):
    run = measured(command)
    report(f"{what}: peak memory", run.peak_mb, at_most=round(GIGABYTE), unit="MiB")
    report(f"{what}: CPU time", run.cpu_seconds, unit="s")
    return run


def copy(what, data):
    run = bounded(what, sys.executable, "-c", COPY.format(str(data)))
    assert sum(json.loads(run.stdout).values()) == 10_958, run.stdout
    return run


def keenest(data):
    with closing(sqlite3.connect(data / "service.db")) as database:
        query = "SELECT id FROM players WHERE name IN ('Player 0', 'Player 1', 'Player 2') ORDER BY name"
        return [id for (id,) in database.execute(query)]


def commands(data, prefix=""):
    def run(what, *arguments):
        return bounded(prefix + what, *COMMAND, *arguments, "--data", data).stdout

    run("report", "report")
    assert json.loads(run("puzzle stats", "puzzle", "stats", "2025-01-15", "--json"))["players"]
    run("the terminal's leaderboard", "play", "--best")
    run("replay", "replay", "solo.20250115.1", "--json")
    # This site has had no nights and has no coming puzzles, so `status` exits with 1.
    bounded(f"{prefix}status", "sh", "-c", '"$@" || test $? = 1', "sh", *COMMAND, "status", "--data", data)
    run("erasing the keenest player", "players", "erase", keenest(data)[0])


@contextmanager
def client_of(data):
    with served(data) as (_, url), httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
        yield client


def timed(client, *request, **options):
    began = time.perf_counter()
    answer = client.request(*request, **options)
    assert answer.is_success, answer.text
    return time.perf_counter() - began, answer


def leaderboards(large, small):
    """A game ends before each request, so no answer can come from a cache. The two sites take turns."""
    who = as_site("asker")

    def ask(client, path):
        game = client.post("/v1/games", headers=who, json={"bots": ["easy"]}).json()
        timed(client, "POST", f"/v1/games/{game['id']}/resign", headers=who)
        seconds, answer = timed(client, "GET", path, headers=who)
        assert answer.json()["entries"]
        return 1000 * seconds

    for client in (large, small):  # the service reads the totals once, after its start
        ask(client, "/v1/leaderboards/points?against=greedy")
    for board, query in product(["points", "fastest"], FILTERS):
        path = f"/v1/leaderboards/{board}?{query}"
        first, *later = [[ask(client, path) for client in (large, small)] for _ in range(41)]
        ours, theirs = map(statistics.median, zip(*later, strict=True))
        report(
            f"{board}?{query}: {ours:.1f} ms, at first {first[0]:.0f}", ours / theirs, at_most=2, unit="times"
        )


def writes_beside_an_erasure(client, data):
    """For its first seconds a reader holds the database, as a backup would."""

    def erase():
        with closing(sqlite3.connect(data / "service.db", isolation_level=None)) as database:
            database.execute("BEGIN")
            database.execute("SELECT count(*) FROM lists").fetchall()
            timed(
                client,
                "DELETE",
                f"/v1/admin/players/{keenest(data)[0]}",
                headers={"Authorization": f"Bearer {KEY}"},
            )
            time.sleep(5)
            database.execute("COMMIT")
            while database.execute("SELECT 1 FROM erasures WHERE NOT applied").fetchall():
                time.sleep(0.2)

    with ThreadPoolExecutor(1) as pool:
        erasing, waits = pool.submit(erase), []
        for number in count():
            name = {"name": f"Writer {number}"}
            waits.append(timed(client, "PATCH", "/v1/players/me", headers=as_site("writer"), json=name)[0])
            if erasing.done():
                break
            time.sleep(0.02)
        erasing.result()
    report(f"the longest of {len(waits):,} writes during an erasure", max(waits), at_most=1, unit="s")


def audit(data, prefix=""):
    checked = json.loads(bounded(f"{prefix}audit", *COMMAND, "audit", "--json", "--data", data).stdout)
    print(f"{prefix}audit checked {checked['checked']}", flush=True)


def night(large, small):
    ours, theirs = copy("the night's copy", large), copy("the same after a hundredth", small)
    ratio = ours.cpu_seconds / theirs.cpu_seconds
    report("the night's copy, against a hundredth of the past", ratio, at_most=2, unit="times")


def service(large, small):
    with client_of(large) as client, client_of(small) as other:
        leaderboards(client, other)
        writes_beside_an_erasure(client, large)


def upgrade(old):
    copy("format 1: the first night's copy", old)
    commands(old, "format 1: ")
    audit(old, "format 1: ")


if __name__ == "__main__":
    share = float(sys.argv[1]) if sys.argv[1:] else 1.0
    with tempfile.TemporaryDirectory() as folder:
        large, small, old = (Path(folder, name) for name in ("large", "small", "old"))
        build(large, share, old)
        build(small, share / 100)
        night(large, small)
        commands(large)
        audit(large)
        service(large, small)
        upgrade(old)
    finish()
