import os
import shutil
import subprocess
import sys
import time

import pytest

from engine import code_cache
from engine.jit import kernel
from tests.helpers.command import ROOT

KERNEL = """
from engine.constant import N
from engine.jit import kernel

@kernel
def answer():
    return N
"""
RUN = "import logging; logging.basicConfig(level='INFO'); from engine.probe import answer; print(answer())"


def test_another_process_and_install_load_it_until_an_import_or_the_processor_changes(tmp_path):
    def run(install, n, **env):
        (engine := tmp_path / install / "engine").mkdir(parents=True, exist_ok=True)
        for name in ("__init__.py", "jit.py", "code_cache.py"):
            shutil.copy(ROOT / "engine" / name, engine)
        (engine / "probe.py").write_text(KERNEL)
        (engine / "constant.py").write_text(f"N = {n}\n")
        env = os.environ | {"SPEEDFROG_CACHE": str(tmp_path / "cache")} | env
        command = [sys.executable, "-B", "-c", RUN]
        done = subprocess.run(command, cwd=engine.parent, env=env, capture_output=True, text=True, check=True)
        return int(done.stdout), "Compiling" in done.stderr

    assert [run("a", 1), run("b", 1), run("a", 2)] == [(1, True), (1, False), (2, True)]
    assert run("a", 2, NUMBA_CPU_NAME="generic") == (2, True)
    assert sorted(folder.name.startswith("generic-") for folder in (tmp_path / "cache").iterdir()) == [
        0,
        0,
        1,
    ]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(code_cache, "_folder", code_cache._folder.__wrapped__)
    monkeypatch.setattr(code_cache, "_prune", code_cache._prune.__wrapped__)
    return tmp_path


def double(number):
    return 2 * number


def compiles():
    fresh = kernel(double)
    assert fresh(21) == 42
    return bool(fresh.stats.cache_misses)


@pytest.mark.parametrize(
    "damage",
    [
        lambda code: b"",
        lambda code: bytes(4),
        lambda code: code[:-100],
        lambda code: code[:600] + bytes(512) + code[1112:],
    ],
    ids=["empty", "four zeros", "cut short", "a block of zeros"],
)
def test_damaged_machine_code_is_compiled_again(cache, damage):
    assert compiles()
    (file,) = cache.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_only_machine_code_that_nobody_has_used_for_long_is_pruned(cache):
    assert compiles()
    (ours,) = cache.iterdir()
    days_unused = {
        "znver3-0123456789abcdef/perft-1.nbc": 31,
        "0123456789abcdef/puzzle_1/perft-1.py311.nbi": 31,  # as the first release kept it
        "znver3-1111111111111111/perft-1.nbc": 29,
        "2222222222222222/notes.txt": 400,
        "mine/perft-1.nbc": 400,
    }
    for name, days in days_unused.items():
        (cache / name).parent.mkdir(parents=True)
        (cache / name).touch()
        os.utime(cache / name.partition("/")[0], (0, time.time() - days * 86_400))
    os.utime(ours, (0, 0))
    assert not compiles()
    assert [(cache / name).exists() for name in days_unused] == [False, False, True, True, True]
    assert len(list(cache.iterdir())) == 4
    shutil.rmtree(ours)  # as if pruned under a process that runs
    assert [compiles(), compiles()] == [True, False]
