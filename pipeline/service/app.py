"""The application: its routes, and their description at /openapi.json."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from engine import __version__
from pipeline.service.callers import FalseClaims
from pipeline.service.context import Service
from pipeline.service.description import REFUSALS, DescribedApp
from pipeline.service.headers import HttpSemantics, origin_of
from pipeline.service.interruptions import Interruptible
from pipeline.service.limits import BodyLimit
from pipeline.service.metrics import Measured
from pipeline.service.page.files import add_page
from pipeline.service.problems import answer_with_problems
from pipeline.service.routes import (
    admin,
    contests,
    days,
    games,
    leaderboards,
    operating,
    players,
    practice,
    reviews,
    rooms,
    sudoku,
)


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.start()
        yield
        await service.stop()

    app = DescribedApp(
        title="Speedfrog",
        version=__version__,
        summary="Daily puzzles, solo games, rooms and Sudoku Junior.",
        docs_url=None,  # both pages would load scripts from other hosts
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        strict_content_type=False,  # no cookie signs anyone in, so another site has nothing to forge
        responses=REFUSALS,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.service = service
    # Routes are tried in this order, so the busiest come first.
    busiest = days, rooms, operating, players, games
    for routes in (*busiest, practice, leaderboards, sudoku, contests, reviews, admin):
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
    return app
