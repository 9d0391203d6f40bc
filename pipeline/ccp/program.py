"""Another program, spoken to in lines. It is not trusted to answer, to stop talking or to exit."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from engine.game import Fault
from pipeline.ccp.transcript import ERROR_OUTPUT, HEARD, SAID
from pipeline.runtime.ray_environment import user_environment

MAX_OUTPUT = 4 * 2**20  # bytes in answer to one request, on both streams together
_KEPT_ERRORS = 2_000

# Leads the program's process group, and kills the group when our end of its pipe closes: also if we are
# killed. The user's command never comes near this shell.
_GUARD = ("/bin/sh", "-c", "trap '' TERM HUP; read _; kill -s KILL 0")


class Program:
    def __init__(self, command: Sequence[str], folder: str, note: Callable[[str, str], None]) -> None:
        """Start `command` in `folder`, or wherever we are on a machine that has no such folder.

        `note` gets all that is said, after the transcript's mark for who said it.
        """
        self._note = note
        quiet, pipe = subprocess.DEVNULL, subprocess.PIPE
        self._guard = subprocess.Popen(
            _GUARD, stdin=pipe, stdout=quiet, stderr=quiet, env={}, process_group=0
        )
        self._heard, self._errors, self._allowance = bytearray(), b"", MAX_OUTPUT
        # Inherited by all that the program starts, so that children who leave its group can be found.
        self._mark = f"{os.getpid()}-{self._guard.pid}"
        blocked = signal.pthread_sigmask(signal.SIG_SETMASK, [])  # a Ray worker's mask would be inherited
        try:
            self._process = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=0,
                cwd=folder if Path(folder).is_dir() else None,
                env=user_environment() | {"SPEEDFROG_BOT": self._mark},
                process_group=self._guard.pid,
            )
        except OSError as error:
            self._guard.communicate()
            raise Fault("crash", f"cannot run {command[0]}: {error.strerror}") from None
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        self._streams = [self._output, self._process.stderr.fileno()]
        self._handle = psutil.Process(self._process.pid)
        self._born = self._handle.create_time()
        os.set_blocking(self._input, False)

    def errors(self) -> str:
        """The end of what it wrote to standard error."""
        with suppress(Fault):
            self._listen(0)
        return self._errors.decode(errors="replace").strip()

    def say(self, *lines: str) -> None:
        self._allowance = MAX_OUTPUT
        self._note(SAID, message := "".join(f"{line}\n" for line in lines))
        try:
            os.write(self._input, message.encode())  # short enough for a pipe to take it whole
        except BlockingIOError:
            raise Fault("timeout", "it does not read its input") from None
        except BrokenPipeError:
            raise self._gone() from None

    def hear(self, deadline: float) -> str | None:
        """Its next line, or None once `time.monotonic()` has passed the deadline."""
        while (end := self._heard.find(b"\n")) < 0:
            left = deadline - time.monotonic()
            # Wake now and then: a child of a dead program can keep the pipe open.
            heard = self._listen(min(max(left, 0), 0.2))
            if self._output not in self._streams or (not heard and self._process.poll() is not None):
                raise self._gone()
            if left <= 0 and b"\n" not in self._heard:
                return None
        line = self._heard[:end].decode(errors="replace")
        del self._heard[: end + 1]
        self._note(HEARD, line)
        return line.strip().removeprefix("\ufeff")

    def cpu_seconds(self) -> float | None:
        with suppress(psutil.Error):
            return sum(self._handle.cpu_times()[:4])
        return None

    def waited(self) -> float:
        """The seconds for which it could have run but had no core. Only Linux tells."""
        with suppress(OSError):
            return int(Path(f"/proc/{self._process.pid}/schedstat").read_text().split()[1]) / 1e9
        return 0.0

    def stop(self, patience: float = 0.0) -> bool:
        """End it and all its children. True if it left by itself within `patience` seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        left = self._process.poll() is not None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._process.kill()
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if (
                    process.create_time() >= self._born
                    and process.environ().get("SPEEDFROG_BOT") == self._mark
                ):
                    process.kill()
        with self._process, self._guard:  # closes their pipes, and collects them
            return left

    def _listen(self, seconds: float) -> bool:
        ready, _, _ = select.select(self._streams, [], [], seconds)
        for stream in ready:
            if not (chunk := os.read(stream, 65_536)):
                self._streams.remove(stream)
            elif stream == self._output:
                self._heard += chunk
            else:
                self._errors = (self._errors + chunk)[-_KEPT_ERRORS:]
                self._note(ERROR_OUTPUT, chunk.decode(errors="replace"))
            self._allowance -= len(chunk)
        if self._allowance < 0:
            raise Fault("flood", f"it wrote more than {MAX_OUTPUT // 2**20} MB without an answer")
        return bool(ready)

    def _gone(self) -> Fault:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        while self._listen(0):
            pass
        code = self._process.returncode
        if code is None:
            return Fault("crash", "it closed its input or output")
        why = f" ({signal.strsignal(-code)})" if code < 0 else ""
        return Fault("crash", f"it exited with {code}{why}")
