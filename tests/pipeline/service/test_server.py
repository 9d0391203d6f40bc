"""The real command, over real sockets."""

import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest

from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.inputs.dates import TIMEZONE, today
from pipeline.store.store import Store
from tests.drills.service_kills import drill
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import stock
from tests.helpers.processes import descendants, wait_until_gone
from tests.helpers.puzzles import puzzle_of
from tests.helpers.rooms import read_stream
from tests.helpers.serving import as_site, fill_bank, served

SMALL = Challenge(
    puzzle_of({"frogs": [17, 56], "sleepers": [0, 16, 22, 26, 27, 28, 38, 41, 74, 78], "goal": "tip"}), 6, 8
)


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    data = tmp_path_factory.mktemp("real")
    with served(data) as (process, url), httpx2.Client(base_url=url, timeout=200, trust_env=False) as client:
        assert client.get("/health").json()["status"] == "degraded"
        with Store(data).writing("test") as writer:
            writer.add(PUZZLES, [{"date": today(TIMEZONE), "id": SMALL.id, "par": 6, "computer_moves": 8}])
        fill_bank(data)
        yield process, url, client
    assert process.returncode == 0


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_node_example_plays_a_puzzle_and_a_game(real):
    example = ROOT / "docs/examples/play.mjs"
    said = subprocess.check_output(["node", example, real[1]], text=True, timeout=400)
    assert said == "Solved in 1 moves; par is 1. Assisted: true.\nPlace 1, with 150 points.\n"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_node_example_seats_two_players_and_follows_the_stream(real):
    said = subprocess.check_output(["node", ROOT / "docs/examples/room.mjs", real[1]], text=True, timeout=400)
    kinds = [line.split()[0] for line in said.splitlines()]
    assert kinds[:9] == ["joined", "joined", "started", *["moved"] * 6]
    assert (kinds.count("left"), kinds[-1]) == (2, "ended")


def test_a_stream_replays_from_the_last_event_and_ends_with_the_game(real):
    client, headers = real[2], as_site("al")
    path = f"/v1/rooms/{client.post('/v1/rooms', json={}, headers=headers).json()['id']}"
    client.post(f"{path}/join", headers=as_site("bo"))
    with client.stream("GET", f"{path}/events?after=0", headers={"Last-Event-ID": "2"}) as stream:
        events = filter(None, read_stream(stream.iter_lines()))
        assert stream.headers["content-type"].startswith("text/event-stream") and next(events)[0] == 3
        for who in ("al", "bo"):
            version = client.post(f"{path}/leave", headers=as_site(who)).json()["version"]
        assert [number for number, _ in events] == list(range(4, version + 1))
    assert client.get(f"{path}/events?after={version}").status_code == 204


FIRST_HEALTH = """
import gc, pathlib, sys
from fastapi.testclient import TestClient
from pipeline.service.server import _application
from pipeline.settings import Settings
app = _application(Settings(data=pathlib.Path(sys.argv[1])))
walked = len(gc.get_objects())
with TestClient(app) as client:
    client.get("/v1/board")
    before = set(sys.modules)
    client.get("/health").raise_for_status()
print(walked < 1000, sorted(set(sys.modules) - before))
"""


def test_no_import_and_no_long_collection_holds_up_the_first_requests(tmp_path):
    data = stock(tmp_path, [today(TIMEZONE)])
    assert subprocess.check_output([sys.executable, "-c", FIRST_HEALTH, data], text=True) == "True []\n"


def test_it_listens_on_loopback_alone(real):
    assert {one.laddr.ip for one in psutil.Process(real[0].pid).net_connections()} == {"127.0.0.1"}


def test_a_large_request_is_refused_before_it_has_come(real):
    _, url, client = real
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), 60) as connection:
        connection.sendall(b"POST /v1/players HTTP/1.1\r\nHost: pond\r\nContent-Length: 9000000000\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), 60) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nX-Endless: " + b"x" * 65_536)
        assert connection.recv(12) == b"HTTP/1.1 400"
    assert client.post("/v1/players", content=iter([b" " * 10_000] * 7)).json()["code"] == "too_large"


def test_a_start_that_cannot_work_says_why(real, speedfrog, tmp_path):
    assert "already in use" in speedfrog("serve", "--port", real[1].rpartition(":")[2], code=1).stderr
    refusal = speedfrog("serve", "--database", "mysql://me:hunter2@127.0.0.1/pond", code=2).stderr
    assert "postgresql://" in refusal and "hunter2" not in refusal
    (tmp_path / "data/service.db").write_text("not a database" * 100)
    assert "service.db" in speedfrog("serve", "--port", 0, code=1).stderr


@pytest.mark.drill
def test_a_kill_loses_no_answered_attempt(tmp_path, database):
    assert min(drill(tmp_path / "data", database, kills=1)) > 0


def test_two_processes_move_a_game_once_and_end_with_their_supervisor(tmp_path, cluster):
    with served(tmp_path, "--workers", 2, "--database", cluster.new_database()) as (process, url):

        def send(path, body=None):  # on a new connection, so that either process may get it
            options = {"headers": as_site("al"), "timeout": 200, "trust_env": False, "verify": False}
            return httpx2.request("POST" if body else "GET", url + path, json=body, **options)

        game = send("/v1/games", {"bots": ["easy"]}).json()
        path = f"/v1/games/{game['id']}"
        with ThreadPoolExecutor(4) as threads:
            for _ in range(10):
                bodies = [{"move": move, "turn": game["turn"]} for move in game["legal"][:4]]
                answers = list(threads.map(send, [f"{path}/moves"] * 4, bodies))
                [game] = [answer.json() for answer in answers if answer.status_code != 409]
                assert send(path).json() == game
        assert 'count{method="POST",route="/v1/games/{id}/moves",status="409"} 30.0' in send("/metrics").text
        workers = descendants(process.pid)
        process.kill()
        wait_until_gone(workers)
