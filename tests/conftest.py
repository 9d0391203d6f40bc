import json
import os
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from tests import forked
from tests.command import COMMAND

# Seeded and quick. There is no deadline, since the first example may compile.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("SPEEDFROG_") and name != "SPEEDFROG_CACHE"]:
    del os.environ[name]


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
