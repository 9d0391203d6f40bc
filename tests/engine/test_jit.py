import os
import shutil
import subprocess
import sys

from tests.command import ROOT

KERNEL = """
from engine.constant import N
from engine.jit import kernel

@kernel
def answer():
    return N
"""
RUN = "import logging; logging.basicConfig(level='INFO'); from engine.probe import answer; print(answer())"


def test_the_cache_is_used_until_an_imported_file_changes_or_it_is_torn(tmp_path):
    (engine := tmp_path / "engine").mkdir()
    for name in ("__init__.py", "jit.py"):
        shutil.copy(ROOT / "engine" / name, engine)
    (engine / "probe.py").write_text(KERNEL)

    def run(n):
        (engine / "constant.py").write_text(f"N = {n}\n")
        env = os.environ | {"SPEEDFROG_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", RUN]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
        return int(done.stdout), "Compiling" in done.stderr

    assert [run(1), run(1), run(2)] == [(1, True), (1, False), (2, True)]
    for file in (tmp_path / "cache").rglob("*.nb?"):
        file.write_bytes(b"")
    assert [run(2), run(2)] == [(2, True), (2, False)]
