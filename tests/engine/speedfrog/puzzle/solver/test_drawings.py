"""The boards that the docs draw, and what they say of them."""

from itertools import combinations

import numpy as np
import pytest

from engine.speedfrog.board import COORDINATES
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.budget import MemoryBudget
from engine.speedfrog.puzzle.solver.children import costs
from engine.speedfrog.puzzle.solver.deadlock import is_deadlocked
from engine.speedfrog.puzzle.solver.patterns import PatternDatabase
from engine.speedfrog.puzzle.solver.space import StateSpace, state_of
from tests.helpers.command import ROOT

SLEEPER, FROGS = 28, (17, 40, 60)


def drawn(*boards, rows=range(9)):
    """The middle of the pond's upper part, once for each mapping of pads to marks."""
    lines = [[" "] * 18 * len(boards) for _ in rows]
    for n, marks in enumerate(boards):
        for pad, (q, r) in enumerate(COORDINATES):
            if r + 8 in rows and abs(x := 2 * q + r) <= 5:
                lines[r + 8 - rows[0]][18 * n + x + 5] = str(marks.get(pad, "o" if pad < 10 else "."))
    return "\n".join("".join(line).rstrip() for line in lines)


def pairs(frogs):
    table = PatternDatabase(StateSpace.of(Puzzle(frogs, [SLEEPER])), 2, MemoryBudget())
    table.grow_to()
    return table


def distance(table, *pads):
    return table.distances[min(pads) + table.space.group_terms[1, max(pads)]]


def database():
    table, fixed = pairs(FROGS), {17: "A", SLEEPER: "z"}
    distances = {pad: distance(table, 17, pad) for pad in range(65) if pad not in fixed}
    levels = [{pad: "#" for pad in distances if distances[pad] <= level} | fixed for level in (1, 2)]
    assert [distance(table, *pair) for pair in combinations(FROGS, 2)] == [2, 4, 4]
    assert costs(table, np.array([state_of(FROGS)], np.uint64)) == 10
    return drawn(*levels, distances | fixed)


def deadlock():
    walls = [115, 117, 118, 119]
    assert is_deadlocked(Puzzle([120], walls)) and not is_deadlocked(Puzzle([120], walls[1:]))
    return drawn(dict.fromkeys(walls, "z") | {120: "A"}, rows=range(13, 17))


@pytest.mark.parametrize("drawing", [database, deadlock])
def test_the_docs_draw_what_is_so(drawing):
    assert drawing() in (ROOT / "docs" / "solver-proofs.md").read_text()
