"""A small night for drills and tests, and what must hold after any fault."""

import os
import subprocess
from io import BytesIO

import pandas as pd

from tests.helpers.command import COMMAND
from tests.helpers.tables import RESULTS

SETTINGS = """
seed = "drill"
[nightly]
days = 2
low_days = 1
[bank]
count = 0
[puzzles]
par = [[12, 13], [12, 13], [12, 13], [12, 13], [12, 13], [12, 13], [12, 13]]
min_jumped_percent = 0
computer_margin = [0, 9]
[[tournaments]]
name = "small"
bots = ["random", "greedy", "easy:nodes=50"]
openings = {openings}
"""
DATE = "2026-12-31"  # its days lie in two years' files


def nightly(folder, data, *more, openings=3):
    """The arguments for a small night whose store is `folder / data`."""
    if not (config := folder / f"night-{openings}.toml").exists():
        config.write_text(SETTINGS.format(openings=openings))
    return ["nightly", "--date", DATE, "--config", str(config), "--data", str(folder / data), *map(str, more)]


def start(arguments, stdout=subprocess.DEVNULL, **environment):
    """In a session of its own, so that Ctrl-C can go to the whole group as it does from a terminal."""
    quiet, pipe = subprocess.DEVNULL, subprocess.PIPE
    env = os.environ | environment
    return subprocess.Popen(
        [*COMMAND, *arguments],
        stdin=quiet,
        stdout=stdout,
        stderr=pipe,
        text=True,
        env=env,
        start_new_session=True,
    )


def read(folder):
    """Each file through one handle, as data/README.md advises while another run writes."""
    files = [pd.read_parquet(BytesIO(file.read_bytes())) for file in sorted(folder.iterdir())]
    return pd.concat(files) if files else pd.DataFrame()


def assert_readable(data):
    """Every table opens in pandas, and every game has its seats."""
    tables = {name: read(data / name) for name in (*RESULTS, "runs") if (data / name).is_dir()}
    if len(matches := tables.get("matches", ())):
        assert matches.match_id.is_unique
        assert (tables["seats"].match_id.value_counts()[matches.match_id] == 2).all()
