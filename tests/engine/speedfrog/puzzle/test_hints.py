import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from engine.speedfrog.puzzle import coaches, hints
from engine.speedfrog.puzzle.attempts import Pond
from engine.speedfrog.puzzle.coaches import Coaches
from engine.speedfrog.puzzle.generate.computer import paths_of
from engine.speedfrog.puzzle.generate.players import crowd
from engine.speedfrog.puzzle.generate.recipe import KEEN
from engine.speedfrog.puzzle.hints import Coach, Hint
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver import heuristic
from engine.speedfrog.puzzle.solver.solve import solve
from tests.helpers import puzzle_oracle
from tests.helpers.known import cases
from tests.helpers.puzzles import puzzle_of, small_pond

SHAPES = [(1, 12), (2, 10), (3, 9), (4, 7), (5, 5), (6, 4), (7, 4), (10, 2)]
# Six frogs on 42 pads: enough for a search to do, and few enough for fives to be made at once.
MIDDLING = Puzzle(
    [37, 43, 47, 50, 52, 54], {*range(10, 14), 16, 28, 30, 34, 35, 39, 41, 45, 46, *range(55, 121)}
)


def wander(puzzle, seed, moves):
    rng, pond, played = Random(seed), Pond.of(puzzle), []
    while len(played) < moves and pond.moves():
        played.append(rng.choice(pond.moves()))
        pond = pond.after(played[-1:])
    return played


@pytest.mark.parametrize("seed", range(32))
def test_hints_and_reviews_are_those_of_plain_search(seed):
    puzzle = small_pond(seed, *SHAPES[seed // 4])
    graph, distances = puzzle_oracle.graph(puzzle), puzzle_oracle.distances(puzzle)
    played, coach = wander(puzzle, seed, 10), Coach(puzzle)
    frogs, review = frozenset(puzzle.frogs), coach.review(played)
    assert len(review) == len(played)
    for n in range(len(played) + 1):
        hint, left = coach.hint(played[:n]), distances.get(frogs)
        assert (hint.remaining, hint.exact, bool(hint.move)) == (left, True, bool(left))
        if hint.move:
            hinted = frogs ^ {hint.move[0], hint.move[-1]}
            assert hinted in graph[frogs] and distances[hinted] == left - 1
        if n < len(played):
            frogs ^= {played[n][0], played[n][-1]}
            rest = distances.get(frogs)
            lost = 0 if left is None else None if rest is None else rest + 1 - left
            assert review[n] == (played[n], rest, lost, None if lost == 0 else hint.move, True)


def test_a_move_that_throws_the_last_solution_away_is_named():
    # The frog on 14 can only get to 6, and a frog on 6 can never leave it.
    coach = Coach(Puzzle([14, 28], set(range(121)) - {6, 9, 14, 28, 29, 40}))
    assert coach.hint([(28, 6)]) == Hint(None, None, True)
    assert coach.review([(28, 6)]) == [((28, 6), None, None, coach.hint().move, True)]
    assert coach.hint().remaining == 3


def test_hints_equal_fresh_proofs_where_a_model_player_went():
    puzzle = puzzle_of(cases("puzzles.jsonl")[0])
    coach, played = Coach(puzzle), paths_of(puzzle, next(crowd(puzzle, KEEN, 1)))
    review = coach.review(played)
    for n, row in enumerate(review):
        frogs = Pond.of(puzzle).after(played[: n + 1]).frogs
        assert row.exact and row.remaining == solve(replace(puzzle, frogs=frogs)).par
    assert sum(row.lost for row in review) == len(played) - 10 > 0


def test_a_question_that_makes_a_database_of_fives_is_as_exact_and_leaves_nothing_behind(monkeypatch):
    played, coach = wander(MIDDLING, 1, 12), Coach(MIDDLING)
    review, memory = coach.review(played), coach.memory
    monkeypatch.setattr(heuristic, "_KEYS_PER_STATE", 10**9)
    with_fives = coach.review(played)
    assert [row._replace(better=None) for row in with_fives] == [row._replace(better=None) for row in review]
    assert sum(row.lost for row in review) > 5 and coach.memory == memory


def test_the_work_on_a_long_review_is_limited(monkeypatch):
    played, coach, searched = wander(MIDDLING, 3, 60), Coach(MIDDLING), []
    truth, run = coach.review(played), hints.IterativeDeepening.run
    monkeypatch.setattr(hints.IterativeDeepening, "run", lambda search: searched.append(run(search)))
    review = coach.review(played, states=100_000)
    assert len(searched) <= 11 and review[0] == truth[0] and not all(row.exact for row in review)
    for row, true in zip(review, truth, strict=True):
        assert row.remaining >= true.remaining and row.lost >= 0 and bool(row.better) == bool(row.lost)
        assert row == true or not row.exact


def test_past_the_limit_the_answer_is_the_best_found(monkeypatch):
    exact, played = Coach(MIDDLING), wander(MIDDLING, 2, 6)
    truth = exact.hint(played), exact.review(played)
    monkeypatch.setattr(hints, "HINT_STATES", 10)
    hint, review = Coach(MIDDLING).hint(played), Coach(MIDDLING).review(played)
    assert not hint.exact and hint.remaining >= truth[0].remaining
    assert hint.move in Pond.of(MIDDLING).after(played).moves() and not all(row.exact for row in review)
    for row, true in zip(review, truth[1], strict=True):
        assert row.remaining >= true.remaining and row.lost >= 0 and bool(row.better) == bool(row.lost)


def test_kept_coaches_are_made_once_and_stay_within_the_limit(monkeypatch):
    ponds = [replace(MIDDLING, sleepers=(*MIDDLING.sleepers, pad)) for pad in (22, 23, 33, 36)]
    each, answers = Coach(MIDDLING).memory, [Coach(pond).hint() for pond in ponds]
    monkeypatch.setattr(coaches, "POND_MEMORY", each)
    alive, most, made, lock = set(), [], [], threading.Lock()

    class Counted(Coach):
        def __init__(self, puzzle):
            with lock:
                alive.add(id(self))
                most.append(len(alive))
                made.append(puzzle)
            super().__init__(puzzle)

        def __del__(self):
            alive.remove(id(self))

    monkeypatch.setattr(coaches, "Coach", Counted)
    kept = Coaches(2 * each)

    def ask(pond):
        with kept.of(pond) as coach:
            hint = coach.hint()
            del coach
        return hint

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, ponds[:1] * 6)) == answers[:1] * 6 and made == ponds[:1]
        assert list(pool.map(ask, ponds * 2)) == answers * 2
    assert max(most) == 2 and kept.memory <= 2 * each
