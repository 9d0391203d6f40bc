"""`players`: the owner's tools. They work whether or not the service is running."""

from typing import Annotated, Any

from typer import Argument, Option

from pipeline.cli.options import AsJson, Config, Data, DatabaseUrl, settings_from
from pipeline.cli.output import print_json, print_table, say

_Player = Annotated[str, Argument(metavar="PLAYER", help="The player's id, as `players list` shows it.")]


def list_players(
    name: Annotated[str, Option(metavar="TEXT", help="List only players whose name holds this text.")] = "",
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """List the players with their ids."""
    from pipeline.jobs import players

    found = players.list_players(settings_from(config, data=data, database=database), name)
    if json:
        for player in found:
            print_json(player)
    elif found:
        rows = [(one["player"], one["name"], "hidden" if one["hidden"] else "") for one in found]
        print_table(["player", "name", ""], rows)
    else:
        say("No player has such a name." if name else "There are no players yet.")


def rename(
    player: _Player,
    name: Annotated[str, Argument(metavar="NAME", help="The new name.")],
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Change the name that a player has on every list."""
    from pipeline.jobs.players import change_player

    changed = change_player(settings_from(config, data=data, database=database), player, name=name)
    _tell(changed, "is the player's name now", json)


def hide(
    player: _Player,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Hide a player from all lists and statistics. They can still play, but not in public rooms."""
    from pipeline.jobs.players import change_player

    _tell(
        change_player(settings_from(config, data=data, database=database), player, hidden=True),
        "is hidden",
        json,
    )


def show(
    player: _Player,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Put a hidden player back on the lists, with all their results."""
    from pipeline.jobs.players import change_player

    changed = change_player(settings_from(config, data=data, database=database), player, hidden=False)
    _tell(changed, "is on the lists", json)


def erase(
    player: _Player,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Erase a player with their attempts and games. This cannot be undone."""
    from pipeline.jobs.players import erase_player

    _tell(erase_player(settings_from(config, data=data, database=database), player), "is erased", json)


def stats(
    database: DatabaseUrl = None, data: Data = None, config: Config = None, json: AsJson = False
) -> None:
    """Show how many people played on each day, and how many of them were new or had come back."""
    from pipeline.jobs.players import activity

    days = activity(settings_from(config, data=data, database=database))
    if json:
        for day in days:
            print_json(day)
    elif days:
        print_table(list(days[0]), [list(day.values()) for day in days])
    else:
        say("Nobody has played yet.")


def import_players(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A CSV with the column id, and any of name, points, games, wins and fastest.",
        ),
    ],
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Bring along the standings from a site's earlier server. Importing a file again adds nothing."""
    from pipeline.jobs import players

    done = players.import_players(settings_from(config, data=data, database=database), file)
    if json:
        print_json(done._asdict())
    else:
        say(f"Rows read: {done.rows:,}. New players: {done.new:,}. Changed players: {done.changed:,}.")


def _tell(player: dict[str, Any], what: str, json: bool) -> None:
    if json:
        print_json(player)
    else:
        say(f"{player['name']} {what}.")
