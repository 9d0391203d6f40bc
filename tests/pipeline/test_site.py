import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from math import dist
from xml.etree import ElementTree

import jsonschema
import pytest

from pipeline import site
from pipeline.inputs.dates import TIMEZONE, today
from tests.helpers import oracle
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE, SEED, SOLUTION, THERE_AND_BACK, stock, text

TODAY = today(TIMEZONE)
DAYS = [TODAY + timedelta(days=n) for n in (-400, -1, 0, 2)]
PAR, LONGER = text(SOLUTION), text(THERE_AND_BACK + SOLUTION)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return stock(tmp_path_factory.mktemp("data"), DAYS)


def test_check_by_id_needs_no_store(speedfrog, tmp_path):
    [verdict] = speedfrog("puzzle", "check", CHALLENGE.id, *PAR.split(), "--json").rows
    assert [verdict[key] for key in ("solved", "moves", "par", "beat_computer", "error")] == [
        True,
        15,
        15,
        True,
        None,
    ]
    assert "a sleeper" in speedfrog("puzzle", "check", CHALLENGE.id, "-", input="26-15", code=1).stdout
    assert "move 2" in speedfrog("puzzle", "check", CHALLENGE.id, "46-47", "e4", code=2).stderr
    assert not list(tmp_path.iterdir())


def test_show_draws_the_pond_and_keeps_the_solution_until_asked(speedfrog, data, tmp_path):
    plain = speedfrog("puzzle", "show", TODAY, "--data", data).stdout
    assert plain.count("zZz") == 12 + 1 and "[117]" in plain and "88-90" not in plain
    solved = speedfrog("puzzle", "show", TODAY, "--data", data, "--solution", "--svg", "pond.svg").stdout
    assert "4. 88-90-112-92-94-71-53-30 (7 hops)" in solved
    frogs = [
        int(use.get("data-pad"))
        for use in ElementTree.parse(tmp_path / "pond.svg").iterfind(".//*[@data-pad]")
    ]
    assert frogs[:6] == list(CHALLENGE.puzzle.frogs) and set(frogs[-6:]) <= oracle.POINTS[0]


def test_the_days_list_from_a_file(speedfrog, tmp_path):
    rows = [("Zoe", LONGER), ("=cmd()", LONGER), ("Zoe ", PAR), ("[b]Al", PAR), ("Zoe", LONGER)]
    rows += [("Cheat", "26-15"), ("Slow", "46-47"), ("", PAR), ("Odd", "x" * 200_000), ("Doe", "Jo", PAR)]
    rows += [("Nul", "46\0-47")]
    with (tmp_path / "attempts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("player", "moves"), *rows])
    done = speedfrog("puzzle", "ranking", CHALLENGE.id, "attempts.csv", "--json", "--csv", "list.csv")
    listed = [(row["rank"], row["player"], row["moves"]) for row in done.rows]
    assert listed == [(1, "[b]Al", 15), (1, "Zoe", 15), (3, "=cmd()", 17)]
    reasons = [
        "a sleeper",
        "6 frogs are still outside",
        "no name",
        "cannot read",
        "more cells",
        "cannot read",
    ]
    for line, (said, reason) in enumerate(zip(done.stderr.splitlines()[-6:], reasons, strict=True), start=7):
        assert said.startswith(f"line {line}, ") and reason in said
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[::3] == [["rank", "player", "moves"], ["3", "'=cmd()", "17"]]
    assert "[b]Al" in speedfrog("puzzle", "ranking", CHALLENGE.id, "attempts.csv").stdout
    speedfrog("puzzle", "ranking", CHALLENGE.id, "attempts.csv", "--csv", "attempts.csv", code=2)


def test_the_list_does_not_depend_on_the_order_or_fail_on_rubbish():
    attempts = [("b", PAR), ("Zoe\u0308", LONGER), ("Zoë", SOLUTION), ("a", PAR), (None, PAR), ("c", 7)]
    entries, rejected = site.ranking(CHALLENGE.id, attempts)
    assert [entry[:2] for entry in entries] == [(1, "a"), (1, "b"), (1, "Zoë")]
    assert [row.row for row in rejected] == [5, 6]
    assert site.ranking(CHALLENGE.id, attempts[::-1]).entries == entries


def exported(folder):
    return {file.stem: json.loads(file.read_text()) for file in folder.iterdir()}


def test_export_gives_nothing_away(speedfrog, data, tmp_path):
    speedfrog("puzzle", "export", "--out", "site", "--data", data)
    files = exported(tmp_path / "site")
    schema, board = files.pop("schema"), files.pop("board")
    assert files.pop("index")["days"] == sorted(files) == [str(day) for day in DAYS[:3]]
    assert not any(word in json.dumps(files) for word in ("seed", str(SEED), "solution"))
    jsonschema.validate(board, {"$defs": schema["$defs"], "$ref": "#/$defs/board"})
    for day in files.values():
        jsonschema.validate(day, schema)
        assert (day["id"], day["par"], len(day["sudokus"])) == (CHALLENGE.id, 15, 6)
    assert not jsonschema.Draft202012Validator(schema).is_valid(files[str(TODAY)] | {"frogs": [121]})


def test_export_gives_solutions_and_later_days_when_asked(data, tmp_path, caplog):
    assert site.export(data, tmp_path, DAYS[-1], solutions=True) == DAYS
    files = exported(tmp_path)
    jsonschema.validate(last := files[str(DAYS[-1])], files["schema"])
    assert site.check(last["id"], last["solution"]).reached_par
    assert all("0" not in sudoku["solution"] for sudoku in last["sudokus"]) and "seed" not in json.dumps(last)
    board = (tmp_path / "board.json").stat().st_ino
    site.export(data, tmp_path)
    assert "solution" not in exported(tmp_path)[str(TODAY)] and f"{DAYS[-1]}.json" in caplog.text
    assert (tmp_path / "board.json").stat().st_ino == board


def test_export_keeps_out_of_the_tables(data):
    with pytest.raises(site.BadInput, match="another folder"):
        site.export(data, data / "puzzles")


def test_the_boards_geometry_is_the_oracles():
    pads = site.board()["pads"]
    for pad, rays in zip(pads, oracle.RAYS, strict=True):
        near = set(pad["neighbours"]) - {None}
        assert near == {other for other, _ in rays} - {None}
        assert near == {
            other["pad"] for other in pads if 0 < dist((pad["x"], pad["y"]), (other["x"], other["y"])) < 1.001
        }


def test_a_coming_day_is_kept_back(data):
    assert site.day(data)["date"] == str(TODAY)
    with pytest.raises(site.BadInput, match="has not come yet"):
        site.day(data, DAYS[-1])
    assert site.day(data, str(DAYS[-1]), future=True)["id"] == CHALLENGE.id
    with pytest.raises(site.BadInput, match="no puzzle"):
        site.day(data, TODAY - timedelta(days=5))


def test_the_api_imports_neither_ray_nor_pandas(data, tmp_path):
    program = f"""
import sys
from pipeline import site
day = site.day({str(data)!r}, solutions=True)
assert site.ranking(day["id"], [("a", day["solution"]), ("b", "46-120")]).entries and site.moves(day["id"])
assert site.export({str(data)!r}, {str(tmp_path)!r})
print([name for name in ("ray", "pandas") if name in sys.modules])"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "[]\n"


def test_threads_get_the_same_answers(data, tmp_path):
    def request(n):
        attempt = [*SOLUTION[: n % 16], (46, 120)][:15]
        days = site.export(data, tmp_path, solutions=bool(n % 2)) if n < 8 else None
        return site.check(CHALLENGE.id, attempt), site.moves(CHALLENGE.id, SOLUTION[: n % 16]), days

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(request, range(400))) == list(map(request, range(400)))


def test_dates_from_today(speedfrog, data):
    assert site.day(data, "-1")["date"] == site.day(data, "yesterday")["date"] == str(DAYS[1])
    with pytest.raises(site.BadInput, match="has not come yet"):
        site.day(data, "+2")
    assert str(DAYS[0]) in speedfrog("puzzle", "show", "--solution", "-400", "--data", data).stdout
    assert (
        len(speedfrog("puzzle", "export", "--until", "-1", "--out", "-1", "--data", data, "--json").rows) == 2
    )
    assert speedfrog("puzzle", "check", "-1", PAR, "--data", data, "--json").rows[0]["solved"]


@pytest.mark.parametrize("name", ["\u200b", "\u200d", "Al\u202e", "\x1b[31mAl"])
def test_a_players_name_must_be_printable(name):
    entries, (rejected,) = site.ranking(CHALLENGE.id, [(name, PAR), ("\U0001f468\u200d\U0001f527", PAR)])
    assert len(entries) == 1 and "printable characters" in rejected.reason


@pytest.mark.parametrize(
    "command",
    [
        ["puzzle", "show", CHALLENGE.id, "--svg"],
        ["puzzle", "ranking", CHALLENGE.id, "-", "--csv"],
        ["sudoku", "generate", "--seed", "1", "--sheet"],
    ],
    ids=lambda command: command[-1],
)
def test_a_written_file_replaces_only_one_of_its_kind(speedfrog, tmp_path, command):
    (tmp_path / "notes.txt").write_text("Feed the frogs.")
    assert "not overwritten" in speedfrog(*command, "notes.txt", code=2).stderr
    assert (tmp_path / "notes.txt").read_text() == "Feed the frogs."
    (tmp_path / "out").touch()
    for _ in range(2):
        speedfrog(*command, "out", input=f"player,moves\nAl,{PAR}")
        assert (tmp_path / "out").stat().st_size
    printed = speedfrog(*command, "-", input=f"player,moves\nAl,{PAR}").stdout
    assert printed == (tmp_path / "out").read_text() and not (tmp_path / "-").exists()
