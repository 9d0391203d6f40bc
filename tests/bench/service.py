"""The service under wrk, beside a bare FastAPI route: `python -m tests.bench.service [PART]`."""

import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from statistics import median
from threading import Event

import httpx2

from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.database.connection import Database
from pipeline.database.location import FILE
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.inputs.dates import TIMEZONE, today
from pipeline.play.day_lists import ListKey, Submission, store_attempts
from pipeline.play.players import Login
from pipeline.store.store import Store
from tests.bench.harness import finish, report
from tests.helpers import postgres
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE, stock
from tests.helpers.puzzles import puzzle_of
from tests.helpers.serving import KEY, as_site, served, solution

SECONDS, ROUNDS, PONDS = 2, 3, 5
TODAY = today(TIMEZONE)
LISTS = {1_000: TODAY - timedelta(1), 100_000: TODAY - timedelta(2)}

BARE = """
import socket, sys, fastapi, uvicorn
app = fastapi.FastAPI()
@app.get("/")
async def bare():
    return {"status": "ok"}
listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
config = uvicorn.Config(app, access_log=False, log_level="warning", server_header=False)
uvicorn.Server(config).run([listener])
"""
# Each attempt is a new player's, so each adds a player, an attempt and an entry on the list.
ATTEMPTS = """
local sent, bodies = 0, {%s}
function init(arguments) run = arguments[1] end
function request()
  sent = sent + 1
  local headers = {["Authorization"] = "Bearer %s", ["X-Player"] = run .. sent}
  headers["Content-Type"] = "application/json"
  return wrk.format("POST", nil, headers, bodies[sent %% #bodies + 1])
end
""" % (", ".join(repr(json.dumps({"moves": solution(extra)})) for extra in range(4)), KEY)  # noqa: UP031


def wrk(url, connections=64, script=None, seconds=SECONDS):
    """Requests in all, requests a second, and the 99th percentile in milliseconds."""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as file:
        file.write(script or "")
        file.flush()
        options = [
            "-t1",
            f"-c{connections}",
            f"-d{seconds}s",
            "--latency",
            "--timeout",
            "30s",
            "-s",
            file.name,
        ]
        said = subprocess.check_output(["wrk", *options, url, "--", Path(file.name).stem], text=True)
    assert "Non-2xx" not in said and "Socket errors" not in said, said
    amount, unit = re.search(r"99%\s+([\d.]+)(\w+)", said).groups()
    count, rate = re.search(r"(\d+) requests in", said)[1], re.search(r"Requests/sec:\s+([\d.]+)", said)[1]
    return int(count), float(rate), float(amount) * {"us": 0.001, "ms": 1, "s": 1000}[unit]


def fill_lists(where):
    with closing(Database(where)) as database:
        for length, day in LISTS.items():
            key = ListKey(day, "", CHALLENGE.id)
            for first in range(0, length, 1_000):
                crowd = [(Login.of_site(f"p{n}"), n % 9) for n in range(first, first + 1_000)]
                with database.writing() as connection:
                    made = [
                        Submission(who, key, solution(extra), 15 + 2 * extra, day, 0) for who, extra in crowd
                    ]
                    store_attempts(connection, made)


@contextmanager
def thinking(url):
    """Three players keep the strong bots busy, and a fourth asks for hints on the puzzle."""
    done = Event()

    def play(player):
        with httpx2.Client(base_url=url, headers=as_site(player), timeout=300, trust_env=False) as client:
            game = {"outcome": True}
            while not done.is_set():
                if game["outcome"]:
                    game = client.post("/v1/games", json={"rules": {"clans": 6}, "bots": ["strong"]}).json()
                path = f"/v1/games/{game['id']}"
                move = client.post(f"{path}/hint").json()["move"]
                game = (
                    client.post(f"{path}/moves", json={"move": move, "turn": game["turn"]})
                    .raise_for_status()
                    .json()
                )

    def ask(player):
        with httpx2.Client(base_url=url, headers=as_site(player), timeout=300, trust_env=False) as client:
            while not done.wait(0.1):
                client.post("/v1/days/today/review", json={"moves": solution(1)}).raise_for_status()

    with ThreadPoolExecutor(4) as threads:
        crowd = [threads.submit(work, f"thinker {n}") for n, work in enumerate((play, play, play, ask))]
        try:
            yield
        finally:
            done.set()
    for one in crowd:
        one.result()


def measure(name, data, database, bare):
    fill_lists(database or data / FILE)
    with served(data, *(["--database", database] if database else [])) as (_, url):
        attempts = f"{url}/v1/days/today/attempts"
        loads = {"bare": (bare,), "attempts": (attempts, 64, ATTEMPTS)}
        loads |= {length: (f"{url}/v1/days/{day}/ranking", 8) for length, day in LISTS.items()}
        loads |= {} if database else {"day": (f"{url}/v1/days/today",)}
        rounds = [{what: wrk(*load) for what, load in loads.items()} for _ in range(ROUNDS)]
        listed = httpx2.get(f"{url}/v1/days/today/stats", trust_env=False).json()["players"]
        assert listed >= sum(one["attempts"][0] for one in rounds)

        def ratio(what, base):
            return median(one[what][1] / one[base][1] for one in rounds)

        for what in loads:
            report(f"{name}: {what}", median(one[what][1] for one in rounds), unit="requests/s")
        if "day" in loads:
            report(f"{name}: a day, against the bare route", ratio("day", "bare"), at_least=0.5)
        report(f"{name}: stored attempts, against the bare route", ratio("attempts", "bare"), at_least=0.05)
        report(f"{name}: a list of 100,000 against one of 1,000", ratio(100_000, 1_000), at_least=0.5)
        with thinking(url):
            for what, load in {"/health": (f"{url}/health", 4), "attempts": (attempts, 4, ATTEMPTS)}.items():
                report(
                    f"{name}: {what} while bots think, 99th percentile",
                    wrk(*load, seconds=6)[2],
                    at_most=100,
                    unit="ms",
                )


def speed(folder):
    # A store has only one database, so each needs its own.
    data, other = (stock(folder / name, [TODAY, *LISTS.values()]) for name in ("a", "b"))
    with served(data, command=(sys.executable, "-c", BARE)) as (_, bare):
        measure("SQLite", data, None, bare)
        if postgres.INITDB:
            with postgres.cluster(fsync=True) as cluster:
                measure("PostgreSQL", other, cluster.new_database(), bare)


def memory(folder):
    """Hints on one hard pond after another, while bots think."""
    cases = map(json.loads, (ROOT / "tests/cases/puzzles.jsonl").read_text().splitlines())
    hardest = sorted(cases, key=lambda case: -case["par"])[:PONDS]
    ids = [Challenge(puzzle_of(case), case["par"], case["par"] + 2).id for case in hardest]
    with Store(stock(folder, [TODAY])).writing("bench") as writer:
        writer.add(PUZZLES, [{"date": TODAY - timedelta(n + 1), "id": id} for n, id in enumerate(ids)])
    with served(folder) as (process, url):
        with thinking(url):
            wrk(f"{url}/v1/days/today/attempts", 64, ATTEMPTS)
        for n in range(PONDS):
            options = {"json": {}, "headers": as_site("al"), "timeout": 900, "trust_env": False}
            httpx2.post(f"{url}/v1/days/{TODAY - timedelta(n + 1)}/hint", **options).raise_for_status()
        peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        report(
            f"peak memory, after hints on {PONDS + 1} ponds", int(peak) * 1024 / 1e6, at_most=1500, unit="MB"
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "memory"):
        with tempfile.TemporaryDirectory() as folder:
            {"speed": speed, "memory": memory}[part](Path(folder))
    finish()
