"""The shipped nginx file in a real nginx, and the shipped systemd unit."""

import configparser
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socket import create_connection

import httpx2
import pytest

from tests.helpers.command import ROOT
from tests.helpers.nginx import on_loopback
from tests.helpers.processes import free_port, is_listening, system_program, wait_for
from tests.helpers.serving import KEY, as_site

NGINX = system_program("nginx")
GUEST = {"Authorization": f"Bearer {'t' * 43}"}


class Upstream(BaseHTTPRequestHandler):
    """It stands in for the service. A stream sends its first event and then waits, and `/crash` hangs up."""

    def do_GET(self):
        if self.path == "/crash":
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"data: {self.headers['X-Forwarded-For']}\n\n".encode())
        if self.path.endswith("/events"):
            self.rfile.read(1)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def http_port():
    return free_port()


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, http_port):
    if not NGINX:
        pytest.skip("needs nginx")
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pond"
    subprocess.run(
        [*certificate.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as upstream:
        threading.Thread(target=upstream.serve_forever, daemon=True).start()
        shipped = (ROOT / "configs/speedfrog.nginx.conf").read_text()
        for old, new in {
            ":8000": f":{upstream.server_port}",
            "/etc/ssl/pond.example": str(folder),
            "rate=50r/s": "rate=1r/m",  # so that a slow machine reaches the limit too
            "burst=200": "burst=5",
        }.items():
            assert old in shipped
            shipped = shipped.replace(old, new)
        shipped = on_loopback(shipped, port, http_port)
        temporary = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        # The header Client plays the part of other machines' addresses.
        addresses = "set_real_ip_from 127.0.0.1; real_ip_header Client;"
        (folder / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log off; {temporary} {addresses}\n{shipped} }}"
        )
        with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "log"]) as nginx:
            try:
                wait_for(lambda: nginx.poll() or is_listening(port), 60)
                assert nginx.poll() is None, (folder / "log").read_text()
                with httpx2.Client(
                    base_url=f"https://127.0.0.1:{port}", verify=False, trust_env=False, timeout=30
                ) as client:
                    yield client
            finally:
                nginx.terminate()
                upstream.shutdown()


def test_plain_http_is_redirected(proxy, http_port):
    answer = proxy.get(f"http://127.0.0.1:{http_port}/v1/days?track=easy", headers={"Host": "pond.example"})
    assert (answer.status_code, answer.headers["Location"]) == (
        301,
        "https://pond.example/v1/days?track=easy",
    )


def statuses(proxy, address, path="/v1/board", headers=None):
    return [proxy.get(path, headers={"Client": address} | (headers or {})).status_code for _ in range(8)]


def problem(answer):
    assert answer.headers["content-type"] == "application/problem+json"
    assert answer.json()["status"] == answer.status_code
    return answer.status_code, answer.json()["code"], answer.headers.get("retry-after")


def test_guests_have_a_rate_but_the_back_end_and_the_pages_files_have_none(proxy):
    assert statuses(proxy, "192.0.2.1", headers=GUEST) == [200] * 6 + [429] * 2
    assert problem(proxy.post("/v1/players", headers={"Client": "192.0.2.1"})) == (429, "rate_limited", "2")
    assert statuses(proxy, "192.0.2.1", headers={"X-Player": "al"}) == [429] * 8
    assert statuses(proxy, "192.0.2.1", "/v1/rooms/abc/events", {"Connection": "close"}) == [429] * 8
    for headers in (as_site("al"), {"Authorization": f"Bearer {KEY}"}, GUEST | {"X-Player": "al"}):
        assert statuses(proxy, "192.0.2.1", headers=headers) == [200] * 8
    for path in ("/", "/page/main.js"):
        assert statuses(proxy, "192.0.2.1", path) == [200] * 8


def test_an_ipv6_network_shares_one_rate(proxy):
    assert statuses(proxy, "2001:db8:a::1")[-1] == 429
    assert statuses(proxy, "2001:db8:a::ffff:2")[0] == 429
    assert statuses(proxy, "2001:db8:a:1::1")[0] == 200


def test_its_own_refusals_are_problems(proxy):
    assert problem(proxy.get("/crash", headers=as_site("al"))) == (503, "busy", "2")
    large = proxy.post("/v1/games", headers=as_site("al"), content=b" " * 70_000)
    assert problem(large) == (413, "too_large", None)
    assert proxy.get("/metrics").status_code == 403


def test_an_event_arrives_while_its_stream_is_open(proxy):
    with proxy.stream("GET", "/v1/rooms/abc/events", headers={"X-Forwarded-For": "192.0.2.9"}) as stream:
        assert next(stream.iter_lines()) == "data: 127.0.0.1"


def test_it_speaks_http_2(proxy):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2", "http/1.1"])
    with context.wrap_socket(create_connection(("127.0.0.1", proxy.base_url.port))) as connection:
        assert connection.selected_alpn_protocol() == "h2"


def test_a_crash_loop_reaches_the_units_start_limit_and_alerts_once():
    unit = configparser.ConfigParser(interpolation=None, strict=False)
    unit.read(ROOT / "configs/speedfrog-serve.service")
    window = 3600 * int(unit["Unit"]["StartLimitIntervalSec"].removesuffix("h"))
    slow_crash = 120 + int(unit["Service"]["RestartSec"])
    assert int(unit["Unit"]["StartLimitBurst"]) * slow_crash < window
    assert unit["Service"]["RestartMode"] == "direct" and "alert" in unit["Unit"]["OnFailure"]
