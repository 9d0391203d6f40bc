"""A PostgreSQL cluster of our own, on loopback. The machine's own cluster is never touched."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil

from tests.helpers.processes import free_port, is_listening, system_program, wait_for

# Debian keeps the server's programs off the path.
_DEBIAN = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
INITDB = shutil.which("initdb", path=os.pathsep.join([os.environ.get("PATH", ""), *map(str, _DEBIAN)]))
PGBOUNCER = system_program("pgbouncer")


class Cluster:
    def __init__(self, folder, fsync):
        self._fsync, self._numbers = fsync, count()
        self._as_user = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "nobody")
            self._as_user["user"] = "nobody"
        options = ["--auth=trust", "--username=frog", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([INITDB, *options, "cluster"], check=True, capture_output=True, **self._as_user)
        self.port = free_port()

    def start(self):
        command = [Path(INITDB).resolve().with_name("postgres"), "-D", "cluster", "-k", ""]
        command += ["-h", "127.0.0.1", "-p", str(self.port), "-c", f"fsync={self._fsync}"]
        self._server = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as_user)
        wait_for(self._answers, 60)

    def stop(self):
        self._server.send_signal(signal.SIGINT)
        self._server.wait()

    def new_database(self, options="", **defaults):
        """Its URL. `options` are those of CREATE DATABASE, and `defaults` its settings."""
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {(name := f'pond{next(self._numbers)}')} {options}")
            for setting, value in defaults.items():
                connection.execute(f"ALTER DATABASE {name} SET {setting} = '{value}'")
        return self._url(name)

    @contextmanager
    def frozen(self):
        """The server keeps its sockets open, and answers nothing."""
        (server := psutil.Process(self._server.pid)).suspend()
        for backend in (backends := server.children()):
            with suppress(psutil.NoSuchProcess):
                backend.suspend()
        try:
            yield
        finally:
            for process in (*backends, server):
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    @contextmanager
    def pooled(self, url):
        """The database's URL through PgBouncer, in transaction mode."""
        port, folder = free_port(), Path(self._as_user["cwd"])
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port} user=frog\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        )
        (folder / "pgbouncer.ini").chmod(0o644)
        with subprocess.Popen([PGBOUNCER, "-q", "pgbouncer.ini"], **self._as_user) as pooler:
            try:
                wait_for(lambda: is_listening(port), 60)
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                pooler.terminate()

    def _url(self, name):
        return f"postgresql://frog:hunter2@127.0.0.1:{self.port}/{name}"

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
