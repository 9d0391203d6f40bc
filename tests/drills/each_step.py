"""Stops a small night at each step of publishing, by these signals in turn: `each_step FOLDER SIGNAL...`.

Every run is a fork of this process, which spares the imports. A step is one `fsync` of the store's: before
a file is renamed into place, or after.
"""

import os
import signal
import sys
from functools import cache
from itertools import count, cycle
from pathlib import Path

import pipeline.jobs.nightly
from engine.speedfrog.puzzle.generate import generator
from pipeline.cli import main
from pipeline.config import load_settings
from pipeline.errors import STOP_SIGNALS
from pipeline.jobs.audit import audit
from pipeline.jobs.nightly import Night, run_nightly
from pipeline.report.pages import Report
from pipeline.store.store import Store
from tests.drills.night import DATE, assert_readable, nightly
from tests.helpers.tables import results, table


def run(arguments, stop_at=None, number=0):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps, fsync = count(), os.fsync

    def counted(descriptor):
        if sys._getframe(1).f_code.co_name == "publish" and next(steps) == stop_at:
            os.kill(os.getpid(), number)
        fsync(descriptor)

    os.fsync, sys.argv[1:] = counted, arguments
    try:
        main()
    except SystemExit as done:
        os._exit(done.code)
    os._exit(99)


if __name__ == "__main__":
    folder, numbers = Path(sys.argv[1]), [signal.Signals[name] for name in sys.argv[2:]]
    for number in STOP_SIGNALS:  # a background job or nohup starts with some ignored
        signal.signal(number, signal.SIG_DFL)
    pipeline.jobs.nightly.write_report = lambda *_: Report(
        folder, []
    )  # it writes no table, and takes longest
    pipeline.jobs.nightly.refresh_health = lambda *_, **__: None
    generator.generate = cache(generator.generate)  # the same two puzzles for every fork
    settings = load_settings(Path(nightly(folder, "whole")[4]), data=folder / "whole", ray="off")
    run_nightly(settings, Night(settings.day(DATE)))
    whole = results(folder / "whole")
    for step, number in enumerate(cycle(numbers)):
        data, arguments = folder / str(step), nightly(folder, str(step), "--ray", "off")
        if (code := run(arguments, step, number)) == 0:
            break
        assert code == (-number if number == signal.SIGKILL else 128 + number), (step, code)
        assert_readable(data)
        assert run(arguments) == 0
        assert results(data) == whole, step
        assert not list(data.rglob("*.draft"))
        assert "running" not in set(table(data, "runs").status)
        assert audit(Store(data)).problems == [], step
    print(f"{step} steps", file=sys.stderr)
