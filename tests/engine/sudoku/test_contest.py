import hashlib
import pickle
from itertools import cycle, pairwise

import numpy as np
import pytest

from engine.errors import BadInput
from engine.game import BotSpec, Budget, Opening, Turns
from engine.rng import Rng
from engine.sudoku.contest import Contest
from engine.sudoku.fairness import fairness
from engine.sudoku.grid import LEVELS
from engine.sudoku.referee import Action, referee
from pipeline.rating.fit import Results, fit

NAMES = list(Contest().bots())
SOLVED = "123456456123231564564231312645645312"
OPENING = Opening(0, "000000" + SOLVED[6:])  # cell n takes symbol n + 1


class Plan:
    """A player who does as told: a list of actions for each turn, and a cell for each try."""

    def __init__(self, *turns, tries=()):
        self.turns, self.tries = list(turns), list(tries)

    def turn(self, grid):
        return self.turns.pop(0) if self.turns else []

    def place(self, grid, symbol):
        return self.tries.pop(0)


def stones(*pairs, seconds=5):
    return [Action(seconds * 1000, pair) for pair in pairs]


def play(contest, names, number=0, **options):
    bots = [contest.bot(BotSpec(name, options=options)) for name in names]
    return contest.play(contest.opening(1, number), bots, number)


def test_wrong_stones_go_round_the_table_after_the_check():
    first = Plan(stones((1, 1), (2, 3), (0, 2)), stones((1, 2), (3, 4), (4, 5), (5, 6)))
    record = referee(OPENING, [first, Plan(tries=[3, 4]), Plan(tries=[0, 5])])
    # The 1 is missed by player 1 and placed by player 2. Both miss the 2, which goes back in the box.
    assert record.turns.unpacked()[0] == (0, 1, 1, 0, 2, 3, 0, 0, 2, 1, 3, 1, 2, 0, 1, 1, 4, 2, 2, 5, 2)
    assert [(seat.place, seat.points) for seat in record.seats] == [(1, 5), (3, 0), (2, 1)]
    assert (record.rounds, record.end_reason) == (2, "solved")
    assert Contest(3).replay(record) == record


def test_the_referee_keeps_the_minute_and_equal_points_share_a_place():
    first = Plan(stones((0, 1), (1, 2), (2, 3), (3, 4), seconds=20))
    record = referee(OPENING, [first, Plan(stones((3, 4), (4, 5), (5, 6)))])
    assert [(seat.place, seat.points) for seat in record.seats] == [(1, 3), (1, 3)]


def test_ten_rounds_without_a_right_stone_are_a_stall():
    record = referee(OPENING, [Plan([], stones((0, 1))), Plan()])
    assert (record.rounds, record.end_reason) == (12, "stalled")
    assert [(seat.place, seat.remaining, seat.own_moves) for seat in record.seats] == [(1, 5, 1), (2, 5, 0)]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_points_add_up_to_the_empty_cells_and_every_contest_replays(players, level):
    contest, rng = pickle.loads(pickle.dumps(Contest(players, level))), Rng(players)
    extremes = [{}, {}, {"pace": "500", "slips": "100"}, {"pace": "10"}, {"pace": "500", "slips": "30"}]
    for number, options in zip(range(25), cycle(extremes)):
        record = play(contest, rng.shuffled(NAMES)[:players], number, **options)
        left = record.seats[0].remaining
        assert sum(seat.points for seat in record.seats) + left == record.opening.setup.count("0")
        assert (record.end_reason == "solved") == (left == 0)
        untimed = tuple(seat._replace(cpu_seconds=0) for seat in record.seats)
        assert contest.replay(record) == record._replace(seats=untimed)


def test_a_changed_record_does_not_replay():
    record = play(Contest(), ["greedy", "medium"])
    turns = record.turns.unpacked()
    given = next(cell for cell, symbol in enumerate(record.opening.setup) if symbol != "0")
    for changed in (
        turns[:-1],
        turns[1:],
        [*turns, ()],
        [turns[0][:-1], *turns[1:]],
        [(turns[0][0], given, 1), *turns[1:]],
        [(turns[0][0], 200, 9), *turns[1:]],
    ):
        with pytest.raises(BadInput):
            Contest().replay(record._replace(turns=Turns.of(changed)))


@pytest.mark.parametrize("level", LEVELS)
def test_a_better_solver_rates_higher(level):
    contest, rows = Contest(2, level), []
    for number in range(40):
        opening = contest.opening(2, number)
        for pair in pairwise(range(len(NAMES))):
            for seated in pair, pair[::-1]:
                record = contest.play(opening, [contest.bot(BotSpec(NAMES[n])) for n in seated], len(rows))
                rows.append([*seated, *(seat.place for seat in record.seats), number])
    table = np.array(rows)
    ratings = fit(Results(NAMES, table[:, :2], table[:, 2:4], table[:, 4])).ratings
    assert [rating.bot for rating in ratings] == NAMES[::-1]


@pytest.mark.parametrize("worse", [{"knows": "easy"}, {"pace": "90"}, {"slips": "20"}])
def test_techniques_pace_and_slips_each_matter(worse):
    contest, lead = Contest(2, "medium"), 0
    bots = [contest.bot(BotSpec("strong")), contest.bot(BotSpec("strong", options=worse))]
    assert bots[0].identity != bots[1].identity
    for number in range(100):
        seats = contest.play(Opening(number % 2, contest.opening(3, number // 2).setup), bots, number).seats
        lead += seats[0].points - seats[1].points
    assert lead > 50


def test_a_seed_keeps_its_contest():
    """If this changes, so must the bots' `VERSION`."""
    record = play(Contest(4, "hard"), NAMES[1:])
    assert hashlib.sha256(record.turns.numbers).hexdigest()[:12] == "718424536d75"


def test_fairness_goes_by_turn_order():
    contest = Contest(2, "easy")
    hasty = fairness(contest, contest.bot(BotSpec("strong", options={"pace": "500", "slips": "0"})), 20, "")
    assert (hasty.wins, hasty.points[0], hasty.advantage) == ((1, 0), 20, 0.5)


@pytest.mark.parametrize(
    "spec",
    [
        BotSpec("nobody"),
        BotSpec("strong", Budget(nodes=5)),
        *(BotSpec("easy", options={key: "-1"}) for key in ("pace", "slips", "knows", "depth")),
    ],
)
def test_bad_bots(spec):
    with pytest.raises(BadInput):
        Contest().bot(spec)


@pytest.mark.parametrize("options", [{"players": 1}, {"players": 6}, {"level": "expert"}])
def test_bad_rules(options):
    with pytest.raises(BadInput):
        Contest(**options)
