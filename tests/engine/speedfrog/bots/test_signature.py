"""The moves and node counts of every bot, in games and positions that reach every kind of search.

A speed-up keeps these signatures. Any other change is one of play: `compare` it, and raise the bot's version.
"""

from dataclasses import replace
from zlib import crc32

import pytest

from engine.api import Match, Position, Rules, bot, choose
from engine.game import BotSpec
from engine.speedfrog.bots.levels import BOTS
from engine.speedfrog.bots.play import nodes_searched, play_on
from engine.speedfrog.game import Speedfrog

# On each side of the warning, and near the limit.
LATE_ROUNDS = 139, 140, 155, 156, 159, 160


def games(players, nodes, *tables, seeds=1):
    """Whole games, in which the players take the clans in turn."""
    bots = [bot(player, nodes=nodes) if isinstance(player, str) else player for player in players]
    for rules in tables:
        for seed in range(seeds):
            match = Match(Position.start(rules))
            while not match.over and match.round < 80:
                mover = bots[match.to_move % len(bots)]
                play_on(match, [mover if c == match.to_move else None for c in range(rules.clans)], seed)
                yield nodes_searched() if mover.budget else 0
            yield match.moves


def middle_game(rules, turns):
    match = Match(Position.start(rules))
    for turn in range(turns):
        match.play(choose(bot("greedy"), match.position, turn))
    return match.position


def moves(player, positions, rounds=(1,)):
    for position in positions:
        for number in rounds:
            yield choose(player, position, 7, number), nodes_searched() if player.budget else 0


def at_its_own_budget(name):
    yield Speedfrog(Rules()).bot(BotSpec(name)).identity
    yield from moves(bot(name), [middle_game(Rules(), 20), middle_game(Rules(3), 31)])


def late(name, rules):
    positions = [middle_game(rules, 14 * rules.clans + turn) for turn in range(2)]
    return moves(bot(name, nodes=1_000), positions, LATE_ROUNDS)


SINGLE, LANDING, PAIRS = Rules(jumps="single"), Rules(goal_lock="landing"), Rules(4, pairs=True)
SIX_FROGS = Rules(frogs=6), Rules(frogs=6, goal="tip"), Rules(3, 6)
ALL_KINDS = Rules(), Rules(3), PAIRS, Rules(6), SINGLE, LANDING, *SIX_FROGS

PLAY = {
    **{name: lambda name=name: at_its_own_budget(name) for name in BOTS},
    "random games": lambda: games(["random"], None, *ALL_KINDS),
    "greedy games": lambda: games(["greedy"], None, Rules(1), *ALL_KINDS, seeds=3),
    "easy games": lambda: games(["easy"], None, *ALL_KINDS),
    "alpha-beta by distance": lambda: games(["medium"], None, Rules(), SINGLE, *SIX_FROGS),
    "best-reply search": lambda: games(["medium"], 200, Rules(3), PAIRS, Rules(6)),
    "alpha-beta with the NNUE": lambda: games(["strong"], 500, Rules(), LANDING),
    "past the cache's size": lambda: moves(bot("strong", nodes=150_000), [middle_game(Rules(), 24)]),
    "six frogs": lambda: games(["strong"], 200, *SIX_FROGS),
    "single jumps": lambda: games(["strong"], 100, SINGLE, Rules(3, 6, jumps="single")),
    "tree search, two clans": lambda: games(["mcts"], 500, Rules()),
    "seated networks": lambda: games(["strong"], 200, Rules(3), Rules(4), Rules(6)),
    "tree search, more clans": lambda: games(["level10"], 200, Rules(3), Rules(4), Rules(6)),
    "tree search, pairs": lambda: games(["strong"], 200, PAIRS),
    "race": lambda: games(["strong"], 600, Rules(1), Rules(1, 6), Rules(1, jumps="single")),
    "race, widest beam": lambda: moves(bot("strong"), [middle_game(Rules(1), 45)]),
    "a weaker rival": lambda: games(["strong", "medium"], 400, Rules(), seeds=2),
    "dash of training": lambda: games([replace(bot("strong", nodes=50), method="dash")], None, Rules()),
    "overlooked hops": lambda: games(["level1", "level5"], None, *ALL_KINDS),
    "filled goals": lambda: games(["level5", "random"], None, Rules(blocking="filled"), seeds=2),
    "blocked goal": lambda: games(["strong", "random"], 2_100, Rules(frogs=6, goal="tip")),
    "missing frogs": lambda: moves(bot("strong", nodes=300), [Position([range(40, 47), range(70, 78)])]),
    "late rounds": lambda: late("strong", Rules()),
    "late rounds, single jumps": lambda: late("strong", SINGLE),
    "late rounds, three clans": lambda: late("strong", Rules(3)),
    "late round of a race": lambda: moves(bot("strong", nodes=300), [middle_game(Rules(1), 9)], LATE_ROUNDS),
}

SIGNATURES = {
    "random": "f05d205e",
    "greedy": "26be3adc",
    "easy": "9d9308dc",
    "medium": "3081a127",
    "untrained": "1fcec2b9",
    "mcts": "afebada4",
    "strong": "e59cb9f1",
    "level1": "058a600e",
    "level2": "818ff5de",
    "level3": "4b5c7b51",
    "level4": "52f5d83f",
    "level5": "314113d1",
    "level6": "5259e6a0",
    "level7": "32222ca4",
    "level8": "a068a307",
    "level9": "cd388187",
    "level10": "e59cb9f1",
    "random games": "a6f22c50",
    "greedy games": "0f8a93f6",
    "easy games": "f34c370f",
    "alpha-beta by distance": "f3487368",
    "best-reply search": "0ba2e5c7",
    "alpha-beta with the NNUE": "b94fd687",
    "past the cache's size": "2d1bc54e",
    "six frogs": "320623c5",
    "single jumps": "8b7772ed",
    "tree search, two clans": "6b9fd3c4",
    "tree search, more clans": "039fa265",
    "seated networks": "dbcefbe1",
    "tree search, pairs": "442a7f38",
    "race": "afb28ce8",
    "race, widest beam": "d1362a1f",
    "a weaker rival": "fd554d9c",
    "dash of training": "89ca6c25",
    "overlooked hops": "617ba154",
    "filled goals": "171f2880",
    "blocked goal": "344cdcc8",
    "missing frogs": "95cfabe8",
    "late rounds": "00635ed5",
    "late rounds, single jumps": "ba1582de",
    "late rounds, three clans": "17d37345",
    "late round of a race": "3ce29cb3",
}


def signature(name):
    return f"{crc32(repr(list(PLAY[name]())).encode()):08x}"


@pytest.mark.parametrize("name", PLAY)
def test_signature(name):
    assert signature(name) == SIGNATURES[name]
