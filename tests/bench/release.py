"""`strong` and the levels against those of release 1.1, which comes from git and plays through `bot serve`.

python -m tests.bench.release [--games N] [duel three four six levels]

Every game is added to a file in `build/` when it ends. A run that was stopped goes on from there, and a
larger `--games` adds to the match.
"""

import json
import sys
from contextlib import contextmanager
from functools import partial
from math import ceil, log10
from time import thread_time

import numpy as np
from scipy.stats import t as student

from engine.api import Match, Position, Rules, bot, choose
from engine.game import BotSpec, Budget
from engine.rng import derive
from engine.speedfrog.bots.play import warm_up
from engine.speedfrog.game import Speedfrog
from pipeline.ccp.outside import OutsideBot
from pipeline.ccp.player import OutsidePlayer
from pipeline.inputs.bots import Limits
from tests.bench.harness import report, sources_of
from tests.bench.matches import run

RELEASE = "2016c77"
SEED = "against 1.1"  # nothing was trained or tuned on its openings
MOVETIME = 50
TRIAL_NODES = 30_000


@contextmanager
def released(name, rules, nodes):
    """One process takes all of the release's seats in all games."""
    command = sys.executable, "-m", "pipeline", "bot", "serve", name  # the folder comes first on its path
    outside = OutsideBot(
        "release", command, str(sources_of(RELEASE)), rules, Budget(nodes), Limits(timeout=300)
    )
    with OutsidePlayer(outside) as player:
        assert any("weights=4db76cf0" in line for line in player.greet()), "it is not the released bot"
        yield player


def equal_budgets(rules):
    """The nodes that our `strong` and the release's search in `MOVETIME` of CPU time, in the same positions.

    A clock would favour whichever side the machine's other work happened to spare.
    """
    match, ours, seconds, moves = Match(Position.start(rules)), bot("strong", nodes=TRIAL_NODES), 0.0, 0
    with released("strong", rules, TRIAL_NODES) as theirs:
        for turn in range(24 * rules.clans):  # which ends before the race, where a search may stop early
            if turn > 2 * rules.clans and turn % (rules.clans - 1) == 0:
                began = thread_time()
                choose(ours, match.position, turn, match.round)
                seconds, moves = seconds + thread_time() - began, moves + 1
                theirs.choose(match.position, turn)
            match.play(choose(bot("level8"), match.position, turn, match.round))
    return [round(MOVETIME / 1000 * TRIAL_NODES * moves / spent) for spent in (seconds, theirs.cpu_seconds)]


def play_match(name, rules, games, budgets):
    """Ours takes each seat of each opening in turn. Returns a row for each game."""
    game, seed = Speedfrog(rules), derive(SEED, name, rules.clans)
    warm_up([bot(name)])
    identity = game.bot(BotSpec(name)).identity
    file = sources_of(RELEASE).with_name(f"{name}-{rules.clans}-{derive(seed, identity, MOVETIME):x}.jsonl")
    rows = [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
    nodes = rows[0]["nodes"] if rows else budgets(rules)
    ours, games = bot(name, nodes=nodes[0]), ceil(games / rules.clans) * rules.clans
    with released(name, rules, nodes[1]) as theirs, file.open("a") as stream:
        for number in range(len(rows), games):
            (opening, seat), before = divmod(number, rules.clans), theirs.cpu_seconds
            table = [ours if clan == seat else theirs for clan in range(rules.clans)]
            rivals = list(game.play(game.opening(seed, opening), table, derive(seed, number)).seats)
            assert not any(each.fault for each in rivals), rivals
            own = rivals.pop(seat)
            rows.append(
                {
                    "nodes": nodes,
                    "score": np.mean([(np.sign(rival.place - own.place) + 1) / 2 for rival in rivals]),
                    "seconds": [own.cpu_seconds, theirs.cpu_seconds - before],
                    "moves": [own.own_moves, sum(rival.own_moves for rival in rivals)],
                }
            )
            print(json.dumps(rows[-1]), file=stream, flush=True)
    return rows[:games]


def report_lead(what, rows, clans, **targets):
    """The Elo that the share of beaten rivals stands for. The games of one opening are one sample."""
    scores = np.reshape([row["score"] for row in rows], (-1, clans)).mean(axis=1)
    margin = student.ppf(0.975, len(scores) - 1) * scores.std(ddof=1) / len(scores) ** 0.5
    shares = np.clip(scores.mean() + np.array([0, -margin, margin]), 0.001, 0.999)
    elo, low, high = (400 * log10(share / (1 - share)) for share in shares)
    report(f"{what}, {len(rows)} games ({low:+.0f} to {high:+.0f})", elo, unit="Elo", **targets)
    return high


def strong(clans, games):
    rows = play_match("strong", Rules(clans), games, equal_budgets)
    targets = {"at_least": 60} if clans > 2 else {}
    high = report_lead(f"{clans} clans: over the release at {MOVETIME} ms", rows, clans, **targets)
    if not targets:
        report("  the top of that interval", high, at_least=0, unit="Elo")
    seconds, moves = (np.sum([row[key] for row in rows], axis=0) for key in ("seconds", "moves"))
    ours, theirs = 1000 * seconds / moves
    report(f"  CPU time a move, {ours:.1f} ms against {theirs:.1f} ms", ours / theirs, at_most=1.1)


def levels(games):
    """Each level among copies of its released self. With two clans, `test_signature.py` pins their moves."""
    for number in range(1, 11):
        name, count = f"level{number}", games // {9: 2, 10: 8}.get(number, 1)
        own = bot(name).budget.nodes
        for clans in 3, 4, 6:
            rows = play_match(name, Rules(clans), count, lambda _, own=own: [own, own])
            report_lead(f"{clans} clans: {name} over itself", rows, clans, at_least=-100, at_most=100)


if __name__ == "__main__":
    tables = {"duel": 2, "three": 3, "four": 4, "six": 6}
    run(**{name: partial(strong, clans) for name, clans in tables.items()}, levels=levels)
