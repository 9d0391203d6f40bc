"""Plays a puzzle and a room in Firefox or WebKit.

    unshare -rn python -m tests.drills.other_browsers firefox

It refuses to run unless loopback is the only network, so that neither browser can call home.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import httpx2

from tests.helpers.browsing import Site
from tests.helpers.known_puzzle import SOLUTION, stock
from tests.helpers.page_play import best_move
from tests.helpers.processes import wait_for
from tests.helpers.serving import DAY

PORT = 2828  # the namespace is the drill's own, so any port is free
FIREFOX_SETTINGS = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "browser.topsites.contile.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}
_PLACE = """
  const [selector, text] = arguments;
  const found = [...document.querySelectorAll(selector)].find(one => one.textContent.includes(text));
  if (!found) return null;
  if (!found.closest('.pond')) found.scrollIntoView({ block: 'nearest' });
  const { x, y, width, height } = found.getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
"""


@contextmanager
def listening_program(command, home, **variables):
    environment = os.environ | {"HOME": str(home), "LANG": "C.UTF-8"} | variables
    process = subprocess.Popen(command, env=environment, start_new_session=True)

    def connection():
        assert process.poll() is None, f"{command[0]} has ended"
        with suppress(ConnectionError):
            return socket.create_connection(("127.0.0.1", PORT))

    try:
        with wait_for(connection, 300) as connected:
            yield connected
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def firefox(home):
    """Debian has no geckodriver, so WebDriver's commands go straight to Firefox's Marionette port."""
    lines = (
        f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in FIREFOX_SETTINGS.items()
    )
    (home / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", str(home)]
    with listening_program(command, home, MOZ_REMOTE_SETTINGS_DEVTOOLS="1") as connection:
        stream, numbers = connection.makefile("rb"), count(1)

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1), b":")))))

        def send(name, **parameters):
            message = json.dumps([0, next(numbers), f"WebDriver:{name}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            *_, error, answer = receive()
            assert not error, error
            return answer.get("value")

        receive()
        send("NewSession")
        yield send


@contextmanager
def webkit(home):
    """Its test browser makes no requests of its own."""
    paths = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24", "WebKitWebDriver", f"--port={PORT}"]
    with (
        listening_program(command, home, WEBKIT_DISABLE_COMPOSITING_MODE="1", NO_AT_BRIDGE="1"),
        httpx2.Client(base_url=f"http://127.0.0.1:{PORT}", timeout=300, trust_env=False) as driver,
    ):
        session = driver.post("/session", json={"capabilities": {}}).json()["value"]["sessionId"]

        def send(name, **parameters):
            answer = driver.post(f"/session/{session}/{paths[name]}", json=parameters)
            assert answer.is_success, answer.text
            return answer.json()["value"]

        yield send


def play(send, site):
    def run(script, *arguments):
        return send("ExecuteScript", script=script, args=arguments)

    def sees(selector, text=""):
        return wait_for(lambda: run(_PLACE, selector, text), 120)

    def click(selector, text=""):
        x, y = sees(selector, text)
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def move(path):
        click(f".own[data-pad='{path[0]}'] .ring")
        click(f".target[data-pad='{path[-1]}'] .ring")

    send("Navigate", url=f"{site.url}/")
    for path in SOLUTION:
        move(path)
    sees(".result", "Rank 1 of 1")
    assert [entry["moves"] for entry in site.ask("days/today/ranking")["entries"]] == [15]

    room = site.ask("rooms", "ben", rules={"frogs": 6}, tempo="fast", thinking_time=600)
    guest, path = json.loads(run("return localStorage['speedfrog.player']")), f"rooms/{room['id']}"
    send("Navigate", url=f"{site.url}/#/join?id={room['id']}")
    sees(".standing li")
    while not (room := site.ask(path, guest))["outcome"]:
        if room["turn"] == 6:
            site.stop()
            sees(".stale")
            site.start()
        if room["to_move"] == room["seat"]:
            move(best_move(room))
            wait_for(lambda: site.ask(path)["turn"] > room["turn"], 120)
        else:
            site.ask(f"{path}/moves", "ben", move=best_move(site.ask(path, "ben")), turn=room["turn"])
    sees(".closing .own b", str(room["outcome"]["points"][room["seat"]]))
    drawn = run("return [...document.querySelectorAll('.frog')].map(frog => +frog.dataset.pad)")
    assert sorted(drawn) == sorted(pad for clan in room["position"]["clans"] for pad in clan)


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this under `unshare -rn`"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (home := Path(folder, "home")).mkdir()
        browser = {"firefox": firefox, "webkit": webkit}[sys.argv[1]]
        with Site(stock(Path(folder, "data"), [DAY])) as site, browser(home) as send:
            play(send, site)
