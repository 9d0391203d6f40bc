"""The engine on emulated 64-bit Arm, against this machine: `python -m tests.drills.arm`.

It needs Debian with the package qemu-user. It unpacks Debian's Python for Arm and the pinned NumPy and Numba
under build/arm, and installs nothing. Compiling under emulation takes a quarter of an hour or more.
"""

import json
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

from tests.helpers.command import ROOT

ARM = ROOT / "build/arm"
PYTHON = "3.11"


def answers():
    """A perft, a proof, three games and a generated day. Only the engine is imported."""
    from engine.api import Position, Puzzle, Rules, bot, perft, solve
    from engine.speedfrog.game import Speedfrog
    from engine.speedfrog.puzzle.generate import generator
    from engine.speedfrog.puzzle.generate.recipe import Recipe

    yield "perft", perft(Position.start(), 5)
    proof = solve(Puzzle([46, 55, 59, 82, 88], sleepers=[14, 15, 26, 29, 38, 48, 60, 71]))
    yield "proof", [proof.status, proof.par, proof.solution]
    for rules, name in [(Rules(), "strong"), (Rules(frogs=6), "medium"), (Rules(4), "strong")]:
        game = Speedfrog(rules)
        record = game.play(game.opening(1, 0), [bot(name, nodes=300)] * game.seats, 1)
        yield f"game of {name}, {game.pool}", record.turns.unpacked()
    yield "day", repr(generator.generate(1, date(2027, 3, 1), Recipe()))


def unpack_python():
    """apt gets a state of its own, so that the machine does not learn of another architecture."""
    state = ARM / "apt"
    for folder in ("lists/partial", "archives/partial"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    (state / "status").touch()
    settings = ["APT::Architecture=arm64", "APT::Architectures=arm64", "Debug::NoLocking=1"]
    settings += [f"Dir::State={state}", f"Dir::State::status={state}/status", f"Dir::Cache={state}"]
    settings += ["APT::Keep-Downloaded-Packages=true", "APT::Sandbox::User="]
    apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
    subprocess.run([*apt, "update"], check=True)
    download = ["install", "--download-only", "--no-install-recommends", "--yes"]
    subprocess.run([*apt, *download, f"python{PYTHON}", "libstdc++6"], check=True)
    for package in state.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, ARM / "root"], check=True)


def unpack_packages():
    platforms = [f"--platform=manylinux{kind}_aarch64" for kind in ("_2_28", "_2_27", "2014")]
    options = ["--quiet", "--no-compile", "--only-binary=:all:", f"--python-version={PYTHON}", *platforms]
    options += ["--constraint", ROOT / "configs/pins.txt", "--target", ARM / "packages"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, "numba"], check=True)


def on_arm():
    if not (ARM / "packages").exists():
        unpack_python()
        unpack_packages()
    root = ARM / "root"
    command = ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", root, root / f"usr/bin/python{PYTHON}"]
    environment = os.environ | {
        "PYTHONHOME": str(root / "usr"),
        "PYTHONPATH": f"{ROOT}:{ARM / 'packages'}",
        "SPEEDFROG_CACHE": str(ARM / "cache"),
        "NUMBA_CPU_NAME": "generic",  # the emulator shows this machine's /proc/cpuinfo
    }
    said = subprocess.check_output([*command, Path(__file__), "answers"], env=environment)
    return json.loads(said)


if __name__ == "__main__":
    if sys.argv[1:] == ["answers"]:
        assert os.uname().machine == "aarch64"
        print(json.dumps(dict(answers())))
    else:
        there, here = on_arm(), json.loads(json.dumps(dict(answers())))
        for name in here:
            print(f"{name}: {'the same' if there[name] == here[name] else 'DIFFERENT'}")
        sys.exit(there != here)
