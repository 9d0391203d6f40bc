"""A nightly tournament whose rules take turns, and the report's table of its pools."""

import re
from datetime import date, timedelta

import pytest

from engine.errors import BadInput
from pipeline.config import load_settings
from pipeline.jobs.tournament import plan_tournament
from pipeline.rating.pools import Pool, Standing
from pipeline.report.pages import write_report
from pipeline.report.ratings import side_by_side, view_pools
from pipeline.settings import DEFAULT_TOURNAMENTS, TournamentSettings
from pipeline.store.reader import Reader
from pipeline.store.schemas import RATINGS

TOY = TournamentSettings(
    name="toy",
    game="pebbles",
    bots=("greedy", "random"),
    openings=9,
    rotation=({"players": 2}, {"players": 3}),
)


def test_any_three_default_nights_rate_the_levels_at_every_table():
    for first in (date(2027, 12, 30) + timedelta(days=n) for n in range(3)):
        plans = [
            plan_tournament(tournament.on(first + timedelta(days=night)), None)
            for night in range(3)
            for tournament in DEFAULT_TOURNAMENTS
            if tournament.game == "speedfrog"
        ]
        assert sorted(plan.game.seats for plan in plans) == [2, 2, 2, 3, 4, 6]
        assert all({"greedy", *(f"level{n}" for n in range(1, 11))} <= set(plan.names) for plan in plans)


def test_nights_take_the_rules_in_turn_and_the_report_sets_the_pools_side_by_side(nights):
    tallies = [nights.run(ahead, tournaments=(TOY,)).tournaments.popitem()[1] for ahead in (0, 1, 2, 1)]
    assert tallies[0].pool == tallies[2].pool != tallies[1].pool == tallies[3].pool
    assert [tally.played > 0 for tally in tallies] == [True, True, True, False]

    page = write_report(Reader(nights.store), nights.settings, nights.today).file.with_name("ratings.html")
    (table,) = re.findall(r'<section class="side-by-side">.*?</section>', page.read_text(), re.DOTALL)
    assert sorted(re.findall(r'<th class="name">(\w+)', table)) == ["greedy", "random"]
    assert (table.count(">anchor<"), table.count("<td")) == (2, 4)


def test_the_table_shows_the_newest_bot_of_a_name_and_none_that_never_met_the_anchor(nights):
    def pool(name, *rows):
        standings = [
            Standing(bot.partition("@")[0], bot, elo, elo - 9, elo + 9, 1, g) for bot, elo, g in rows
        ]
        names = {row.identity: {row.bot} for row in standings}
        return Pool(name, 1, "a@1", standings, {}, "pebbles", names=names)

    pools = [
        pool("two", ("b@2", 300, 0), ("b@1", 200, 0), ("c@1", 50, 0), ("a@1", 0, 0)),
        pool("three", ("b@1", 200, 0), ("b@2", 100, 0), ("a@1", 0, 0), ("c@1", 0, 1)),
    ]
    stored = [
        row._asdict() | {"pool": each.name, "date": date(2027, 1, int(row.identity[-1])), "anchor": "a@1"}
        for each in pools
        for row in each.standings
    ]
    nights.run(tournaments=())
    with nights.store.writing("test") as writer:
        writer.add(RATINGS, stored)
    (table,) = side_by_side(view_pools(Reader(nights.store), pools, {}))
    assert table.bots == ["b", "a"] and [view.by_name["b"].elo for view in table.views] == [100, 300]


def test_a_wrong_rule_in_any_turn_is_refused_when_the_settings_are_read(tmp_path):
    file, start = tmp_path / "settings.toml", '[[tournaments]]\nname = "t"\nbots = ["easy"]\nfrogs = 6\n'
    file.write_text(start + "rotation = [{ clans = 3 }, { clans = 5 }]")
    with pytest.raises(BadInput, match=r"tournaments\[1\].*5 clans"):
        load_settings(file)
    file.write_text(start + "clans = 2\nrotation = [{ Clans = 3 }, { clans = 4 }]")
    settings = load_settings(file)
    assert settings.tournament("t", {}, {}).rules == {"frogs": 6, "clans": 3}
    assert settings.tournament("t", {}, {"clans": 6}).rules == {"frogs": 6, "clans": 6}
