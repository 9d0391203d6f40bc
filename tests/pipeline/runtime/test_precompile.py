import os
import subprocess
import sys

from tests.helpers.command import ROOT

SCRIPT = """
from functools import partial
from engine.code_cache import lacks_kernels
from pipeline.runtime.precompile import precompile
from tests.pipeline.runtime.test_precompile import use

calls = [partial(use, "scramble"), partial(use, "without_lowest"), partial(use, "no such kernel")]
for workers in 1, 2:
    precompile(calls, workers)
    print([lacks_kernels(call) for call in calls])
"""


def use(name):
    import numpy as np

    from engine import intrinsics

    getattr(intrinsics, name)(np.uint64(1))


def test_other_processes_fill_the_cache_and_a_failure_is_left_for_later(tmp_path):
    env = os.environ | {"SPEEDFROG_CACHE": str(tmp_path), "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=env, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["[True, True, False]", "[False, False, False]"]
