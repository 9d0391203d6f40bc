"""What the benchmarks share. Each is a module that runs by itself: `python -m tests.bench.perft`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.helpers.command import ROOT

_missed = []


class Run(NamedTuple):
    stdout: str
    seconds: float
    cpu_seconds: float
    peak_mb: float


def baseline(name):
    """The C++ program `perft`, `par` or `bot`, built for this machine."""
    program = ROOT / "build" / name
    if not program.exists():
        program.parent.mkdir(exist_ok=True)
        source = Path(__file__).parent / "baseline" / f"{name}.cpp"
        subprocess.run(["g++", "-O3", "-march=native", "-std=c++17", source, "-o", program], check=True)
    return program


def sources_of(commit):
    """A folder with the sources of an earlier commit. `python -m pipeline` runs them when started there."""
    folder = ROOT / "build" / commit
    if not folder.exists():
        sources = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        folder.mkdir(parents=True)
        subprocess.run(["tar", "-xC", folder], input=sources, check=True)
    return folder


def measured(command, input="", cwd=None):
    """Run a program, which must succeed. CPU time and memory cover it and the children that it waits for."""
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as printed:
        given.write(input)
        given.seek(0)
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=given, stdout=printed, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0, f"{command} exited with {process.returncode}"
        printed.seek(0)
        seconds = time.perf_counter() - began
        return Run(printed.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def report(what, figure, *, at_least=None, at_most=None, unit=""):
    """Print a figure beside its target, if it has one."""
    met = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
    bounds = [f"{word} {n:g}" for word, n in (("at least", at_least), ("at most", at_most)) if n is not None]
    verdict = f"  {'ok' if met else 'MISSED'} ({' and '.join(bounds)})" if bounds else ""
    print(f"{what:<68} {figure:>12,.2f} {unit}{verdict}", flush=True)
    if not met:
        _missed.append(what)


def finish():
    """Exit 1 if a target was missed."""
    sys.exit(f"Missed: {'; '.join(_missed)}" if _missed else 0)
