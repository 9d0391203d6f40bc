"""The application: its routes, and their description at /openapi.json."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from engine import __version__
from pipeline.service.callers import SCHEMES, FalseClaims
from pipeline.service.context import Service
from pipeline.service.headers import HttpSemantics, origin_of
from pipeline.service.interruptions import Interruptible
from pipeline.service.limits import BodyLimit
from pipeline.service.metrics import Measured
from pipeline.service.page.files import add_page
from pipeline.service.problems import MEDIA_TYPE, Problem, answer_with_problems
from pipeline.service.routes import (
    admin,
    contests,
    days,
    games,
    leaderboards,
    operating,
    players,
    rooms,
    sudoku,
)

_PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": _PROBLEM | {"description": "The request is refused. `code` says why."},
    "503": _PROBLEM | {"description": "The service cannot answer now. Send the request again."},
}


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.start()
        yield
        await service.stop()

    app = FastAPI(
        title="Speedfrog",
        version=__version__,
        summary="Daily puzzles, solo games, rooms and Sudoku Junior.",
        docs_url=None,  # both pages would load scripts from other hosts
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        strict_content_type=False,  # no cookie signs anyone in, so another site has nothing to forge
        responses=_REFUSALS,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.service = service
    # Routes are tried in this order, so the busiest come first.
    for routes in (days, rooms, operating, players, games, leaderboards, sudoku, contests, admin):
        app.include_router(routes.router)
    if service.settings.service.page:
        add_page(app)
    answer_with_problems(app)
    # A request passes these from the last to the first.
    for middleware in (BodyLimit, FalseClaims, Interruptible, Measured, HttpSemantics):
        app.add_middleware(middleware)
    if origins := service.settings.service.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin_of(site) for site in origins],
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["ETag", "Location", "Retry-After"],
        )
    components = app.openapi()["components"]
    components["schemas"]["Problem"] = Problem.model_json_schema()
    event = rooms.RoomEvent.model_json_schema(ref_template="#/components/schemas/{model}")
    components["schemas"]["RoomEvent"] = {key: value for key, value in event.items() if key != "$defs"}
    components["securitySchemes"] = SCHEMES
    return app
