"""How much the service takes on: headers, bodies and rates."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from math import ceil

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.play.refusals import Refusal
from pipeline.service.interruptions import InterruptingProtocol

MAX_HEAD = MAX_BODY = 64 * 1024


class HeadLimit(InterruptingProtocol):
    """Uvicorn's fast parser, which by itself would collect headers without end."""

    _head: int | None = 0  # its bytes so far, or None within a body

    def data_received(self, data: bytes) -> None:
        if self._head is not None:
            self._head += len(data)
        super().data_received(data)
        if self._head and self._head > MAX_HEAD and not self.transport.is_closing():
            self.send_400_response("The headers are too large.")

    def on_headers_complete(self) -> None:
        self._head = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head = 0
        super().on_message_complete()


class BodyLimit:
    """Middleware. It refuses a large body by its stated length, or as soon as too much has come."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            stated = next((int(value) for name, value in scope["headers"] if name == b"content-length"), 0)
            if stated <= MAX_BODY:
                message = await receive()
                if (size := size + len(message.get("body", b""))) <= MAX_BODY:
                    return message
            raise HTTPException(413, f"a body has at most {MAX_BODY:,} bytes")

        await self._app(scope, counted if scope["type"] == "http" else receive, send)


def network_of(scope: Scope) -> str:
    """The client's address. With IPv6 it is the /64 network, all of which one household may use."""
    host: str = scope["client"][0] if scope.get("client") else ""
    if ":" in host:
        with suppress(ValueError):
            address = IPv6Address(host)
            return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return host


class Rate:
    """So many requests a minute from each client. All counts start afresh together, which bounds memory."""

    def __init__(self, per_minute: int, what: str, clock: Callable[[], float]) -> None:
        self._most, self._what, self._clock = per_minute, what, clock
        self._counts: Counter[str] = Counter()
        self._until = 0.0

    def count(self, client: str) -> None:
        if not 0 < self._until - (now := self._clock()) <= 60:
            self._counts, self._until = Counter(), now + 60
        self._counts[client] += 1
        if self._counts[client] > self._most:
            detail = f"more than {self._most:,} {self._what} in a minute"
            raise Refusal("rate_limited", detail, ceil(self._until - now))
