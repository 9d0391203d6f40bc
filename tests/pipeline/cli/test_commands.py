import json
import re

import pytest

from engine import __version__
from tests.helpers.known import cases
from tests.helpers.tables import table

OFF = ("--ray", "off")


def imported(done):
    return set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))


def test_help_loads_nothing_heavy(speedfrog):
    done = speedfrog("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "typer" in imported(done)
    assert not imported(done) & {"numpy", "numba", "pyarrow", "pandas", "pydantic", "scipy", "ray"}
    assert speedfrog("--version").stdout == f"speedfrog {__version__}\n"


def test_shell_completion(speedfrog):
    env = {"_SPEEDFROG_COMPLETE": "complete_bash", "COMP_WORDS": "speedfrog puzzle ge", "COMP_CWORD": "2"}
    assert speedfrog(env=env).stdout.split() == ["generate"]


def test_moves_answers_in_order_without_ray(speedfrog):
    known = cases("moves.jsonl")
    done = speedfrog("moves", "-", "--json", input=json.dumps(known), env={"PYTHONPROFILEIMPORTTIME": "1"})
    ends = [[[move[0], move[-1]] for move in row["moves"]] for row in done.rows]
    assert ends == [sorted(move[:2] for move in case["strict"]) for case in known]
    assert "ray" not in imported(done)


def test_perft(speedfrog):
    (row,) = speedfrog("perft", "--clans", 4, "--depth", 3, "--split", "--json").rows
    assert row["leaves"] == sum(row["split"].values()) == 2786


def test_ratings_of_a_results_file(speedfrog):
    case = cases("ratings.json")["ratings"][2]
    games = [game["places"] for game in case["games"] for _ in range(game["count"])]
    text = "match,bot,place\n" + "".join(
        f"{n},{b},{p}\n" for n, game in enumerate(games) for b, p in game.items()
    )
    command = ["ratings", "--results", "-", "--anchor", case["anchor"], "--prior", 0, "--json"]
    assert {row["bot"]: row["elo"] for row in speedfrog(*command, input=text).rows} == pytest.approx(
        case["elo"], abs=0.5
    )


def test_groups_that_never_met_are_named_and_names_stay_text(speedfrog):
    done = speedfrog("ratings", "--results", "-", input="match,bot,place\n1,[/b],1\n1,a,2\n2,c,1\n2,d,2\n")
    assert "not comparable" in done.stderr and "c, d" in done.stderr and "[/b]" in done.stdout


def test_a_tournament_shows_its_bots_as_typed_and_on_a_scale_that_they_share(speedfrog):
    speedfrog("tournament", "--name", "a", "--bot", "greedy", "--bot", "random", "--openings", 1, *OFF)
    speedfrog("tournament", "--name", "b", "--bot", "easy", "--nodes", 9, "--openings", 1, *OFF)
    bots = ["--bot", "easy:nodes=9", "--bot", "easy:nodes=30"]
    rows = speedfrog("tournament", "--name", "c", *bots, "--openings", 40, *OFF, "--json").rows
    assert {row["bot"] for row in rows} == set(bots[1::2])
    assert all(row["elo_high"] - row["elo_low"] < 400 for row in rows)


def test_compare_judges_counts_and_ends_at_its_cap(speedfrog):
    case = cases("ratings.json")["sequential"][2]
    bounds = ["--elo0", case["elo0"], "--elo1", case["elo1"], "--model", case["model"], "--json"]
    (row,) = speedfrog("compare", "--counts", ",".join(map(str, case["counts"])), *bounds, code=1).rows
    assert (row["verdict"], row["llr"]) == ("H0", pytest.approx(case["llr"], abs=0.01))
    (row,) = speedfrog("compare", "greedy", "greedy", "--clans", 3, "--max-games", 20, *OFF, "--json").rows
    assert (row["verdict"], row["pairs"]) == ("undecided", 10)


def test_flag_beats_environment_beats_file(speedfrog, tmp_path):
    (tmp_path / "s.toml").write_text(
        'data = "file"\nray = "off"\n'
        '[[tournaments]]\nname = "../t"\nbots = ["greedy"]\nGoal-Lock = "landing"\n'
    )
    command = ["tournament", "--name", "../t", "--config", "s.toml"]
    assert speedfrog(*command, "--clans", 3, "--goal-lock", "strict", "--dry-run").stdout == "30 games\n"
    assert [path.name for path in tmp_path.iterdir()] == ["s.toml"]
    speedfrog(*command, "--openings", 1)
    speedfrog(*command, "--openings", 2, env={"SPEEDFROG_DATA": "environment"})
    speedfrog(*command, "--openings", 3, "--data", "flag", env={"SPEEDFROG_DATA": "environment"})
    assert [len(table(tmp_path / name, "matches")) for name in ("file", "environment", "flag")] == [2, 4, 6]
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("moves nowhere.json", "nowhere.json: cannot be read"),
        ("perft --clans 5 --depth 1", "5 clans"),
        ("tournament --name t --bot gredy", "did you mean 'greedy'"),
        ("tournament --name t --bot greedy --openings 0", "openings"),
        ("tournament --name t --bot easy --nodes 5 --movetime 5", "not both"),
        ("tournament --name t --bot greedy --ray somewhere", "HOST:PORT"),
        ("nightly --date 01/03/2027", "ambiguous"),
        ("status --data ~nobody-at-all/x", "no home folder"),
        ("nightly --workers 0", "workers"),
        ("compare --counts 1,2,3", "five whole numbers"),
        ("ratings", "no games"),
    ],
)
def test_bad_input_gets_exit_2_and_its_cause(speedfrog, tmp_path, command, cause):
    done = speedfrog(*command.split(), code=2)
    assert cause in done.stderr and done.stdout == ""
    assert not list(tmp_path.iterdir())
