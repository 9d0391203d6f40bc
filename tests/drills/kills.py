"""Kills a night at seeded moments, beside a tournament, and reruns it: `make kills`."""

import os
import shutil
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from random import Random
from threading import Event

from pipeline.jobs.audit import audit
from pipeline.jobs.tournament import claim_of, plan_tournament
from pipeline.jobs.work import recording
from pipeline.runtime.executor import Executor
from pipeline.settings import Settings, TournamentSettings
from pipeline.store.games import SAVE_EVERY
from pipeline.store.store import Store
from pipeline.tournament.run import play_tournament
from tests.drills.night import assert_readable, nightly, start
from tests.helpers import forked
from tests.helpers.processes import descendants, wait_for, wait_until_gone
from tests.helpers.tables import results, table

OPENINGS = 100  # enough that many kills land among the games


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
    with suppress(AssertionError):  # a janitor that was started at the last moment is not among them
        wait_for(lambda: not any(Path(temporary).iterdir()), 10)
    assert not (left := list(Path(temporary).rglob("*"))), f"{left} are left: {errors}"
    assert run.returncode in (0, -number, 128 + number), f"exit {run.returncode}: {errors}"
    return run.returncode


class Paced(Executor):
    """Delivers a game five times a second until it is told to `stop`, and has each saved at once."""

    def __init__(self):
        super().__init__("off")
        self.stop, self.played = Event(), 0

    def map(self, function, tasks, **_):
        plan = next(tasks)[0]
        while not self.stop.wait(0.2):
            yield function((plan, [self.played]))._replace(seconds=SAVE_EVERY)
            self.played += 1


@contextmanager
def tournament_beside(data):
    """A tournament writes to the store all through this block, and must lose no game."""
    asked = TournamentSettings(name="beside", bots=("greedy",), frogs=6, openings=100_000)
    plan, paced = plan_tournament(asked, None), Paced()

    def play():
        with recording("tournament", Settings(data=data), day := date(2026, 1, 1), claim_of(plan)) as writer:
            play_tournament(writer, paced, plan, asked.openings, day)

    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(play)
        try:
            wait_for(lambda: paced.played or playing.done())
            yield
        finally:
            paced.stop.set()
        playing.result()
    assert sorted(table(data, "matches").query("tournament == 'beside'").number) == list(range(paced.played))


def nights_rows(data):
    return {name: [row for row in rows if "'beside'" not in row] for name, rows in results(data).items()}


def drill(folder, kills, seed=1, openings=OPENINGS):
    """Yields a line about each kill. Every third is on Ray, where most of the time goes to starting it."""

    def night(data, ray):
        return nightly(folder, data, "--ray", ray, "--workers", 2, openings=openings)

    def rerun(data):
        code, _, errors = forked.run(night(data, "off"), folder, "", 600)
        assert code == 0, errors
        return nights_rows(folder / data)

    random, whole = Random(seed), rerun("whole")
    seconds = {ray: finish(night(ray, ray)) for ray in ("local", "off")}
    assert results(folder / "local") == results(folder / "off") == whole
    for kill in range(kills):
        number = (signal.SIGKILL, signal.SIGTERM, signal.SIGKILL, signal.SIGINT)[kill % 4]
        ray, data = "off" if kill % 3 else "local", folder / str(kill)
        moment = random.uniform(0.2, 0.95) * seconds[ray]
        while True:
            with tournament_beside(data), tempfile.TemporaryDirectory(dir="/tmp") as temporary:
                if code := stop_after(night(data.name, ray), moment, number, temporary):
                    assert_readable(data)
                    before = nights_rows(data)
                    assert set(before.get("puzzles", ())) <= set(whole["puzzles"])
                    assert rerun(data.name) == whole
                    break
            # The night was over first, which proves nothing: stop another one sooner.
            shutil.rmtree(data)
            moment *= 0.8
            assert moment > 0.01, f"{number.name} never stops a night"
        assert audit(Store(data)).problems == []
        rows = {name: len(rows) for name, rows in before.items()}
        yield f"{kill + 1}: ray {ray}, {number.name} at {moment:.1f} s, exit {code}, left {rows}"


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # in a background job, nights would ignore it
    with tempfile.TemporaryDirectory() as scratch:
        for line in drill(Path(scratch), *map(int, sys.argv[1:])):
            print(line, flush=True)
