"""Watching the processes that a test started."""

import time
from contextlib import suppress

import psutil


def wait_for(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def descendants(pid):
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.NoSuchProcess:
        return []


def wait_until_gone(processes, seconds=60):
    with suppress(AssertionError):
        wait_for(lambda: not any(map(is_alive, processes)), seconds)
    assert [process.cmdline() for process in processes if is_alive(process)] == []
