"""`review`: what it marks, what it spares, and how much work it takes."""

from itertools import islice

import pytest

from engine.api import Rules, bot
from engine.game import Fault
from engine.speedfrog.analysis.review import VERDICTS, review
from engine.speedfrog.bots.searcher import Searcher
from engine.speedfrog.game import Speedfrog
from tests.bench.review import planted
from tests.helpers import oracle
from tests.helpers.rule_sets import FILLED_SETS, RULE_SETS


def played(rules, *players):
    game = Speedfrog(rules)
    return game.play(game.opening(1, 0), (list(players) * 6)[: rules.clans], 1)


@pytest.mark.parametrize("rules", (RULE_SETS + FILLED_SETS)[3::23], ids=str)
def test_a_review_follows_the_game_and_suggests_legal_moves(rules):
    record = played(rules, bot("level4"), bot("level5"))
    found, judge = review(rules, record, 3_000), oracle.Game(rules, record.opening.starter)
    assert [sorted(clan) for clan in judge.clans] == list(map(list, found.start))
    assert [one.move for one in found.moves] == record.turns.unpacked()
    for turn, one in enumerate(found.moves):
        assert (one.turn, one.seat, one.chance) == (turn, judge.to_move, one.chances[one.seat])
        assert sum(one.chances[: rules.sides]) == pytest.approx(1, abs=0.001)
        assert 0 <= one.lost <= 1.001 - one.chance and (one.better is None) == (one.lost == 0)
        assert (one.verdict is None) == (one.lost < VERDICTS["inaccuracy"] * (2 / rules.sides))
        if one.better:
            assert one.better != one.move and (one.better[0], one.better[-1]) in judge.moves()
        judge.play(one.move)
    assert [chance > 0 for chance in one.chances] == [judge.place(c) == 1 for c in range(rules.clans)]
    assert sum(one.book for one in found.moves) == 2 * rules.clans
    assert (found.moves[0].phase, found.moves[9 * rules.clans].phase) == ("opening", "middle")


def test_a_backward_move_is_marked_and_good_moves_are_not():
    for record, turn in islice(planted(Rules(), "test"), 3):
        moves = review(Rules(), record, 100_000).moves
        assert moves[turn].verdict and moves[turn].moves_lost > 0.2 and moves[-1].phase == "race"
        assert sum(one.verdict == "blunder" for one in moves[4:turn]) <= 1


def test_a_long_game_takes_no_more_nodes_than_a_short_one(monkeypatch):
    spent, move = [], Searcher.move

    def counted(self, *arguments):
        chosen = move(self, *arguments)
        spent.append(int(self.context["nodes"]))
        return chosen

    record = played(Rules(), bot("random"))
    monkeypatch.setattr(Searcher, "move", counted)
    assert len(review(Rules(), record, 50_000).moves) == 320 and 20_000 < sum(spent) < 52_000


def test_a_clan_that_has_forfeited_has_no_chance_and_no_blame():
    class Crashing:
        cpu_seconds = 0.0

        def choose(self, position, ply):
            raise Fault("crash", "it fell over")

    rules = Rules(3, 6)
    record = played(rules, bot("level5"), Crashing(), bot("level5"))
    after = review(rules, record, 3_000).moves[record.seats[1].fault_turn :]
    assert {(one.move, one.lost, one.moves_lost) for one in after if one.seat == 1} == {((), 0, 0)}
    assert {one.chances[1] for one in after} == {0}
