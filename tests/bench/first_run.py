"""The time that compiling adds to a first run."""

import os
import tempfile
from pathlib import Path

from tests.bench.harness import finish, measured, report
from tests.helpers.command import COMMAND

# A night that needs every kernel of the default one, and little else.
NIGHT = """
ray = "off"
seed = "first run"
nightly.days = 1
tournaments = [
    {name = "a", bots = ["random", "greedy", "easy", "medium", "strong"], openings = 1, nodes = 100},
    {name = "b", game = "sudoku", bots = ["easy", "strong"], openings = 1},
]
"""


def compiling(arguments, input=""):
    """A run with an empty cache, less the same run again."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SPEEDFROG_CACHE"] = f"{folder}/cache"
        (config := Path(folder, "night.toml")).write_text(NIGHT)
        os.environ["SPEEDFROG_CONFIG"] = str(config)
        seconds = []
        for run in "first", "second":
            os.environ["SPEEDFROG_DATA"] = f"{folder}/{run}"
            seconds.append(measured([*COMMAND, *arguments], input).seconds)
    return seconds[0] - seconds[1]


if __name__ == "__main__":
    report("puzzle solve", compiling(["puzzle", "solve", "-"], '{"frogs": [60]}'), at_most=20, unit="s")
    one, two = (compiling(["nightly", "--workers", workers]) for workers in (1, 2))
    report("nightly, on one core", one, unit="s")
    report("On two", two, at_most=min(60, one / 1.2), unit="s")
    finish()
