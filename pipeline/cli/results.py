"""`puzzle stats` and `puzzle calibrate`."""

from typing import Annotated

from typer import Argument, Option

from pipeline.cli.options import AsJson, Config, Data, DatabaseUrl, Today, Track, settings_from
from pipeline.cli.output import print_json, print_table, say

_BAR = 40  # characters


def stats(
    day: Annotated[str, Argument(metavar="DATE", help="A stored day.")] = "today",
    track: Track = None,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Show how the players on a day's list did, beside what was predicted."""
    from pipeline.drawing.text import plural
    from pipeline.jobs import results

    settings = settings_from(config, data=data, database=database)
    found = results.stats(settings, settings.day(day), track)
    if json:
        print_json(found)
        return
    players, histogram = found["players"], found["histogram"]
    say(f"{found['date']}: par {found['par']}, computer {found['computer_moves']}.")
    say(f"{plural(players, 'player')} on the list.")
    if not players:
        return
    predicted = "" if found["win_rate"] is None else f"{found['win_rate']:.0%}"
    rows = [
        ("beat the computer", f"{found['beat_computer'] / players:.0%}", predicted),
        ("reached par", f"{found['reached_par'] / players:.0%}", ""),
        ("mean moves over par", found["over_par"], found["difficulty"]),
    ]
    print_table(["", "real", "predicted"], rows)
    say()
    bars = [
        (moves, f"{n:,}", "#" * round(_BAR * n / max(histogram.values()))) for moves, n in histogram.items()
    ]
    print_table(["moves", "players", ""], bars)


def calibrate(
    days: Annotated[
        int, Option(metavar="N", min=1, max=366, help="Use this many of the latest days that were played.")
    ] = 28,
    day: Today = None,
    track: Track = None,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Fit the model players' skill to the stored attempts, and print the setting to use."""
    from json import dumps

    from engine.speedfrog.puzzle.generate.recipe import MAX_SKILL
    from pipeline.drawing.text import plural
    from pipeline.jobs import results

    settings = settings_from(config, data=data, database=database)
    fit = results.calibrate(settings, settings.day(day), days, track)
    section = "puzzles" if track is None else f"tracks.{dumps(track, ensure_ascii=False)}"
    setting = f"[{section}]\nskill = {fit['skill']}"
    if json:
        print_json(fit | {"setting": setting})
        return
    say(f"# From {plural(fit['results'], 'result')} on {plural(fit['days'], 'day')}.")
    say(f"# The 95% interval is {fit['low']} to {fit['high']}.")
    if fit["skill"] in (0, MAX_SKILL):
        say(f"# The players are {'stronger' if fit['skill'] else 'weaker'} than any model player.")
    say(setting)
