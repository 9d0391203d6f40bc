import json
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import BadInput
from engine.sudoku.grid import Grid
from pipeline.config import load_settings
from pipeline.games.registry import make_game
from pipeline.inputs import dates
from pipeline.inputs.csv_file import read_rows
from pipeline.inputs.dates import parse_date, today
from pipeline.inputs.models import Size, validate
from pipeline.inputs.positions import read_positions, read_puzzles
from pipeline.inputs.sudokus import read_sudokus
from pipeline.inputs.text import read_text
from pipeline.settings import Settings
from tests.helpers.command import ROOT
from tests.helpers.results import read_results

SAVED_AS = [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")]


def plain(results):
    return list(results.bots), results.entrants.tolist(), results.places.tolist(), results.samples.tolist()


RESULTS = (["Jörg", "a, b"], [[0, 1], [1, 0]], [[1, 2], [1, 1]], [0, 1])


@pytest.mark.parametrize(("encoding", "line_end"), SAVED_AS)
def test_every_kind_of_file_reads_the_same_however_it_was_saved(saved, encoding, line_end):
    toml = saved('# Größe\ndata = "Frösche"\n[nightly]\ndays = 3\n', encoding, line_end)
    assert (str(load_settings(toml).data), load_settings(toml).nightly.days) == ("Frösche", 3)
    lines = saved('{"frogs": [60], "note": "ö"}\n\n{"frogs": [61]}\n', encoding, line_end)
    assert [puzzle.frogs for puzzle in read_puzzles(lines)] == [(60,), (61,)]
    csv = 'match,bot,place\n1,Jörg,1\n1,"a, b",2\n2,"a, b",1\n2,Jörg,1\n'
    assert plain(read_results(saved(csv, encoding, line_end))) == RESULTS


@pytest.mark.parametrize(
    "text",
    [
        "Club night, 1.3.2027\n\n Match ;BOT;Place;\n1;Jörg;1\n1;a, b;2,0\n;;\n\n2;a, b;1.\n2; Jörg ;1\n",
        "sep=\t\nnote\tplace\tbot\tmatch\n\t1\tJörg\t1\nx\t2\ta, b\t1\n\t1\ta, b\t2\n\t1\tJörg\t2",
        'match, bot, place\n1, Jo\u0308rg, 1st\n1, "a, b", 2nd\nmatch, bot, place\n2,"a, b",1.0\n2,Jörg,1\n',
    ],
)
def test_spreadsheet_habits(saved, text):
    assert plain(read_results(saved(text))) == RESULTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("match,bot,plase\n1,a,1", "no column 'place': is 'plase'"),
        ("match,bot,place\n1,a,first", "line 2: a place is a whole number"),
        ("match,bot,place\n1,a,1\n1,b,1.5", "line 3: a place"),
        ("match,bot,place\n1,a,1\n1,,2", "line 3: the bot is empty"),
        ("match,bot,place\n1,a,b,1", "more cells"),
        ("match,bot,place\n1,a,1", "only one entrant"),
        ('match,bot,place\n1,"a,1\n1,b,2', "line 2: a quote is opened"),
        ("match,bot,place,Place\n", "two columns"),
        ("match,bot,place\n", "no results"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_bad_results(saved, text, cause):
    with pytest.raises(BadInput, match=f"file: .*{cause}"):
        read_results(saved(text))


def test_a_cell_may_hold_quotes_and_line_breaks(saved):
    rows = read_rows(saved('a,b\nCy,"2\n2"\n"B""o" ,3\nD"i,4'), ["a", "b"], 10)
    assert [(row.line, *row.cells.values()) for row in rows] == [
        (2, "Cy", "2\n2"),
        (4, 'B"o', "3"),
        (5, 'D"i', "4"),
    ]


@pytest.mark.parametrize("below", ["", "\nCy,2\n", '\nCy,2\n"Bo",3\n', "\nCy,2" * 50_000], ids=len)
@pytest.mark.parametrize("row", ['"Al,1', 'Al,"1'])
def test_a_stray_quote_is_named_by_its_line(saved, row, below):
    with pytest.raises(BadInput, match="line 4: a quote is opened and never closed"):
        list(read_rows(saved(f'a,b\nDi,"4\n4"\n{row}{below}'), ["a", "b"], 100_000))


GRID_PARTS = [
    "0",
    "1",
    "2",
    "7",
    ".",
    ",",
    "\n",
    " ",
    '"',
    "[",
    "]",
    "0000",
    "1234",
    '{"givens":',
    "}",
    "null",
]


@given(st.lists(st.sampled_from(GRID_PARTS) | st.text(max_size=2), max_size=20), st.integers(0, 4))
def test_any_text_is_grids_or_refused(saved, parts, rows):
    with suppress(BadInput):
        for grid in read_sudokus(saved("0120\n" * rows + "".join(parts))):
            assert Grid.parse(str(grid)) == grid and len(str(grid)) in (16, 36)


def test_json_shapes_and_spellings(saved):
    clean = {"clans": [[1], [2]], "to_move": 1, "goal_lock": "landing"}
    loose = {"Clans": [[1], [2]], "To Move": 1, "goalLock": " Landing", "move": [], "jumps": None}
    loose |= {"hash": 2**64, "score": float("nan")}
    (expected,) = read_positions(saved(json.dumps(clean)))
    assert (expected.position.to_move, expected.position.rules.goal_lock) == (1, "landing")
    assert read_positions(saved(json.dumps([clean, loose], indent=2))) == [expected] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"frogs": [1], "sleeper": [2]}', "did you mean 'sleepers'"),
        ('{"frogs": [1], "gaol": "tip"}', "did you mean 'goal'"),
        ('{"frogs": [1]}\n{"frogs": [1, 1]}', "line 2: two frogs"),
        ('[{"frogs": [1]}, {"frogs": [true]}]', r"item 2: frogs\[1\]: should be a whole number"),
        ('{"frogs": [1], "jumps": "single"}', "played with chains"),
        ('{"frogs": [1.5]}', "frogs"),
        ('{"frogs": [1], "frogs": [2]}', "given twice"),
        ('{"sleepers": []}', "frogs: is missing"),
        ('{"frogs": [1],}', "line 1: is not JSON: .*near"),
        ('{"frogs": [1]}\n\n{"frogs":\n[1]\n\n', "line 4: is not JSON: the file ends too early"),
        ('{"frogs": [1]}\n"cut off', "line 2"),
        ('{"frogs": [1], "x": 1e' + "9" * 30 + "}", "line 1: a number is too large"),
        ('{"frogs": [1], "x": "' + "é" * 40 + '" ?}', "line 1: is not JSON"),
        ('{"frogs": [' + "9" * 5000 + "]}", "line 1"),
        ("[" * 100_000, "nested deeper"),
        ("7", "expected a JSON object"),
        (" ", "no JSON object"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_json(saved, text, cause):
    with pytest.raises(BadInput, match=f"file: .*{cause}"):
        read_puzzles(saved(text))


def test_settings_in_any_case_and_flags_over_the_file(saved):
    text = 'Time-Zone = "asia/tokyo"\nWorkers =\xa03\nseed = 5\n[Puzzles]\n"Min Chain" = 2\n'
    text += '[[tournaments]]\nname = "x \U0001f468\u200d\U0001f527"\n'
    text += 'Bots = ["greedy"]\n"Goal Lock" = "Landing"\nschedule = "Self-Play"\n'
    settings = load_settings(saved(text), workers=1, ray=None)
    assert (settings.timezone, settings.workers, settings.ray, settings.seed) == (
        "Asia/Tokyo",
        1,
        "local",
        "5",
    )
    (tournament,) = settings.tournaments
    assert (settings.puzzles.min_chain, tournament.schedule) == (2, "self_play")
    assert make_game(tournament.game, tournament.rules).rules.goal_lock == "landing"
    assert "seed" not in settings.model_dump()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wokers = 2", "did you mean 'workers'"),
        ("colour = 2", "unknown key 'colour'"),
        ("workers = 0", "workers: should be greater"),
        ('timezone = "Europe/Berlim"', "did you mean 'Europe/Berlin'"),
        ('timezone = "../../etc/passwd"', "unknown time zone"),
        ("[nightly]\ndais = 3", "nightly: .*did you mean 'days'"),
        ("[puzzles]\nmin_chain = 99", "puzzles: min_chain"),
        ('[[tournaments]]\nname = "x"\nbots = ["greedy"]\nclanz = 3', "did you mean 'clans'"),
        ('[[tournaments]]\nname = "x"\nbots = ["greedy"]\nopening = 3', "did you mean 'openings'"),
        ('[[tournaments]]\nname = "x"\nbots = ["greedy"]\nclans = 5', "cannot sit evenly"),
        ("data = ", "not TOML.*"),
        ((ROOT / "tests/cases/files/single-brackets.toml").read_text(), r"write \[\[tournaments\]\]"),
        ('[tournaments]\nname = "x"\n[tournaments]\nname = "y"', r"write \[\[tournaments\]\]"),
        ("[[nightly]]\ndays = 3", r"write \[nightly\], in single brackets"),
        ('[[tournaments]]\nname = "x"\nbots = "greedy"', "bots: should be a list in square brackets"),
        ("data = “frogs”", "straight quotes"),
        ('data = "C:\\Users"', "single quotes"),
        ("timezone = Europe/Berlin\n", "put text in quotes"),
        ("a = " + "[" * 50_000, "nested too deeply|not TOML"),
        ("#" * 2**21, "limit of 1 MB"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_settings(saved, text, cause):
    with pytest.raises(BadInput, match=f"file: .*({cause})"):
        load_settings(saved(text))


def test_the_examples_load_and_the_first_shows_the_defaults():
    examples = {file.name: load_settings(file) for file in (ROOT / "configs").glob("*.toml")}
    assert len(examples) > 1
    assert examples["nightly.toml"].model_dump() == Settings().model_dump()


@pytest.mark.parametrize("text", ["2027-03-01", "1.3.2027", "01.03.2027", " 1. 3. 2027", "2027/3/1"])
def test_dates(text):
    assert parse_date(text) == date(2027, 3, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/03/2027", "ambiguous: write 2027-01-03 or 2027-03-01"),
        ("1.3.27", "cannot read"),
        ("2027-02-29", "no date"),
        ("9999-12-31", "years"),
        ("+999999", "years"),
        ("-999999", "years"),
        ("7", "cannot read"),
    ],
)
def test_bad_dates(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_date(text)


@pytest.mark.parametrize(
    ("utc", "berlin"),
    [
        ("2027-01-14T23:30", "2027-01-15"),
        ("2027-03-27T23:30", "2027-03-28"),  # 00:30 before the clocks go forward
        ("2027-03-28T22:30", "2027-03-29"),
        ("2027-10-30T22:30", "2027-10-31"),  # 00:30 before they go back
        ("2027-10-31T22:30", "2027-10-31"),
        ("2027-10-31T23:30", "2027-11-01"),
    ],
)
def test_the_date_is_the_set_zones(utc, berlin):
    assert str(today(Settings().timezone, datetime.fromisoformat(utc).replace(tzinfo=UTC))) == berlin


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_short_texts_full_of_signs_are_not_garbled(saved, encoding):
    for text in (
        "bot,place\nÅsa,1\n€uro,2\n",
        "# ×\n+--+--+\n|1.|..|\n",
        "1·3·\n····\n2··1\n····\n",
        "46–47",
        'data = "ÉÈ"',
    ):
        assert read_text(saved(text, encoding)) == text


def test_sizes_are_read_in_decimal_and_binary_units():
    sizes = [validate(Size, text) for text in ("4GB", "300 mb", "1.5GiB", "512M", "2Gi", " 1k ")]
    assert sizes == [4 * 10**9, 300 * 10**6, 3 * 2**29, 512 * 10**6, 2**31, 1000]


@pytest.mark.parametrize("text", ["", "4", "0GB", "-1GB", "lots", "1e3MB", "4 GBs", "1,5GB", "4GB 2MB"])
def test_other_sizes_are_refused(text):
    with pytest.raises(BadInput, match=r"write it like 4GB|greater than 0"):
        validate(Size, text)


@pytest.mark.parametrize(
    ("text", "ahead"), {"today": 0, " Tomorrow": 1, "yesterday": -1, "+30": 30, "-7": -7}.items()
)
def test_dates_from_today_follow_the_set_zone(monkeypatch, text, ahead):
    monkeypatch.setattr(dates, "today", partial(today, now=datetime(2027, 3, 1, 20, tzinfo=UTC)))
    days = [Settings(timezone=zone).day(text) - timedelta(ahead) for zone in ("Asia/Tokyo", "Europe/Berlin")]
    assert days == [date(2027, 3, 2), date(2027, 3, 1)]
