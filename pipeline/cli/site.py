"""What a game site needs: `puzzle show`, `check`, `ranking` and `export`."""

import csv
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TextIO

from typer import Argument, Exit, Option

from engine.errors import BadInput
from pipeline.cli.options import AsJson, Config, Data, File, Track, settings_from
from pipeline.cli.output import print_json, say
from pipeline.drawing.text import harmless
from pipeline.inputs.overwrite import STDOUT, check_replaceable

if TYPE_CHECKING:
    from engine.speedfrog.notation import Move
    from engine.speedfrog.puzzle.attempts import Verdict
    from engine.speedfrog.puzzle.puzzle import Challenge
    from pipeline.games.speedfrog.ranking import Entry, Rejection

Which = Annotated[
    str, Argument(metavar="DATE|ID", help="A stored day, such as 2027-03-01, today or -1; or a puzzle's ID.")
]


class Found(NamedTuple):
    title: str
    challenge: "Challenge"
    solution: "list[Move] | None"  # an ID holds none


def find_puzzle(which: str, data: Path | None, config: Path | None, track: str | None = None) -> Found:
    """Only a date needs the settings and the store."""
    from engine.speedfrog.puzzle.puzzle import Challenge
    from pipeline.inputs.dates import looks_like_date

    if not looks_like_date(which):
        return Found("Speedfrog puzzle", Challenge.from_id(which), None)

    from pipeline.games.speedfrog.daily import challenge_of, stored_puzzle
    from pipeline.store.store import Store

    settings = settings_from(config, data=data)
    row = stored_puzzle(Store(settings.data), settings.day(which), track)
    title = f"{row['date']:%A, %Y-%m-%d}" + (f": {row['title']}" if row["title"] else "")
    return Found(title, challenge_of(row), list(map(tuple, row["solution"])))


def show(
    which: Which = "today",
    solution: Annotated[bool, Option("--solution", help="Also show a solution in par moves.")] = False,
    svg: Annotated[Path | None, Option(metavar="FILE", help="Also write it as a picture.")] = None,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Draw a puzzle."""
    from dataclasses import asdict

    from engine.speedfrog.puzzle.attempts import Pond
    from pipeline.drawing import terminal
    from pipeline.games.speedfrog import text_board
    from pipeline.games.speedfrog.drawing import puzzle_svg

    if svg:
        check_replaceable(svg, "a picture of a puzzle", r"<title>.*: frogs on pads ")
    title, challenge, stored = find_puzzle(which, data, config, track)
    moves = (stored or _solved(challenge)) if solution else []
    if svg:
        picture = puzzle_svg(challenge, title, moves)
        with _written(svg) as stream:
            stream.write(picture)
    if svg == STDOUT:
        return
    if json:
        numbers = {"par": challenge.par, "computer_moves": challenge.computer_moves}
        way = {"solution": moves} if solution else {}
        print_json({"id": challenge.id, **asdict(challenge.puzzle), **numbers, **way})
        return
    notes = text_board.puzzle_notes(title, challenge)
    terminal.show(
        text_board.draw(text_board.puzzle_marks(Pond.of(challenge.puzzle)), notes), "", f"ID {challenge.id}"
    )
    terminal.show(
        *(f"{number:>3}. {text_board.described(move)}" for number, move in enumerate(moves, start=1))
    )


def _solved(challenge: "Challenge") -> "list[Move]":
    from engine.speedfrog.puzzle.solver.solve import solve

    found = solve(challenge.puzzle)
    if found.solution is None or len(found.solution) != challenge.par:
        raise BadInput(f"the ID gives par {challenge.par}, but the solver finds no such solution")
    return list(found.solution)


def check(
    which: Which,
    moves: Annotated[
        list[str] | None,
        Argument(
            metavar="MOVES...", help="The moves, such as 97-71-50. Give - to read them from standard input."
        ),
    ] = None,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Referee an attempt. Exit 1 unless it solves the puzzle."""
    from engine.speedfrog.puzzle.attempts import check
    from pipeline.inputs.text import read_text

    challenge = find_puzzle(which, data, config, track).challenge
    verdict = check(challenge, read_text("-") if moves == ["-"] else " ".join(moves or ()))
    if json:
        print_json(verdict._asdict())
    else:
        say(in_words(verdict))
    raise Exit(not verdict.solved)


def in_words(verdict: "Verdict") -> str:
    if not verdict.solved:
        return f"Not solved: {verdict.shortfall}."
    par = "That is par" if verdict.reached_par else f"Par is {verdict.par}"
    duel = "beats" if verdict.beat_computer else "does not beat"
    moves = f"{verdict.moves} move{'s' * (verdict.moves != 1)}"
    return f"Solved in {moves}, which {duel} the computer's {verdict.computer_moves}. {par}."


def ranking(
    which: Which,
    file: File,
    table: Annotated[Path | None, Option("--csv", metavar="FILE", help="Also write the list as CSV.")] = None,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Make the day's list from a CSV of attempts, with columns player and moves."""
    from pipeline.games.speedfrog.ranking import rank_file

    if table and table.exists() and Path(file).exists() and table.samefile(file):
        raise BadInput(f"--csv {table} would overwrite the attempts")
    if table:
        check_replaceable(table, "a day's list", r'^"?rank"?\W"?player"?\W"?moves"?\s')
    title, challenge, _ = find_puzzle(which, data, config, track)
    rejected = 0

    def reject(row: "Rejection") -> None:
        nonlocal rejected
        rejected += 1
        sys.stderr.write(harmless(f"line {row.row}, {row.player!r}: {row.reason}\n"))

    entries = rank_file(challenge, file, reject)
    if table:
        with _written(table) as stream:
            _write_csv(entries, stream)
    if table == STDOUT:
        return
    # Not as a Rich table: that takes a minute over a hundred thousand players.
    if json:
        sys.stdout.writelines(f"{dumps(entry._asdict())}\n" for entry in entries)
        return
    say(f"{title}: par {challenge.par}, computer {challenge.computer_moves}\n")
    say("  rank  moves  result  player")
    sys.stdout.writelines(f"{_as_line(entry)}\n" for entry in entries)
    say(f"\nPlayers ranked: {len(entries):,}. Rows rejected: {rejected:,}.")


def _as_line(entry: "Entry") -> str:
    result = "par" if entry.reached_par else "beat" if entry.beat_computer else "solved"
    return f"{entry.rank:>6}  {entry.moves:>5}  {result:<6}  {entry.player}"


def _write_csv(entries: "list[Entry]", stream: TextIO) -> None:
    stream.write("\ufeff")  # without the mark, spreadsheets misread UTF-8
    rows = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["rank", "player", "moves"])
    for entry in entries:
        # A spreadsheet takes a cell that begins so for a formula.
        rows.writerow([entry.rank, "'" * (entry.player[0] in "=+-@") + entry.player, entry.moves])


def export(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    until: Annotated[str | None, Option(metavar="DATE", help="The last day. Default: today.")] = None,
    solutions: Annotated[bool, Option("--solutions", help="Include the solutions.")] = False,
    past: Annotated[
        bool, Option("--solutions-past", help="Include the solutions of the days before today.")
    ] = False,
    track: Track = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Write each day as a JSON file for a game site, with an index, the board and a JSON Schema."""
    from pipeline.jobs.export import export_days, which_solutions
    from pipeline.store.store import Store

    settings = settings_from(config, data=data)
    last, which = settings.day(until), which_solutions(solutions, past)
    days = export_days(Store(settings.data), out, last, which, settings.timezone, track)
    if json:
        for day in days:
            print_json({"date": day, "file": out / f"{day}.json"})
    else:
        held = "with past days'" if past else "with" if solutions else "without"
        say(f"Days up to {last} in {out}: {len(days):,}, {held} solutions.")


@contextmanager
def _written(file: Path) -> Iterator[TextIO]:
    if file == STDOUT:
        yield (text := StringIO(newline=""))
        sys.stdout.buffer.write(text.getvalue().encode())
        return
    try:
        with file.open("w", encoding="utf-8", newline="") as stream:
            yield stream
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from None
