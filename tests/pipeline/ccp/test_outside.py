import ast
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.api import Match, parse_move
from engine.api import bot as built_in
from engine.errors import BadInput
from engine.game import Budget, Fault
from engine.speedfrog.position import Position
from pipeline.ccp import clocked, protocol
from pipeline.ccp.clock import Clock
from pipeline.ccp.compliance import check_bot
from pipeline.ccp.program import Program
from pipeline.ccp.serve import serve
from pipeline.games.registry import make_game
from pipeline.inputs.bots import parse_bot
from pipeline.inputs.time_control import TimeControl
from pipeline.runtime.executor import Executor
from pipeline.settings import MatchSettings
from pipeline.tournament.plan import Plan
from pipeline.tournament.rows import to_rows
from pipeline.tournament.watch import Watch, incidents
from tests.bench.harness import baseline
from tests.helpers.command import COMMAND, ROOT
from tests.helpers.outside_bots import outside
from tests.helpers.processes import wait_for, wait_until_gone
from tests.helpers.tables import table


def plan(*bots, **settings):
    asked = MatchSettings(**settings)
    return Plan.of("t", make_game(asked.game, asked.rules), bots, asked, "").introduced()


def first_game(*bots, **settings):
    chosen = plan(*bots, **settings)
    game = next(chosen.play([0]))
    untimed = tuple(seat._replace(cpu_seconds=0.0) for seat in game.record.seats)
    assert chosen.game.replay(game.record) == game.record._replace(seats=untimed)
    seats = to_rows("t", chosen.game, [game]).seats.to_pylist()
    return game.record, {seat["bot"]: SimpleNamespace(**seat) for seat in seats}


def processes_in(file):
    found = []
    for pid in set(file.read_text().split()):
        with suppress(psutil.NoSuchProcess):
            found.append(psutil.Process(int(pid)))
    return found


@pytest.mark.parametrize(
    ("habit", "fault", "detail"),
    [
        ("exits", "crash", "exited with 3\n.*\nIt said: error out of memory\n.*\nthe table is full"),
        ("loops", "timeout", "no bestmove within 2 s of 'go nodes 20000'"),
        ("floods", "flood", "more than 4 MB"),
        ("floods_errors", "flood", "more than 4 MB"),
        ("cheats", "illegal_move", "bestmove 60-0.*no frog on pad 60"),
        ("babbles", "illegal_move", "cannot read the move 'e2e4'"),
        ("passes", "illegal_move", "bestmove 0000.*pass"),
    ],
)
def test_a_faulty_bot_takes_the_last_place(habit, fault, detail):
    record, seats = first_game(outside(habit), "random", timeout=2 if habit == "loops" else 30)
    assert record.end_reason == "forfeit"
    assert (seats[habit].place, seats[habit].fault, seats[habit].own_moves) == (2, fault, 4)
    assert (seats["random"].place, seats["random"].fault) == (1, None)
    assert re.search(detail, seats[habit].fault_detail) and seats["random"].fault_detail is None
    assert re.search(
        f"position cells [.01]{{121}} player 0 ply {seats[habit].fault_turn}", seats[habit].fault_detail
    )


def test_a_late_answer_is_a_pass_within_the_grace_and_a_fault_after_it():
    record, seats = first_game(outside("late"), "greedy", movetime=700, grace=30)
    assert seats["late"].fault is None and seats["late"].late_moves >= 1 > seats["greedy"].late_moves
    assert record.turns.unpacked()[8 + record.opening.starter] == ()
    assert first_game(outside("late"), "greedy", movetime=700, grace=0)[1]["late"].fault == "timeout"


def test_a_parked_frog_loses_at_round_160():
    record, seats = first_game(outside("parks"), "greedy")
    assert (record.end_reason, record.rounds) == ("round_limit", 160)
    assert (seats["parks"].place, seats["greedy"].place, seats["greedy"].blocked) == (2, 1, True)
    assert seats["parks"].remaining > seats["greedy"].remaining


def test_dead_bots_are_restarted_and_both_faults_are_stored(speedfrog, tmp_path):
    bots = ["--bot", outside("exits"), "--bot", outside("loops"), "--bot", "greedy", "--clans", 3]
    speedfrog("tournament", "--name", "t", *bots, "--openings", 1, "--timeout", 1.5, "--ray", "off")
    seats = table(tmp_path / "data", "seats").fillna({"fault": ""})
    assert len(seats) == 9
    outcomes = set(zip(seats.bot, seats.fault, seats.place, strict=True))
    assert outcomes == {("exits", "crash", 3), ("loops", "timeout", 3), ("greedy", "", 1)}
    speedfrog("audit")


def test_no_child_outlives_a_game(tmp_path):
    first_game(outside("parent", tmp_path / "pids"), "greedy")
    assert len((tmp_path / "pids").read_text().splitlines()) == 4
    wait_until_gone(processes_in(tmp_path / "pids"), 10)


def test_no_bot_outlives_a_killed_referee(tmp_path):
    pids = tmp_path / "pids"
    bots = ["--bot", outside("parent_loops", pids), "--bot", "greedy", "--timeout", "600"]
    with subprocess.Popen(
        [*COMMAND, "tournament", "--name", "t", *bots, "--ray", "off"], cwd=tmp_path
    ) as run:
        wait_for(lambda: pids.exists() and len(pids.read_text().splitlines()) == 4)
        started = processes_in(pids)
        run.kill()
    assert len(started) >= 3
    wait_until_gone(started, 10)


@pytest.mark.parametrize(
    ("bot", "cause"), [(outside("stillborn"), "weights.bin not found"), ("x=ccp:./nowhere", "No such file")]
)
def test_a_bot_that_cannot_start_stops_the_run_before_any_game(speedfrog, tmp_path, bot, cause):
    assert cause in speedfrog("tournament", "--name", "t", "--bot", "greedy", "--bot", bot, code=2).stderr
    assert not (tmp_path / "data").exists()


def test_the_command_never_meets_a_shell_nor_the_bot_the_seed(tmp_path, monkeypatch):
    monkeypatch.setenv("SPEEDFROG_SEED", "secret")
    plan(f"{outside('nosy', tmp_path / 'seen')} $HOME ; touch 'a b' | *")
    environment, words = ast.literal_eval((tmp_path / "seen").read_text())
    assert words == ["$HOME", ";", "touch", "a b", "|", "*"]
    assert "SPEEDFROG_SEED" not in environment
    assert environment["HOME"] == os.environ["HOME"]


def test_a_changed_program_or_budget_is_another_bot(tmp_path):
    script = shutil.copy(ROOT / "docs/examples/bot.py", tmp_path)
    bot = f"mine=ccp:{sys.executable} {script}"
    identities = [plan(bot).bots[0].identity, plan(bot).bots[0].identity, plan(bot, nodes=7).bots[0].identity]
    Path(script).write_text(Path(script).read_text().replace("3 * (pad", "4 * (pad"))
    assert identities[0] == identities[1]
    assert len({*identities, plan(bot).bots[0].identity}) == 3


@pytest.mark.parametrize(
    ("habit", "step", "cause"),
    [
        ("stillborn", "starts", "weights.bin"),
        ("cheats", "whole game", "60-0"),
        ("stays", "quit", "still ran"),
    ],
)
def test_check_names_the_first_step_that_fails(habit, step, cause):
    *passed, failed = check_bot(
        Plan.of("t", make_game("speedfrog", {}), [outside(habit)], MatchSettings(), "").bots[0]
    )
    assert all(earlier.passed for earlier in passed)
    assert not failed.passed and step in failed.step and cause in failed.detail


def test_the_example_and_a_served_bot_pass_the_check(speedfrog):
    for bot in (f"example=ccp:{sys.executable} {ROOT / 'docs/examples/bot.py'}", "greedy"):
        assert [step["passed"] for step in speedfrog("bot", "check", bot, "--json").rows] == [True] * 6
    assert "FAILED" in speedfrog("bot", "check", outside("cheats"), code=1).stdout


@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
def test_the_baseline_passes_the_check_and_plays_a_tournament(speedfrog):
    bot = f"baseline=ccp:{baseline('bot')}"
    speedfrog("bot", "check", bot)
    bots = ["--bot", bot, "--bot", "random", "--nodes", 300, "--openings", 2]
    rows = speedfrog("tournament", "--name", "t", *bots, "--ray", "off", "--json").rows
    assert [(row["bot"], row["games"], row["faults"]) for row in rows] == [
        ("baseline", 4, 0),
        ("random", 4, 0),
    ]


def test_a_served_bot_follows_the_options():
    game = make_game("speedfrog", {"clans": 4, "frogs": 6, "goal": "tip", "pairs": True})
    position = Position.start(game.rules, 3)
    lines = [
        *protocol.option_lines(game.rules),
        "what",
        protocol.position_line(position, 3),
        "go nodes 50",
        "quit",
        "ccp",
    ]
    (answer,) = serve(parse_bot("greedy"), lines)
    assert protocol.parse_bestmove(answer) in position.moves()


@pytest.mark.parametrize("moves", ["", " moves 6-14", " moves 6-14 111-102 0000"])
@pytest.mark.parametrize("go", ["go nodes 5", "go wtime 100 btime 100 winc 1 binc 1"])
def test_a_served_bot_knows_startpos(moves, go):
    match = Match()
    for move in moves.split()[1:]:
        match.time_out() if move == "0000" else match.play(parse_move(move))
    _, answer = serve(parse_bot("easy"), [f"position startpos{moves}", go])
    assert protocol.parse_bestmove(answer) in match.position.moves()


def test_a_bot_that_knows_only_movetime_passes_the_check_and_is_told_what_to_do():
    bot = Plan.of("t", make_game("speedfrog", {}), [outside("minimal")], MatchSettings(timeout=0.5), "").bots[
        0
    ]
    steps = list(check_bot(bot))
    assert [step.passed for step in steps] == [True] * 6 and "--movetime" in steps[1].detail
    with pytest.raises(
        BadInput, match=r"(?s)not under go nodes. Give --movetime.*error unsupported limit nodes"
    ):
        plan(outside("minimal"), timeout=0.5)
    assert first_game(outside("minimal"), "greedy", movetime=5_000)[1]["minimal"].fault is None


def test_a_move_that_waited_for_a_core_is_blamed_on_the_machine(monkeypatch, caplog):
    for waiting, blamed in ((lambda _: 0.0, False), (lambda _: time.monotonic(), True)):
        monkeypatch.setattr(Program, "waited", waiting)
        chosen = plan(outside("late"), "greedy", movetime=700, grace=0)
        with Watch(chosen, Executor("off")) as watch:
            watch.see(incidents(chosen.play([0])))
        assert ("overloaded" in caplog.text) == blamed


def test_the_clock_adds_the_increment_and_runs_out():
    clock = Clock(TimeControl.parse("1+0,5"), 2)
    clock.charge(1, 0.25)
    assert protocol.clock_line(clock, 0) == "go wtime 1000 btime 1250 winc 500 binc 500"
    with pytest.raises(Fault, match="clock ran out"):
        clock.charge(0, 1.2)
    late = first_game(outside("late"), "greedy", tc="1.2+0")[1]["late"]
    assert late.fault == "timeout" and "clock ran out" in late.fault_detail and ":tc=1.2+0" in late.identity


def test_a_clock_for_a_number_of_moves_is_filled_again():
    assert [str(TimeControl.parse(text)) for text in ("40/60", "40/1:30+0.5")] == ["40/60+0", "40/90+0.5"]
    clock, lines = Clock(TimeControl.parse("2/6"), 2), []
    for _ in range(3):
        lines.append(protocol.clock_line(clock, 0))
        clock.charge(0, 1)
    assert lines == [
        f"go wtime {left} btime 6000 winc 0 binc 0 movestogo {moves}"
        for left, moves in [(6000, 2), (5000, 1), (10000, 2)]
    ]
    assert [protocol.parse_go(line).movetime for line in lines] == [2000, 2500, 3333]
    fine = first_game(outside("fine"), "greedy", tc="40/60")[1]["fine"]
    assert not fine.fault and fine.identity.endswith(":tc=40/60+0")


def test_a_built_in_bot_plays_on_the_clock_unless_it_has_a_budget(monkeypatch):
    budgets, choose = [], clocked.choose
    monkeypatch.setattr(
        clocked, "choose", lambda bot, *rest: budgets.append(bot.budget) or choose(built_in("greedy"), *rest)
    )
    _, seats = first_game("medium", "easy:nodes=5", tc="100+1")
    assert seats["medium"].identity.endswith(":tc=100+1") and seats["easy:nodes=5"].identity.endswith(
        ":nodes=5"
    )
    assert budgets[0] == Budget(movetime=4_800) and budgets[-1].movetime > 4_800  # it saved time


@pytest.mark.parametrize(
    ("lines", "figures"),
    [
        (["info depth 3 seldepth 9 nodes 70 score cp -42 pv 4-15"], (3, 70, -42, None)),
        (["info depth 1 score cp 5 nodes 7", "info depth 2 score mate 3"], (2, 7, None, 3)),
        (["info score 0.17 string depth 9", "info nodes " + "9" * 30], (None, None, 0.17, None)),
        (
            ["info depth 4 multipv 1 score cp 40", "info depth 3 multipv 2 score cp -220 nodes 9"],
            (4, 9, 40, None),
        ),
        ([f"info multipv {line} score mate {line}" for line in range(1, 150)], (None, None, None, 1)),
        (["info depth 4 score cp 40", "info depth 5 score cp 90 lowerbound"], (5, None, 40, None)),
        (["info depth 2 score upperbound cp 7", "info score mate 2 upperbound"], (2, None, None, None)),
    ],
)
def test_info_lines(lines, figures):
    assert protocol.parse_info(lines, 4) == (4, *figures)


WORDS = [
    "position",
    "cells",
    "player",
    "ply",
    "go",
    "nodes",
    "movetime",
    "setoption",
    "name",
    "value",
    "clans",
]
WORDS += ["startpos", "moves", "6-14", "0000", "wtime"]
WORDS += ["0", "1", "3", "-1", "9" * 30, "²", "0" + "." * 119 + "1", "0" * 121, "." * 121]


@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=7).map(" ".join), max_size=8))
def test_every_go_gets_one_answer_whatever_else_is_said(lines):
    answers = [line for line in serve(parse_bot("greedy"), lines) if line.startswith("bestmove")]
    assert len(answers) == sum(line.split()[:1] == ["go"] for line in lines)


@given(st.text() | st.text("0123456789- "))
def test_any_answer_is_a_move_or_refused(text):
    with suppress(BadInput):
        move = protocol.parse_bestmove(f"bestmove {text}")
        assert protocol.parse_bestmove(protocol.bestmove_line(move)) == move


@given(
    st.lists(st.sampled_from(["a", ":", "=", "ccp:", "nodes", "movetime", "5", ",", " ", "'"]) | st.text())
)
def test_any_bot_spec_is_read_or_refused(parts):
    with suppress(BadInput):
        entry = parse_bot("".join(parts))
        assert min(entry.name) >= " " and entry.name == entry.name.strip() != ""


def test_own_options_beat_the_tournaments_budget():
    assert parse_bot("Strong: Nodes=5_000").under(Budget(movetime=9)).budget == Budget(nodes=5000)
    assert parse_bot("strong").under(Budget(movetime=9)).budget == Budget(movetime=9)
    entry = parse_bot("mine:movetime=20=ccp:./bot --flag=ccp:x")
    assert (entry.name, entry.spec.budget, entry.command) == (
        "mine",
        Budget(movetime=20),
        ("./bot", "--flag=ccp:x"),
    )
