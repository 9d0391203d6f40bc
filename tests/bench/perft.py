"""The move generator against `baseline/perft.cpp`, and every known count to depth 6."""

import json

from tests.bench.harness import baseline, finish, measured, report
from tests.helpers.command import COMMAND
from tests.helpers.known import cases


def perft(clans, frogs, depth):
    run = measured([*COMMAND, "perft", "--clans", clans, "--frogs", frogs, "--depth", depth, "--json"])
    return json.loads(run.stdout)


if __name__ == "__main__":
    for case in cases("perft.json"):
        known = case["leaves"][:6]
        assert perft(case["clans"], case["frogs"], len(known))["leaves"] == known[-1], case
    rounds = [(perft(2, 10, 6), measured([baseline("perft"), 6]).stdout.split()) for _ in range(5)]
    assert all(ours["leaves"] == int(theirs[0]) for ours, theirs in rounds)
    ours, theirs = min(ours["seconds"] for ours, _ in rounds), min(float(theirs[1]) for _, theirs in rounds)
    report("Perft to depth 6, best of five", ours, unit="s")
    report("baseline/perft.cpp", theirs, unit="s")
    report("Speed against the baseline", theirs / ours, at_least=1, unit="times")
    finish()
