from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import BadInput, IllegalMove, NotationError
from engine.speedfrog import board
from engine.speedfrog.bitboard import BANK, SPOT, pack, unpack
from engine.speedfrog.mover import hops
from engine.speedfrog.notation import format_move, parse_move, split_moves
from engine.speedfrog.perft import perft, perft_by_move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from tests.helpers import oracle
from tests.helpers.known import cases
from tests.helpers.rule_sets import RULE_SETS, scattered


def test_the_board_is_the_one_in_the_rules():
    assert list(board.POINTS) == oracle.POINTS
    assert list(board.TIPS) == oracle.TIPS
    assert list(board.NEIGHBOURS) == [{near for near, _ in rays} - {None} for rays in oracle.RAYS]


def test_each_pad_has_a_bit_of_its_own():
    assert len({BANK, *SPOT}) == 122
    assert all(unpack(pack([pad])) == (pad,) for pad in board.PADS)


@pytest.mark.parametrize("lock", ["strict", "landing"])
def test_known_moves(lock):
    for case in cases("moves.jsonl"):
        position = Position(case["clans"], case["to_move"], Rules(len(case["clans"]), goal_lock=lock))
        assert [[move[0], move[-1], hops(move)] for move in position.moves()] == sorted(case[lock])


@pytest.mark.parametrize("case", cases("perft.json"), ids=lambda case: f"{case['clans']}x{case['frogs']}")
def test_known_perft(case):
    start = Position.start(Rules(case["clans"], case["frogs"]))
    known = [1, *case["leaves"][:6]]
    assert [perft(start, depth) for depth in range(len(known))] == known
    assert sum(perft_by_move(start, 3).values()) == known[3]


def test_moves_and_paths_equal_the_oracle_under_every_rule_set():
    random = Random(1)
    for rules in RULE_SETS:
        for in_goal in (0, 0, 0.2, 0.4, 0.6, 0.9):
            position = scattered(rules, random, in_goal)
            plain = oracle.Game(rules, position.to_move, position.clans)
            moves = position.moves()
            assert {(move[0], move[-1]): hops(move) for move in moves} == plain.moves()
            assert perft(position, 1) == len(moves) == len(plain.moves())
            everyone, goal = set().union(*plain.clans), plain.goals[position.to_move]
            assert all(oracle.is_path(move, everyone, goal, rules.goal_lock) for move in moves)


def test_judge_accepts_exactly_the_legal_moves():
    random = Random(2)
    for rules in random.sample(RULE_SETS, 12):
        position = scattered(rules, random, 0.4)
        legal = {(move[0], move[-1]): move for move in position.moves()}
        assert all(position.judge(move) == position.judge(ends) == move for ends, move in legal.items())
        for origin in position.clans[position.to_move][:3]:
            for end in [end for end in board.PADS if (origin, end) not in legal]:
                with pytest.raises(IllegalMove):
                    position.judge([origin, end])


LADDER = Position([[60, 112], [61, 63, 103, 111]])


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ([61, 62], "another clan's frog"),
        ([5, 4], "no frog on pad 5"),
        ([60, 61], "pad 61 is taken"),
        ([60, 62, 60], "ends where it began"),
        ([60, 62, 52], "step cannot be mixed"),
        ([60, 62, 83], "no frog to jump over"),
        ([60, 62, 5], "no hop leads"),
        ([60, 5], "no step or jump"),
        ([112, 104], "leave the goal"),
        ([60, 121], "numbered 0 to 120"),
        ([], "only when it has no move"),
    ],
)
def test_an_illegal_move_names_its_rule(move, rule):
    with pytest.raises(IllegalMove, match=rule):
        LADDER.judge(move)


def test_a_detour_is_legal_but_not_with_single_jumps():
    assert LADDER.judge([60, 62, 64, 62]) == (60, 62)
    with pytest.raises(IllegalMove, match="one hop"):
        Position(LADDER.clans, 0, Rules(jumps="single")).judge([60, 62, 64])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Rules(clans=5), "cannot sit evenly"),
        (lambda: Rules(frogs=7), "6 or 10"),
        (lambda: Rules(goal="tip"), "six frogs"),
        (lambda: Rules(pairs=True, clans=3), "4 or 6"),
        (lambda: Rules(goal_lock="strikt"), "did you mean 'strict'"),
        (lambda: Position([[1], [1]]), "two frogs sit on pad 1"),
        (lambda: Position([[1], [121]]), "no pad 121"),
        (lambda: Position([[1], [2]], 2), "to_move"),
        (lambda: Position([range(11), [20]]), "11 frogs"),
        (lambda: perft(Position.start(), -1), "depth"),
    ],
)
def test_bad_input(make, cause):
    with pytest.raises(BadInput, match=cause):
        make()


@given(st.lists(st.lists(st.integers(0, 120), min_size=2, max_size=9).map(tuple) | st.just(())))
def test_moves_survive_being_written(moves):
    line = " ".join(map(format_move, moves))
    for text in (line, line.replace(" ", ", ").replace("-", " – ")):
        assert [parse_move(word) for word in split_moves(text)] == moves


@given(st.text() | st.text("0123456789- ²٣"))
def test_any_text_is_a_move_or_a_notation_error(text):
    try:
        move = parse_move(text)
    except NotationError:
        return
    assert parse_move(format_move(move)) == move
