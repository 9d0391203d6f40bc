"""Whom a request acts for: a guest with a token, or a site's back end with its key and `X-Player`."""

from hmac import compare_digest
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.errors import BadInput
from pipeline.inputs.names import check_id
from pipeline.play.players import Account, Login, admit
from pipeline.play.refusals import Refusal, unknown_token
from pipeline.service.context import service_of
from pipeline.service.limits import Rate, network_of
from pipeline.service.problems import problem_response

_GUEST_TOKEN_LENGTH = 43  # configs/speedfrog.nginx.conf tells a guest by it too

X_PLAYER = {
    "name": "X-Player",
    "in": "header",
    "required": False,
    "schema": {"type": "string", "maxLength": 200},
    "description": "With the site's key: the site's own id for the player, in UTF-8.",
}
# For a route's description. A dependency would say the same, and take time on every request.
NEEDS_PLAYER = {"security": [{"bearer": []}], "parameters": [X_PLAYER]}
TAKES_PLAYER = {"security": [{}, {"bearer": []}], "parameters": [X_PLAYER]}
NEEDS_KEY: dict[str, Any] = {"security": [{"bearer": []}]}
SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "A guest's token, or the site's key."}
}


def login_of(request: Request) -> Login:
    """This also counts the request against a guest's rate. Whether the token is known is not yet asked."""
    if not (token := _bearer(request)):
        raise Refusal("unauthorized", "send the header Authorization: Bearer TOKEN")
    if not _is_key(request, token):
        service_of(request).requests.count((login := Login.of_guest(token)).digest)
        return login
    return Login.of_site(_site_id(request))


async def account_of(request: Request, login: Login) -> Account:
    service = service_of(request)
    if account := await service.find_account(login):
        return account
    if not login.by_site:
        raise unknown_token()
    return (await service.write(admit, [login]))[login.digest]


async def player_of(request: Request) -> Account:
    return await account_of(request, login_of(request))


async def player_if_any(request: Request) -> Account | None:
    token = _bearer(request)
    named = token and ("x-player" in request.headers or not _is_key(request, token))
    return await player_of(request) if named else None


async def count_request(request: Request) -> None:
    """For a route that needs no player, the rate goes by address."""
    if not is_site(request):
        service_of(request).requests.count(network_of(request.scope))


async def count_anonymous(request: Request) -> None:
    """For a route that takes a player but needs none. Players who share a network each have their rate."""
    if not _bearer(request):
        await count_request(request)


async def require_site(request: Request) -> None:
    if not is_site(request):
        await player_of(request)  # a missing or unknown token is 401
        raise Refusal("forbidden", "only the site's key may do this")


async def count_signup(request: Request) -> None:
    if not is_site(request):
        service_of(request).signups.count(network_of(request.scope))


def is_site(request: Request) -> bool:
    return _is_key(request, _bearer(request))


class FalseClaims:
    """Middleware. It limits, by network, the requests whose credentials are false.

    The proxy has no rate for a request that looks like the site's own, so one that only pretends is counted
    here. A known token works from any network, whatever others send from there.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (
            scope["type"] != "http"
            or not (token := _bearer(request := Request(scope)))
            or _is_key(request, token)
        ):
            return await self._app(scope, receive, send)
        service, network, refused = service_of(request), network_of(scope), False

        async def within(rate: Rate, client: str) -> bool:
            try:
                rate.count(client)
            except Refusal as refusal:
                await problem_response(refusal)(scope, receive, send)
                return False
            return True

        async def send_counted(message: Message) -> None:
            nonlocal refused
            if message.get("status") == 401:
                refused = not await within(service.wrong_tokens, network)
            if not refused:
                await send(message)

        pretends = len(token) != _GUEST_TOKEN_LENGTH or "x-player" in request.headers
        if not pretends or await within(service.requests, f"false claims from {network}"):
            await self._app(scope, receive, send_counted)


Caller = Annotated[Account, Depends(player_of)]
AnyCaller = Annotated[Account | None, Depends(player_if_any)]


def _bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _is_key(request: Request, token: str) -> bool:
    key = service_of(request).key
    return bool(key and compare_digest(token.encode("latin-1"), key.encode()))


def _site_id(request: Request) -> str:
    try:
        return check_id(request.headers["x-player"].encode("latin-1").decode())
    except KeyError:
        raise Refusal("unauthorized", "a request with the site's key needs the header X-Player") from None
    except UnicodeError:
        raise Refusal(
            "unauthorized",
            "X-Player must be encoded in UTF-8, but this one looks like Latin-1. "
            'With Node\'s fetch, send Buffer.from(id).toString("latin1")',
        ) from None
    except BadInput as error:
        raise Refusal("unauthorized", f"X-Player: {error}") from None
