"""Real Ray: embedded, and as a cluster of two nodes on loopback."""

import ast
import ipaddress
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from typing import IO, NamedTuple

import psutil
import pytest

from pipeline.runtime.ray_environment import TLS_FILES
from tests.drills.night import nightly, start
from tests.helpers.command import COMMAND, ROOT
from tests.helpers.processes import descendants, wait_for, wait_until_gone
from tests.helpers.tables import results

GAMES = ["tournament", "--name", "t", "--bot", "greedy", "--bot", "easy:nodes=3000", "--openings", "30"]


def ray_job(address, runtime):
    """The variables that a Ray Job gives its driver."""
    config = {"runtime_env": runtime, "metadata": {"job_submission_id": "raysubmit_1"}}
    return {
        "RAY_ADDRESS": address,
        "RAY_JOB_CONFIG_JSON_ENV_VAR": json.dumps(config),
        "RAY_JOB_ID": "01000000",
    }


def running(pid, program):
    found = []
    for process in descendants(pid):
        with suppress(psutil.Error):
            found += [process for word in process.cmdline()[:1] if word.endswith(program)]
    return found


def busy_workers(pid):
    return running(pid, "ray::_run")


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_whole_night_on_one_worker_stays_on_loopback_and_equals_ray_off(speedfrog, tmp_path):
    speedfrog(*nightly(tmp_path, "off", "--ray", "off"))
    (tmp_path / "engine.py").write_text(
        "raise SystemExit('a file of the user, which workers must not import')"
    )
    calls = "trace=connect,bind,sendto,sendmsg,sendmmsg"
    strace = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-qq",
        "-e",
        calls,
        "-e",
        "signal=none",
        "-s",
        "0",
        "-o",
        "trace",
    ]
    subprocess.run([*strace, *COMMAND, *nightly(tmp_path, "one", "--workers", 1)], cwd=tmp_path, check=True)
    seen = re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', (tmp_path / "trace").read_text())
    assert len(seen) > 10
    assert all(ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback for address in seen), set(
        seen
    )
    assert results(tmp_path / "one") == results(tmp_path / "off")


@pytest.mark.drill
def test_killed_workers_cost_no_game_and_leave_the_json_clean(speedfrog, tmp_path):
    speedfrog(*GAMES, "--data", "off", "--ray", "off")
    with start([*GAMES, "--data", str(tmp_path / "ray"), "--workers", "2", "--json"], subprocess.PIPE) as run:
        for _ in range(2):
            worker = wait_for(lambda: busy_workers(run.pid))[0]
            worker.kill()
            wait_until_gone([worker])
        output, errors = run.communicate()
    assert run.returncode == 0, errors
    assert len([json.loads(line) for line in output.splitlines()]) == 2
    assert "Ray: " in errors and "\x1b" not in errors
    assert results(tmp_path / "ray") == results(tmp_path / "off")


@pytest.mark.drill
def test_a_lack_of_memory_ends_the_run_and_is_named(speedfrog):
    tight = {"RAY_memory_usage_threshold": "0.01", "RAY_task_oom_retry_delay_base_ms": "10"}
    endless = *GAMES, "--bot", "strong", "--nodes", 10**12, "--workers", 1
    assert "speedfrog: out of memory" in speedfrog(*endless, env=tight, code=1, timeout=200).stderr


@pytest.mark.drill
def test_sigterm_while_ray_starts(tmp_path):
    with start([*GAMES, "--data", str(tmp_path)]) as run:
        wait_for(lambda: running(run.pid, "raylet"))
        started = descendants(run.pid)
        run.terminate()
        errors = run.communicate()[1]
    assert (run.returncode, errors.splitlines()[-1]) == (143, "speedfrog: stopped by SIGTERM")
    wait_until_gone(started)


@pytest.mark.drill
def test_under_nohup_a_hangup_leaves_ray_running(tmp_path):
    command = ["nohup", *COMMAND, *GAMES, "--openings", "2", "--data", tmp_path, "--workers", "1"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as run:
        wait_for(lambda: running(run.pid, "raylet"))
        os.killpg(run.pid, signal.SIGHUP)
        errors = run.communicate()[1]
    assert run.returncode == 0, errors


@pytest.mark.drill
def test_tasks_that_nobody_waits_for_do_not_hold_up_the_next():
    program = """
import time
from pipeline.runtime.executor import Executor
with Executor("local", 1) as executor:
    next(sleeping := executor.map(time.sleep, [0, 999], ordered=True))
    sleeping.close()
    print(*executor.map(abs, [-7]))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True, timeout=200) == "7\n"


class Cluster(NamedTuple):
    address: str
    member: dict  # the variables that let a driver in
    raylets: list
    orders: IO


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """With TLS, where there is openssl to make a certificate."""
    tls = {}
    if shutil.which("openssl"):
        folder = tmp_path_factory.mktemp("tls")
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=frogs"
        request += " -addext subjectAltName=IP:127.0.0.1,DNS:localhost -keyout key -out certificate"
        subprocess.run(request.split(), cwd=folder, capture_output=True, check=True)
        files = [str(folder / name) for name in ("certificate", "certificate", "key")]
        tls = dict(zip(TLS_FILES, files, strict=True), RAY_USE_TLS="1")
    command = [sys.executable, "-m", "tests.drills.cluster", *map("=".join, tls.items())]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as head:
        address, token, raylets = json.loads(head.stdout.readline())
        yield Cluster(address, tls | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token}, raylets, head.stdin)
        started = descendants(head.pid)
    wait_until_gone(started)


# The tests that share the cluster are one, so that it is started once however the tests are dealt out.
@pytest.mark.drill
def test_a_cluster(speedfrog, tmp_path, cluster):
    if "RAY_USE_TLS" in cluster.member:
        assert "needs RAY_USE_TLS=1" in speedfrog(*GAMES, "--ray", cluster.address, code=1).stderr
    compare_in_a_ray_job_gives_the_verdict_of_one_worker(speedfrog, tmp_path, cluster)
    another_version_is_refused(speedfrog, tmp_path, cluster)
    a_stopped_run_leaves_no_task_behind(tmp_path, cluster)
    a_lost_node_costs_no_game(speedfrog, tmp_path, cluster)


def compare_in_a_ray_job_gives_the_verdict_of_one_worker(speedfrog, tmp_path, cluster):
    command = ["compare", "easy:nodes=200", "greedy", "--elo1", 30, "--seed", "x", "--json"]
    (alone,) = speedfrog(*command, "--ray", "off").rows
    assert alone["verdict"] == "H1"
    job = cluster.member | ray_job(cluster.address, {"env_vars": {"FROGS": "1"}})
    job |= {name: os.path.relpath(job[name], tmp_path) for name in TLS_FILES if name in job}
    assert speedfrog(*command, "--ray", "auto", env=job).rows == [alone]


def another_version_is_refused(speedfrog, tmp_path, cluster):
    for package in ("engine", "pipeline"):
        shutil.copytree(ROOT / package, tmp_path / "other" / package)
    (tmp_path / "other/engine/__init__.py").write_text('__version__ = "0.0.1"')
    other = cluster.member | {"PYTHONPATH": str(tmp_path / "other")}
    assert "this is version 0.0.1" in speedfrog(*GAMES, "--ray", cluster.address, env=other, code=1).stderr


def a_stopped_run_leaves_no_task_behind(tmp_path, cluster):
    endless = [*GAMES, "--bot", "strong", "--nodes", str(10**12), "--data", str(tmp_path / "stopped")]
    with start([*endless, "--ray", cluster.address], **cluster.member) as run:
        wait_for(lambda: all(map(busy_workers, cluster.raylets)) or run.poll() is not None)
        run.terminate()
        errors = run.communicate()[1]
    assert run.returncode == 143, errors
    wait_for(lambda: not any(map(busy_workers, cluster.raylets)), 30)


def a_lost_node_costs_no_game(speedfrog, tmp_path, cluster):
    speedfrog(*GAMES, "--data", "off", "--ray", "off")
    with start(
        [*GAMES, "--data", str(tmp_path / "cluster"), "--ray", cluster.address], **cluster.member
    ) as run:
        wait_for(lambda: all(map(busy_workers, cluster.raylets)) or run.poll() is not None)
        assert run.poll() is None, run.stderr.read()
        print("stop a node", file=cluster.orders, flush=True)
        errors = run.communicate()[1]
    assert not psutil.pid_exists(cluster.raylets[1])
    assert run.returncode == 0, errors
    assert results(tmp_path / "cluster") == results(tmp_path / "off")


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_a_dead_address_fails_before_ray_is_loaded(speedfrog, listens):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        done = speedfrog(*GAMES, "--ray", address, code=1, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert f"no Ray cluster answers at {address}" in done.stderr
    assert not re.search(r"\| +ray$", done.stderr, re.MULTILINE)


def test_own_workers_ignore_a_ray_job_and_give_bots_the_surroundings_of_ray_off(tmp_path, speedfrog):
    script = ROOT / "tests/pipeline/ccp/misbehaving.py"
    bot = f"nosy=ccp:{sys.executable} -S {script} watchful seen"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        job = ray_job(f"127.0.0.1:{closed.getsockname()[1]}", {"working_dir": "gcs://_ray_pkg_1.zip"})
        games = "tournament", "--name", "t", "--bot", bot, "--bot", "greedy", "--openings", 1
        speedfrog(*games, "--workers", 1, env=job | {"RAY_USE_TLS": "1"})
    seen = ast.literal_eval((tmp_path / "seen").read_text())  # by a path relative to the user's folder
    speedfrog(*games, "--ray", "off", "--data", "other", env={})
    assert ast.literal_eval((tmp_path / "seen").read_text()) == seen
    assert seen[0]["HOME"] == os.environ["HOME"] and "RAY_AUTH_TOKEN" not in seen[0]
