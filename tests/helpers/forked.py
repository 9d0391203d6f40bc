"""Runs the command in a process of its own, forked from one that has done the slow imports already."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "tests.helpers.forked",
        "pipeline.cli",
        "pipeline.jobs.nightly",
        "pipeline.jobs.audit",
        "pipeline.tournament.compare",
    ]
)


def _command(arguments, folder, environment, streams):
    from pipeline.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(os.open(Path(streams, name), os.O_RDWR | os.O_APPEND), number)
    sys.stdin = os.fdopen(0)
    sys.argv = ["speedfrog", *arguments]
    main()


def run(arguments, folder, input, timeout):
    """The exit code, standard output and standard error."""
    with tempfile.TemporaryDirectory() as streams:
        for name, text in {"stdin": input, "stdout": "", "stderr": ""}.items():
            Path(streams, name).write_text(text)
        process = _context.Process(target=_command, args=(arguments, folder, dict(os.environ), streams))
        process.start()
        process.join(timeout)
        process.kill()
        process.join()
        return process.exitcode, Path(streams, "stdout").read_text(), Path(streams, "stderr").read_text()
