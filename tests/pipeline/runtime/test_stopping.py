"""A signal that comes while compiled code runs for hours."""

import subprocess
import sys

import pandas as pd
import psutil

from tests.drills.night import start
from tests.helpers.command import ROOT
from tests.helpers.processes import wait_for

DEAF = """
import hashlib
from pipeline.cli import exits
from pipeline.runtime import stopping

stopping._DEAF_SECONDS = 0.1
with exits.handled():
    print(flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)  # as deaf as a kernel, with nothing to compile
"""


def test_a_tournament_without_ray_stops_and_says_so_in_its_record(speedfrog, tmp_path):
    games = [
        "tournament",
        "--name",
        "t",
        "--bot",
        "strong",
        "--bot",
        "greedy",
        "--ray",
        "off",
        "--openings",
        "1",
    ]
    speedfrog(*games, "--nodes", 100, "--data", "warm")
    with start([*games, "--nodes", str(10**12), "--data", str(tmp_path / "data")]) as run:
        try:
            threads = psutil.Process(run.pid).threads
            wait_for(lambda: any(thread.user_time > 0.5 for thread in threads() if thread.id != run.pid))
            run.terminate()
            errors = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert (run.returncode, errors.splitlines()[-1]) == (143, "speedfrog: stopped by SIGTERM")
    assert list(pd.read_parquet(tmp_path / "data/runs").status) == ["stopped"]


def test_any_other_command_stops_too():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", DEAF], cwd=ROOT, **pipes) as run:
        try:
            run.stdout.readline()
            spent = psutil.Process(run.pid).cpu_times
            before = spent().user
            wait_for(lambda: spent().user > before + 0.1)
            run.terminate()
            errors = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert (run.returncode, errors) == (143, "speedfrog: stopped by SIGTERM\n")
