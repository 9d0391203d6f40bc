"""`puzzle calibrate` on crowds of known skill, and the night's copy: `python -m tests.bench.results`."""

import json
import resource
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pyarrow as pa

from engine.speedfrog.puzzle.generate.calibration import fit_skill
from engine.speedfrog.puzzle.generate.players import GAVE_UP, move_counts
from pipeline.database.connection import Database
from pipeline.database.location import database_of
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.jobs.record import copy_results
from pipeline.play.day_lists import ListKey, Submission, store_attempts
from pipeline.play.players import Login
from pipeline.settings import Settings
from pipeline.store.store import Store, change_file
from tests.bench.harness import finish, report
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE
from tests.helpers.puzzles import puzzle_of
from tests.helpers.serving import solution

DAYS, PLAYERS = 14, 40
A_DAY, A_YEAR = 10_000, 1_000_000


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


def copy(folder):

    settings, day = Settings(data=folder), date(2027, 12, 30)

    def night(day):
        key, attempt = ListKey(day, "", CHALLENGE.id), solution()
        with closing(Database(database_of(settings))) as database, database.writing() as connection:
            crowd = [Submission(Login.of_site(f"p{n}"), key, attempt, 15, key.date, n) for n in range(A_DAY)]
            store_attempts(connection, crowd)
        began = time.process_time()
        with Store(folder).writing("bench") as writer:
            assert copy_results(writer, settings, day + timedelta(1))["attempts"] == A_DAY
        return time.process_time() - began

    def a_year(rows):
        days = [pa.repeat(day - timedelta(n), len(rows)) for n in range(A_YEAR // A_DAY)]
        return pa.concat_tables([rows.set_column(0, "date", dates) for dates in days])

    night(day)
    change_file(folder / ATTEMPTS.name / "2027.parquet", ATTEMPTS, a_year)
    report(f"copying {A_DAY:,} attempts to a year of {A_YEAR:,}", night(day + timedelta(1)), unit="CPU s")
    report("peak memory", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, unit="MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        copy(Path(folder))
    fits()
    finish()
