"""What Ray must find in its environment, so that it contacts nothing but its own nodes."""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from pipeline.runtime.private_variables import without_secrets

MEMORY_RETRIES = 2  # of a task that Ray ended for lack of memory. Its own default is for ever
TLS_FILES = ("RAY_TLS_CA_CERT", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY")

_USER_HOME = "SPEEDFROG_USER_HOME"
_USER_ENVIRONMENT = "SPEEDFROG_USER_ENVIRONMENT"  # a file with it, from before Ray added its own
_LONGEST_FOLDER = 43  # bytes; Ray's sockets lie in it, and a socket's path is short

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",  # it takes SIGTERM for a crash
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # else `uv run` makes Ray build a second environment
}
# What a Ray Job or a cluster's node sets for that cluster. A Ray of our own must not take it over.
_OF_A_CLUSTER = re.compile(
    "RAY_(ADDRESS|API_SERVER|AUTH_|JOB_|NAMESPACE|NODE_|OVERRIDE_|RAYLET_|REDIS_|RUNTIME_ENV_|TLS_|USE_TLS"
    "|external_storage)"
)


def is_private(folder: str) -> bool:
    """Whether `private_folder` made it."""
    return bool(re.fullmatch("frog[0-9a-f]{12}", Path(folder).name))


@contextmanager
def private_folder() -> Iterator[Path]:
    """A folder for Ray's files. It is removed, and the services that use it ended, however we exit."""
    name = f"frog{secrets.token_hex(6)}"
    folder = Path(tempfile.gettempdir()).resolve() / name
    if len(os.fsencode(folder)) > _LONGEST_FOLDER:
        folder = Path("/tmp").resolve() / name
    janitor = [sys.executable, "-P", str(Path(__file__).with_name("janitor.py")), str(folder)]
    with subprocess.Popen(janitor, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True):
        folder.mkdir(mode=0o700)  # only now, so that there is no moment without a janitor
        yield folder


@contextmanager
def starting(folder: Path, *, loopback: bool, own_cluster: bool) -> Iterator[None]:
    """The environment in which Ray is imported and started. Its processes inherit it."""
    from engine.code_cache import cache_folder

    # Workers need no secret but Ray's own, and they are the ones that start outside bots.
    private = os.environ.keys() - without_secrets(os.environ).keys() - {_USER_HOME}
    withheld = {name: os.environ[name] for name in private if not name.startswith("RAY_")}
    if own_cluster:  # outside bots are to find what they would find without Ray
        (folder / "environment.json").write_text(json.dumps(user_environment()))
        os.environ.update({_USER_ENVIRONMENT: str(folder / "environment.json"), "RAY_worker_niceness": "0"})
    os.environ.update(_QUIET, RAY_task_oom_retries=str(MEMORY_RETRIES))
    for name in list(os.environ):
        if own_cluster and _OF_A_CLUSTER.match(name):
            del os.environ[name]
        elif name in (*TLS_FILES, "RAY_AUTH_TOKEN_PATH") and os.environ[name]:  # we change folders below
            os.environ[name] = str(Path(os.environ[name]).absolute())
    if loopback:
        # Binds to loopback, and skips asking a public DNS server for our own address.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    home = os.path.expanduser("~")  # noqa: PTH111 (Path.home fails for a user with no home)
    if own_cluster:  # keeps other local users out
        os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
    elif (token := Path(home, ".ray", "auth_token")).is_file():
        os.environ.setdefault("RAY_AUTH_TOKEN_PATH", str(token))
    if cache := cache_folder():
        os.environ["SPEEDFROG_CACHE"] = str(cache)
    # With this file at home, Ray does not ask cloud metadata addresses which provider it runs on.
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update({_USER_HOME: home, "HOME": str(folder)})
    try:
        for name in withheld:
            del os.environ[name]
        # The janitor knows Ray's processes by this folder. Workers also import from it, and in the
        # user's own folder an `engine.py` would hide our package.
        with chdir(folder):
            yield
    finally:
        os.environ.update(withheld, HOME=home)
        os.environ.pop(_USER_ENVIRONMENT, None)


def user_environment() -> dict[str, str]:
    """The environment for a user's program: their own, with their home folder and without any secret."""
    if file := os.environ.get(_USER_ENVIRONMENT):
        return json.loads(Path(file).read_text())
    home = os.environ.get(_USER_HOME)
    return without_secrets(os.environ) | ({"HOME": home} if home else {})
