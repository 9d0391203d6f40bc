import json
import subprocess
import sys

from engine.speedfrog.puzzle.solver.solve import solve, warm_up
from pipeline.games.speedfrog import solving
from tests.bench.harness import measured
from tests.helpers import puzzle_oracle
from tests.helpers.command import COMMAND
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of

SIX = cases("puzzles.jsonl")


def lines(puzzles):
    return "\n".join(map(json.dumps, puzzles))


def test_answers_come_in_order_and_do_not_depend_on_the_workers(speedfrog):
    puzzles = [SIX[3], *cases("puzzles-edge.jsonl")[:3], *cases("puzzles-small.jsonl")]
    one, two = (
        speedfrog("puzzle", "solve", "-", "--json", "--workers", n, input=lines(puzzles)).rows for n in (1, 2)
    )
    assert [row | {"seconds": 0} for row in one] == [row | {"seconds": 0} for row in two]
    assert [row["par"] for row in two] == [case.get("par") for case in puzzles]
    assert [row["status"] for row in two[:4]] == ["proven", "proven", "unsolvable", "unsolvable"]
    assert two[0].keys() >= {"status", "par", "lower_bound", "solution", "states", "seconds"}
    assert puzzle_oracle.solves(puzzle_of(SIX[3]), two[0]["solution"])


def test_people_get_each_status_in_words(speedfrog):
    puzzles = [{"frogs": [14]}, cases("puzzles-edge.jsonl")[1], SIX[14]]
    text = speedfrog("puzzle", "solve", "-", "--max-states", 1000, input=lines(puzzles)).stdout
    assert "Puzzle 1: par 1, proven" in text and "1. 14-6" in text and "Puzzle 2: unsolvable" in text
    assert "Puzzle 3: bounded by the limit on states: par is at least" in text


def test_the_whole_process_stays_within_the_memory_limit():
    warm_up()
    command = [*COMMAND, "puzzle", "solve", "-", "--json", "--max-memory", "220MiB"]
    # Started by a small process, since a child's peak begins at its parent's size.
    script = f"from tests.bench.harness import *; print(*measured({command}, {json.dumps(SIX[-1])!r})[::3])"
    printed, peak = measured([sys.executable, "-c", script]).stdout.splitlines()
    answer = json.loads(printed)
    assert (answer["status"], answer["limit"]) == ("bounded", "memory") and float(peak) < 220
    assert 10 < answer["lower_bound"] <= SIX[-1]["par"] <= len(answer["solution"])


def test_a_puzzle_too_large_for_its_share_of_the_memory_gets_all_of_it(monkeypatch):
    monkeypatch.setattr(solving, "_spare_memory", lambda _: 42 * 10**6)
    monkeypatch.setattr(solving, "_WORTH_A_THREAD", 1)
    puzzles = [puzzle_of(case) for case in (SIX[14], SIX[0], SIX[14])]
    assert solve(puzzles[0], 2 * 10**6).status == "bounded"
    assert [answer.par for answer in solving.solve_all(puzzles, 0, None, workers=3)] == [14, 10, 14]


def test_a_limit_below_the_program_s_own_size_still_gives_a_solution(speedfrog):
    result = speedfrog("puzzle", "solve", "-", "--json", "--max-memory", "1MB", input=json.dumps(SIX[0]))
    assert result.rows[0]["status"] == "bounded" and result.rows[0]["solution"]
    assert "nothing is left for proofs" in result.stderr


def test_solving_loads_neither_ray_nor_the_tables():
    warm_up()
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "puzzle", "solve", "-"]
    log = subprocess.run(command, input='{"frogs": [40]}', capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numba" in imported and not imported & {"ray", "pyarrow", "pandas", "scipy.linalg"}


def test_a_bad_puzzle_is_named_before_any_is_solved(speedfrog):
    result = speedfrog("puzzle", "solve", "-", input='{"frogs": [40]}\n{"frogs": [400]}', code=2)
    assert "line 2" in result.stderr and "no pad 400" in result.stderr and not result.stdout
