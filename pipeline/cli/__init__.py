"""The `speedfrog` command. Each module parses, calls and prints.

Commands import what they need when they run, so that `--help` stays quick and only some load Ray.
"""

import atexit
import gc
from typing import Annotated

import typer

from engine import __version__
from pipeline.cli import (
    accept,
    analysis,
    backup,
    bank,
    bot,
    coach,
    compare,
    editor,
    exits,
    games,
    hint,
    moves,
    operate,
    play,
    players,
    puzzle,
    ratings,
    results,
    serve,
    site,
    solve,
    sudoku,
    tournament,
    train,
    tune,
)
from pipeline.cli.commands import Commands


def _group(help: str) -> typer.Typer:
    return typer.Typer(
        cls=Commands, help=help, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )


app = _group("Daily puzzles with proven pars, bot tournaments and ratings, for Speedfrog and Sudoku Junior.")
puzzles = _group("Generate, grade, solve, show and referee Speedfrog puzzles.")
sudokus = _group("Generate, print and solve Sudoku Junior puzzles.")
owner = _group("List, rename, hide, erase and import the service's players.")
bots = _group("List, test and serve bots.")
accepts = _group("Confirm a loss, or a change of the store's secret, time zone or database.")

app.command(cls=operate.NightCommand)(operate.nightly)
app.command()(operate.report)
app.command()(operate.status)
app.command()(operate.audit)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(tournament.tournament)
app.command()(compare.compare)
app.command()(tune.tune)
app.command()(ratings.ratings)
app.command()(games.games)
app.command()(play.play)
app.command()(play.replay)
app.command()(analysis.review)
app.command()(analysis.analyse)
app.command()(moves.moves)
app.command()(moves.perft)
app.command()(hint.hint)
app.command()(train.train)
app.command()(serve.serve)

app.add_typer(accepts, name="accept")
accepts.command()(accept.losses)
accepts.command()(accept.secret)
accepts.command()(accept.timezone)
accepts.command()(accept.database)

app.add_typer(puzzles, name="puzzle")
puzzles.command()(puzzle.generate)
puzzles.command()(editor.grade)
puzzles.command()(editor.veto)
puzzles.command("set")(editor.set_day)
puzzles.command()(bank.bank)
puzzles.command()(bank.sheet)
puzzles.command()(solve.solve)
puzzles.command()(site.show)
puzzles.command()(site.check)
puzzles.command()(coach.hint)
puzzles.command()(coach.review)
puzzles.command()(site.ranking)
puzzles.command()(site.export)
puzzles.command()(results.stats)
puzzles.command()(results.calibrate)

app.add_typer(sudokus, name="sudoku")
sudokus.command()(sudoku.generate)
sudokus.command()(sudoku.solve)
sudokus.command()(sudoku.check)
sudokus.command()(sudoku.hint)
sudokus.command()(sudoku.fairness)

app.add_typer(owner, name="players")
owner.command("list")(players.list_players)
owner.command()(players.rename)
owner.command()(players.hide)
owner.command()(players.show)
owner.command()(players.erase)
owner.command()(players.stats)
owner.command("import")(players.import_players)

app.add_typer(bots, name="bot")
bots.command("list")(bot.list_bots)
bots.command()(bot.check)
bots.command()(bot.serve)


def _version(asked: bool) -> None:
    if asked:
        print(f"speedfrog {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    atexit.register(gc.freeze)  # else Python spends a fifth of a second on collecting what Numba leaves
    with exits.handled():
        app(prog_name="speedfrog")
