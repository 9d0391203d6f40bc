"""`analyse`: legal lines under all rules, and exact races, against the oracle."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from engine.api import BadInput, Match, Position, Rules, analyse, bot, choose
from tests.helpers import oracle
from tests.helpers.rule_sets import FILLED_SETS, RULE_SETS, scattered


def fewest_moves(frogs, others, goal, rules):
    """By breadth-first search on the oracle's moves."""
    layer, depth = {frozenset(frogs)}, 0
    seen = set(layer)
    while not any(own <= goal for own in layer):
        moves = ((own, oracle.moves(own, others, goal, rules.goal_lock, rules.jumps)) for own in layer)
        layer, depth = {own ^ set(move) for own, found in moves for move in found} - seen, depth + 1
        seen |= layer
    return depth


def late_race(rules, chance, frogs):
    """Each clan has a few frogs in its goal or just before it."""
    near = [[pad for pad in range(121) if oracle.distance(pad, rules.goal_of(c)) == 1] for c in (0, 1)]
    clans = [[chance.choice(pads)] for pads in near]
    for clan, pads in enumerate(clans):
        pads += chance.sample(sorted({*near[clan], *rules.goal_of(clan)} - {pads[0]}), frogs - 1)
    return Position(clans, chance.randrange(2), rules)


@pytest.mark.parametrize("rules", (RULE_SETS + FILLED_SETS)[::7], ids=str)
def test_lines_are_legal_distinct_and_best_first(rules):
    chance = random.Random(str(rules))
    positions = iter(lambda: scattered(rules, chance, in_goal=chance.choice([0, 0.7])), None)
    position = next(one for one in positions if not any(map(Match(one).has_finished, range(rules.clans))))
    found = analyse(position, lines=3, nodes=60, round=chance.choice([1, 150, 160]))
    assert len({one.move for one in found}) == 3
    for key in ("score", "chance"):
        figures = [getattr(one, key) for one in found]
        assert figures == sorted(figures, reverse=True)
    for one in found:
        judge = oracle.Game(rules, position.to_move, position.clans)
        assert one.line[0] == one.move and 0 <= one.chance <= 1
        for move in one.line:
            assert move[:1] + move[-1:] in (judge.moves() or [()])
            judge.play(move)


@pytest.mark.parametrize("rules", [Rules(), Rules(frogs=6, goal="tip", jumps="single")], ids=str)
def test_a_solved_race_is_exact_with_any_budget(rules):
    chance, results = random.Random(1), set()
    for _ in range(6):
        position = late_race(rules, chance, frogs=2)
        own, rival = position.to_move, 1 - position.to_move
        theirs = fewest_moves(position.clans[rival], (), rules.goal_of(rival), rules)
        found = analyse(position, lines=4, nodes=1)
        for one in found:
            after = set(position.clans[own]) ^ {one.move[0], one.move[-1]}
            mine = 1 + fewest_moves(after, (), rules.goal_of(own), rules)
            assert (one.chance, one.score, one.exact) == (mine <= theirs, theirs - mine + 0.5, True)
            assert len(one.line) == min(2 * mine - 1, 2 * theirs)
            results.add(one.chance)
        assert (
            found[0].score == theirs - fewest_moves(position.clans[own], (), rules.goal_of(own), rules) + 0.5
        )
    assert results == {0, 1}


def test_a_race_of_whole_clans_ends_as_foretold():
    match, foretold = Match(), []
    while not match.over:
        if match.round > 25 and (best := analyse(match.position, 1, 50, match.round)[0]).exact:
            foretold.append((match.to_move, best.chance))
            match.play(best.move)
        else:
            match.play(choose(bot("level8"), match.position, 1, match.round, match.moves))
    assert len(foretold) > 4
    assert all(chance == (match.outcome.places[clan] == 1) for clan, chance in foretold)


def test_a_lead_is_a_good_chance_and_no_certainty():
    match = Match()
    for _ in range(6):
        match.play(choose(bot("level8"), match.position))
        match.time_out()
    (ahead,), (behind,) = (analyse(replace(match.position, to_move=clan), 1, 500) for clan in (0, 1))
    assert ahead.score > 3 and 0.9 < ahead.chance < 1 and not ahead.exact
    assert behind.score < -2 and 0 < behind.chance < 0.15


def test_the_answer_does_not_depend_on_earlier_questions():
    def ask(*tables):
        return {clans: analyse(Position.start(Rules(clans)), nodes=200) for clans in tables}

    with ThreadPoolExecutor(1) as thread:  # it has memory of its own
        assert thread.submit(ask, 2, 3, 6).result() == ask(6, 3, 2)


def test_positions_without_a_choice():
    assert analyse(Position([[120], [50]])) == []
    (only,) = analyse(Position([[0], [1, 2, 3, 5, 60]]), nodes=50)
    assert only.move == () and only.line[0] == ()
    (alone,) = analyse(Position([[102]]), 1)
    assert (alone.chance, alone.line) == (1, ((102, 111),))


@pytest.mark.parametrize("asked", [{"lines": 0}, {"nodes": 0}, {"nodes": 10**9}, {"round": 161}])
def test_absurd_requests_are_refused(asked):
    with pytest.raises(BadInput, match=next(iter(asked))):
        analyse(Position.start(), **asked)
