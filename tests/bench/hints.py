"""Hints beside fresh proofs, on 200 positions that model players reached. It runs on one core."""

import resource
import time
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np

from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.coaches import POND_MEMORY
from engine.speedfrog.puzzle.generate.computer import paths_of
from engine.speedfrog.puzzle.generate.players import crowd
from engine.speedfrog.puzzle.hints import Coach
from engine.speedfrog.puzzle.solver.solve import solve, warm_up
from tests.bench.harness import finish, report
from tests.helpers.scattered import scattered

PONDS, POSITIONS, CASUAL = 5, 40, 1.0


def timed(function, *arguments, **options):
    began = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - began


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 10**6


def attempts_at(puzzle):
    return [paths_of(puzzle, line) for line in islice(filter(None, crowd(puzzle, CASUAL, seed=15)), 6)]


def ask(puzzle, times):
    attempts = attempts_at(puzzle)
    coach, seconds = timed(Coach, puzzle)
    times["warm-up"].append(seconds)
    asked = Random(0).sample([(played, n) for played in attempts for n in range(len(played))], POSITIONS)
    reviews = {played: timed(coach.review, played) for played in attempts}
    times["review"] += [seconds for _, seconds in reviews.values()]
    for played, n in asked:
        pond = Pond.of(puzzle).after(played[:n])
        hint, seconds = timed(coach.hint, played[:n])
        proof, proof_seconds = timed(solve, replace(puzzle, frogs=pond.frogs))
        times["hint"].append(seconds)
        times["proof"].append(proof_seconds)
        row = reviews[played][0][n]
        assert hint.exact and row.exact and hint.remaining == proof.par == row.remaining + 1 - row.lost
        if len(times["hint"]) % 5 == 0:
            assert solve(replace(puzzle, frogs=pond.after([hint.move]).frogs)).par == proof.par - 1


if __name__ == "__main__":
    puzzles = scattered("hints", PONDS, frogs=6)
    warm_up()
    before = peak_mb()
    Coach(min(puzzles, key=lambda puzzle: len(puzzle.sleepers)))
    report("A warm-up's peak memory", peak_mb() - before, at_most=POND_MEMORY / 10**6, unit="MB")
    times = {"warm-up": [], "hint": [], "proof": [], "review": []}
    for puzzle in puzzles:
        ask(puzzle, times)
    report("The slowest warm-up", max(times["warm-up"]), at_most=10, unit="s")
    for name in "hint", "proof", "review":
        for share in 50, 95:
            report(f"A {name}, percentile {share}", 1000 * np.percentile(times[name], share), unit="ms")
    ratio = np.percentile(times["proof"], 95) / np.percentile(times["hint"], 95)
    report("A hint's speed against a proof's, at percentile 95", ratio, at_least=3, unit="times")
    finish()
