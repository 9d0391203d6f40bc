"""The site builder's guide, with its commands exactly as the page has them, but for the port."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.helpers.command import ROOT


@pytest.mark.drill
@pytest.mark.skipif(not all(map(shutil.which, ("curl", "jq", "node"))), reason="needs curl, jq and Node")
def test_the_guides_commands_do_its_job(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    commands = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/site-guide.md").read_text(), re.DOTALL))
    commands = commands.replace(":8000", f":{port}").replace(
        "speedfrog serve", f"speedfrog serve --port {port}"
    )
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with (tmp_path / "said").open("w") as said:
        shell = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", commands],
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "SPEEDFROG_RAY": "off"},
            stdout=said,
            start_new_session=True,
        )
        try:
            assert shell.wait(900) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGTERM)
    for text in (
        '"solved": true',
        '{"rank":1,"name":"Ann"',
        "Place 1, with 150 points.",
        "\nended",
        "returning",
    ):
        assert text in (tmp_path / "said").read_text()
