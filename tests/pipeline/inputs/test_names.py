"""One rule for names: any script and any emoji, but nothing that does not show."""

from pathlib import Path

import pytest

from engine.errors import NotationError
from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.games.speedfrog.ranking import rank_file
from pipeline.inputs.names import check_id, check_name, normal_form

FILES = Path(__file__).parents[2] / "cases" / "files"
WALES = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


@pytest.mark.parametrize(
    "name",
    [
        "Mia \U0001fa77",  # newer than the Unicode of Python 3.11
        "\U0001fae9",
        f"Rhys {WALES}",
        "山田\u3000太郎",
        "Anna\u00a0B",
        "Jean\u202fLuc",
        "\U0001f469\U0001f3fd\u200d\U0001f680",
        "\U0001f3f3\ufe0f\u200d\U0001f308",
        "\u2764\ufe0f",
        "No 1\ufe0f\u20e3",
        "\U0001f1e9\U0001f1ea",
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
        "\u0dc1\u0dca\u200d\u0dbb\u0dd3",
        "\u09b0\u200d\u09cd\u09af",
        "葛\U000e0100城",
        "Zoe\u0308",
        "\u1112\u1161\u11ab",
        "<b>O'Neil</b>",
        "x" * 200,
    ],
)
def test_a_name_that_shows_comes_back_as_it_was_given(name):
    assert check_name("player", name) == name


@pytest.mark.parametrize(
    "sign",
    "\u3164\u2800\uffa0\u115f\u1160\u200b\u200c\u200d\u2060\ufeff\u00ad\u034f\u17b4\u180e\ufe0f\u202e\u2028"
    "\x00\t\n\x1b\x7f\x85\ud800\ue000\U000e0067\U000e0100\U0001d159",
    ids=ord,
)
def test_a_character_that_does_not_show_is_named_wherever_it_stands(sign):
    for name in (sign, f"Mia{sign}", f"M{sign}ia", f"{sign}Mia"):
        with pytest.raises(NotationError, match=f"U\\+{ord(sign):04X}"):
            check_name("player", name)


@pytest.mark.parametrize("name", ["", " ", "\u3000\u00a0", "\u0301", " \u0301\u0308", "x" * 201])
def test_a_blank_or_long_name_is_refused(name):
    for check in (lambda name: check_name("player", name), check_id):
        with pytest.raises(NotationError, match="1 to 200 printable characters"):
            check(name)


def test_an_id_keeps_its_exact_spelling():
    assert [check_id(given) for given in (" a  b ", "e\u0301", "x\u200d")] == ["a  b", "e\u0301", "x\u200d"]


def test_spaces_and_accents_have_one_normal_form():
    assert normal_form(" Zoe\u0308\u00a0\u3000B ") == "Zo\u00eb B"


@pytest.mark.parametrize(
    ("file", "players", "rows"),
    [("attempts-blank-names.csv", ["Mia"], [2, 4]), ("attempts-emoji.csv", ["Mia \U0001fa77", "Tom"], [])],
)
def test_a_days_list_follows_the_rule(file, players, rows):
    rejected = []
    entries = rank_file(Challenge.from_id("sf1152wszgwy40qjsse1kk8b68h1rj55r"), FILES / file, rejected.append)
    assert [entry.player for entry in entries] == players
    assert [rejection.row for rejection in rejected] == rows
