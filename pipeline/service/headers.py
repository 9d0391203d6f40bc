"""What RFC 9110 and RFC 9111 ask of every route: `HEAD`, conditional requests and caching."""

import re
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TAG = re.compile(rb'"[^"]*"')
_OF_A_BODY = (b"content-length", b"content-type")


class HttpSemantics:
    """Middleware. A route only sets an `ETag`, and a `Cache-Control` if its answer may be stored."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        method, answered = scope["method"], False

        async def send_answer(message: Message) -> None:
            nonlocal answered
            if answered:
                return
            if message["type"] == "http.response.start":
                _set_caching(message)
                if method in ("GET", "HEAD") and message["status"] == 200 and _is_current(scope, message):
                    message["status"] = 304
                    message["headers"] = [pair for pair in message["headers"] if pair[0] not in _OF_A_BODY]
                answered = method == "HEAD" or message["status"] == 304
            await send(message)
            if answered:  # this also ends an event stream
                await send({"type": "http.response.body"})

        return await self._app(
            {**scope, "method": "GET"} if method == "HEAD" else scope, receive, send_answer
        )


def origin_of(site: str) -> str:
    """A site's address as browsers write it in `Origin`: in lower case, with no path and no default port."""
    if "://" not in site:
        return site
    url = urlsplit(site.strip().lower())
    host = url.netloc.removesuffix({"http": ":80", "https": ":443"}.get(url.scheme, ""))
    return f"{url.scheme}://{host.encode('idna').decode()}"


def header(headers: list[tuple[bytes, bytes]], name: bytes) -> bytes:
    """Its value, with repeated lines joined. It is empty if there is no such header."""
    return b",".join([value for key, value in headers if key == name])


def is_event_stream(answer: Message) -> bool:
    return header(answer["headers"], b"content-type").startswith(b"text/event-stream")


def _set_caching(answer: Message) -> None:
    """Most answers belong to one player, so no cache may keep one unless its route says so."""
    headers = answer["headers"]
    if not header(headers, b"cache-control") or is_event_stream(answer):
        answer["headers"] = [*headers, (b"cache-control", b"no-store")]


def _is_current(request: Scope, answer: Message) -> bool:
    """Whether the client has this answer already. Tags are compared without their `W/`."""
    if not (known := header(request["headers"], b"if-none-match")):
        return False
    return known == b"*" or header(answer["headers"], b"etag").removeprefix(b"W/") in _TAG.findall(known)
