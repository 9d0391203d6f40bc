"""`puzzle bank` and `puzzle sheet`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from engine.errors import BadInput
from pipeline.cli.options import AsJson, Config, Data, Ray, Seed, Track, Workers, settings_from
from pipeline.cli.output import print_json, say

_BOOKLET = 14  # two puzzles of each of the bank's levels


def bank(
    count: Annotated[
        int | None,
        Option(min=0, max=100_000, metavar="N", help="The size to reach. Default: [bank] count."),
    ] = None,
    data: Data = None,
    config: Config = None,
    seed: Seed = None,
    workers: Workers = None,
    ray: Ray = None,
    json: AsJson = False,
) -> None:
    """Fill the bank of practice puzzles. Run it again to go on where it stopped."""
    from pipeline.games.speedfrog.tables import BANK
    from pipeline.jobs.bank import make_bank
    from pipeline.store.store import Store

    settings = settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    new = make_bank(settings, settings.bank.count if count is None else count)
    stored = len(Store(settings.data).read(BANK, BANK.key))
    if json:
        print_json({"new": new, "count": stored})
    else:
        say(f"The bank holds {stored:,} practice puzzles, of which {new:,} are new.")


def sheet(
    out: Annotated[Path, Option(metavar="FILE", help="The HTML file to write, or - for standard output.")],
    first: Annotated[
        str | None, Option("--from", metavar="DATE", help="Print daily puzzles, starting with this day.")
    ] = None,
    days: Annotated[int | None, Option(min=1, metavar="N", help="Print this many days. Default: 7.")] = None,
    track: Track = None,
    count: Annotated[
        int | None,
        Option(min=1, metavar="N", help=f"Print this many puzzles of the bank. Default: {_BOOKLET}."),
    ] = None,
    skip: Annotated[
        int | None, Option(min=0, metavar="N", help="Skip the first N bank puzzles that match the filters.")
    ] = None,
    frogs: Annotated[int | None, Option(metavar="N", help="Only bank puzzles with so many frogs.")] = None,
    theme: Annotated[str | None, Option(metavar="NAME", help="Only bank puzzles with this theme.")] = None,
    difficulty: Annotated[
        float | None, Option(metavar="X", help="Only bank puzzles within 0.5 of this difficulty.")
    ] = None,
    language: Annotated[
        str, Option("--language", "--lang", metavar="en|de", help="The language of the booklet.")
    ] = "en",
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Write a printable booklet, with the solutions at the back. By default it uses practice puzzles."""
    from pipeline.games.speedfrog.sheet import chosen_days, chosen_practice, write_booklet
    from pipeline.games.speedfrog.tables import BANK
    from pipeline.inputs.overwrite import STDOUT
    from pipeline.inputs.text import plain_name
    from pipeline.store.store import Store

    settings = settings_from(config, data=data)
    (store := Store(settings.data)).check_exists()
    of_days = any(option is not None for option in (first, days, track))
    of_bank = any(option is not None for option in (count, skip, frogs, theme, difficulty))
    if of_days and of_bank:
        raise BadInput("a booklet holds days (--from, --days, --track) or puzzles of the bank, not both")
    if of_bank or (not of_days and store.files(BANK)):
        theme = theme and plain_name(theme).replace("_", " ")
        rows = chosen_practice(store, count or _BOOKLET, skip or 0, frogs, theme, difficulty)
    else:
        rows = chosen_days(store, settings.day(first) if first else None, days, track, settings.day())
    write_booklet(out, rows, plain_name(language))
    if out == STDOUT:
        return
    if json:
        print_json({"file": out, "ids": [row["id"] for row in rows]})
    else:
        say(f"Wrote {len(rows):,} puzzles to {out}. Open it in a browser to print it.")
