"""`strong` against the released one, which is built from git and plays through its own `bot serve`.

python -m tests.bench.release [--games N] [duel four six]
"""

import sys
from contextlib import contextmanager
from functools import partial
from statistics import mean

from engine.api import Rules, bot
from engine.game import Budget
from pipeline.ccp.outside import OutsideBot
from pipeline.ccp.player import OutsidePlayer
from pipeline.inputs.bots import Limits
from tests.bench.harness import report, sources_of
from tests.bench.matches import report_elo, report_share, run, seated, wins

RELEASE = "dda081b21fadfb97e6011495b95a242b950dabc7"


@contextmanager
def released(rules, movetime):
    """One process takes all seats in all games. That changes nothing, as it remembers no earlier move."""
    folder = sources_of(RELEASE)
    command = sys.executable, "-m", "pipeline", "bot", "serve", "strong"  # the folder comes first on its path
    outside = OutsideBot(
        "release", command, str(folder), rules, Budget(movetime=movetime), Limits(timeout=300)
    )
    with OutsidePlayer(outside) as player:
        assert any("strong@2" in line for line in player.greet()), "it is not the released bot"
        yield player
        assert not player.conduct.late_moves, "a late move is a pass, so the match was unfair"


def match(clans, movetime, games):
    rules, ours = Rules(clans), bot("strong", movetime=movetime)
    with released(rules, movetime) as theirs:
        results = seated(lambda seat: [ours if c == seat else theirs for c in range(clans)], games, rules)
    own = sum(one.ours.cpu_seconds for one in results)
    report("Our CPU time, as a share of one rival's", own * (clans - 1) / theirs.cpu_seconds, at_most=1.1)
    return results


def duel(games):
    report_elo("Over the release at 50 ms", match(2, 50, games), at_least=100)


def among(clans, games):
    """No worse means within the noise."""
    results = match(clans, 50, games)
    noise = 1.96 * ((clans**2 - 1) / 12 / len(results)) ** 0.5  # of the mean place, if all are alike
    report_share(f"Wins among {clans - 1} of the release at 50 ms", wins(results))
    place = mean(one.ours.place for one in results)
    report(f"  mean place, where {(clans + 1) / 2} is even", place, at_most=round((clans + 1) / 2 + noise, 2))


if __name__ == "__main__":
    run(duel=duel, four=partial(among, 4), six=partial(among, 6))
