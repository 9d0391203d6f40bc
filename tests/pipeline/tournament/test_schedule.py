from collections import Counter
from itertools import product

import pytest

from pipeline.tournament.schedule import Schedule


@pytest.mark.parametrize("kind", ["round_robin", "self_play"])
def test_each_bot_sits_in_each_seat_equally_often_for_each_opening(kind):
    for bots, sides, opening in product([1, 2, 3, 4, 5, 6, 7, 12, 30], [2, 3, 4, 6], range(3)):
        schedule = Schedule(kind, bots, sides, seed=1)
        seatings = schedule.seatings(opening)
        assert len(seatings) == schedule.games_per_opening
        sat = Counter(pair for seating in seatings for pair in enumerate(seating))
        assert len(sat) == bots * sides and len(set(sat.values())) == 1
        different = 1 if kind == "self_play" else min(bots, sides)
        assert {len(set(seating)) for seating in seatings} == {different}


def test_two_sides_meet_every_rival_from_both_seats():
    assert sorted(Schedule("round_robin", 9, 2, 1).seatings(0)) == [
        (a, b) for a in range(9) for b in range(9) if a != b
    ]


def test_a_large_field_gets_a_sample_in_which_all_meet():
    schedule = Schedule("round_robin", 20, 4, 1)
    assert schedule.games_per_opening == 80
    met = Counter(
        (a, b) for n in range(200) for table in schedule.seatings(n) for a in table for b in table if a < b
    )
    assert len(met) == 190 and max(met.values()) < 2.5 * min(met.values())


def test_a_gauntlet_seats_its_challenger_everywhere_and_repeats_rivals_only_if_it_must():
    assert Schedule("gauntlet", 2, 3, 1).seatings(0) == [(0, 1, 1), (1, 0, 1), (1, 1, 0)]
    seatings = Schedule("gauntlet", 4, 3, 1).seatings(0)
    assert seatings[::3] == [(0, 1, 2), (0, 2, 3), (0, 3, 1)]
    assert [seating.index(0) for seating in seatings] == [0, 1, 2] * 3
