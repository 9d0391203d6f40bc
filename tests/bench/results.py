"""`puzzle calibrate` on crowds of known skill: `python -m tests.bench.results`."""

import json
import time
from collections import Counter

from engine.speedfrog.puzzle.generate.calibration import fit_skill
from engine.speedfrog.puzzle.generate.players import GAVE_UP, move_counts
from tests.bench.harness import finish, report
from tests.helpers.command import ROOT
from tests.helpers.puzzles import puzzle_of

DAYS, PLAYERS = 14, 40


def fits():
    cases = map(json.loads, (ROOT / "tests/cases/puzzles.jsonl").read_text().splitlines())
    puzzles = [puzzle_of(case) for case in cases][:DAYS]
    for skill in (0.7, 1.4, 2.1, 2.8):
        crowds = [move_counts(puzzle, skill, 9_000 + n, PLAYERS) for n, puzzle in enumerate(puzzles)]
        histograms = [Counter(moves for moves in crowd if moves != GAVE_UP) for crowd in crowds]
        began = time.process_time()
        fit = fit_skill(list(zip(puzzles, histograms, strict=True)))
        what = f"skill {skill}: error of {fit.skill} ({fit.low} to {fit.high})"
        report(f"{what}, in {time.process_time() - began:.0f} CPU s", abs(fit.skill - skill), at_most=0.2)


if __name__ == "__main__":
    fits()
    finish()
