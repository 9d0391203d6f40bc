"""`play` and `replay`."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from engine.errors import BadInput
from pipeline.cli import options
from pipeline.cli.options import AsJson, Config, Data, given, settings_from
from pipeline.cli.output import print_json, print_table, say
from pipeline.cli.site import find_puzzle, in_words
from pipeline.errors import MALFORMED, RunFailed

if TYPE_CHECKING:
    from pipeline.settings import Settings

_LISTED = 20
_FAST_WIN = "a win with chains, all ten frogs home, no pairs and no undo"
_NO_WIN = f"No win qualifies yet. It takes {_FAST_WIN}."
_NOT_LISTED = f"It stays off the fastest list, which takes {_FAST_WIN}."


@options.rule_flags(without=("level",))
def play(
    which: Annotated[
        str | None, Argument(metavar="[DATE|ID]", help="Play this puzzle instead of a game.")
    ] = None,
    puzzle: Annotated[bool, Option("--puzzle", help="Play today's puzzle.")] = False,
    best: Annotated[bool, Option("--best", help="List each player's fastest solo win.")] = False,
    leaderboard: Annotated[bool, Option("--leaderboard", help="List the players by their points.")] = False,
    since: Annotated[
        str | None, Option(metavar="DATE", help="On a leaderboard, count only games from this day on.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="B", help="On a leaderboard, count only games against this bot.")
    ] = None,
    bots: Annotated[
        list[str] | None,
        Option("--bot", metavar="B", help="A bot to play against. Repeat it for more. Default: medium."),
    ] = None,
    name: Annotated[str, Option(metavar="TEXT", help="Your name in the stored game.")] = "you",
    seat: Annotated[int | None, Option(metavar="N", help="Your clan's number, from 0.")] = None,
    *,
    rules: dict[str, Any],
    nodes: options.Nodes = None,
    movetime: options.Movetime = None,
    seed: options.Seed = None,
    track: options.Track = None,
    database: options.DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Play against the computer, or solve the day's puzzle. Exit 1 if you leave before the end."""
    puzzle = puzzle or track is not None
    budget = given(nodes=nodes, movetime=movetime)
    if best + leaderboard + bool(puzzle or which) + bool(rules or budget or bots) > 1:
        raise BadInput("choose one: a game with its bots and rules, a puzzle, --best or --leaderboard")
    if (since or against) and not (best or leaderboard):
        raise BadInput("--since and --against go with --best or --leaderboard")
    if best or leaderboard:
        _list_leaders(settings_from(config, data=data, database=database), best, since, against, json)
        return
    with redirect_stdout(sys.stderr) if json else nullcontext():
        if puzzle or which:
            result = _play_puzzle(which or "today", data, config, track)
        else:
            settings = settings_from(config, data=data, seed=seed)
            result = _play_game(settings, name, seat, bots or ["medium"], budget | {"rules": rules})
    if result and json:
        print_json(result)
    raise Exit(result is None)


def _play_puzzle(
    which: str, data: Path | None, config: Path | None, track: str | None
) -> dict[str, Any] | None:
    from engine.speedfrog.notation import format_move
    from engine.speedfrog.puzzle.attempts import check
    from pipeline.cli.terminal.puzzle import PuzzleSitting
    from pipeline.cli.terminal.sitting import sit

    title, challenge, _ = find_puzzle(which, data, config, track)
    sitting = PuzzleSitting(title, challenge)
    solved = sit(sitting)
    verdict = check(challenge, sitting.played)
    say(in_words(verdict))
    if solved and not verdict.reached_par:
        sitting.review()
    if sitting.played:
        say(f"Your moves: {' '.join(map(format_move, sitting.played))}")
    return verdict._asdict() | {"attempt": sitting.played} if solved else None


def _play_game(
    settings: "Settings", name: str, seat: int | None, bots: list[str], how: dict[str, Any]
) -> dict[str, Any] | None:
    from pipeline.cli.terminal.replay import show_result
    from pipeline.cli.terminal.sitting import sit
    from pipeline.cli.terminal.solo import SoloSitting
    from pipeline.games.speedfrog.solo import is_fast_row, start_game
    from pipeline.games.stored import StoredGame
    from pipeline.inputs.models import validate
    from pipeline.settings import MatchSettings
    from pipeline.store.solos import add_solo, check_room
    from pipeline.store.store import Store

    store = Store(settings.data)
    with start_game(
        name, seat, bots, validate(MatchSettings, how), settings.seed or secrets.token_hex()
    ) as table:
        check_room(store, settings.day())
        try:
            sit(SoloSitting(table))
        finally:  # a closed terminal or pipe must not cost a finished game
            if over := table.solo.match.over:
                game = table.row(settings.day())
                with _moves_on_failure(game):
                    game["match_id"] = add_solo(store, game)
    if not over:
        say("You left before the end, so the game is not stored.")
        return None
    show_result(StoredGame(game, game["seats"]))
    say(f"\nStored as {game['match_id']}.")
    if game["place"] == 1:
        say("It is on the list of the fastest wins: play --best" if is_fast_row(game) else _NOT_LISTED)
    return game


@contextmanager
def _moves_on_failure(game: dict[str, Any]) -> Iterator[None]:
    from engine.speedfrog.notation import format_move

    try:
        yield
    except RunFailed as error:
        moves = " ".join(map(format_move, game["moves"]))
        result = f"You took place {game['place']} with {game['points']} points"
        raise RunFailed(f"{error}\n{result}, but the game is not stored. Its moves: {moves}") from None


def _list_leaders(
    settings: "Settings", fastest: bool, since: str | None, against: str | None, json: bool
) -> None:
    from pipeline.jobs.players import leaderboard

    first = None if since is None else settings.day(since)
    rows = leaderboard(
        settings, "fastest" if fastest else "points", first, against, sys.maxsize if json else _LISTED
    )
    if json:
        for row in rows:
            print_json(row)
    elif not rows:
        say(_NO_WIN if fastest else "No such game is stored yet.")
    elif fastest:
        header = ["rank", "player", "moves", "against", "hints", "date", "match_id"]
        shown = [win | {"against": ", ".join(win["against"])} for win in rows]
        print_table(header, [[win[key] for key in header] for win in shown], "The fastest solo wins")
    else:
        print_table(list(rows[0]), [list(row.values()) for row in rows], "The most points")


def replay(
    match: Annotated[
        str | None,
        Argument(
            metavar="[MATCH]", help="A game's match_id, or a room's id. Leave it out to list recent games."
        ),
    ] = None,
    turn: Annotated[int | None, Option(metavar="N", help="Show the board after this many turns.")] = None,
    step: Annotated[
        bool | None,
        Option("--step/--no-step", help="Wait for a key after each turn. That is the default on a terminal."),
    ] = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Step through a stored game."""
    from pipeline.cli.terminal.replay import Viewer
    from pipeline.jobs.lookup import find_stored_game

    settings = settings_from(config, data=data)
    if match is None:
        _list_games(settings, json)
        return
    game = find_stored_game(settings, match)
    if json:
        print_json(game.row | {"seats": game.seats})
        return
    try:
        viewer = Viewer(game)
    except MALFORMED:
        raise RunFailed(f"the game {match!r} is damaged: run speedfrog audit") from None
    if turn is not None and not 0 <= turn <= viewer.turns:
        raise BadInput(f"there is no turn {turn}: the game has {viewer.turns}")
    if step or (step is None and turn is None and sys.stdin.isatty() and sys.stdout.isatty()):
        viewer.step(turn or 0)
    elif turn is None:
        viewer.show_all()
    else:
        viewer.show_turn(turn)


def _list_games(settings: "Settings", json: bool) -> None:
    from pipeline.jobs.lookup import recent_games

    columns = ["match_id", "pool", "rounds", "end_reason"]
    games = recent_games(settings, columns, _LISTED // 2)
    if json:
        for game in games:
            print_json(game)
    else:
        print_table(columns, [list(game.values()) for game in games], "Some recent games")
