"""An outside bot with one bad habit: `misbehaving.py HABIT [FILE]`. Apart from that, it plays legal moves."""

import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).parents[2] / "helpers"))
import oracle

habit, turn = sys.argv[1], 0
rules = SimpleNamespace(clans=2, frogs=10, goal="point", goal_lock="strict", jumps="chain", pairs=False)
if habit == "stillborn":
    sys.exit("weights.bin not found")
if habit == "nosy":
    Path(sys.argv[2]).write_text(repr((dict(os.environ), sys.argv[3:])))
if habit == "watchful":
    masks = [
        line
        for line in Path("/proc/self/status").read_text().splitlines()
        if line[:6] in ("SigBlk", "SigIgn")
    ]
    Path(sys.argv[2]).write_text(
        repr((dict(os.environ, SPEEDFROG_BOT="its own mark"), os.nice(0), masks, str(Path.cwd())))
    )
if habit.startswith("parent"):
    for own_session in (False, True):
        child = subprocess.Popen(["sleep", "600"], start_new_session=own_session and habit == "parent")
        with Path(sys.argv[2]).open("a") as file:
            print(child.pid, os.getpid(), file=file)

for line in sys.stdin:
    match line.split():
        case ["ccp"]:
            print("id name misbehaving\nid author nobody", flush=True)  # and no ccpok
        case ["setoption", "name", "broken", *_]:
            print("error no such option", flush=True)
        case ["setoption", "name", rule, "value", value]:
            setattr(rules, rule, int(value) if value.isdigit() else value)
        case ["isready"]:
            print("something unknown\nreadyok\r", flush=True)
        case ["position", "cells", cells, "player", clan, *_]:
            clans = [[pad for pad in range(121) if cells[pad] == str(n)] for n in range(rules.clans)]
            game = oracle.Game(rules, int(clan), clans)
        case ["go", kind, *_] if habit == "minimal" and kind != "movetime":
            print(f"error unsupported limit {kind}", flush=True)
        case ["go", *_]:
            turn += 1
            tip = oracle.CELLS[min(game.goals[game.to_move], key=lambda pad: -abs(pad - 60))]
            cost = [3 * (row - tip[0]) ** 2 + (x - tip[1]) ** 2 for row, x in oracle.CELLS]
            moves = [move for move in game.moves() if habit != "parks" or move[0] not in (0, 120)]
            move = min(moves, key=lambda move: cost[move[1]] - cost[move[0]], default=None)
            answer = f"{move[0]}-{move[1]}" if move else "0000"
            if turn == 3:
                if habit in ("exits", "parent"):
                    print("error out of memory", flush=True)
                    print("the table is full", file=sys.stderr, flush=True)
                    os._exit(3)
                if habit == "late":
                    time.sleep(1.5)
                while habit in ("loops", "parent_loops"):
                    time.sleep(1)
                while habit in ("floods", "floods_errors"):
                    print("x" * 10_000, end="", file=sys.stdout if habit == "floods" else sys.stderr)
                answer = {"cheats": "60-0", "babbles": "e2e4", "passes": "0000"}.get(habit, answer)
            print(
                f"info depth 1 nodes 9\ninfo depth {turn} score cp -7 pv {answer}\nbestmove {answer}",
                flush=True,
            )
        case ["quit"] if habit != "stays":
            break
