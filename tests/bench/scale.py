"""Tournaments: two workers against one, and a million games against a hundred thousand."""

import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date

import psutil

from pipeline.jobs.tournament import plan_tournament
from pipeline.runtime.executor import Executor
from pipeline.settings import TournamentSettings
from pipeline.store.store import Store
from pipeline.tournament.run import play_tournament
from tests.bench.harness import finish, report
from tests.helpers.command import COMMAND


def searching(workers):
    """Wall seconds to play and store a tournament, once Ray and its workers are up."""
    with (
        tempfile.TemporaryDirectory() as data,
        Store(data).writing("bench") as writer,
        Executor("local", workers) as executor,
    ):
        for name, openings in ("warm-up", 4), ("timed", 80):
            settings = TournamentSettings(name=name, bots=["untrained", "strong"], nodes=4000)
            began = time.perf_counter()
            play_tournament(writer, executor, plan_tournament(settings, None), openings, date(2027, 1, 1))
        return time.perf_counter() - began


def greedy(games):
    """Wall seconds, and the driver's own CPU seconds and peak memory: its children are left out."""
    with tempfile.TemporaryDirectory() as data:
        command = [*COMMAND, "tournament", "--name=bench", "--bot=greedy", f"--data={data}"]
        options = [f"--openings={games // 2}", "--workers=2"]
        began, peak = time.perf_counter(), 0
        with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as run:
            driver = psutil.Process(run.pid)
            while run.poll() is None:
                peak, cpu = max(peak, driver.memory_info().rss), sum(driver.cpu_times()[:2])
                time.sleep(0.05)
        assert run.returncode == 0
        return time.perf_counter() - began, cpu, peak / 2**20


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:  # a process starts Ray only once
        one, two = fresh.map(searching, (1, 2))
    report("160 games of searching bots on one worker", one, unit="s")
    report("Two workers against one", one / two, at_least=1.8, unit="times")
    small, large = (greedy(games) for games in (100_000, 1_000_000))
    report("A million greedy games played, stored and rated", large[0], unit="s")
    report("Against 100,000 games", large[0] / small[0], at_most=11, unit="times")
    report("The driver's peak memory at 100,000 games", small[2], unit="MB")
    report("The driver's peak memory at a million", large[2], at_most=1000, unit="MB")
    report("The driver's CPU time a game", (large[1] - small[1]) / 0.9, unit="µs")
    finish()
