"""Tournaments: two workers against one, and a million games against a hundred thousand."""

import subprocess
import tempfile
import time

import psutil

from tests.bench.harness import finish, report
from tests.command import COMMAND


def tournament(bots, openings, workers):
    """Wall seconds, and the driver's own CPU seconds and peak memory: its children are left out."""
    with tempfile.TemporaryDirectory() as data:
        command = [
            *COMMAND,
            "tournament",
            "--name",
            "bench",
            *(f"--bot={bot}" for bot in bots),
            "--data",
            data,
        ]
        began, peak = time.perf_counter(), 0
        options = [f"--openings={openings}", f"--workers={workers}"]
        with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as run:
            driver = psutil.Process(run.pid)
            while run.poll() is None:
                peak, cpu = max(peak, driver.memory_info().rss), sum(driver.cpu_times()[:2])
                time.sleep(0.02)
        assert run.returncode == 0
        return time.perf_counter() - began, cpu, peak / 2**20


if __name__ == "__main__":
    searchers = ["medium:nodes=20000", "strong:nodes=20000"]
    tournament(searchers, 1, 1)  # compiles
    one, two = (tournament(searchers, 200, workers)[0] for workers in (1, 2))
    report("400 games of searching bots on one worker, start-up included", one, unit="s")
    report("Two workers against one", one / two, at_least=1.8, unit="times")
    small, large = (tournament(["greedy"], games // 2, 2) for games in (100_000, 1_000_000))
    report("A million greedy games played, stored and rated", large[0], unit="s")
    report("Against 100,000 games", large[0] / small[0], at_most=11, unit="times")
    report("The driver's peak memory at 100,000 games", small[2], unit="MB")
    report("The driver's peak memory at a million", large[2], at_most=1000, unit="MB")
    report("The driver's CPU time a game", (large[1] - small[1]) / 0.9, unit="µs")
    finish()
