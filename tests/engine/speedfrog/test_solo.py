import pytest

from engine.errors import IllegalMove
from engine.game import BotSpec, Fault
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.rules import Rules
from engine.speedfrog.scoring import after_undos
from engine.speedfrog.solo import Solo, is_fast_win

GREEDY = make_bot(BotSpec("greedy"))


class Crasher:
    cpu_seconds = 0.0

    def choose(self, position, ply):
        raise Fault("crash", "it exited")


def play_one(solo):
    solo.play(choose(GREEDY, solo.match.position))


@pytest.mark.parametrize("clans", [2, 3, 6])
def test_undo_takes_back_the_move_and_every_reply(clans):
    solo = Solo(Rules(clans), [GREEDY, None] + [GREEDY] * (clans - 2), seed=clans)
    before = []
    for _ in range(3):
        before.append((solo.match.position, solo.match.round, solo.match.moves))
        play_one(solo)
        assert len(solo.replies) == clans - 1
    while before:
        solo.undo()
        assert (solo.match.position, solo.match.round, solo.match.moves) == before.pop()
    with pytest.raises(IllegalMove, match="no move to take back"):
        solo.undo()
    assert solo.undos == 3


def test_an_undo_does_not_pardon_an_earlier_fault():
    solo = Solo(rules := Rules(3, frogs=6), [None, Crasher(), GREEDY], seed=1)
    play_one(solo)
    play_one(solo)
    faults = dict(solo.faults)
    solo.undo()
    assert solo.faults == faults and faults[1][0] == "crash"
    while not solo.match.over:
        play_one(solo)
    assert solo.record().seats[1].place == 3
    assert Speedfrog(rules).replay(solo.record()) == solo.record()


def test_a_partners_fault_ends_the_game_for_the_player_too():
    solo = Solo(Rules(6, pairs=True), [None, GREEDY, GREEDY, Crasher(), GREEDY, GREEDY], seed=1)
    if not solo.match.over:
        play_one(solo)
    assert solo.match.over and solo.record().seats[0].place == 3


@pytest.mark.parametrize("rules", [Rules(), Rules(3), Rules(4, pairs=True)])
def test_resigning_ends_the_game_at_once_in_the_last_place_with_no_bonus(rules):
    solo = Solo(rules, [GREEDY, None] + [GREEDY] * (rules.clans - 2), seed=1)
    play_one(solo)
    turns = solo.match.moves
    solo.resign()
    own = (record := solo.record()).seats[1]
    assert (record.end_reason, solo.match.moves) == ("resigned", turns)
    assert (own.place, own.points, own.fault) == (rules.sides, 0, "resigned")
    assert Speedfrog(rules).replay(record) == record
    with pytest.raises(IllegalMove, match="over"):
        solo.resign()


def test_the_starter_is_drawn_by_lot():
    assert {Solo(Rules(), [None, GREEDY], seed).match.first.to_move for seed in range(12)} == {0, 1}


def test_points_never_fall_below_zero():
    assert [after_undos(25, undos) for undos in range(4)] == [25, 15, 5, 0]


def test_which_games_count_as_fast():
    assert is_fast_win(Rules(), 1, 0, 0) and is_fast_win(Rules(6, goal_lock="landing", end="first"), 1, 0, 0)
    for place, remaining, undos in [(2, 0, 0), (1, 1, 0), (1, 0, 1)]:
        assert not is_fast_win(Rules(), place, remaining, undos)
    for rules in (Rules(jumps="single"), Rules(frogs=6), Rules(4, pairs=True)):
        assert not is_fast_win(rules, 1, 0, 0)
