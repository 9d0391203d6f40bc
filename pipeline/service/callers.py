"""Whom a request acts for: a guest with a token, or a site's back end with its key and `X-Player`."""

from hmac import compare_digest
from typing import Annotated

from fastapi import Depends, Request

from engine.errors import BadInput
from pipeline.database.players import Account, Login, admit, find_account
from pipeline.inputs.names import check_name
from pipeline.play.refusals import Refusal, unknown_token
from pipeline.service.context import service_of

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
    try:
        return Login.of_site(check_name("player", request.headers["x-player"].encode("latin-1").decode()))
    except (KeyError, UnicodeError, BadInput):
        raise Refusal(
            "unauthorized", "the site's key needs X-Player: 1 to 200 printable characters"
        ) from None


async def account_of(request: Request, login: Login) -> Account:
    service = service_of(request)
    if account := await service.read(find_account, login):
        return account
    if login.site_id is None:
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
        service_of(request).requests.count(_address(request))


async def count_signup(request: Request) -> None:
    if not is_site(request):
        service_of(request).signups.count(_address(request))


def is_site(request: Request) -> bool:
    return _is_key(request, _bearer(request))


Caller = Annotated[Account, Depends(player_of)]
AnyCaller = Annotated[Account | None, Depends(player_if_any)]


def _bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _is_key(request: Request, token: str) -> bool:
    key = service_of(request).key
    return bool(key and compare_digest(token.encode("latin-1"), key.encode()))


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
