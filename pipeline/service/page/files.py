"""Sending the page: its frame, which holds the report's shapes, and its files as they are."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles

from pipeline.drawing.render import Templates
from pipeline.games.speedfrog import drawing

STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old modules with new ones
}


class PageFiles(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_HEADERS)
        return response


def add_page(app: FastAPI) -> None:
    render, shapes = Templates(__package__).render, drawing.render("shapes.svg")
    frame = render(
        "index.html",
        shapes=shapes,
        lilies=[drawing.lilies([pad]) for pad in range(len(drawing.XY))],
        spacing=drawing.SPACING,
        modules=sorted(file.relative_to(STATIC).as_posix() for file in STATIC.rglob("*.js")),
    )
    icon = render("icon.svg", shapes=shapes)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return Response(frame, headers=_HEADERS, media_type="text/html")

    @app.get("/page/icon.svg", include_in_schema=False)
    async def page_icon() -> Response:
        return Response(icon, headers=_HEADERS, media_type="image/svg+xml")

    app.mount("/page", PageFiles(directory=STATIC))
