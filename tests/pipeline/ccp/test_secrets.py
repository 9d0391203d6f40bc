"""An outside bot is handed none of the product's or the database's secrets."""

import ast
import os
import subprocess
import sys

import pytest

from pipeline.runtime.private_variables import without_secrets
from tests.helpers.command import ROOT
from tests.helpers.outside_bots import outside

SECRETS = {
    "SPEEDFROG_API_KEY": "hush-key-of-the-site-0123456789",
    "SPEEDFROG_SEED": "hush",
    "SPEEDFROG_DATABASE": "postgresql://frog:hush@127.0.0.1:1/frogs",
    "PGPASSWORD": "hush",
    "PGPASSFILE": "/etc/hush",
    "POSTGRES_PASSWORD": "hush",
    "DATABASE_URL": "hush",
    "RCLONE_CONFIG_PASS": "hush",
    "AWS_SECRET_ACCESS_KEY": "hush-key-of-the-vault-0123456789",
    "VAULT": "hush-key-of-the-vault-0123456789",
    "AZURE_CLIENT_SECRET": "hush",
    "GOOGLE_APPLICATION_CREDENTIALS": "/etc/hush",
    "OS_PASSWORD": "hush",
    "RESTIC_PASSWORD": "hush",
    "SSH_AUTH_SOCK": "/run/hush",
    "SITE_KEY": "hush-key-of-the-site-0123456789",
    "SUDO_COMMAND": "speedfrog nightly --database postgresql+psycopg://other:hush@127.0.0.1:1/frogs",
}
OWN = {"MY_BOT_WEIGHTS": "weights.bin", "PGN_BOOK": "book.pgn", "OS_NAME": "linux"}
TOKEN = {"RAY_AUTH_TOKEN": "hush"}


@pytest.mark.parametrize(
    "command",
    [
        "bot check BOT",
        "compare BOT greedy --max-games 2 --ray off",
        pytest.param("compare BOT greedy --max-games 2 --workers 1", marks=pytest.mark.drill),
    ],
)
def test_a_bot_gets_its_own_variables_and_no_secret(speedfrog, tmp_path, monkeypatch, command):
    for name, value in (SECRETS | TOKEN | OWN).items():
        monkeypatch.setenv(name, value)
    speedfrog(*(outside("nosy", tmp_path / "seen") if word == "BOT" else word for word in command.split()))
    seen, _ = ast.literal_eval((tmp_path / "seen").read_text())
    assert "hush" not in str(seen) and "RAY_AUTH_TOKEN" not in seen
    assert OWN.items() <= seen.items() and seen["PATH"] == os.environ["PATH"]


@pytest.mark.drill
def test_the_workers_that_start_bots_have_no_secret_either():
    script = """
import os
from pipeline.runtime.executor import Executor
with Executor("local", 1) as executor:
    assert list(executor.map(os.getenv, ["SPEEDFROG_API_KEY", "PGPASSWORD", "SITE_KEY"])) == [None] * 3
assert os.environ["PGPASSWORD"] == "hush"
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ | SECRETS, check=True)


def test_a_short_password_takes_no_other_variable_with_it():
    ordinary = {"USER": "speedfrog", "PATH": "/opt/speedfrog/bin", "SPEEDFROG_CACHE": "/var/cache/speedfrog"}
    assert without_secrets(ordinary | {"PGPASSWORD": "speedfrog"}) == ordinary
