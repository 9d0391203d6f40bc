import random

import pytest

from engine.errors import NotationError
from engine.speedfrog.puzzle.attempts import MAX_MOVES, Pond, check
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from tests.helpers import oracle
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, THERE_AND_BACK, text


@pytest.mark.parametrize(
    ("detours", "reached_par", "beat_computer"), [(0, True, True), (1, False, False), (2, False, False)]
)
def test_a_draw_with_the_computer_does_not_beat_it(detours, reached_par, beat_computer):
    verdict = check(CHALLENGE, THERE_AND_BACK * detours + SOLUTION)
    assert (verdict.solved, verdict.moves, verdict.error) == (True, 15 + 2 * detours, None)
    assert (verdict.reached_par, verdict.beat_computer) == (reached_par, beat_computer)


def test_every_notation_gives_the_same_verdict():
    ends = [(move[0], move[-1]) for move in SOLUTION]
    for attempt in (text(SOLUTION), text(ends), text(ends).split(), text(ends).replace("-", " – "), ends):
        assert check(CHALLENGE, attempt) == check(CHALLENGE, SOLUTION)


@pytest.mark.parametrize(
    ("attempt", "number", "rule"),
    [
        ("46-47 26-15 1-2", 2, "a sleeper cannot be moved"),
        ("88-90-91", 1, "a step cannot be mixed with a jump"),
        ("46-48", 1, "no step or jump leads"),
        ("59-58", 1, "pad 58 is taken"),
        ("88-90-88", 1, "ends where it began"),
        ("47-48", 1, "no frog on pad 47"),
        ("pass", 1, "no passing"),
        (text(SOLUTION[:8]) + " 8-16", 9, "may not leave the goal"),
        (text(SOLUTION) + " 4-1", 16, "solved already"),
    ],
)
def test_the_first_illegal_move_and_its_rule_are_named(attempt, number, rule):
    verdict = check(CHALLENGE, attempt)
    assert (verdict.solved, verdict.beat_computer, verdict.illegal_move) == (False, False, number)
    assert verdict.error.startswith(f"move {number}, ") and rule in verdict.error


def test_an_unfinished_attempt_has_no_error_and_beats_nobody():
    verdict = check(CHALLENGE, SOLUTION[:-1])
    assert not (verdict.solved or verdict.error or verdict.beat_computer or verdict.reached_par)
    assert verdict.shortfall == "1 frog is still outside the goal"


@pytest.mark.parametrize(
    "attempt",
    [
        "46-x",
        "46-121",
        "46",
        [[46]],
        [[46, 47.0]],
        [[True, 2]],
        [[-1, 2]],
        [46, 47],
        None,
        b"46-47",
        {"a": 1},
    ],
)
def test_what_cannot_be_read_is_not_called_illegal(attempt):
    with pytest.raises(NotationError):
        check(CHALLENGE, attempt)


def test_an_endless_attempt_is_refused():
    with pytest.raises(NotationError, match="at most"):
        check(CHALLENGE, iter(lambda: "117-119", None))
    assert check(CHALLENGE, THERE_AND_BACK * (MAX_MOVES // 2)).error is None


def wandering(chance, pad, occupied):
    """A path that is often legal, and otherwise only just not."""
    path = [pad]
    for _ in range(chance.choice([1, 1, 2, 3, 5])):
        rays = [ray for ray in oracle.RAYS[path[-1]] if None not in ray]
        over, to = chance.choice(
            [ray for ray in rays if ray[0] in occupied and chance.random() < 0.9] or rays
        )
        path.append(over if chance.random() < 0.15 else to)
    return path if chance.random() < 0.7 else [path[0], path[-1]]


@pytest.mark.parametrize("lock", ["strict", "landing"])
@pytest.mark.parametrize("goal", ["point", "tip"])
def test_verdicts_agree_with_the_oracle(lock, goal):
    chance, seen = random.Random(lock + goal), {True: 0, False: 0}
    for _ in range(60):
        pads = chance.sample(range(46), 18)
        puzzle = Puzzle(pads[:6], pads[6:], goal, lock)
        frogs, played = set(puzzle.frogs), []
        while len(played) < 8 and not frogs <= puzzle.goal_pads and chance.random() < 0.98:
            legal = oracle.moves(frogs, puzzle.sleepers, puzzle.goal_pads, lock)
            assert {(move[0], move[-1]) for move in Pond.of(puzzle).after(played).moves()} == set(legal)
            occupied = frogs | set(puzzle.sleepers)
            path = wandering(chance, chance.choice(sorted(frogs)), occupied)
            allowed = (path[0], path[-1]) in legal and (
                len(path) == 2 or oracle.is_path(path, occupied, puzzle.goal_pads, lock)
            )
            verdict = check(Challenge(puzzle, 1, 1), [*played, path])
            assert verdict.illegal_move == (None if allowed else len(played) + 1), (puzzle, played, path)
            seen[allowed] += 1
            if allowed:
                played.append(path)
                frogs ^= {path[0], path[-1]}
            assert verdict.frogs_outside == len(frogs - puzzle.goal_pads)
    assert min(seen.values()) > 150
