"""The CSV of `players import`."""

import pytest

from engine.errors import BadInput
from pipeline.inputs.standings import read_standings

HEADER = "id,name,points,games,wins,fastest\n"
PLAYERS = [("007", "Jörg, Jr.", 12_000, 1_234, 90, 31), ("ann@example.org", None, 40, 2, 0, None)]


def read(file):
    return [tuple(standing[1:]) for standing in read_standings(file)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f'{HEADER}007,"Jörg, Jr.",12000,1234,90,31\nann@example.org,,40,2,0,\n', "utf-8"),
        (
            "Liste;;\n;;\n ID ;Name;Points;Games;Wins;Fastest;\n007;Jörg, Jr.;12.000;1.234;90,0;31,00;\n"
            ";;;\nann@example.org;;40;2;0;-;\n",
            "cp1252",
        ),
        (
            'Fastest\tWins\tGames\tPoints\tName\tId\n31.0\t90\t1\u202f234\t1.2000E+04\tJörg, Jr.\t="007"\n'
            "\t0\t2\t40\t\tann@example.org",
            "utf-16",
        ),
        (
            f'{HEADER}007,"Jörg, Jr." ,"12,000",1\'234,90,31\nwins,games,points,id\n0,2,40,ann@example.org\n'
            "0,2,40,ann@example.org\n",
            "utf-8-sig",
        ),
    ],
)
def test_standings_read_the_same_however_they_were_saved(saved, text, encoding):
    assert read(saved(text, encoding, "\r\n")) == PLAYERS


def test_only_the_id_is_needed_and_other_columns_are_pointed_out(saved, caplog):
    assert read(saved("id\na\n")) == [("a", None, None, None, None, None)] and not caplog.text
    assert read(saved("id,name\na,Id\n")) == [("a", "Id", None, None, None, None)]
    assert read(saved("rank,id,Punkte,wins\n1,a,5,3\n")) == [("a", None, None, None, 3, None)]
    assert "not imported: rank, punkte" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,points\nAl,1", "there is no column 'id'"),
        ("id,pionts\na,1", "line 1: .*did you mean 'points'"),
        ("id,points,Points\na,1,2", "line 1: there are two columns named 'points'"),
        ("id,points\n", "has no players"),
        ("id,points\na,1\n,2", "line 3: the id is empty"),
        ("id,points\na,1\nb,2\na,3", "line 4: the id 'a' is also on line 2"),
        ("id,points\n1.23457E+11,1", "line 2: a spreadsheet seems to have changed the id"),
        ("id,points\na,1\nb,2\nTotal,3", "line 4: this looks like a row of totals"),
        ("id,points\na,12.000\nb,3.000", "line 2: .*ambiguous: write 12 or 12000"),
        ("id,points\na,1.2E+03", "line 2: .*may be rounded"),
        ("id,name\na\0,Al", "line 2: a character of the id is damaged"),
        ("id,points\na,1,200", "line 2: the row has more cells"),
        ("id,name\na,\u3164", "line 2: .*U\\+3164"),
        ('id,name,wins\na,"Al,1\nb,Bo,2', "line 2: a quote is opened"),
        ('id,name,wins\na,"Al,1\nb,Bo",2', "line 2: a player's name"),
        ("id,games,wins\na,1,2", "line 2: there are more wins"),
        ("id,wins,fastest\na,0,30", "line 2: there is a fastest win, but no win"),
        *[
            (f"id;points\na;{cell}", "line 2: points must be a whole number")
            for cell in ("-1", "1.5", "12,34", "0.125", "1.25E+01", "many", "1.234.00", "9" * 12, "2-Jan")
        ],
    ],
)
def test_a_bad_row_is_named(saved, text, cause):
    with pytest.raises(BadInput, match=f"file: {cause}"):
        read_standings(saved(text))
