"""The real command against its machine: its key, a kill, a disk that takes no more, and Node as a client."""

import re
import resource
import shutil
import subprocess
from pathlib import Path

import httpx2
import psutil
import pytest

from pipeline.inputs.dates import TIMEZONE, today
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import stock
from tests.helpers.processes import descendants, wait_for, wait_until_gone
from tests.helpers.serving import KEY, as_site, served, solution

FETCH = """
const [url, key, id] = process.argv.slice(1);
for (const player of [id, %s]) {
  const answer = await fetch(url, { headers: { Authorization: `Bearer ${key}`, "X-Player": player } });
  const body = await answer.json();
  console.log(body.detail ?? body.player);
}
"""


def test_a_short_key_is_refused(speedfrog):
    key = {"SPEEDFROG_API_KEY": "abc".center(20)}
    assert "openssl rand" in speedfrog("serve", "--port", 0, code=2, env=key).stderr


@pytest.mark.drill
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_documented_line_sends_any_id_from_node(tmp_path):
    line = re.search(r'"X-Player": (Buffer.*?"latin1"\))', (ROOT / "docs/service.md").read_text())[1]
    with served(tmp_path) as (_, url):
        arguments = [FETCH % line, f"{url}/v1/players/me", KEY, "Jürgen"]
        plain, encoded = subprocess.check_output(
            ["node", "--input-type=module", "-e", *arguments], text=True
        ).splitlines()
        own = httpx2.get(arguments[1], headers=as_site("Jürgen".encode()), trust_env=False, timeout=200)
    assert "UTF-8" in plain and line in plain and encoded == own.json()["player"]


@pytest.mark.drill
def test_health_fails_while_writes_do_and_recovers_with_them(tmp_path):
    data = stock(tmp_path, [today(TIMEZONE)])
    with served(data) as (process, url), httpx2.Client(base_url=url, timeout=200, trust_env=False) as client:

        def solve(player):
            return client.post("/v1/days/today/attempts", headers=as_site(player), json={"moves": solution()})

        assert solve("al").is_success and client.get("/health").is_success
        # There is room for a few more pages, as on a disk that is nearly full.
        service, most = psutil.Process(process.pid), resource.RLIM_INFINITY
        service.rlimit(resource.RLIMIT_FSIZE, ((data / "service.db-wal").stat().st_size + 20_000, most))
        assert solve("bo").json()["code"] == "database_away"
        assert [client.get("/health").status_code for _ in range(3)] == [503] * 3
        service.rlimit(resource.RLIMIT_FSIZE, (most, most))
        assert client.get("/health").json()["status"] == "ok" and solve("bo").json()["rank"] == 1


@pytest.mark.drill
@pytest.mark.parametrize("workers_too", [False, True])
def test_a_kill_leaves_no_metrics_folder(tmp_path, workers_too):
    with served(tmp_path, "--workers", 2) as (process, url):
        assert httpx2.get(f"{url}/metrics", trust_env=False, timeout=200).is_success
        others = descendants(process.pid)
        workers = [one for one in others if "--multiprocessing-fork" in one.cmdline()]
        [folder] = {Path(one.environ()["PROMETHEUS_MULTIPROC_DIR"]) for one in workers}
        wait_for(lambda: len(list(folder.glob("gauge*"))) == 2)
        for one in (process, *workers * workers_too):
            one.kill()
        wait_until_gone(others)
    assert not folder.exists()
