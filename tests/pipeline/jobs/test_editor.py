"""The editor and the tracks, on puzzles of three frogs, which take a moment to make."""

import json
import shutil

import jsonschema
import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.errors import BadInput
from engine.speedfrog.puzzle.generate.recipe import EASY
from pipeline import site
from pipeline.cli import app
from pipeline.config import load_settings
from pipeline.jobs import nightly
from pipeline.report.pages import Report
from tests.helpers.command import ROOT
from tests.helpers.known import cases
from tests.helpers.tables import table

SMALL = """
frogs = 3
skill = 0.5
par = [[4, 9], [4, 9], [4, 9], [4, 9], [4, 9], [4, 9], [4, 9]]
difficulty = [[0, 9], [0, 9], [0, 9], [0, 9], [0, 9], [0, 9], [0, 9]]
min_jumped_percent = 0
max_candidates = 60
"""
SETTINGS = f"""
ray = "off"
tournaments = []
bank.count = 0
nightly = {{ days = 2, low_days = 1 }}
[puzzles]{SMALL}[tracks.kids]{SMALL}"""
DAY, NEXT = "2099-01-05", "2099-01-06"
BY_HAND = {"frogs": [39, 52, 60], "sleepers": [16, 27, 29, 49]}


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def run(tmp_path, data, monkeypatch):
    """A command's JSON lines. It must end well."""
    (config := tmp_path / "settings.toml").write_text(SETTINGS)
    monkeypatch.setattr(nightly, "write_report", lambda *_: Report(tmp_path, []))

    def run(*arguments, input=None):
        line = [*map(str, arguments), "--data", str(data), "--config", str(config), "--json"]
        done = CliRunner().invoke(app, line, input and json.dumps(input), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.mark.parametrize("track", [(), pytest.param(("--track", "kids"), marks=pytest.mark.drill)])
def test_edits_are_recorded_and_outlive_a_night_a_loss_and_an_older_backup(run, data, tmp_path, track):
    def days(*track):
        return run("puzzle", "generate", "--from", DAY, "--days", 2, *track)

    run("nightly", "--date", DAY)
    other = () if track else ("--track", "kids")
    first, untouched, folder = days(*track), days(*other), data / ("tracks" if track else "puzzles")
    shutil.copytree(folder, tmp_path / "backup")
    [once], [twice] = (
        run("puzzle", "veto", DAY, "--reason", why, "--ray", "off", *track) for why in ("dull", "ugly")
    )
    [by_hand] = run("puzzle", "set", NEXT, "-", "--title", "Für <Ada>", *track, input=BY_HAND)
    assert len({first[0]["id"], once["id"], twice["id"]}) == 3 and twice["family"] == first[0]["family"]
    assert (by_hand["frogs"], by_hand["title"], by_hand["generator"]) == (BY_HAND["frogs"], "Für <Ada>", None)
    assert by_hand["computer_moves"] > by_hand["par"]
    edits = table(data, "edits")
    assert list(edits.id) == [first[0]["id"], once["id"], first[1]["id"]]
    assert list(edits.kind + ":" + edits.reason.fillna("")) == ["veto:dull", "veto:ugly", "set:"]

    for mishap in (
        lambda: None,
        lambda: shutil.rmtree(folder),
        lambda: shutil.copytree(tmp_path / "backup", folder, dirs_exist_ok=True),
    ):
        mishap()
        run("nightly", "--date", DAY)
        assert days(*track) == [twice, by_hand] and days(*other) == untouched
    assert run("audit", "--prove")[0]["checked"]["edits"] == 3


def test_a_span_of_days_is_replaced_as_far_as_it_is_stored(run, data, caplog):
    before = run("puzzle", "generate", "--from", DAY, "--days", 3)
    new = run("puzzle", "veto", NEXT, "--days", 3, "--reason", "new settings")
    assert "Only 2 of these 3 days" in caplog.text
    assert run("puzzle", "generate", "--from", DAY, "--days", 3) == [before[0], *new]
    assert len({row["id"] for row in before + new}) == 5
    assert list(table(data, "edits").id) == [row["id"] for row in before[1:]]


def test_a_span_leaves_the_days_that_were_set_by_hand(run, caplog):
    [by_hand] = run("puzzle", "set", DAY, "-", input=BY_HAND)
    with pytest.raises(BadInput, match="set by hand"):
        run("puzzle", "veto", DAY, "--days", 2)
    run("puzzle", "generate", "--from", NEXT)
    [new] = run("puzzle", "veto", DAY, "--days", 2)
    assert run("puzzle", "generate", "--from", DAY, "--days", 2) == [by_hand, new]
    assert f"set by hand stay as they are: {DAY}" in caplog.text
    assert run("puzzle", "veto", DAY)[0]["id"] != by_hand["id"]


def test_an_edit_renews_the_export_and_publishes_no_coming_day(run, tmp_path):
    def exported():
        return {file.stem: json.loads(file.read_text())["id"] for file in out.glob("2*.json")}

    out, past = tmp_path / "public", "2020-01-01"
    (tmp_path / "settings.toml").write_text(f"export.out = '{out}'{SETTINGS}")
    run("puzzle", "set", past, "-", "--force", input=BY_HAND)
    run("puzzle", "generate", "--from", DAY, "--days", 2)
    assert not out.exists()
    run("puzzle", "export", "--out", out)
    [vetoed] = run("puzzle", "veto", past, "--force")
    run("puzzle", "veto", DAY)
    assert exported() == {past: vetoed["id"]}
    run("puzzle", "export", "--out", out, "--until", DAY)
    [by_hand] = run("puzzle", "set", DAY, "-", input=BY_HAND)
    assert exported() == {past: vetoed["id"], DAY: by_hand["id"]}
    assert "solution" not in json.loads((out / f"{DAY}.json").read_text())


def test_an_exported_day_keeps_its_title_when_it_is_set(run, data):
    run("puzzle", "set", DAY, "-", "--title", "Home", input=BY_HAND)
    exported = site.day(data, DAY, future=True)
    for options, title in (((), "Home"), (("--title", "Away"), "Away"), (("--title", ""), None)):
        assert run("puzzle", "set", NEXT, "-", *options, input=exported)[0]["title"] == title


def test_audit_checks_the_puzzle_that_an_edit_would_put_back(run, data):
    run("puzzle", "set", DAY, "-", input=BY_HAND)
    edits = pd.read_parquet(file := data / "edits/2099.parquet")
    edits.replacement[0]["par"] -= 1
    edits.to_parquet(file)
    with pytest.raises(AssertionError, match="the replacement: its id describes another puzzle"):
        run("audit")


def test_a_store_whose_first_puzzle_is_set_by_hand_goes_on(run):
    [by_hand] = run("puzzle", "set", DAY, "-", input=BY_HAND)
    assert run("puzzle", "generate", "--from", DAY, "--days", 2)[0] == by_hand


def test_a_refused_edit_changes_nothing(run, data, tmp_path):
    run("puzzle", "set", DAY, "-", input=BY_HAND)
    run("puzzle", "set", "2020-01-01", "-", "--force", input=BY_HAND)
    before = {file: file.read_bytes() for file in data.rglob("*.parquet")}
    locks_differ = next(case for case in cases("puzzles-edge.jsonl") if "the locks differ" in case["note"])
    for arguments, given, cause in (
        (("set", DAY, "-"), {"frogs": [120], "sleepers": [115, 117, 118, 119]}, "unsolvable"),
        (("set", DAY, "-"), {"frogs": [59, 60], "sleepers": [*range(9)]}, "unsolvable"),
        (("set", DAY, "-"), {"frogs": [1, 2]}, "solved already"),
        (("set", DAY, "-"), locks_differ, "must hold under both"),
        (("set", DAY, "-"), [BY_HAND, BY_HAND], "holds 2 puzzles"),
        (("set", DAY, "-", "--title", "a\x1b[2J"), BY_HAND, "printable"),
        (("set", DAY, "-", "--track", "kid"), BY_HAND, "did you mean 'kids'"),
        (("set", "2020-01-01", "-"), BY_HAND, "--force"),
        (("veto", "2020-01-01"), None, "--force"),
        (("veto", NEXT), None, "there is no puzzle for"),
    ):
        with pytest.raises(BadInput, match=cause):
            run("puzzle", *arguments, input=given)
    (tmp_path / "settings.toml").write_text("[puzzles]\nmax_states = 10")
    with pytest.raises(BadInput, match="cannot be proven within max_states = 10: it is at least"):
        run("puzzle", "set", DAY, "-", input=locks_differ)
    assert {file: file.read_bytes() for file in data.rglob("*.parquet")} == before


def test_a_stored_day_grades_as_it_was_stored(run):
    [row] = run("puzzle", "generate", "--from", DAY)
    [graded] = run("puzzle", "grade", row["id"])
    assert list(graded) == ["id", "par", "computer_moves", "difficulty", "win_rate", "themes"]
    assert graded.items() <= row.items()
    from_file = run("puzzle", "grade", "-", input=[row, {"frogs": [0]}])
    assert [(one["par"], one["difficulty"]) for one in from_file] == [(row["par"], row["difficulty"]), (0, 0)]


def test_a_track_is_a_puzzle_of_its_own_for_every_reader(run, data, tmp_path):
    run("nightly", "--date", DAY)
    [main], [kids] = (run("puzzle", "generate", "--from", DAY, *track) for track in ((), ("--track", "kids")))
    assert main["id"] != kids["id"] and list(table(data, "puzzles").id)[:1] == [main["id"]]
    assert run("puzzle", "show", DAY, "--track", "kids")[0]["id"] == kids["id"]
    moves = ["-".join(map(str, move)) for move in kids["solution"]]
    assert run("puzzle", "check", DAY, *moves, "--track", "kids")[0]["reached_par"]

    run("puzzle", "export", "--out", out := tmp_path / "kids", "--until", DAY, "--track", "kids")
    exported = json.loads((out / f"{DAY}.json").read_text())
    jsonschema.validate(exported, json.loads((out / "schema.json").read_text()))
    assert exported == site.day(data, DAY, future=True, track="kids")
    assert all(exported[key] == kids[key] for key in ("id", "track", "title", "family", "win_rate", "themes"))
    assert exported["titles"]["en"] == kids["title"] != exported["titles"]["de"]
    assert site.day(data, DAY, future=True)["id"] == main["id"]
    with pytest.raises(BadInput, match="a folder of its own"):
        site.export(data, out, DAY)
    with pytest.raises(BadInput, match="track 'kid'"):
        site.day(data, DAY, future=True, track="kid")


def test_the_shipped_settings_for_children_are_the_easy_track():
    assert load_settings(ROOT / "configs/children.toml").tracks == {"easy": EASY}
    assert load_settings().recipe("easy") == EASY


@pytest.mark.parametrize("line", ["Generator = 1", "generator = 2", "computer_width = 8", "generator = 3"])
def test_the_retired_settings_get_one_notice_and_change_nothing(speedfrog, tmp_path, line):
    (tmp_path / "old.toml").write_text(f"ray = 'off'\n[puzzles]\n{line}{SMALL}[tracks.kids]\n{line}{SMALL}")
    done = speedfrog("puzzle", "generate", "--config", "old.toml", "--json")
    assert done.rows[0]["generator"] == 3
    assert done.stderr.count("have no effect") == (line != "generator = 3")
