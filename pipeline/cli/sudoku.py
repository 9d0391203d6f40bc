"""`sudoku generate`, `solve`, `check`, `hint` and `fairness`."""

import secrets
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from pipeline.cli.options import AsJson, File, Seed
from pipeline.cli.output import print_json, print_table, say

Theme = Annotated[str, Option(metavar="pictures|colours|shapes|numbers", help="Which symbols to use.")]


def generate(
    size: Annotated[int, Option(metavar="4|6", help="How many cells a row has.")] = 6,
    level: Annotated[
        str, Option(metavar="easy|medium|hard", help="The level that every puzzle has.")
    ] = "easy",
    count: Annotated[int, Option(metavar="N", help="How many different puzzles to make.")] = 1,
    sheet: Annotated[Path | None, Option(metavar="FILE", help="Also write a printable HTML page.")] = None,
    theme: Theme = "pictures",
    seed: Seed = None,
    json: AsJson = False,
) -> None:
    """Print new puzzles, each with exactly one solution.

    The level of a 6×6 puzzle depends on the hardest technique that it needs. The level of a 4×4 puzzle
    depends on its number of givens, and on how many cells can be decided at a time.
    """
    from engine.sudoku.generator import series
    from pipeline.games.sudoku.drawing import grid_text
    from pipeline.games.sudoku.themes import theme_named

    theme = theme_named(theme)
    puzzles = series(size, level.strip().lower(), seed or secrets.token_hex(), count)
    if sheet:
        from pipeline.drawing.sheets import check_sheet, write_sheet
        from pipeline.games.sudoku.sheet import sheet_html
        from pipeline.inputs.overwrite import STDOUT

        check_sheet(sheet, "a sheet of Sudokus", "<title>Sudoku Junior, ", count)
        puzzles = iter(drawn := list(puzzles))
        write_sheet(sheet, sheet_html(drawn, theme))
        if sheet == STDOUT:
            return
    for number, (level, givens, solution) in enumerate(puzzles, start=1):
        if json:
            print_json({"size": size, "level": level, "givens": str(givens), "solution": str(solution)})
        else:  # `sudoku solve` reads this back
            say(f"# Puzzle {number}: {size}×{size}, {level}\n{grid_text(givens)}\n")
    if sheet and not json:
        say(f"# Wrote {sheet}. Open it in a browser to print it.")


def solve(
    file: File,
    steps: Annotated[bool, Option("--steps", help="Explain each deduction, in words for a child.")] = False,
    theme: Theme = "numbers",
    json: AsJson = False,
) -> None:
    """Solve and grade puzzles, or say why they have no solution or several."""
    from engine.sudoku import explain, solver
    from pipeline.games.sudoku.drawing import grid_text
    from pipeline.games.sudoku.themes import symbols
    from pipeline.inputs.sudokus import read_sudokus

    names = [symbol.name for symbol in symbols(theme)]
    for number, givens in enumerate(read_sudokus(file), start=1):
        answer = solver.solve(givens)
        solution, problems = answer.solution, explain.faults(givens, answer, names)
        told = list(explain.steps(givens, solution, names)) if steps and solution else []
        if json:
            print_json(
                {
                    "size": givens.size,
                    "givens": str(givens),
                    "solutions": len(answer.solutions),
                    "solution": solution and str(solution),
                    "level": answer.level,
                    "clashes": [clash.cells for clash in givens.clashes()],
                    "problems": problems,
                }
                | ({"steps": [step._asdict() for step in told]} if steps else {})
            )
            continue
        verdict = ("no solution", f"one solution, {answer.level}", "several solutions")[len(answer.solutions)]
        lines = [*problems, *(f"{n:2}. {step.text}" for n, step in enumerate(told, start=1))]
        say("\n".join([f"Puzzle {number}: {verdict}", *lines, grid_text(solution or givens), ""]))


def check(file: File, json: AsJson = False) -> None:
    """Check partly filled grids: JSON with the keys givens and grid. Exit 1 unless all are solved."""
    from pipeline.drawing.text import plural
    from pipeline.games.sudoku.hints import check_keys
    from pipeline.inputs.sudoku_progress import read_progress

    grids = read_progress(file)
    for progress in grids:
        if json:
            print_json(check_keys(progress))
        elif progress.wrong_cells:
            say(f"Wrong: {'; '.join(map(progress.grid.where, progress.wrong_cells))}.")
        else:
            say(
                "Solved."
                if progress.solved
                else f"Right so far, with {plural(len(progress.grid.empty), 'cell')} left."
            )
    raise Exit(not all(progress.solved for progress in grids))


def hint(
    file: File,
    theme: Theme = "numbers",
    language: Annotated[
        str, Option("--language", "--lang", metavar="en|de", help="The hint's language, English or German.")
    ] = "en",
    json: AsJson = False,
) -> None:
    """Name a wrong stone, or else the easiest next step. Each grid has the keys givens and grid."""
    from pipeline.games.sudoku.hints import hint_keys
    from pipeline.inputs.sudoku_progress import read_progress

    for progress in read_progress(file):
        keys = hint_keys(progress, theme, language)
        if json:
            print_json(keys)
        else:
            say(" ".join(step["text"] for step in (keys, *keys["then"])))


def fairness(
    players: Annotated[
        int, Option("--players", "--clans", metavar="2|3|4", help="How many players take part.")
    ] = 2,
    bot: Annotated[str, Option("--bot", metavar="BOT", help="The bot that plays every seat.")] = "medium",
    contests: Annotated[int, Option(metavar="N", help="How many contests to simulate at each level.")] = 500,
    seed: Seed = None,
    json: AsJson = False,
) -> None:
    """Show the first player's advantage in the contest at each level, between equal simulated players."""
    from engine.sudoku.contest import Contest
    from engine.sudoku.fairness import fairness
    from engine.sudoku.grid import LEVELS
    from pipeline.inputs.bots import parse_bot

    model = Contest(players).bot(parse_bot(bot).spec)
    levels = [fairness(Contest(players, level), model, contests, seed or "") for level in LEVELS]
    if json:
        for row in levels:
            print_json({"bot": model.identity, **row._asdict()})
        return
    rows = [
        (
            row.level,
            f"{row.advantage:+.0%} ± {row.margin:.0%}",
            " ".join(f"{share:4.0%}" for share in row.wins),
            " ".join(f"{points:4.1f}" for points in row.points),
        )
        for row in levels
    ]
    header = ["level", "first player's extra wins", "wins in turn order", "points in turn order"]
    print_table(header, rows, f"{players} players like {model.identity}, {contests:,} contests a level")
    fairest = min(levels, key=lambda row: abs(row.advantage))
    say(f"Going first matters least at {fairest.level}. The players are models, not measured children.")
