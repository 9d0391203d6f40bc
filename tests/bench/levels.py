"""The ten levels: how far apart they lie, how long a move takes, and that their games come to an end.

python -m tests.bench.levels [--games N] [duels medium six_frogs six_clans late spoilers]
"""

from itertools import pairwise
from statistics import mean

from engine.api import Match, Position, Rules, bot, choose
from engine.rng import derive
from engine.speedfrog import openings
from tests.bench.harness import report
from tests.bench.matches import SEED, meet, report_elo, report_share, run, seated, wins
from tests.helpers.spoilers import SPOILERS, Spoiler

LEVELS = [f"level{number}" for number in range(1, 11)]


def steps(games):
    """Each level, the one below it, and their games: fewer where they take long, and more where not."""
    for weaker, stronger in pairwise(LEVELS):
        yield stronger, weaker, {"level10": 3 * games // 10, "level9": games}.get(stronger, 5 * games // 2)


def milliseconds(seats):
    return 1000 * sum(seat.cpu_seconds for seat in seats) / sum(seat.own_moves for seat in seats)


def report_long_games(what, results):
    report_share(f"{what} past round 70", [one.rounds > 70 for one in results], at_most=1)


def duels(games):
    results, every = meet("level1", "greedy", 5 * games // 2), []
    report_elo("level1 over greedy", results, at_least=-150, at_most=150)
    report("  its time a move", milliseconds([one.ours for one in results]), unit="ms")
    for stronger, weaker, count in steps(games):
        every += (results := meet(stronger, weaker, count))
        report_elo(f"{stronger} over {weaker}", results, at_least=150, at_most=400)
        report("  its time a move", milliseconds([one.ours for one in results]), unit="ms")
        report_long_games("  games", results)
    report_long_games("All games between neighbours", every)


def medium(games):
    for strong, count in ("strong:nodes=5000", 5 * games // 2), ("strong", games // 4):
        results = meet(strong, "medium", count)
        report_share(f"Wins of {strong} against medium", wins(results))
        report_long_games("  games", results)


def six_frogs(games):
    for stronger, weaker, count in steps(games // 2):
        report_elo(f"Six frogs: {stronger} over {weaker}", meet(stronger, weaker, count, frogs=6), at_least=1)


def six_clans(games):
    """One of a level among five of the level below."""
    every = []
    for stronger, weaker, count in steps(games // 2):
        every += (results := meet(stronger, weaker, count, clans=6))
        places = [one.ours.place for one in results]
        report(f"Six clans: mean place of {stronger}, {len(places)} games", mean(places), at_most=3.49)
    report_share("Games at the round limit", [one.end_reason == "round_limit" for one in every], at_most=2)


def late(games):
    """From ordinary openings, `strong` is told that it is round 70, and its rival that it is round 20."""
    won, seed = [], derive(SEED, "late")
    players = (bot("strong"), 70), (bot("strong", nodes=1), 20)
    for number in range(games // 4):
        opening, seat = divmod(number, 2)
        starter, moves = openings.opening(Rules(), seed, opening)
        match = Match(Position.start(Rules(), starter))
        for move in moves:
            match.play(move)
        while not match.over:
            player, first = players[match.to_move != seat]
            match.play(choose(player, match.position, number, first + match.round, match.moves))
        won.append(match.outcome.places[seat] < match.outcome.places[1 - seat])
    report_share("Wins from round 70 against strong:nodes=1", won, at_least=95)


def spoilers(games):
    """Apart from its plan, each spoiler plays as `greedy` does, and then as `strong` does at 300 nodes."""
    for kind in SPOILERS:
        results = []
        for nodes in None, 300:

            def table(seat, kind=kind, nodes=nodes):
                return [bot("strong") if clan == seat else Spoiler(kind, nodes) for clan in range(2)]

            results += seated(table, games // 50, Rules(), kind)
        report_share(f"Wins against the spoiler {kind!r}", wins(results), at_least=100)


if __name__ == "__main__":
    run(duels=duels, medium=medium, six_frogs=six_frogs, six_clans=six_clans, late=late, spoilers=spoilers)
