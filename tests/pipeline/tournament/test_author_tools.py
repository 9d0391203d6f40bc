"""What a bot's author uses: stored tests, options, books, logs, the list of games, and tuning."""

import io
import json
import shutil
from dataclasses import replace

import chess.pgn
import pytest

from engine.errors import BadInput
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.nnue.network_file import shipped
from engine.speedfrog.game import Speedfrog
from pipeline.inputs.models import validate
from pipeline.inputs.parameters import parse_span
from pipeline.jobs import work
from pipeline.jobs.audit import audit
from pipeline.jobs.compare import run_comparison
from pipeline.jobs.games import Selection, find_games, write_games
from pipeline.jobs.plans import make_plan, prepared
from pipeline.jobs.tournament import run_tournament
from pipeline.jobs.tune import run_tuning
from pipeline.rating.pools import rate_pools, rate_results
from pipeline.rating.sequential import Test
from pipeline.report.pages import write_report
from pipeline.report.ratings import view_pools
from pipeline.runtime.executor import Executor
from pipeline.settings import MatchSettings, Settings, TournamentSettings
from pipeline.store.reader import Reader
from pipeline.store.store import Store
from pipeline.tournament.watch import StoppedOnFault
from tests.helpers.command import ROOT
from tests.helpers.outside_bots import EXAMPLE, outside, script
from tests.helpers.results import read_results
from tests.helpers.tables import results, table

MINE = script("my.bot", EXAMPLE)
WIDE = Test(0, 150)


def tournament(data, *bots, **more):
    asked = validate(TournamentSettings, {"name": "t", "bots": bots, "openings": 1} | more)
    return run_tournament(Settings(data=data, ray="off"), asked)


def compare(data, a, b, name="t", test=WIDE, games=1_000, **more):
    return run_comparison(Settings(data=data, ray="off"), MatchSettings(**more), (a, b), test, games, name)


def tune(data, bot, *spans, games, name=None, **more):
    settings, spans = Settings(data=data, ray="off"), list(map(parse_span, spans))
    return run_tuning(settings, MatchSettings(**more), bot, spans, games, 4, name)


def stop_after(monkeypatch, tasks):
    left = iter(range(tasks))

    class Stopping(Executor):
        def map(self, *args, **options):
            for result in super().map(*args, **options):
                if next(left, None) is None:
                    raise KeyboardInterrupt
                yield result

    monkeypatch.setattr(work, "Executor", Stopping)


def listed(data, **wanted):
    return [
        game.row["match_id"] for game in find_games(Reader(Store(data)), Selection(**wanted), moves=False)
    ]


def test_a_named_test_stores_just_its_games_and_resumes_to_the_same_verdict(tmp_path, monkeypatch):
    unnamed = compare(tmp_path / "none", "easy", "greedy", None)
    assert not (tmp_path / "none").exists() and unnamed.judgement.verdict == "H1"
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    assert compare(whole, "easy", "greedy").figures() == unnamed.figures()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(patch, 2)
        compare(broken, "easy", "greedy")
    assert table(broken, "comparisons")[["verdict", "pairs"]].values.tolist() == [["undecided", 3]]
    for _ in range(2):
        assert compare(broken, "easy", "greedy").figures() == unnamed.figures()
        assert results(broken) == results(whole) and table(broken, "comparisons").equals(
            table(whole, "comparisons")
        )
    assert len(table(whole, "matches")) == 2 * unnamed.judgement.pairs and not audit(Store(broken)).problems
    with pytest.raises(BadInput, match="test was 0 to 150"):
        compare(whole, "easy", "greedy", test=Test(0, 100))
    with pytest.raises(BadInput, match="test was"):
        tournament(whole, "easy", "greedy")


def test_a_test_that_is_stored_twice_narrows_no_interval(tmp_path):
    widths = []
    for name in "ab":
        compare(tmp_path, "easy:nodes=9", "easy", name, Test(0, 5), games=120)
        row = min(rate_pools(Store(tmp_path), "easy")[0].standings, key=lambda row: row.elo_low)
        widths.append(row.elo_high - row.elo_low)
    assert widths[1] > 0.9 * widths[0]


def test_a_verdict_that_rests_on_forfeits_says_so(speedfrog, tmp_path):
    test = "compare", "random", outside("exits"), "--elo1", 600, "--name", "<t>", "--ray", "off"
    run = speedfrog(*test)
    assert "H1" in run.stdout and "rests on forfeits" in run.stdout
    assert all(part in run.stderr for part in ("game <t>-0", "exited with 3", "the table is full"))
    (row,) = speedfrog(*test, "--json").rows
    assert row["rests_on_forfeits"] and row["forfeits"] == 2 * row["pairs"] == row["faults"]["exits: crash"]
    assert not compare(tmp_path / "data", "easy", "greedy").rests_on_forfeits
    settings = Settings(data=tmp_path / "data")
    write_report(Reader(Store(settings.data)), settings, settings.day())
    page = (settings.data / "report/ratings.html").read_text()
    assert "&lt;t&gt;" in page and page.count("It rests on forfeits") == 1
    chart = (settings.data / "report/ratings.svg").read_text()
    assert "never met the anchor" in page and "easy" in chart and "random" not in chart

    games = speedfrog("games", "--bot", "exits", "--lost", "--faulted", "--json").rows
    assert [games[0][key] for key in ("match_id", "bots", "places", "end_reason")] == [
        "<t>-0",
        ["random", "exits"],
        [1, 2],
        "forfeit",
    ]
    replay = speedfrog("replay", games[0]["match_id"]).stdout
    assert len(games) == row["forfeits"] and "the table is full" in replay and "score -7, depth 2" in replay


def test_losses_are_those_of_the_first_bot(tmp_path):
    compare(tmp_path, "easy", "greedy", games=40, test=Test(0, 5))
    seats = table(tmp_path, "seats")
    for bot, wanted in (("easy", {"tournament": "t"}), ("greedy", {"bot": "Greedy"})):
        assert (
            listed(tmp_path, lost=True, **wanted)
            == list(seats[(seats.bot == bot) & (seats.place == 2)].match_id)
            != []
        )
    assert listed(tmp_path, faulted=True) == listed(tmp_path, late=True) == []
    for wanted, cause in [
        ({"bot": "easi"}, "mean 'easy'"),
        ({"tournament": "x"}, "'x'"),
        ({"lost": True}, "needs a bot"),
    ]:
        with pytest.raises(BadInput, match=cause):
            listed(tmp_path, **wanted)


@pytest.mark.parametrize(
    "rules", [{}, {"clans": 3}, {"clans": 4, "pairs": True}, {"game": "sudoku"}], ids=str
)
def test_games_as_text_are_rated_like_the_stored_ones(tmp_path, rules):
    tournament(tmp_path, "greedy", "easy", "random", openings=4, name='a "b" \\', **rules)
    reader, file = Reader(Store(tmp_path)), tmp_path / "games.pgn"
    for _ in range(2):
        assert write_games(reader, Selection(), file) == len(table(tmp_path, "matches"))
    pools = rate_results("", read_results(file), "greedy"), rate_pools(reader.store, "greedy")[0]
    assert [(row.bot, *row[2:8]) for row in pools[0].standings] == [
        (row.bot, *row[2:8]) for row in pools[1].standings
    ]
    with pytest.raises(BadInput, match="not overwritten"):
        write_games(reader, Selection(), tmp_path / "format")


@pytest.mark.parametrize("clans", [2, 3])
def test_games_as_text_follow_the_standard_and_count_once_if_joined(tmp_path, caplog, clans):
    tournament(tmp_path, "greedy", "random", clans=clans)
    count = write_games(Reader(Store(tmp_path)), Selection(), file := tmp_path / "games.pgn")
    text = file.read_text()
    with file.open() as stream:
        headers = list(iter(lambda: chess.pgn.read_headers(stream), None))
    assert len(headers) == count and max(len(line) for line in text.splitlines() if line[:1] != "[") < 80
    for tags in headers:
        assert list(tags)[:7] == list(chess.pgn.TAG_ROSTER) and "setup" not in map(str.lower, tags)
        assert tags["Termination"] in ("normal", "adjudication")
    assert text.count('[Site "?"]') == count
    once = read_results(file)
    # Earlier releases wrote the same games with other tags.
    older = text.replace('[Site "?"]\n', "").replace("[Opening ", "[Setup ").replace('[White "?"]\n', "")
    file.write_text(older + text)
    assert read_results(file).places.tolist() == once.places.tolist() and f"twice: {count}." in caplog.text


@pytest.mark.parametrize("name", [None, "t"])
def test_an_opening_of_a_book_counts_once_in_a_test(tmp_path, caplog, name):
    (book := tmp_path / "book").write_text("6-14 111-102\n" * 30)
    for _ in range(2):
        result = compare(tmp_path, "easy", "random", name, book=book).judgement
        assert (result.verdict, result.pairs) == ("undecided", 1) and "a larger book" in caplog.text


def test_the_counts_of_a_test_are_labelled(speedfrog):
    printed = speedfrog("compare", "--counts", "2,3,13,1,12").stdout
    assert "lost both 2, lost and drew 3, even 13, won and drew 1, won both 12" in printed


def test_a_label_shows_a_changed_budget_and_bots_that_play_alike_are_named(speedfrog, tmp_path, caplog):
    bots = [word for bot in ("greedy", "easy", "medium", "easy:nodes=3") for word in ("--bot", bot)]
    run = speedfrog("tournament", "--name", "t", "--nodes", 500, *bots, "--openings", 1, "--ray", "off")
    assert "The bots easy and medium play alike" in run.stderr
    labels = {"greedy", "easy:nodes=500", "medium", "easy:nodes=3"}
    assert labels <= set(run.stdout.split()) and "easy" not in run.stdout.split()
    reader = Reader(Store(tmp_path / "data"))
    (view,) = view_pools(reader, rate_pools(reader.store, "greedy"), {})
    write_games(reader, Selection(), file := tmp_path / "games.pgn")
    assert set(view.pool.labels.values()) == set(read_results(file).bots) == labels
    for budget, alike in (({}, False), ({"tc": "1"}, True)):
        prepared(make_plan("t", ["easy", "medium"], MatchSettings(**budget), None))
        assert ("play alike" in caplog.text) == alike


def test_options_a_book_and_logs_reach_the_games(tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("# two openings\r\n1. 111-102 6-14\r\n\r\nstartpos moves 3-14 # a hop\r\n", "utf-16")
    options = {"my.bot": {"CENTRE": 35}, "easy": {"nodes": 3}}
    tournament(
        tmp_path, MINE, "easy", name="../t", openings=3, book=book, log=tmp_path / "logs", options=options
    )
    matches, seats = table(tmp_path, "matches"), table(tmp_path, "seats")
    assert matches[["opening", "starter", "setup"]].values.tolist()[::2] == [
        [0, 1, "111-102 6-14"],
        [1, 0, "3-14"],
        [0, 1, "111-102 6-14"],
    ]
    assert {identity.partition(":")[2] for identity in seats.identity} == {"nodes=20000,centre=35", "nodes=3"}
    logs = sorted((tmp_path / "logs").iterdir())
    assert len(logs) == 6 and "my.bot(0) < setoption name centre value 35" in logs[0].read_text()
    assert len(seats["info"][0]) == seats.own_moves[0] - 1 == logs[0].read_text().count("> bestmove")
    write_games(Reader(Store(tmp_path)), Selection(), text := io.BytesIO())
    assert b"{score +" in text.getvalue() and not audit(Store(tmp_path)).problems
    with pytest.raises(BadInput, match="book was 2 openings"):
        tournament(tmp_path, MINE, "easy", name="../t", options=options)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"options": ["my.bot.center=3"]}, "did you mean 'centre'"),
        ({"options": ["my.bot.centre=101"]}, "whole number from 0 to 100"),
        ({"options": ["my.bot.clans=3"]}, "is a rule"),
        ({"options": ["my.bot.centre=1\nquit"]}, "cannot read the option"),
        ({"options": ["centre=3"]}, "BOT.KEY=VALUE"),
        ({"options": ["eazy.nodes=3"]}, "did you mean 'easy'"),
        ({"options": ["easy.depth=3"]}, "unknown option of easy"),
        ({"options": ["B.sight=101"], "bots": ["easy", "level3"]}, "whole percentage"),
        ({"options": ["A.broken=1"], "bots": [outside("fine"), "easy"]}, "error no such option"),
        ({"tc": "10+x"}, "SECONDS"),
        ({"tc": "0+1"}, "a clock starts with"),
        ({"tc": 10, "nodes": 5}, "not both"),
        ({"tc": 10, "game": "sudoku", "bots": ["easy"]}, "not played on a clock"),
        ({"book": "6-14 111-102\n6-14 7-15"}, "line 2: move 2, 7-15"),
        ({"book": '{"cells": "..."}'}, "a line of moves"),
        ({"book": "# nothing"}, "holds no opening"),
        ({"book": "2413314242311300", "game": "sudoku", "bots": ["easy"]}, "6×6"),
        ({"log": EXAMPLE}, "cannot write logs"),
        ({"budget": 5}, "only to a ladder"),
        ({"schedule": "ladder"}, "no number of openings"),
    ],
)
def test_what_cannot_work_is_refused_before_the_first_game(tmp_path, more, cause):
    if "book" in more:
        (tmp_path / "book").write_text(more["book"])
        more = more | {"book": tmp_path / "book"}
    with pytest.raises(BadInput, match=cause):
        tournament(tmp_path / "data", MINE, "easy", **more)
    assert not (tmp_path / "data").exists()


def test_a_run_stops_at_its_first_fault_and_keeps_that_game(tmp_path):
    with pytest.raises(StoppedOnFault, match="cheats in game t-2"):
        tournament(tmp_path, "greedy", "random", outside("cheats"), openings=9, stop_on_fault=True)
    with pytest.raises(StoppedOnFault, match="game u-0"):
        compare(tmp_path, outside("cheats"), "greedy", "u", stop_on_fault=True)
    assert listed(tmp_path) == ["t-0", "t-1", "t-2", "u-0", "u-1"]


def test_a_summary_counts_its_own_games_and_ratings_go_by_date(speedfrog, tmp_path):
    data = shutil.copytree(ROOT / "tests/cases/format-1", tmp_path / "data")
    bots = "--bot", "greedy", "--bot", "random", "--openings", 1, "--ray", "off"
    rows = speedfrog("tournament", "--name", "t", *bots, "--json").rows
    assert [(row["games"], row["bound"]) for row in rows] == [(2, None), (2, "upper")] and rows[0][
        "pool_games"
    ] > 2
    assert "at most" in (text := speedfrog("tournament", "--name", "t", *bots).stdout) and "(2 games)" in text
    days = sorted(set(table(data, "tournaments").date))
    counts = [sum(pool.games for pool in rate_pools(Store(data), "greedy", since=day)) for day in days]
    assert counts[0] == len(table(data, "matches")) > counts[1] > 0


def test_a_tournament_goes_on_with_a_new_shipped_network(tmp_path, monkeypatch, caplog):
    def earlier_bot(game, spec):
        return make_bot(spec, game.rules).using({"duel": shipped("sprint")})

    with monkeypatch.context() as earlier:
        earlier.setattr(Speedfrog, "bot", earlier_bot)
        tournament(tmp_path, "greedy", "level1")
    assert tournament(tmp_path, "greedy", "level1", openings=2).tally[1:] == (2, 4)
    assert "rated apart" in caplog.text and table(tmp_path, "seats").identity.nunique() == 3


def test_after_an_upgrade_a_tournament_goes_on_and_a_test_does_not(tmp_path, monkeypatch, caplog):
    with monkeypatch.context() as earlier:
        earlier.setattr(Speedfrog, "bot", lambda _, spec: replace(make_bot(spec), versions=(0, 0)))
        tournament(tmp_path, "greedy", "level1")
        compare(tmp_path, "greedy", "level1", "u", games=2)
    assert tournament(tmp_path, "greedy", "level1", openings=2).tally[1:] == (2, 4)
    assert "rated apart" in caplog.text and table(tmp_path, "seats").identity.nunique() == 4
    with pytest.raises(BadInput, match="bot greedy was greedy@0"):
        compare(tmp_path, "greedy", "level1", "u")


def test_tune_finds_a_built_in_bots_best_value_and_resumes_to_the_same(tmp_path, monkeypatch):
    def tuned(data, games, **more):
        return tune(
            tmp_path / data, "medium", "slips=0:100:80", games=games, game="sudoku", level="easy", **more
        )

    whole = tuned("whole", 240)
    assert whole.start == {"slips": 80} and whole.values["slips"] < 20 and whole.games == 240
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(patch, 30)
        tuned("broken", 200)
    assert table(tmp_path / "broken", "tunings").games.max() == 56
    assert tuned("broken", 240) == whole
    with pytest.raises(BadInput, match="other settings"):
        tuned("broken", 240, name=whole.name, players=3)


def test_the_test_that_tune_prints_plays_as_the_tuning_did(speedfrog):
    flags = "--game sudoku --timeout 30.0 --grace 0.0"
    run = speedfrog("tune", "medium", "--param", "slips=0:100", "--games", 2, "--ray", "off", *flags.split())
    assert f"speedfrog compare medium medium {flags} --option A.slips=" in run.stdout


def test_tune_teaches_a_level_to_see(tmp_path):
    assert tune(tmp_path, "level3", "sight=0:100:30", games=160, frogs=6).values["sight"] > 80
    own = tournament(tmp_path, "level3", "level3:sight=90").own
    assert ["sight=90" in row.identity for row in sorted(own.standings)] == [False, True]


@pytest.mark.drill
def test_tune_finds_the_known_best_value_of_an_outside_bot(speedfrog, tmp_path):
    bot = script("peak", ROOT / "tests/pipeline/ccp/peaked.py")
    run = "tune", bot, "--param", "aim=0:100", "--games", 96, "--batch", 4, "--ray", "off", "--json"
    (row,) = speedfrog(*run).rows
    assert row["start"] == {"aim": 10} and abs(row["values"]["aim"] - 62) <= 8 and row["games"] == 96
    assert json.loads(table(tmp_path / "data", "tunings")["values"][0])["aim"] < 30


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        (["centre=0:101"], "from 0 to 100"),
        (["center=0:9"], "did you mean"),
        (["centre=9:0"], "LOW below"),
        (["centre=0:9:10"], "cannot start at 10"),
        (["centre"], "KEY=LOW:HIGH"),
        (["centre=0:9", "Centre=1:5"], "twice"),
    ],
)
def test_bad_parameters(tmp_path, spans, cause):
    with pytest.raises(BadInput, match=cause):
        tune(tmp_path / "data", MINE, *spans, games=2)
    assert not (tmp_path / "data").exists()
