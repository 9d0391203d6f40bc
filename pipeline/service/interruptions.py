"""Cutting a request short when its client has gone, or when the service stops."""

import asyncio
from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from pipeline.play.refusals import Refusal
from pipeline.service.headers import is_event_stream
from pipeline.service.problems import problem_response

# A quick request is finished even without its client, since a closing page may send one and not wait.
GONE_SECONDS = 0.2
STOP_SECONDS = 8  # for the requests under way. A container is killed ten seconds after SIGTERM
_KEY = "speedfrog.interruption"


class _Interruption:
    """What the connection and the request's task share."""

    def __init__(self) -> None:
        self.timeout: asyncio.Timeout | None = None
        self.deadline: float | None = None
        self.gone = self.streaming = False
        self.on_shutdown: Callable[[], None] = lambda: None

    def within(self, seconds: float) -> None:
        deadline = asyncio.get_running_loop().time() + (0 if self.streaming else seconds)
        self.deadline = min(deadline, self.deadline or deadline)
        if self.timeout and not self.timeout.expired():
            self.timeout.reschedule(self.deadline)


class InterruptingProtocol(HttpToolsProtocol):
    """Uvicorn lets a request run on whatever happens to its connection. This tells `Interruptible`."""

    _interruption: _Interruption | None = None

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._interruption = self.scope[_KEY] = _Interruption()  # type: ignore[literal-required]

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._interruption:
            self._interruption.gone = True
            self._interruption.within(GONE_SECONDS)

    def shutdown(self) -> None:
        super().shutdown()
        if self._interruption:
            self._interruption.on_shutdown()
            self._interruption.within(STOP_SECONDS)


class Interruptible:
    """Middleware. It cancels the route, which drops its queued work, and ends the answer properly."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (interruption := scope.get(_KEY)):
            return await self._app(scope, receive, send)
        # While this request delays a shutdown, nobody can move, so no thinking time may run.
        interruption.on_shutdown = scope["app"].state.service.timekeeper.halt
        begun = ended = False

        async def noted(message: Message) -> None:
            nonlocal begun, ended
            await send(message)
            if begun:
                ended = not message.get("more_body")
            elif is_event_stream(message):
                interruption.streaming = True
                if interruption.deadline:
                    interruption.within(0)
            begun = True

        timeout = asyncio.timeout_at(interruption.deadline)
        try:
            async with timeout as interruption.timeout:
                await self._app(scope, receive, noted)
        except TimeoutError:
            if not timeout.expired():
                raise
            if not begun:
                answer = problem_response(
                    Refusal("busy", "the service is stopping: send the request again", 5)
                )
                if interruption.gone:
                    answer.status_code = 499  # only the metrics see it. It is nginx's number for this case
                await answer(scope, receive, send)
            elif interruption.streaming and not ended:
                await send({"type": "http.response.body"})
        finally:
            interruption.timeout = None
