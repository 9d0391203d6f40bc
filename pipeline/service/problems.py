"""Refusals, as `application/problem+json` with a stable `code`."""

import json
import logging
import re
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from sqlalchemy.exc import IntegrityError
from starlette.exceptions import HTTPException
from starlette.routing import compile_path

from engine.errors import BadInput, IllegalMove, NotationError
from pipeline.database.connection import DatabaseAway
from pipeline.errors import RunFailed
from pipeline.play.refusals import STATUS, Refusal, unknown_token

MEDIA_TYPE = "application/problem+json"
# Pydantic puts the name of the form that it tried into an error's location.
_FORM = re.compile(r"^(str|int|bool|constrained-\w+|[A-Z][a-z]\w+)$|\[")

log = logging.getLogger(__name__)


class Problem(BaseModel):
    title: str
    status: int
    code: str
    detail: str


def problem_response(refusal: Refusal) -> Response:
    status = STATUS[refusal.code]
    keys = {
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": refusal.code,
        "detail": refusal.detail,
    }
    headers = {"Cache-Control": "no-store"}
    if refusal.retry_after:
        headers["Retry-After"] = str(refusal.retry_after)
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(json.dumps(keys), status, headers, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    for kind in (
        Refusal,
        HTTPException,
        RequestValidationError,
        BadInput,
        RunFailed,
        IntegrityError,
        Exception,
    ):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    response = problem_response(_refusal(error))
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
        if error.status_code == 405:
            response.headers["Allow"] = _allowed_methods(request)
    return response


def _allowed_methods(request: Request) -> str:
    """The router names only the methods of the first route that has the path."""
    methods: set[str] = set()
    for path, operations in request.app.openapi()["paths"].items():
        if compile_path(path)[0].match(request.scope["path"]):
            methods.update(map(str.upper, operations))
    if not methods or "GET" in methods:  # what the description leaves out is the page
        methods |= {"GET", "HEAD"}
    return ", ".join(sorted(methods))


def _refusal(error: Exception) -> Refusal:
    """What went wrong on our side goes to the log alone, since it may name a path or a host."""
    if isinstance(error, RunFailed):
        log.error("%s", error)
    match error:
        case Refusal():
            return error
        case HTTPException():
            codes = {404: "not_found", 405: "method_not_allowed", 413: "too_large"}
            return Refusal(codes.get(error.status_code, "unreadable"), error.detail)
        case RequestValidationError():
            # Where a key may have several forms, the form that matched furthest has the most telling error.
            return _invalid(max(error.errors(), key=lambda one: len(one["loc"])))
        case IllegalMove():
            return Refusal("illegal_move", str(error))
        case NotationError():
            return Refusal("bad_notation", str(error))
        case BadInput():
            return Refusal("invalid", str(error))
        case IntegrityError() if _lacks_player(error):  # who was erased while the request was under way
            return unknown_token()
        case IntegrityError():
            log.error("A change collided with another: %s", str(error.orig).partition("\n")[0])
            return Refusal("busy", "another request got in the way: send the request again", 1)
        case DatabaseAway():
            return Refusal("database_away", "the database is not available: send the request again", 5)
        case RunFailed():
            return Refusal("store_unreadable", "the stored puzzles cannot be read", 60)
    return Refusal("internal", "the service failed; its log has the details")


def _lacks_player(error: IntegrityError) -> bool:
    """PostgreSQL names the broken constraint. SQLite says only that it is a foreign key."""
    if details := getattr(error.orig, "diag", None):
        return details.sqlstate == "23503" and "player" in details.constraint_name
    return "FOREIGN KEY" in str(error.orig)


def _invalid(error: dict[str, Any]) -> Refusal:
    if error["type"] == "json_invalid":
        return Refusal("unreadable", f"the body is not JSON: {error['ctx']['error']}")
    if isinstance(error.get("input"), bytes):
        return Refusal("unreadable", "send JSON, with the header Content-Type: application/json")
    parts = [str(part) for part in error["loc"][1:] or error["loc"]]
    place = ".".join(parts[:1] + [part for part in parts[1:] if not _FORM.search(part)])
    return Refusal("invalid", f"{place[:80]}: {error['msg'].removeprefix('Value error, ')}")
