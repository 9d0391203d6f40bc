import random

import pytest

from engine.errors import BadInput
from pipeline.rating.pools import rate_results
from tests.helpers.command import ROOT
from tests.helpers.results import read_results

FILES = ROOT / "tests/cases/files"
HEADER = "match,bot,place\n"


def games(file):
    results = read_results(file)
    return sorted(
        sorted((place, results.bots[bot]) for bot, place in zip(*game, strict=True) if bot >= 0)
        for game in zip(results.entrants.tolist(), results.places.tolist(), strict=True)
    )


@pytest.mark.parametrize("name", ["results.pgn", "results-wide.csv"])
def test_a_game_to_a_row_or_pgn(name):
    pool = rate_results("results", read_results(FILES / name), "alder")
    assert {row.bot: round(row.elo) for row in pool.standings} == {"alder": 0, "birch": -145, "cedar": -192}


@pytest.mark.parametrize(
    "text",
    [
        "Player 1;Player 2;Result\na;b;0 : 1\na;b;½–½\na;b;*\n",
        "result,black,white\n1,a,b\n0.5,a,b\n",
        '[White "a"] [Black "b"] [Result "0-1"]\n{a\n[%clk 0:01]} 0-1\n'
        '[Result "1/2-1/2"]\n[Black "b"]\n[White "a"]',
        f"{HEADER}1,a,2\n1,b,1\nplace,match,bot\n1,2,a\n1,2,b\n",
        "match,bot,place,date\n1,a,2,10:00\n1,b,1,10:01\n2,a,1,10:02\n2,b,1,10:02\n",
    ],
)
def test_other_spellings(saved, text):
    assert games(saved(text)) == [[(1, "a"), (1, "b")], [(1, "b"), (2, "a")]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((FILES / "results-joined.csv").read_text(), "line 23: the match '1' was given before"),
        (HEADER + "1,a,1\n1,b,2\n2,b,1\n2,a,2\n" * 2, "line 6: the match '1' was given before"),
        (HEADER + "1,a,1\n1,b,2\n2,b,1\n2,a,2\n2,b,1\n2,a,2", "line 6: the match '2' has a bot twice"),
        (HEADER + "1,a,1\n1,a,1\n1,b,2\n2,b,1\n2,a,2", "line 3: the match '1' has a bot twice"),
        ("white,black,result\na,b,Jan-00", "line 2: .*taken it for a date"),
        ('[White "a"]\n[Result "1-0"]\n1-0\n[Black "b"]', "line 1: the game has no Black tag"),
        (HEADER + "1,a\u202e,1\n1,b,2", "line 2: a bot's name"),
    ],
    ids=lambda text: text[:30],
)
def test_what_might_be_misread_is_refused(saved, text, cause):
    with pytest.raises(BadInput, match=f"file: {cause}"):
        read_results(saved(text))


def test_an_event_tells_matches_apart_in_any_order(saved, caplog):
    nights = (FILES / "results-joined.csv").read_text().split(HEADER)[1:]
    rows = [f"{night},{row}\n" for night, text in enumerate(nights) for row in text.split()]
    twenty = games(saved("event," + HEADER + "".join(rows)))
    assert [len(game) for game in twenty] == [2] * 20
    random.Random(1).shuffle(rows)
    assert games(saved("Night," + HEADER + "".join(rows))) == twenty
    assert not caplog.text


def test_a_bot_may_be_its_own_partner(saved, caplog):
    pairs = [[(1, "a"), (1, "a"), (2, "b"), (2, "b")]]
    assert games(saved("seat,match,bot,place\n0,1,a,1\n1,1,b,2\n2,1,a,1\n3,1,b,2")) == pairs
    assert not caplog.text
    assert games(saved(HEADER + "1,a,1\n1,b,2\n" * 2)) == pairs
    assert "line 4: the match '1' has a bot twice in the same place" in caplog.text


def test_names_that_differ_in_case_are_pointed_out(caplog):
    assert read_results(FILES / "results-case.csv").bots == ["Alder", "birch", "alder"]
    assert "'Alder' and 'alder' are rated as different bots" in caplog.text


def test_groups_that_never_met_are_listed_apart(speedfrog):
    command = "ratings", "--results", FILES / "results-islands.csv"
    assert [row["bot"] for row in speedfrog(*command, "--json").rows] == list("abcd")
    first, second = speedfrog(*command).stdout.split("score against")[0].split("Group 2")
    assert "\nb " in first and "\nc " in second and "\nc " not in first
