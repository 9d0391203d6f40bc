import json
import re
import sys
from datetime import date

import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.game import BotSpec
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.puzzle.attempts import check
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from engine.speedfrog.rules import Rules
from pipeline.cli import app
from pipeline.cli.terminal.puzzle import PuzzleSitting
from pipeline.cli.terminal.solo import SoloSitting
from pipeline.errors import RunFailed
from pipeline.games.speedfrog.solo import start_game
from pipeline.games.stored import StoredGame
from pipeline.jobs.audit import audit
from pipeline.settings import MatchSettings, Settings
from pipeline.store.games import find_game
from pipeline.store.solos import add_solo
from pipeline.store.store import Store
from tests.helpers import oracle
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, stock, text

MEDIUM = make_bot(BotSpec("medium"))
CHEAT = f"<i>=ccp:{sys.executable} {ROOT}/tests/pipeline/ccp/misbehaving.py cheats"


def run(*args, input=""):
    """In this process, which is much quicker."""
    return CliRunner().invoke(app, list(map(str, args)), input=input, catch_exceptions=False)


def rehearsed(seed="1", bots=("greedy",), **rules):
    """The moves that medium makes in the player's seat, and the finished game."""
    lines = []
    with start_game("you", None, bots, MatchSettings(rules=rules), seed) as table:
        while not (match := table.solo.match).over:
            lines.append(text([move := choose(MEDIUM, match.position, round=match.round)]))
            table.solo.play(move)
    return lines, table.row(date(2027, 3, 1))


def test_a_win_with_two_undos_costs_twenty_points_and_stays_off_the_list(speedfrog, tmp_path):
    lines, _ = rehearsed()
    script = ["undo", "pass", "0-1", "what", *lines[:5], "undo", "UNDO", *lines[3:]]
    store = Store(tmp_path / "data")
    with store.writing("nightly"):
        done = speedfrog("play", "--bot", "greedy", "--seed", 1, input="\n".join(script))
    assert done.stdout.count("No: ") == 4 and "\x1b" not in done.stdout

    [game] = pd.read_parquet(store.folder / "solos").to_dict("records")
    judged = oracle.Game(Rules(), game["starter"])
    for move in game["moves"]:
        assert (move[0], move[-1]) in judged.moves()
        judged.play(list(move))
    assert (judged.end_reason, judged.place(1), judged.points(1)) == ("finished", 1, 150)
    assert (game["undos"], game["points"], game["own_moves"]) == (2, 130, len(lines))
    assert re.search(r"1 +B +you +130 ", done.stdout) and "(finished)" in done.stdout
    assert "No win qualifies" in run("play", "--best", "--data", store.folder).stdout

    run(
        "play",
        "--bot",
        "greedy",
        "--seed",
        1,
        "--name",
        "[red]Al",
        "--data",
        store.folder,
        input="\n".join(lines),
    )
    [win] = speedfrog("play", "--best", "--json").rows
    assert (win["rank"], win["player"], win["moves"]) == (1, "[red]Al", len(lines))
    assert re.search(r"1 +B +\[red\]Al +150 ", run("replay", win["match_id"], "--data", store.folder).stdout)
    assert (audit(store).problems, audit(store).checked["solos"]) == ([], 2)
    assert not list(store.folder.glob("matches/*"))


def test_the_lists_have_a_row_a_player_and_the_fastest_leaves_out_losses_and_forfeits(tmp_path):
    _, game = rehearsed()
    for player, moves, place in [("Al", 50, 1), ("Bo", 45, 1), ("Cy", 40, 1), ("Bo", 40, 1), ("Al", 30, 2)]:
        add_solo(Store(tmp_path), game | {"player": player, "own_moves": moves, "place": place})
    add_solo(Store(tmp_path), rehearsed(bots=[CHEAT])[1])
    wins = map(json.loads, run("play", "--best", "--json", "--data", tmp_path).stdout.splitlines())
    assert [(win["rank"], win["player"], win["moves"]) for win in wins] == [
        (1, "Cy", 40),
        (1, "Bo", 40),
        (3, "Al", 50),
    ]
    points = run(
        "play", "--leaderboard", "--against", "greedy", "--since", "1.3.2027", "--data", tmp_path
    ).stdout
    assert re.search(r"1 +Bo +300 +2 +2 +150\n +1 +Al +300 +2 +1 +150\n +3 +Cy +150 ", points)
    assert "illegal move on turn" in run("replay", "solo.20270301.6", "--data", tmp_path).stdout


def test_a_resigned_game_is_stored_and_replays(tmp_path):
    done = run("play", "--blocking", "filled", "--data", tmp_path, input="help\n111-102\nresign")
    [game] = pd.read_parquet(tmp_path / "solos").to_dict("records")
    assert (done.exit_code, game["place"], game["end_reason"]) == (0, 2, "resigned")
    assert "give up" in done.stdout and game["pool"].endswith("blocking=filled")
    assert "resigned on turn" in run("replay", game["match_id"], "--data", tmp_path).stdout
    assert audit(Store(tmp_path)).problems == []


def test_a_decided_game_is_played_out_on_request_and_counts_its_hints(tmp_path):
    lines, _ = rehearsed(frogs=6)
    script = "\n".join(["finish", *lines[:-3], "finish"])
    done = run("play", "--bot", "greedy", "--frogs", 6, "--seed", 1, "--data", tmp_path, input=script)
    assert done.stdout.index("not decided yet") < done.stdout.index("Type finish")
    [game] = pd.read_parquet(tmp_path / "solos").to_dict("records")
    assert game["place"] == 1 and game["hints"] == game["own_moves"] - len(lines[:-3]) > 0


def test_audit_finds_a_solo_game_that_was_tampered_with(tmp_path):
    _, game = rehearsed()
    for changes in ({}, {"undos": 1}, {"moves": game["moves"][1:]}):
        add_solo(Store(tmp_path), game | changes)
    first, second = audit(Store(tmp_path)).problems
    assert "2027-03-01, 2: the player's place, points" in first and "2027-03-01, 3: turn 1" in second


def test_a_game_that_cannot_be_stored_is_refused_before_it_begins_or_else_printed(tmp_path, monkeypatch):
    lines, _ = rehearsed()

    def full(*_):
        raise RunFailed("no space left")

    options = ["play", "--bot", "greedy", "--seed", 1, "--data", tmp_path]
    monkeypatch.setattr("pipeline.store.volumes.write_rows", full)
    with pytest.raises(RunFailed, match=f"150 points, but the game is not stored. Its moves: .*{lines[-1]}"):
        run(*options, input="\n".join(lines))
    (tmp_path / f"solos/{Settings().day().year}.parquet").write_text("junk")
    with pytest.raises(RunFailed, match="damaged"):
        run(*options)


@pytest.mark.parametrize(("clans", "seat"), [(2, 0), (2, 1), (3, 0), (3, 1), (4, 1), (6, 5)])
def test_the_players_home_is_at_the_bottom(tmp_path, clans, seat):
    done = run("play", "--clans", clans, "--seat", seat, "--bot", "greedy", "--data", tmp_path)
    rows = [line[:53] for line in done.stdout.splitlines()[1:18]]
    home = [int(pad) for row in rows[-4:] for pad in re.findall(r"\d+", row)]
    assert set(home) == oracle.POINTS[oracle.SEATS[clans][seat]]
    assert done.exit_code == 1 and not list((tmp_path / "solos").iterdir())


def test_the_reachable_pads_and_their_hops_are_listed():
    listed = run("play", CHALLENGE.id).stdout.split("120\n")[1].split("Type a move")[0]
    found = {
        (int(origin), int(to)): int(hops or 0)
        for origin, pads in re.findall(r"\[(\d+)\]([^[]*)", listed)
        for to, hops in re.findall(r"(\d+)(?:\((\d+)\))?", pads)
    }
    assert found == oracle.moves(CHALLENGE.puzzle.frogs, CHALLENGE.puzzle.sleepers, oracle.POINTS[0])


def test_the_warning_comes_from_round_140():
    warned = []
    with start_game("you", 1, ["random"], MatchSettings(), "1") as table:
        while not table.solo.match.over:
            if (round := table.solo.match.round) > 137 and "Warning" in SoloSitting(table).picture({}).plain:
                warned.append(round)
            table.solo.play(table.solo.match.position.moves()[-1])
    assert warned == list(range(140, 161)) and table.solo.match.outcome.end_reason == "round_limit"


def test_a_puzzle_has_hints_and_free_undos(tmp_path):
    stock(tmp_path, [date(2027, 3, 1)])
    script = ["88", "117 119", "undo", "hint", *text(SOLUTION).split()]
    done = run("play", "2027-03-01", "--data", tmp_path, input="\n".join(script))
    assert "<90>" in done.stdout and "You need 15 moves from here" in done.stdout
    assert (
        done.exit_code == 0
        and "Solved in 15 moves, which beats the computer's 17. That is par." in done.stdout
    )


def test_replay_knows_whose_turn_it_is_after_a_clan_has_finished():
    _, game = rehearsed(clans=6, frogs=6)
    judged = oracle.Game(Rules(6, 6), game["starter"])
    for turn in StoredGame(game, game["seats"]).replay().turns:
        assert (turn.round, turn.seat) == (judged.rounds, judged.to_move)
        judged.play(turn.move)
    assert len(judged.finished) > 1


def test_replay_steps_through_a_contest(tmp_path):
    options = ["--game", "sudoku", "--bot", "random", "--bot", "easy", "--openings", 1, "--ray", "off"]
    run("tournament", "--name", "t", *options, "--data", tmp_path)
    game, _ = find_game(Store(tmp_path), "t-0")
    shown = run("replay", "t-0", "--step", "--data", tmp_path, input="\n\nb\n?\ne\n\n").stdout
    last = len(game["moves"])
    assert re.findall(r"\[(\d+)/", shown) == ["0", "1", "2", "1", "1", str(last)]
    assert "." not in shown.split("End after")[0].split("> e")[1] and "(solved)" in shown
    assert "t-1" in run("replay", "--data", tmp_path).stdout


def test_the_solver_gives_hints_and_solutions_for_an_id():
    small = Challenge(Puzzle([17, 56], [0, 16, 22, 26, 27, 28, 38, 41, 74, 78], "tip"), 6, 7)
    sitting = PuzzleSitting("", small)
    while not sitting.over:
        sitting.play(sitting.hint())
    assert len(sitting.played) == 6
    shown = json.loads(run("puzzle", "show", small.id, "--solution", "--json").stdout)
    assert check(small, shown["solution"]).reached_par


def test_under_json_only_the_result_is_on_standard_output(tmp_path):
    lines, game = rehearsed(frogs=6)
    options = ["--frogs", 6, "--bot", "greedy", "--seed", 1, "--data", tmp_path, "--json"]
    result = json.loads(run("play", *options, input="\n".join(["hint", *lines])).stdout)
    assert (result["points"], result["hints"]) == (game["points"], 1)
