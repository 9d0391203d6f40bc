"""Copies of what the Python API hands out are whole and independent."""

import copy
import pickle

import pytest

from engine.api import Challenge, Match, Position, Puzzle, Rules, bot


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def seen(match):
    return match.position, match.moves, match.round, match.outcome


def play_on(match, turns):
    for turn in range(turns):
        moves = match.position.moves()
        match.play(moves[turn % len(moves)])


@pytest.mark.parametrize("duplicate", [Match.copy, copy.copy, copy.deepcopy, pickled])
def test_a_copy_of_a_match_is_the_same_game_and_goes_its_own_way(duplicate):
    match = Match(Position.start(Rules(clans=3, frogs=6), 1), round=7)
    play_on(match, 10)
    before, twin = seen(match), duplicate(match)
    assert seen(twin) == before
    play_on(twin, 5)
    assert len(twin.moves) == 15 and seen(match) == before
    play_on(match, 5)
    assert seen(match) == seen(twin)
    twin.undo(5)
    assert seen(twin) == before and len(match.moves) == 15
    match.resign()
    assert not twin.over and duplicate(match).outcome == match.outcome


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])
def test_the_other_values_are_equal_to_their_copies(duplicate):
    challenge = Challenge.from_id("sf1152wszgwy40qjsse1kk8b68h1rj55r")
    for value in (Position.start(), Rules(clans=4, pairs=True), Puzzle([17, 56], [16]), challenge):
        assert duplicate(value) == value
    assert duplicate(bot("easy", nodes=50)).identity == bot("easy", nodes=50).identity
