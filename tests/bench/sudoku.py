"""Sudoku generation against Simon Tatham's Solo, and a brute-force count of every puzzle's solutions."""

import os
import shutil
import time

from engine.sudoku.generator import generate, series
from engine.sudoku.grid import LEVELS, SIZES
from tests.bench.harness import finish, measured, report
from tests.helpers import sudoku_oracle as oracle
from tests.helpers.command import COMMAND

BATCH = 1_000
SOLO = {"easy": ("2x3dt", 1), "medium": ("2x3db", 1), "hard": ("2x3di", 10)}  # its grade, and our target


def compare_with_solo(solo, level, seconds):
    grade, target = SOLO[level]
    theirs = measured([solo, "--generate", BATCH, grade])
    assert len(theirs.stdout.split()) == BATCH
    command = measured([*COMMAND, "sudoku", "generate", "--level", level, "--count", BATCH, "--json"])
    report("  as a command, with Python's and Numba's start-up", command.cpu_seconds, unit="s")
    report(f"  sgt-solo --generate {BATCH} {grade}", theirs.cpu_seconds, unit="s")
    report(f"  speed against Solo at {level}", theirs.cpu_seconds / seconds, at_least=target, unit="times")


if __name__ == "__main__":
    solo = shutil.which("sgt-solo", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if not solo:
        print("Solo is not installed (Debian: sgt-puzzles), so there is nothing to compare with.")
    generate(6, "easy", 0)  # compiles
    for size in SIZES:
        for level in LEVELS:
            began = time.process_time()
            puzzles = list(series(size, level, "bench", BATCH))
            seconds = time.process_time() - began
            report(f"{BATCH:,} {size}×{size} puzzles at {level}, CPU time", seconds, unit="s")
            proper = sum(list(oracle.solutions(str(one.givens))) == [str(one.solution)] for one in puzzles)
            report("  with exactly one solution, by brute force", proper, at_least=BATCH)
            if solo and size == 6:
                compare_with_solo(solo, level, seconds)
    finish()
