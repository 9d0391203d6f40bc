from random import Random

import pytest

from engine.errors import BadInput
from engine.game import BotSpec, Turns
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.position import Position
from engine.speedfrog.replay import replay
from engine.speedfrog.rules import Rules


@pytest.mark.parametrize("seed", range(4))
def test_compiled_turns_and_single_turns_agree_on_spoilt_games(seed):
    random, game = Random(seed), Speedfrog(Rules(clans=2 + seed % 2, frogs=6))
    record = game.play(game.opening(seed, 0), [game.bot(BotSpec("greedy"))] * game.seats, seed)
    first = Position.start(game.rules, record.opening.starter)

    def result(*arguments):
        try:
            match, faults = replay(first, *arguments)
        except BadInput as error:
            return str(error)
        return match.turns, match.outcome, faults

    assert result(record.turns, {})[0] == record.turns
    for _ in range(40):
        turns = record.turns.unpacked()
        at = random.randrange(len(turns) + 1)
        turns[at : at + 1] = random.choice(
            [[], [()], [(7,)], [(60, 255)], [turns[at - 1]], turns[at : at + 1]]
        )
        claimed = random.choice([{}, {0: ("crash", random.randrange(-1, 30))}, {1: ("resigned", at)}])
        assert result(Turns.of(turns), claimed) == result(Turns.of(turns), claimed, lambda _: None)
