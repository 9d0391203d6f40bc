"""Snapshots under load, mirrored by rclone and restored on an empty machine.

The remote is a WebDAV server on loopback. Like S3, it keeps neither file modes nor hard links.
"""

import json
import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import httpx2

from pipeline.settings import Settings
from tests.helpers.command import COMMAND
from tests.helpers.known_puzzle import stock
from tests.helpers.manual import code_block
from tests.helpers.processes import free_port, is_listening, wait_for
from tests.helpers.serving import served, solution

SNAPSHOTS = 3
SETTINGS = """
seed = "drill"
ray = "off"
bank.count = 0
nightly = { days = 1, low_days = 0 }
[[tournaments]]
name = "small"
bots = ["random", "greedy"]
openings = 20
"""


def drill(folder, database, new_database):
    today = Settings().day()
    data = stock(folder / "data", [today + timedelta(n) for n in range(-1, 40)])
    (folder / "night.toml").write_text(SETTINGS)
    answered, done, snapshots = [], threading.Event(), []

    def play(address):
        with httpx2.Client(base_url=address, timeout=60) as client:
            for number in count():
                token = client.post("/v1/players", json={"name": f"P{number}"}).json()["token"]
                guest, moves = {"Authorization": f"Bearer {token}"}, solution(number % 3)
                client.post(
                    "/v1/days/today/attempts", headers=guest, json={"moves": moves}
                ).raise_for_status()
                answered.append(f"P{number}")
                if done.wait(0.1):
                    return

    def run_nights():  # each is a day further ahead, so it copies the attempts so far
        for ahead in count(1):
            _run(folder, "nightly", "--config", "night.toml", "--date", f"+{ahead}")
            if done.is_set():
                return

    (folder / "serve.toml").write_text("service.signups_per_minute = 100000")
    options = ["--config", folder / "serve.toml", *(["--database", database] if database else [])]
    with served(data, *options) as (_, address), ThreadPoolExecutor() as threads:
        writers = [threads.submit(play, address), threads.submit(run_nights)]
        try:
            wait_for(lambda: (data / "attempts").is_dir() or any(one.done() for one in writers), 900)
            for _ in range(SNAPSHOTS):
                before = len(answered)
                snapshots.append((_run(folder, "backup", "--to", "backups")["path"], before))
        finally:
            done.set()
        for writer in writers:
            writer.result()
        snapshots.append((_run(folder, "backup", "--to", "backups")["path"], len(answered)))
        listed = _list(address)
    assert len(listed) == len(answered) > snapshots[0][1] > 0

    (machine := folder / "empty machine").mkdir()
    with _remote(folder / "remote") as environment:
        for place, word in [(folder, "rclone copy backups"), (machine, "rclone copy vault:")]:
            line = next(line for line in code_block("docs/backup.md", word).splitlines() if word in line)
            subprocess.run(["sh", "-ec", line], cwd=place, env=environment, check=True)
    for number, (path, before) in enumerate(snapshots):
        empty, new = new_database(), machine / f"data-{number}"
        _run(machine, "restore", path, "--data", new, *(["--database", empty] if empty else []))
        assert _run(machine, "audit", "--data", new)["checked"]["attempts"] > 0
        with served(new) as (_, address):
            restored = _list(address)
        present = set(answered[: len(restored)])
        assert len(restored) >= before and restored == [entry for entry in listed if entry[0] in present]
    assert restored == listed


def _run(folder, *arguments):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments), "--json"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def _list(address):
    entries = []
    while page := httpx2.get(
        f"{address}/v1/days/today/ranking", params={"offset": len(entries)}, timeout=60
    ).json()["entries"]:
        entries += [(entry["name"], entry["moves"]) for entry in page]
    return entries


@contextmanager
def _remote(folder):
    """An environment in which rclone knows the remote `vault`."""
    folder.mkdir()
    port, environment = (
        free_port(),
        {"PATH": os.environ["PATH"], "RCLONE_CONFIG": str(folder.with_name("rclone.conf"))},
    )
    folder.with_name("rclone.conf").write_text(f"[vault]\ntype = webdav\nurl = http://127.0.0.1:{port}\n")
    command = ["rclone", "serve", "webdav", folder, "--addr", f"127.0.0.1:{port}", "--quiet"]
    with subprocess.Popen(command, env=environment) as server:
        try:
            wait_for(lambda: is_listening(port), 60)
            yield environment
        finally:
            server.terminate()
