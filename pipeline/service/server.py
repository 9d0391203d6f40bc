"""Starting the service: one process or several, on one listening socket."""

import gc
import logging
import os
import resource
import signal
import socket
import sys
import threading
from contextlib import closing, suppress
from functools import partial
from ipaddress import ip_address
from multiprocessing import parent_process

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from engine.errors import BadInput
from engine.game import BotSpec
from engine.speedfrog.analysis import analyst
from engine.speedfrog.bots.levels import BOTS, make_bot
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.position import Position
from engine.speedfrog.puzzle.attempts import check
from engine.speedfrog.puzzle.hints import Coach
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from engine.speedfrog.puzzle.solver import solve
from engine.speedfrog.rules import Rules
from engine.sudoku.contest import Contest
from pipeline.database.connection import Database
from pipeline.database.ownership import open_database, remember_database
from pipeline.errors import RunFailed
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.runtime.ray_environment import private_folder
from pipeline.service.app import create_app
from pipeline.service.context import Service
from pipeline.service.interruptions import STOP_SECONDS
from pipeline.service.limits import HeadLimit
from pipeline.service.metrics import SHARED_FOLDER
from pipeline.service.routes.operating import judge_store
from pipeline.settings import Settings
from pipeline.store.folders import close_to_others
from pipeline.store.store import Store

KEY = "SPEEDFROG_API_KEY"
_SHORTEST_KEY = 16

log = logging.getLogger(__name__)


def run(settings: Settings) -> None:
    """Serve until a signal says stop. Whatever can be wrong with the set-up is found before that."""
    own = settings.service
    _site_key()
    _allow_many_connections()
    Store(settings.data)
    if settings.data.is_dir():
        close_to_others(settings.data)
    with closing(open_database(settings)) as database:
        _remember(settings, database)
        name = database.name
    config = uvicorn.Config(
        partial(_application, settings),
        factory=True,
        http=HeadLimit,
        ws="none",
        workers=own.workers,
        access_log=False,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=STOP_SECONDS + 2,
        timeout_worker_healthcheck=60,  # a worker that loads its kernels on a busy machine is not dead
    )
    with _listening(own.host, own.port) as listener:
        _warm_up()  # whoever connects meanwhile waits
        _announce(settings, name, *listener.getsockname()[:2])
        if own.workers == 1:
            with suppress(KeyboardInterrupt):  # Uvicorn raises the signal again once it has stopped
                uvicorn.Server(config).run([listener])
            return
        with private_folder() as folder:  # it is removed even if this process is killed
            os.environ[SHARED_FOLDER] = str(folder)
            Multiprocess(config, sockets=[listener]).run()


def _remember(settings: Settings, database: Database) -> None:
    """Other commands look for the database where the service last used it."""
    if settings.data.is_dir() and not os.access(settings.data, os.W_OK):
        return  # a machine may have the data folder only to read
    remember_database(settings, database, follow=True)


def _announce(settings: Settings, database: str | None, host: str, port: int) -> None:
    address = f"[{host}]" if ":" in host else host
    log.info("Serving %s on http://%s:%d, with the database %s.", settings.data, address, port, database)
    if not Store(settings.data).files(PUZZLES):
        log.warning("There are no puzzles yet. `speedfrog nightly` makes them, and needs no restart here.")
    if not ip_address(host).is_loopback:
        log.warning("Other machines can connect, and tokens travel as plain text: use a proxy with TLS.")


def _site_key() -> str | None:
    if 0 < len(key := os.environ.get(KEY, "").strip()) < _SHORTEST_KEY:
        raise BadInput(
            f"{KEY} is short enough to be guessed: it needs at least {_SHORTEST_KEY} characters. "
            "Make one with `openssl rand -hex 32`"
        )
    return key or None


def _allow_many_connections() -> None:
    """Each event stream holds a socket, and the usual soft limit allows only about a thousand."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS states a hard limit that it does not grant
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _application(settings: Settings) -> FastAPI:
    if parent := parent_process():
        _warm_up()

        def follow() -> None:  # a worker must not keep the port after its supervisor was killed
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=follow, daemon=True).start()
    sys.setswitchinterval(0.001)  # how long a thread that runs Python may keep the event loop waiting
    service = Service(settings, _site_key())
    judge_store(service, service.days.today())  # the first verdict imports for half a second
    app = create_app(service)
    app.openapi()  # making it later would hold up all requests
    gc.freeze()  # a full collection would stop all requests to walk Numba's objects, for over 100 ms
    return app


def _warm_up() -> None:
    """Load the kernels now: while one is loaded or compiled, every other request would wait."""
    Speedfrog(Rules()).warm_up([make_bot(BotSpec(name)) for name in BOTS])
    Position.start().judge(Position.start().moves()[0])
    check(Challenge(Puzzle([10]), 0, 0), [])
    analyst.warm_up()
    solve.warm_up()
    Coach(Puzzle([10])).hint()
    Contest().warm_up([])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (TypeError, ValueError):
        raise BadInput(f"cannot listen on {host[:80]!r}: it is no address") from None
    except OSError as error:
        raise RunFailed(
            f"cannot listen on {host}, port {port}: {str(error.strerror).partition(' (')[0]}"
        ) from None
