"""Installs the package, runs a night and gets the page: `installs [wheel|git] [brief] [PYTHON...]`.

Each install gets a new environment outside the checkout, which is then made read-only. The night has no
settings, unless it is `brief`: then they are the defaults, but for a small budget for the Speedfrog bots.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

from tests.helpers.command import ROOT, UNPRIVILEGED


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
    return done


def wheel(folder):
    run(folder / "venv/bin/python", "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def check_page(command, user):
    """The installed service sends every file of the page, and the day that the page opens on."""
    static = ROOT / "pipeline/service/page/static"
    with subprocess.Popen(
        [*command, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True, **user
    ) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            assert b'id="frog"' in urlopen(f"{url}/").read()
            assert json.load(urlopen(f"{url}/v1/days/today"))["par"]
            for file in static.rglob("*.*"):
                assert urlopen(f"{url}/page/{file.relative_to(static)}").read() == file.read_bytes(), file
        finally:
            server.terminate()


def check(source, python, folder, brief):
    venv, home = folder / "venv", folder / "home"
    run(python, "-m", "venv", venv)
    package = wheel(folder) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(venv / "bin/pip", "install", "--constraint", ROOT / "configs/pins.txt", package)
    run("chmod", "-R", "a-w", venv)
    home.mkdir()
    user = {"cwd": home, "env": {"HOME": str(home), "PATH": os.environ["PATH"]}}
    if brief:
        defaults = (ROOT / "configs/nightly.toml").read_text()
        assert "budget = 180" in defaults
        (home / "brief.toml").write_text(defaults.replace("budget = 180", "nodes = 200\nbudget = 5"))
        user["env"]["SPEEDFROG_CONFIG"] = "brief.toml"
    command = [*UNPRIVILEGED, venv / "bin/speedfrog"]
    try:
        began = time.monotonic()
        assert "Compiling" in run(*command, "nightly", **user).stderr
        seconds = time.monotonic() - began
        assert (home / "data/report/index.html").exists()
        run(*command, "status", **user)
        checked = json.loads(run(*command, "audit", "--json", **user).stdout)["checked"]
        assert checked["puzzles"] == 7 and checked["ratings"] >= 3
        check_page(command, user)
        print(f"{source} on {run(python, '--version').stdout.strip()}: the first night took {seconds:.0f} s")
    finally:
        run("chmod", "-R", "u+w", venv)


if __name__ == "__main__":
    sources = [word for word in sys.argv[1:] if word in ("wheel", "git")]
    pythons = [word for word in sys.argv[1:] if word not in (*sources, "brief")]
    for python in pythons or ["python3.11", "python3.13"]:
        assert shutil.which(python), f"{python} is not installed: name the interpreters to try"
        for source in sources or ("wheel", "git"):
            with tempfile.TemporaryDirectory() as scratch:
                check(source, python, Path(scratch), "brief" in sys.argv)
