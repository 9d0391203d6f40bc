"""Clients that leave, and a service that stops, over real sockets."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
import uvicorn
from fastapi.sse import EventSourceResponse

from pipeline.service import interruptions
from pipeline.service.app import create_app
from pipeline.service.context import Service
from pipeline.service.limits import HeadLimit
from pipeline.settings import Settings
from tests.helpers.processes import wait_for
from tests.helpers.serving import KEY


class Running:
    """The service in a thread, with a route whose search waits for `go`, and a stream that never ends."""

    def __init__(self, data):
        self.service, self.go, self.searched, self.streams = (
            Service(Settings(data=data), KEY),
            threading.Event(),
            [],
            0,
        )
        app = create_app(self.service)

        @app.get("/search/{client}")
        async def search(client: str):
            await self.service.searches.run(
                lambda: (self.searched.append(client), self.go.wait(60)), client=client, cost=1
            )

        @app.get("/events", response_class=EventSourceResponse)
        async def events():
            self.streams += 1
            try:
                yield "first"
                await asyncio.Event().wait()
            finally:
                self.streams -= 1

        listener = socket.create_server(("127.0.0.1", 0))
        self.address = listener.getsockname()
        self.client = httpx2.Client(
            base_url=f"http://127.0.0.1:{self.address[1]}", trust_env=False, timeout=60
        )
        self.server = uvicorn.Server(uvicorn.Config(app, http=HeadLimit, ws="none", log_config=None))
        self.thread = threading.Thread(target=self.server.run, args=[[listener]])

    def ask(self, path):
        connection = socket.create_connection(self.address, 60)
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: pond\r\n\r\n".encode())
        return connection


@pytest.fixture
def running(data, caplog):
    (running := Running(data)).thread.start()
    yield running
    running.go.set()
    running.server.should_exit = True
    running.thread.join()
    running.client.close()
    assert [record.message for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


def test_the_search_of_a_client_that_has_gone_is_dropped(running):
    with running.ask("/search/first") as first:
        wait_for(lambda: running.searched)
        with running.ask("/search/gone"):
            wait_for(lambda: running.service.searches.load == 2)
        wait_for(lambda: running.service.searches.load == 1, 30)
        running.go.set()
        assert first.recv(12) == b"HTTP/1.1 200"
    assert running.client.get("/search/last").status_code == 200 and running.searched == ["first", "last"]
    assert 'route="/search/{client}",status="499"' in running.client.get("/metrics").text


def test_a_stream_ends_with_its_client_and_head_opens_none(running):
    with running.client.stream("GET", "/events") as stream:
        assert next(stream.iter_lines()) == 'data: "first"' and "no-store" in stream.headers["cache-control"]
    wait_for(lambda: not running.streams, 30)
    assert running.client.head("/events").status_code == running.client.get("/v1/board").status_code == 200
    wait_for(lambda: not running.streams and not running.server.server_state.tasks, 30)


def test_a_stop_ends_streams_at_once(running, monkeypatch):
    monkeypatch.setattr(interruptions, "STOP_SECONDS", 600)
    with running.client.stream("GET", "/events") as stream:
        next(lines := stream.iter_lines())
        running.server.should_exit = True
        assert list(lines) == [""]


@pytest.mark.parametrize(("seconds", "status"), [(0.1, 503), (600, 200)])
def test_a_stop_waits_for_a_request_and_then_answers_503(running, monkeypatch, seconds, status):
    monkeypatch.setattr(interruptions, "STOP_SECONDS", seconds)
    with ThreadPoolExecutor() as threads:
        asked = threads.submit(running.client.get, "/search/al")
        wait_for(lambda: running.searched)
        running.server.should_exit = True
        if status == 200:
            wait_for(lambda: not running.server.servers[0].is_serving())
            running.go.set()
        assert (answer := asked.result()).status_code == status
    assert status == 200 or (answer.json()["code"], answer.headers["retry-after"]) == ("busy", "5")
