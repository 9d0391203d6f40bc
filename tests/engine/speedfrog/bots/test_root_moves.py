"""Bots finish their games: no shuffling, no spoiling, no walling in. And the levels for people."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from engine.api import BadInput, Match, Position, Rules, bot, choose, hops
from engine.game import Opening
from engine.speedfrog.bots.play import nodes_searched, play_on
from engine.speedfrog.game import Speedfrog
from tests.helpers import oracle
from tests.helpers.spoilers import SPOILERS, Spoiler

LEVELS = [bot(f"level{number}") for number in range(1, 11)]
SEARCHERS = [bot("easy"), bot("medium"), bot("mcts", nodes=100), bot("strong", nodes=100), LEVELS[0]]
OPEN = Position([[6, 8, 15, 16, 27, 28, 39, 40, 50, 51], [111, 113, 103, 104, 91, 92, 80, 81, 69, 70]])


def name_of(player):
    return player.name


def ends(move):
    return move[0], move[-1]


@pytest.mark.parametrize("player", SEARCHERS[:-1], ids=name_of)
def test_a_bot_goes_back_to_where_it_has_been_once_but_not_twice(player):
    for seed in range(4):
        a, b = ends(choose(player, OPEN, seed))
        again = [(b, a), (a, b), (b, a)]
        assert ends(choose(player, OPEN, seed, history=again)) != (a, b)
    assert any(ends(choose(player, OPEN, seed, history=again[2:])) == (a, b) for seed in range(8))


def test_a_clan_that_has_stalled_gains_ground():
    def gains(match, history):
        a, b = ends(choose(bot("strong", nodes=1), match.position, history=history))
        return oracle.distance(b, {120}) < oracle.distance(a, {120})

    idle = 0
    for seed in range(6):
        match = Match()
        while not match.over:
            if match.to_move == 0 and match.position.remaining(0) > 30 and not gains(match, ()):
                pad, idle = max(match.position.clans[0]), idle + 1
                assert gains(match, [(pad, 10), (10, pad)] * 2)  # to a far corner and back
            match.play(choose(LEVELS[3], match.position, seed, history=match.moves))
    assert idle


def test_with_its_history_a_position_gets_the_move_of_the_game():
    match = Match()
    play_on(match, [LEVELS[1], LEVELS[5]], 3)
    again = Match()
    for move in match.moves:
        player = LEVELS[5 if again.to_move else 1]
        assert choose(player, again.position, 3, again.round, again.moves) == move
        again.play(move)
    with pytest.raises(BadInput, match="no pad 121"):
        choose(player, OPEN, history=[(121, 6)])


@pytest.mark.parametrize("player", SEARCHERS, ids=name_of)
@pytest.mark.parametrize("straggler", [0, 7, 15], ids=["in the tip", "in front", "outside"])
def test_no_bot_spoils_a_lost_game(player, straggler):
    winner = [1, 2, 4, 5, 6, 8, 9, 14, 16, 17] if straggler == 0 else [*range(7), 8, 9, 29]
    match = Match(Position([[straggler, *range(112, 121)], winner]))
    play_on(match, [player, bot("strong", nodes=100)], 0)
    assert match.outcome.places == (2, 1) and match.outcome.rounds <= 9


@pytest.mark.parametrize("player", SEARCHERS, ids=name_of)
def test_a_bot_that_is_far_ahead_leaves_a_straggler_its_way_out(player):
    match = Match(Position([[0, *range(112, 121)], [1, 2, 4, 5, 6, 8, 9, 14, 16, 17]], 1))
    for _ in range(10):
        play_on(match, [None, player], 0)
        assert any(move[0] == 0 for move in match.position.moves())
        match.time_out()


@pytest.mark.parametrize("kind", SPOILERS)
def test_strong_beats_each_spoiler(kind):
    record = Speedfrog(Rules()).play(Opening(0, ""), [Spoiler(kind), bot("strong", nodes=100)], 0)
    assert [(seat.place, seat.blocked) for seat in record.seats] == [(2, False), (1, True)]


def test_blocked_is_read_off_the_board_and_not_the_round():
    strong = bot("strong", nodes=3_000)
    assert len({(choose(strong, OPEN, round=number), nodes_searched()) for number in (1, 70, 110)}) == 1
    blocked = Position([[103, *range(111, 120)], [120, *range(9)]])
    choose(strong, blocked, round=30, history=[(103, 104), (104, 103)] * 2)
    assert nodes_searched() <= 2_000


def test_under_filled_a_bot_takes_the_move_that_fills_its_goal():
    position = Position([[30, 103, *range(113, 120), 111], [120, *range(9)]], 0, Rules(blocking="filled"))
    assert {ends(choose(player, position)) for player in SEARCHERS} == {(103, 112)}


def test_the_weakest_level_overlooks_long_chains_more_often_than_short_ones():
    def taken(rivals):
        moves = [choose(LEVELS[0], Position([[4], rivals]), seed) for seed in range(300)]
        assert all(move[-1] > 5 for move in moves)  # and never moves back or sideways instead
        return Counter(map(hops, moves))[len(rivals)] / len(moves)

    assert 0.65 > taken([8]) > 0.4 > 0.25 > taken([8, 30, 53]) > 0.08


@pytest.mark.parametrize(("rules", "top"), [(Rules(), 6), (Rules(frogs=6), 6), (Rules(6), 5)], ids=str)
def test_each_cheap_level_beats_the_one_below(rules, top):
    game = Speedfrog(rules)
    for weaker, stronger in pairwise(LEVELS[:top]):
        lead = 0
        for number in range(20):
            players = [(stronger, weaker)[(clan + number) % 2] for clan in range(rules.clans)]
            record = game.play(game.opening(0, number // 2), players, number)
            lead += sum(
                s.place * (-1 if p is stronger else 1) for s, p in zip(record.seats, players, strict=True)
            )
            assert record.end_reason == "finished"
        assert lead > 0, stronger.name


def test_level10_is_strong_and_no_level_plays_two_games_alike():
    assert replace(LEVELS[-1], seated=True) == bot("strong")
    for player in LEVELS[0], LEVELS[5], bot("strong", nodes=200):
        matches = [Match() for _ in range(4)]
        for seed, match in enumerate(matches):
            play_on(match, [player, player], seed)
        assert len({tuple(match.moves[:30]) for match in matches}) == 4
