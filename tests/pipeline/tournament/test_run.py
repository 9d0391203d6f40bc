from datetime import date

import numpy as np
import pytest

from engine.errors import BadInput
from pipeline.jobs.tournament import plan_tournament
from pipeline.rating.pools import rate_pools, store_ratings
from pipeline.runtime.executor import Executor
from pipeline.settings import TournamentSettings
from pipeline.store import games as stored_games
from pipeline.store.games import GameLog
from pipeline.store.store import Store
from pipeline.tournament.resume import resumed
from pipeline.tournament.rows import to_rows
from pipeline.tournament.run import accept, play_tournament
from tests.helpers.tables import results, table

DAY = date(2027, 3, 1)
FOUR = ("random", "greedy", "easy:nodes=30", "easy:nodes=100")


class Interrupted(Executor):
    """Stops after some games, having delivered them out of order."""

    def __init__(self, numbers):
        super().__init__("off")
        self.numbers = numbers

    def map(self, function, tasks, **_):
        plan, _ = next(tasks)
        yield from (function((plan, [number])) for number in self.numbers)
        raise KeyboardInterrupt


def play(data, executor=None, seed=None, **asked):
    settings = TournamentSettings(**{"name": "t", "bots": FOUR, "openings": 5} | asked)
    plan = plan_tournament(settings, seed)
    with Store(data).writing("test") as writer:
        plan = resumed(writer, plan)
        return play_tournament(writer, executor or Executor("off"), plan, settings.openings, DAY)


def elos(data):
    return [[row[:7] for row in pool.standings] for pool in rate_pools(Store(data), "greedy")]


@pytest.mark.parametrize("played", [[0], range(24), [40, 7, 3, 59]], ids=["half a pair", "40%", "with gaps"])
def test_resuming_gives_the_rows_and_ratings_of_an_unbroken_run(tmp_path, played):
    play(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        play(tmp_path / "broken", Interrupted(played))
    assert len(table(tmp_path / "broken", "matches")) == len(played)
    assert play(tmp_path / "broken")[1:] == (60 - len(played), 60)
    assert results(tmp_path / "broken") == results(tmp_path / "whole")
    assert elos(tmp_path / "broken") == elos(tmp_path / "whole")


def test_more_openings_extend_across_volumes(tmp_path, monkeypatch):
    play(tmp_path / "whole")
    monkeypatch.setattr(stored_games, "VOLUME_BYTES", 20_000)
    assert [play(tmp_path / "parts", openings=n)[1:] for n in (2, 5, 3)] == [(24, 24), (36, 60), (0, 60)]
    assert len(list((tmp_path / "parts/matches").iterdir())) > 2
    assert results(tmp_path / "parts") == results(tmp_path / "whole")
    assert elos(tmp_path / "parts") == elos(tmp_path / "whole")


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"frogs": 6}, "frogs was 10, now 6"),
        ({"bots": ["easy", "random"]}, "bots was"),
        ({"nodes": 20}, "bot easy was .*nodes=10.*, now .*nodes=20"),
        ({"schedule": "gauntlet"}, "schedule was round_robin"),
        ({"seed": "other"}, "seed differs"),
    ],
)
def test_other_settings_under_the_same_name_are_refused(tmp_path, change, difference):
    first = {"bots": ["easy", "greedy"], "nodes": 10, "openings": 1}
    play(tmp_path, **first)
    before = results(tmp_path)
    with pytest.raises(BadInput, match=difference):
        play(tmp_path, **first | change)
    assert results(tmp_path) == before


def test_a_result_that_arrives_twice_is_stored_once(tmp_path):
    plan = plan_tournament(TournamentSettings(name="t", bots=["greedy"]), None)
    missing = np.ones(4, bool)
    with Store(tmp_path).writing("test") as writer, GameLog(writer) as log:
        batches = [to_rows("t", plan.game, list(plan.play(numbers))) for numbers in ([0, 1], [0, 1], [1, 2])]
        for batch, count in zip(batches, [2, 0, 1], strict=True):
            log.add(fresh := accept(batch, missing))
            assert len(fresh.matches) == count
    assert list(table(tmp_path, "seats").number) == [0, 0, 1, 1, 2, 2]


def test_nights_add_up_while_rules_and_budgets_stay_apart(tmp_path):
    for name, more in [("a", {}), ("b", {}), ("c", {"nodes": 20}), ("d", {"clans": 4, "pairs": True})]:
        play(tmp_path, **{"name": name, "bots": ["greedy", "easy"], "nodes": 10, "openings": 2} | more)
    matches = table(tmp_path, "matches")
    assert set(matches[matches.tournament == "a"].setup).isdisjoint(matches[matches.tournament == "b"].setup)
    duels, pairs = rate_pools(Store(tmp_path), "greedy")
    assert sorted((row.bot, row.games) for row in duels.standings) == [
        ("easy", 4),
        ("easy", 8),
        ("greedy", 12),
    ]
    assert (pairs.games, len(pairs.seats), {row.games for row in pairs.standings}) == (4, 2, {4})
    assert {duel.meetings for duel in pairs.duels.values()} == {4}  # a pair is one entrant


def test_the_anchor_stays_where_it_was(tmp_path):
    def anchor_after(name, *bots, wanted="greedy", **more):
        play(tmp_path, name=name, bots=bots, openings=1, **more)
        with Store(tmp_path).writing("test") as writer:
            store_ratings(writer, pools := rate_pools(writer, wanted), DAY)
        return pools[0].anchor

    first = anchor_after("z", "medium", "random", nodes=20)
    assert first.startswith("medium@")
    assert anchor_after("y", "easy", "medium", nodes=20) == first
    assert anchor_after("x", "medium", "random", nodes=10, wanted="medium") == first
    assert anchor_after("w", "Greedy:nodes=5", "random").startswith("greedy@")


def test_between_equals_the_seats_scores_are_plain_shares(tmp_path):
    play(tmp_path, bots=["greedy"], clans=3, openings=30)
    (pool,) = rate_pools(Store(tmp_path), "greedy")
    matches, seats = table(tmp_path, "matches"), table(tmp_path, "seats")
    seats["score"] = (3 - seats.groupby("match_id").place.rank()) / 2
    by_seat = list(seats.groupby("seat").score.mean())  # one bot, so there is no strength to adjust for
    assert [seat.score for seat in pool.seats] == pytest.approx(by_seat, abs=2e-3)
    starters = seats.merge(matches, left_on=["match_id", "seat"], right_on=["match_id", "starter"])
    assert pool.starter.score == pytest.approx(starters.score.mean(), abs=2e-3)


def test_pool_statistics_equal_a_plain_count(tmp_path):
    play(tmp_path, bots=["greedy", "random"], clans=3, openings=30)
    matches, seats = table(tmp_path, "matches"), table(tmp_path, "seats")
    starters = seats.merge(matches, left_on=["match_id", "seat"], right_on=["match_id", "starter"])
    assert starters.groupby(["opening", "bot"]).size().tolist() == [1] * 60
    (pool,) = rate_pools(Store(tmp_path), "greedy")
    assert pool.end_reasons == dict(matches.end_reason.value_counts())
    assert pool.blocked_games == seats.groupby("match_id").blocked.any().sum() > 0


def test_a_bot_named_twice_is_refused(tmp_path):
    with pytest.raises(BadInput, match="named twice"):
        play(tmp_path, bots=["greedy", "Greedy"])
