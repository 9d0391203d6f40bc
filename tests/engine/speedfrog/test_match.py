from collections import Counter
from random import Random

import pytest

from engine.errors import IllegalMove
from engine.game import BotSpec, Opening
from engine.speedfrog.board import distances
from engine.speedfrog.game import Speedfrog, record_of
from engine.speedfrog.match import Match
from engine.speedfrog.notation import parse_move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from tests.helpers import oracle
from tests.helpers.rule_sets import FILLED_SETS, RULE_SETS, scattered


def assert_same_end(match, plain):
    end, clans = match.outcome, range(plain.n)
    assert (end.end_reason, end.rounds) == (plain.end_reason, plain.rounds)
    assert list(end.places) == [plain.place(clan) for clan in clans]
    assert list(end.points) == [plain.points(clan) for clan in clans]
    assert list(end.remaining) == [plain.remaining(clan) for clan in clans]


def test_endgames_equal_the_oracle_under_every_rule_set():
    random, reasons = Random(3), Counter()
    for rules in RULE_SETS + FILLED_SETS:
        games = (Match(scattered(rules, random, 0.85), round=140) for _ in range(1000))
        match = next(game for game in games if not any(map(game.has_finished, range(rules.clans))))
        plain = oracle.Game(rules, match.to_move, match.position.clans)
        plain.rounds = 140
        while not plain.end_reason:
            assert (match.to_move, match.round, match.over) == (plain.to_move, plain.rounds, False)
            ahead = distances(rules.goal_of(match.to_move))
            move = min(plain.moves(), key=lambda m: (ahead[m[1]] - ahead[m[0]], random.random()), default=())
            match.play(move)
            plain.play(move)
        assert_same_end(match, plain)
        reasons[plain.end_reason] += 1
        reasons["filled"] += any(plain.remaining(clan) for clan in plain.filled)
    assert min(reasons[reason] for reason in ("finished", "first_winner", "round_limit", "filled")) >= 3


def test_compiled_games_replay_in_the_oracle():
    for seed, rules in enumerate(Random(4).sample(RULE_SETS, 24)):
        game = Speedfrog(rules)
        record = game.play(game.opening(seed, 0), [game.bot(BotSpec("greedy"))] * rules.clans, seed)
        plain = oracle.Game(rules, record.opening.starter)
        match, own_moves = Match(Position.start(rules, record.opening.starter)), Counter()
        for move in record.turns.unpacked():
            assert (move[0], move[-1]) in plain.moves() if move else not plain.moves()
            own_moves[plain.to_move] += bool(move)
            plain.play(move)
            match.play(move)
        assert_same_end(match, plain)
        assert [(seat.place, seat.own_moves) for seat in record.seats] == [
            (plain.place(clan), own_moves[clan]) for clan in range(rules.clans)
        ]


def test_a_parked_frog_blocks_the_goal_and_loses_on_distance():
    match = Match(Position([[0, *range(111, 120)], [*range(1, 10), 16]]))
    while not match.over:
        match.time_out()
    end = match.outcome
    assert (end.end_reason, end.rounds, len(match.moves)) == ("round_limit", 160, 320)
    assert (end.remaining, end.places, end.points) == ((13, 1), (2, 1), (90, 140))
    assert (end.blocked, end.own_moves) == ((False, True), (0, 0))


@pytest.mark.parametrize(("rounds", "blocked"), [(3, False), (157, True)])
def test_blocked_means_held_up_for_long_though_the_frog_leaves_at_last(rounds, blocked):
    match = Match(Position([[6, *range(111, 120)], [*range(6), 7, 8, 9, 15]]))
    for _ in range(2 * rounds):
        match.time_out()
    match.play([6, 14])
    match.play([15, 6])
    assert (match.outcome.end_reason, match.outcome.blocked) == ("finished", (False, blocked))


def test_a_forfeit_early_on_blocks_nobody_but_older_stores_that_say_so_replay():
    game, match = Speedfrog(Rules()), Match()
    match.forfeit()
    record = record_of(match, Opening(0, ""), {0: ("crash", 0)}, [0.0, 0.0])
    assert match.outcome.blocked == (False, False) and game.replay(record) == record
    for flags, accepted in ((True, True), True), ((True, False), False):
        seats = tuple(seat._replace(blocked=flag) for seat, flag in zip(record.seats, flags, strict=True))
        assert (game.replay(record._replace(seats=seats)).seats == seats) == accepted


def test_under_filled_any_move_that_fills_a_goal_finishes_its_clan_for_good():
    rules = Rules(3, blocking="filled")
    match = Match(Position([[*range(111, 114), *range(115, 121), 60], [106], [61]], 1, rules))
    match.play([106, 114])
    match.time_out()
    assert match.has_finished(0) and match.to_move == 1
    match.play([114, 106])
    match.time_out()
    assert match.has_finished(0) and match.to_move == 1


def test_filled_is_a_pool_of_its_own_and_the_default_is_stored_as_it_was():
    plain, filled = Speedfrog(Rules()), Speedfrog(Rules(blocking="filled"))
    assert (plain.pool, filled.pool) == ("speedfrog 2 clans, 10 frogs", f"{plain.pool}, blocking=filled")
    assert list(plain.options) == ["clans", "frogs", "goal", "goal_lock", "jumps", "pairs", "end"]
    assert Rules(**filled.options) == filled.rules


def test_equal_distances_share_the_better_place_and_its_bonus():
    match = Match(Position.start(Rules(clans=3)), round=160)
    for _ in range(3):
        match.time_out()
    assert (match.outcome.places, match.outcome.points) == ((1, 1, 1), (50, 50, 50))


def test_a_walled_in_clan_passes_and_the_game_stops_when_nobody_can_move():
    wall = [1, 2, 3, 5]  # the finished clan's frogs, around pad 0
    match = Match(Position([[0], [*wall, 16]]))
    assert match.position.moves() == []
    match.play([])
    assert (match.moves, match.over) == ([()], False)

    # Clans 0 and 1 have finished around the last frogs of clans 2 and 3, in the tips of their goals.
    stuck = Match(Position([[115, 117, 118, 119], [75, 86, 99, 100], [120], [98]], 2, Rules(clans=4)))
    assert (stuck.outcome.end_reason, stuck.outcome.places) == ("no_moves", (1, 2, 3, 3))


def test_a_forfeit_takes_the_last_place_while_the_others_play_on():
    match = Match(Position.start(Rules(clans=3)), round=160)
    match.play(match.position.moves()[0])
    match.forfeit()
    assert not match.over
    match.time_out()
    match.time_out()
    assert match.outcome.places == (1, 3, 2)

    duel = Match()
    duel.forfeit()
    assert (duel.outcome.end_reason, duel.outcome.places) == ("forfeit", (2, 1))
    with pytest.raises(IllegalMove, match="over"):
        duel.play([6, 14])


def test_undo_returns_to_the_same_game():
    match = Match()
    match.play([6, 14])
    before = (match.position, match.moves, match.round)
    match.time_out()
    match.play([3, 6])
    match.undo(2)
    assert (match.position, match.moves, match.round) == before
    with pytest.raises(IllegalMove):
        match.undo(2)


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(6), Rules(4, 6, jumps="single"), Rules(2, 6, jumps="single"), Rules(3, 6, "tip")]
)
def test_openings_are_legal_short_and_distinct(rules):
    game, positions, starters = Speedfrog(rules), set(), set()
    for number in range(3000):
        opening = game.opening(7, number)
        match = Match(Position.start(rules, opening.starter))
        for move in opening.setup.split():
            match.play(parse_move(move))
        assert match.round <= 5
        positions.add(match.position.clans)
        starters.add(opening.starter)
    assert (len(positions), len(starters)) == (3000, rules.clans)
    assert [game.opening(7, n) for n in range(5)] != [game.opening(8, n) for n in range(5)]
