"""Kills a night on Ray at seeded random moments, and reruns it: `python -m tests.drills.kills COUNT`."""

import os
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random

from tests.drills.night import assert_readable, nightly, start
from tests.processes import descendants, wait_until_gone
from tests.tables import results

OPENINGS = 400  # enough that many kills land among the games


def finish(arguments):
    began = time.monotonic()
    with start(arguments) as run:
        errors = run.communicate()[1]
    assert run.returncode == 0, errors
    return time.monotonic() - began


def stop_after(arguments, seconds, number, temporary):
    """Returns the exit code, once nothing that the run started is left."""
    started = set()
    with start(arguments, TMPDIR=temporary) as run:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and run.poll() is None:
            time.sleep(0.05)
            started.update(descendants(run.pid))
        with suppress(ProcessLookupError):
            (os.killpg if number == signal.SIGINT else os.kill)(run.pid, number)
        errors = run.communicate(timeout=60)[1]
    wait_until_gone(started)
    assert not list(Path(temporary).iterdir()), "temporary files are left"
    assert run.returncode in (0, -number, 128 + number), f"exit {run.returncode}: {errors}"
    return run.returncode


def drill(folder, kills, seed=1):
    """Yields a line about each kill."""
    random = Random(seed)
    finish(nightly(folder, "whole", "--ray", "off", openings=OPENINGS))
    whole = results(folder / "whole")
    seconds = finish(nightly(folder, "on-ray", "--workers", 2, openings=OPENINGS))
    assert results(folder / "on-ray") == whole
    for kill in range(kills):
        number = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGKILL)[kill % 4]
        moment, data = random.uniform(0.1, 0.95) * seconds, folder / str(kill)
        with tempfile.TemporaryDirectory(dir="/tmp") as temporary:
            arguments = nightly(folder, data.name, "--workers", 2, openings=OPENINGS)
            code = stop_after(arguments, moment, number, temporary)
        assert_readable(data)
        before = results(data)
        assert set(before.get("puzzles", ())) <= set(whole["puzzles"])
        finish(nightly(folder, data.name, "--ray", "off", openings=OPENINGS))
        assert results(data) == whole
        rows = {name: len(rows) for name, rows in before.items()}
        yield f"{kill + 1}: {number.name} at {moment:.1f} s, exit {code}, rows {rows}: the rerun is whole"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for line in drill(Path(scratch), *map(int, sys.argv[1:])):
            print(line, flush=True)
