"""`games`."""

import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from engine.errors import BadInput
from pipeline.cli.analysis import ReviewNodes, print_reviews, review_keys
from pipeline.cli.options import AsJson, Config, Data, settings_from
from pipeline.cli.output import print_json, print_table, say
from pipeline.drawing.text import plural

if TYPE_CHECKING:
    from pipeline.games.stored import StoredGame

_LISTED = 100


def games(
    tournament: Annotated[
        str | None, Option(metavar="NAME", help="List only the games of this tournament or test.")
    ] = None,
    bot: Annotated[
        str | None,
        Option("--bot", metavar="BOT", help="List only the games of this bot, given by name or by identity."),
    ] = None,
    lost: Annotated[
        bool,
        Option(
            "--lost",
            help="List only games that the bot did not win. Without --bot, that is the tournament's first "
            "bot.",
        ),
    ] = False,
    faulted: Annotated[
        bool,
        Option("--faulted", help="List only games in which a bot crashed, timed out or moved illegally."),
    ] = False,
    late: Annotated[bool, Option("--late", help="List only games with a late move.")] = False,
    rooms: Annotated[
        bool | None,
        Option(
            "--rooms/--no-rooms",
            help="Only the games of rooms, or none of them. Default: both, but none with --out.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        Option(metavar="FILE", help="Write the games to this file as PGN, or with - to standard output."),
    ] = None,
    review: Annotated[
        bool, Option("--review", help="Review the games, and show in which phase the bot goes wrong.")
    ] = False,
    nodes: ReviewNodes = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """List the games of tournaments and rooms, or write them as text. `replay` shows one of them."""
    from pipeline.jobs.games import Selection, find_games, wanted_seats, write_games
    from pipeline.jobs.roster import Roster
    from pipeline.store.reader import Reader
    from pipeline.store.store import Store

    if review and out is not None:
        raise BadInput("give either --review or --out")
    if nodes is not None and not review:
        raise BadInput("--nodes is the budget of a review, so it needs --review")
    settings = settings_from(config, data=data)
    reader = Reader(Store(settings.data))
    wanted, roster = Selection(tournament, bot, lost, faulted, late, rooms), Roster(reader, settings)
    if review:
        found, seats_of = find_games(reader, wanted, moves=True, roster=roster), wanted_seats(reader, wanted)
        if json:
            for game in found:
                print_json(_keys(game) | {"review": review_keys(game, seats_of(game), nodes)})
        else:
            print_reviews(found, seats_of, nodes)
    elif out is not None:
        count = write_games(reader, wanted, sys.stdout.buffer if out == "-" else Path(out), roster)
        if out != "-":
            print_json({"games": count, "out": out}) if json else say(
                f"{plural(count, 'game')} written to {out}."
            )
    elif json:
        for game in find_games(reader, wanted, moves=False, roster=roster):
            print_json(_keys(game))
    else:
        _print_games(find_games(reader, wanted, moves=False, roster=roster))
    reader.raise_damage()


def _keys(game: "StoredGame") -> dict[str, Any]:
    by_seat = {"bots": "bot", "places": "place", "faults": "fault", "fault_details": "fault_detail"}
    by_seat |= {"identities": "identity", "late_moves": "late_moves"}
    own = {key: game.row.get(key) for key in ("match_id", "tournament", "pool", "rounds", "end_reason")}
    return own | {key: [seat.get(column) for seat in game.seats] for key, column in by_seat.items()}


def _print_games(found: Iterator["StoredGame"]) -> None:
    last = deque(enumerate(found, start=1), maxlen=_LISTED)
    if not last:
        say("No stored game matches.")
        return
    rows = [
        [
            game.row["match_id"],
            ", ".join(seat["bot"] for seat in game.seats),
            ", ".join(str(seat["place"]) for seat in game.seats),
            game.row["rounds"],
            game.row["end_reason"],
            "; ".join(f"{seat['bot']}: {note}" for seat in game.seats if (note := game.remarks(seat))),
        ]
        for _, game in last
    ]
    print_table(["match_id", "bots", "places", "rounds", "end_reason", ""], rows)
    count = last[-1][0]
    shown = (
        f"The last {_LISTED} of {count:,} games; --json lists all"
        if count > _LISTED
        else plural(count, "game")
    )
    say(f"\n{shown}. speedfrog replay MATCH_ID shows one, and --review says where they were lost.")
