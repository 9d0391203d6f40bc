"""The guide from a bare server to a running site, run in a scratch folder and on loopback.

Every system path in the guide and in the shipped files is moved into the scratch folder. The guide's shell
finds only the programs that are listed here. Those that would change the machine or reach the internet are
stand-ins, and `systemctl` is one that runs the units' own command lines. So this does not try the units'
sandbox settings, the change of user, or the install, which `make installs` covers.
"""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.helpers.command import COMMAND, ROOT
from tests.helpers.manual import code_blocks
from tests.helpers.nginx import on_loopback
from tests.helpers.processes import free_port, system_program, wait_until_gone

SITE = "frogs.example"
_REAL = "sh cat cp mv mkdir chmod sed openssl rclone createuser createdb psql pg_dump pg_restore"
_STAND_INS = {
    "apt-get": ":",
    "useradd": ":",
    "chown": ":",
    "git": '[ "$1" = pull ] || {{ mkdir -p "$3" && cp -r "$2/." "$3"; }}',
    "python3": 'mkdir -p "$3/bin" && cp {root}/venv/* "$3/bin"',
    "runuser": 'export PGUSER="$2"; shift 3; exec "$@"',
    "install": 'exec {install} $(echo "$@" | sed "s/-[og] speedfrog//g")',
    "certbot": "mkdir -p {root}/etc/letsencrypt/live/$4 && cd {root}/etc/letsencrypt/live/$4 && "
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=$4 -keyout privkey.pem -out fullchain.pem",
    "curl": "exec {curl} --no-progress-meter --noproxy '*' --connect-to ::127.0.0.1:{https} "
    '--retry-delay 5 --cacert {root}/etc/letsencrypt/live/{site}/fullchain.pem "$@"',
    "systemctl": 'cd {project} && exec {python} -m tests.drills.server {root} "$@"',
}
# The night is made short. All else is as the guide has it.
BRIEF = """ray = "off"
bank.count = 0
nightly = { days = 2, low_days = 1 }
tournaments = [{ name = "small", bots = ["greedy", "random"], openings = 1 }]
"""


def drill(root, cluster):
    """Returns what the guide's commands printed."""
    https, http = free_port(), free_port()

    def moved(text):
        text = re.sub(r"(?<![\w.:/])/(etc|srv|var|usr/local)/", rf"{root}/\1/", text)
        text = on_loopback(text.replace(":8000", f":{http}"), https)
        return text.replace("[service]\n", f"[service]\nport = {http}\n").replace(
            "data = ", f"{BRIEF}data = "
        )

    for folder in (
        "etc/systemd/system",
        "etc/nginx/conf.d",
        "etc/cron.daily",
        "usr/local/bin",
        "run",
        "venv",
    ):
        (root / folder).mkdir(parents=True)
    (root / "repository/configs").mkdir(parents=True)
    for file in (ROOT / "configs").glob("speedfrog*"):
        (root / "repository/configs" / file.name).write_text(moved(file.read_text()))
    _make_programs(root, https)
    environment = _environment(root, cluster)
    subprocess.run(
        ["createuser", "--superuser", "postgres"], env=environment | {"PGUSER": "frog"}, check=True
    )
    script = moved("".join(code_blocks("docs/server.md", "sh")))
    try:
        done = subprocess.run(
            ["sh", "-exc", script], cwd=root, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-3000:]
    finally:
        for running in (root / "run").glob("*.pid"):
            _stop(root, running.stem)
    return done.stdout


def _make_programs(root, https):
    (programs := root / "bin").mkdir()
    for name in _REAL.split():
        (programs / name).symlink_to(shutil.which(name))
    places = {"root": root, "project": ROOT, "python": sys.executable, "https": https, "site": SITE}
    places |= {name: shutil.which(name) for name in ("install", "curl")}
    scripts = {programs / name: script.format(**places) for name, script in _STAND_INS.items()}
    # The engine is not compiled again for the scratch folder's cache.
    cache = os.environ.get("SPEEDFROG_CACHE", Path.home() / ".cache/speedfrog")
    command = f'SPEEDFROG_CACHE={cache} PYTHONPATH={ROOT} exec {shlex.join(COMMAND)} "$@"'
    for file, script in (scripts | {root / "venv/speedfrog": command, root / "venv/pip": ":"}).items():
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)


def _environment(root, cluster):
    (root / "rclone.conf").write_text(f"[vault]\ntype = alias\nremote = {root}/vault\n")
    return {
        "PATH": f"{root}/usr/local/bin:{root}/bin",
        "HOME": str(root),
        "SITE": SITE,
        "REPOSITORY": f"{root}/repository",
        "RCLONE_CONFIG": f"{root}/rclone.conf",
        "PGHOST": "127.0.0.1",
        "PGPORT": str(cluster.port),
        "NGINX": system_program("nginx"),
    }


def systemctl(root, verb, *names):
    for name in names:
        if name == "nginx":
            _start_nginx(root)
        elif verb == "stop":
            _stop(root, name)
        elif name != "--now":
            assert verb in ("start", "enable")
            _start(root, name)


def _start(root, name):
    """A timer's service runs once, as if its time had come."""
    units = root / "etc/systemd/system"
    assert (units / name).exists(), name
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string((units / name).with_suffix(".service").read_text().replace("%C", f"{root}/var/cache"))
    service = unit["Service"]
    variables = (
        shlex.split(service["Environment"]) + Path(service["EnvironmentFile"].lstrip("-")).read_text().split()
    )
    environment = os.environ | {"PGUSER": service["User"]} | dict(one.split("=", 1) for one in variables)
    options = {
        "args": shlex.split(service["ExecStart"]),
        "cwd": service["WorkingDirectory"],
        "env": environment,
    }
    if service.get("Type") == "oneshot":
        subprocess.run(**options, check=True)
    else:
        _leave_running(root, name, **options)


def _start_nginx(root):
    paths = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    folder = root / "etc/nginx"
    (folder / "nginx.conf").write_text(
        f"daemon off; pid pid; events {{}} http {{ access_log off; {paths} include conf.d/*.conf; }}"
    )
    _leave_running(root, "nginx", args=[os.environ["NGINX"], "-p", folder, "-c", "nginx.conf", "-e", "log"])


def _leave_running(root, name, **options):
    with (root / f"run/{name}.log").open("a") as log:
        process = subprocess.Popen(**options, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    (root / f"run/{name}.pid").write_text(f"{process.pid} {psutil.Process(process.pid).create_time()}")


def _stop(root, name):
    if (file := root / f"run/{name}.pid").exists():
        pid, created = file.read_text().split()
        with suppress(psutil.NoSuchProcess):
            if (process := psutil.Process(int(pid))).create_time() == float(created):
                process.terminate()
                wait_until_gone([process])
        file.unlink()


if __name__ == "__main__":
    systemctl(Path(sys.argv[1]), *sys.argv[2:])
