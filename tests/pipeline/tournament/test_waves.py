import shutil

import pytest

from pipeline.jobs import work
from pipeline.jobs.tournament import run_tournament
from pipeline.runtime.executor import Executor
from pipeline.settings import Settings, TournamentSettings
from tests.helpers.outside_bots import EXAMPLE, script
from tests.helpers.tables import results, table

BOTS = ("greedy", "easy", "level2", "level4")


def ladder(data, name="t", bots=BOTS, **more):
    asked = TournamentSettings(**{"name": name, "bots": bots, "schedule": "ladder", "budget": 1} | more)
    return run_tournament(Settings(data=data, ray="off"), asked)


def own_rows(data):
    return {name: [row for row in results(data)[name] if "'t-" in row] for name in ("matches", "seats")}


@pytest.mark.parametrize("tasks", [1, pytest.param(20, marks=pytest.mark.drill)])
def test_a_stopped_ladder_resumes_to_the_same_rows_whatever_was_played_meanwhile(
    tmp_path, monkeypatch, tasks
):
    left = iter(range(tasks))

    class Backwards(Executor):
        def map(self, function, tasks, **_):
            for task in reversed(list(tasks)):
                if next(left, None) is None:
                    raise KeyboardInterrupt
                yield function(task)

    whole, broken = tmp_path / "whole", tmp_path / "broken"
    ladder(whole, "before", budget=0.3)
    shutil.copytree(whole, broken)
    games = ladder(whole).tally.stored
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(work, "Executor", Backwards)
        ladder(broken)
    ladder(broken, "meanwhile", budget=0.5)
    tally = ladder(broken).tally
    assert 0 < tally.played < tally.stored == games and own_rows(broken) == own_rows(whole)
    assert ladder(broken).tally.played == 0
    assert ladder(broken, budget=1.5).tally.played > 0


def test_a_ladder_builds_on_what_the_pool_knows(tmp_path):
    first = ladder(tmp_path, "a", BOTS[:2], budget=50, precision=150)
    assert 20 < first.tally.played < 500
    assert ladder(tmp_path, "b", BOTS[:2], budget=50, precision=160).tally.played == 2
    own = ladder(tmp_path, "c", BOTS[:3], budget=0.5).own
    assert {row.bot: row.games for row in own.standings}["level2"] > 0.7 * own.games


@pytest.mark.parametrize(
    "more",
    [
        {"clans": 3},
        {"clans": 6, "frogs": 6},
        {"clans": 4, "pairs": True},
        {
            "game": "sudoku",
            "players": 4,
            "level": "easy",
            "bots": ["greedy", "easy", "strong"],
            "budget": 0.3,
        },
        {"bots": [script("mine", EXAMPLE), "greedy", "easy"], "nodes": 8, "budget": 0.3},
    ],
    ids=str,
)
def test_every_bot_is_rated_and_has_every_seat_of_its_openings(tmp_path, more):
    own = ladder(tmp_path, **more).own
    assert len(own.standings) == len(more.get("bots", BOTS)) and not any(row.group for row in own.standings)
    seats = table(tmp_path, "seats").merge(table(tmp_path, "matches")[["match_id", "opening"]])
    assert set(seats.groupby(["opening", "bot"]).seat.nunique()) == {seats.seat.nunique()}
