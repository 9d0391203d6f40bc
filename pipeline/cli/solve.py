"""`puzzle solve`."""

import gc
import os
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pipeline.cli.options import AsJson, File, Workers
from pipeline.cli.output import print_json, say

if TYPE_CHECKING:
    from engine.speedfrog.puzzle.solver.solution import Solution


def solve(
    file: File,
    max_memory: Annotated[
        str, Option(metavar="SIZE", help="The most memory that the whole process may use.")
    ] = "4GB",
    max_states: Annotated[
        int | None, Option(min=0, metavar="N", help="Stop a puzzle's search after this many positions.")
    ] = None,
    workers: Workers = None,
    json: AsJson = False,
) -> None:
    """Find and prove the fewest moves for each puzzle in a file."""
    # Start-up is much of a run's time. It goes faster with no threads for NumPy's linear algebra, which the
    # solver does not use, and with rarer searches for garbage among the objects that imports make.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    from engine.errors import BadInput
    from pipeline.games.speedfrog.solving import solve_all
    from pipeline.inputs.models import Size, validate
    from pipeline.inputs.positions import read_puzzles
    from pipeline.inputs.text import located
    from pipeline.runtime.machine import cores

    if workers is not None and workers < 1:
        raise BadInput(f"--workers must be at least 1, not {workers}")
    with located("--max-memory"):
        limit = int(validate(Size, max_memory))
    for number, answer in enumerate(solve_all(read_puzzles(file), limit, max_states, workers or cores()), 1):
        if json:
            print_json(asdict(answer) | {"seconds": round(answer.seconds, 6)})
        else:
            say(f"Puzzle {number}: {_described(answer)}")


def _described(answer: "Solution") -> str:
    from engine.speedfrog.notation import format_move

    moves = answer.solution or ()
    if answer.status == "bounded":
        best = f"the best solution found has {len(moves)} moves" if moves else "no solution was found"
        verdict = f"bounded by the limit on {answer.limit}: par is at least {answer.lower_bound}, and {best}"
    else:
        verdict = f"par {answer.par}, proven" if answer.status == "proven" else "unsolvable"
    lines = [f"{verdict} ({answer.states:,} states, {answer.seconds:.2f} s)"]
    return "\n".join(lines + [f"{n:>4}. {format_move(move)}" for n, move in enumerate(moves, start=1)])
