import json
import os
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import forked
from tests.helpers.command import COMMAND

# Seeded and quick. There is no deadline, since the first example may compile.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("SPEEDFROG_") and name != "SPEEDFROG_CACHE"]:
    del os.environ[name]

NO_NETWORK = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"


class Result(subprocess.CompletedProcess):
    @property
    def rows(self):
        """Standard output as JSON Lines."""
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture
def speedfrog(tmp_path):
    """Runs the real command in an empty folder, and checks its exit code unless `code` is None.

    With `env`, even an empty one, it gets a new interpreter. Otherwise a fork spares it the imports.
    """

    def run(*args, code=0, input="", env=None, timeout=400):
        args = list(map(str, args))
        if env is None:
            done = Result(args, *forked.run(args, tmp_path, input, timeout))
        else:
            options = {"cwd": tmp_path, "env": os.environ | env, "input": input, "timeout": timeout}
            fresh = subprocess.run([*COMMAND, *args], capture_output=True, text=True, **options)
            done = Result(args, fresh.returncode, fresh.stdout, fresh.stderr)
        assert "Traceback" not in done.stderr, done.stderr
        assert code in (None, done.returncode), f"exit {done.returncode}: {done.stderr}{done.stdout}"
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH, so the pages were not tried in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # An emulated graphics card takes far more CPU than drawing without one.
        no_gpu = ["--disable-gpu", "--disable-software-rasterizer"]
        yield playwright.chromium.launch(executable_path=program, args=[*NO_NETWORK.split(), *no_gpu])


@pytest.fixture
def reporting_nights(tmp_path, monkeypatch):
    from pipeline.games.registry import GAMES
    from tests.helpers.quick_night import QuickNights

    games = dict(GAMES)
    del GAMES["speedfrog"]
    GAMES["pebbles"] = "tests.helpers.pebbles"
    yield QuickNights(tmp_path / "data", monkeypatch)
    GAMES.clear()  # their order matters too
    GAMES.update(games)


@pytest.fixture
def nights(reporting_nights):
    """The same without the report, which takes longest."""
    return reporting_nights.without_report()
