"""`serve`."""

from typing import Annotated

from typer import Option

from pipeline.cli.options import Config, Data, DatabaseUrl, given, settings_from


def serve(
    host: Annotated[
        str | None, Option(metavar="ADDRESS", help="Where to listen. Default: 127.0.0.1.")
    ] = None,
    port: Annotated[
        int | None, Option(metavar="N", help="The port to listen on, or 0 for any free one. Default: 8000.")
    ] = None,
    database: DatabaseUrl = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="How many processes serve requests. Default: 1.")
    ] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Serve the puzzles, games, rooms and Sudokus over HTTP, with a page for playing in a browser."""
    from pipeline.service.server import run

    flags = given(host=host, port=port, database=database, workers=workers)
    run(settings_from(config, data=data).with_service(**flags))
