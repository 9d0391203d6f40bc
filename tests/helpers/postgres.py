"""A PostgreSQL cluster of our own, on loopback. The machine's own cluster is never touched."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tests.helpers.processes import wait_for

# Debian keeps the server's programs off the path.
_DEBIAN = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
INITDB = shutil.which("initdb", path=os.pathsep.join([os.environ.get("PATH", ""), *map(str, _DEBIAN)]))


class Cluster:
    def __init__(self, folder, fsync):
        self._fsync, self._numbers = fsync, count()
        self._as_user = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "nobody")
            self._as_user["user"] = "nobody"
        options = ["--auth=trust", "--username=frog", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([INITDB, *options, "cluster"], check=True, capture_output=True, **self._as_user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]

    def start(self):
        command = [Path(INITDB).resolve().with_name("postgres"), "-D", "cluster", "-k", ""]
        command += ["-h", "127.0.0.1", "-p", str(self._port), "-c", f"fsync={self._fsync}"]
        self._server = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as_user)
        wait_for(self._answers, 60)

    def stop(self):
        self._server.send_signal(signal.SIGINT)
        self._server.wait()

    def new_database(self):
        """Its URL."""
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {(name := f'pond{next(self._numbers)}')}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://frog:hunter2@127.0.0.1:{self._port}/{name}"

    def _connect(self):
        import psycopg

        return psycopg.connect(self._url("postgres"), autocommit=True)

    def _answers(self):
        import psycopg

        assert self._server.poll() is None, "PostgreSQL did not start"
        with suppress(psycopg.OperationalError), self._connect():
            return True


@contextmanager
def cluster(fsync=False):
    """Only a benchmark needs it to wait for the disk."""
    with tempfile.TemporaryDirectory(prefix="speedfrog-postgres-") as folder:
        running = Cluster(folder, fsync)
        running.start()
        try:
            yield running
        finally:
            running.stop()
