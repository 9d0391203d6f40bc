"""The PettingZoo environment, and the recipe that gives stored games the same encoding."""

import random
import runpy

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from engine.api import BadInput, IllegalMove, Position, Rules, bot, choose
from engine.env import env
from engine.speedfrog.arrays import PASS_ACTION, action_of_move, move_of_action
from tests.helpers import oracle
from tests.helpers.command import ROOT
from tests.helpers.tables import table

SOME_RULES = [{}, {"clans": 3, "frogs": 6, "goal": "tip"}, {"clans": 6, "pairs": True, "jumps": "single"}]


# PettingZoo asks for a dictionary with the mask in it, and warns of that in every game but its own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_pettingzoos_own_tests_pass(rules):
    api_test(env(**rules), num_cycles=170 if not rules else 10)
    seed_test(lambda: env(**rules), num_cycles=10)


@pytest.mark.parametrize("options", SOME_RULES, ids=str)
def test_a_game_is_the_oracles_and_rewards_follow_the_places(options):
    game, rules, chance, earned = env(**options), Rules(**options), random.Random(1), {}
    game.reset(options={"starter": 1})
    judge = oracle.Game(rules, 1)
    for agent in game.agent_iter():
        seen, reward, over, cut_short, _ = game.last()
        clan, action = game.possible_agents.index(agent), None
        assert over == bool(judge.end_reason) and not cut_short
        if over:
            earned[clan] = reward
        else:
            legal = {move_of_action(rules, clan, one) for one in np.flatnonzero(seen["action_mask"])}
            assert (clan, legal, reward) == (judge.to_move, set(judge.moves() or [()]), 0)
            move = choose(bot("level3"), Position(judge.clans, clan, rules), chance.randrange(99))
            judge.play(move)
            action = action_of_move(rules, clan, move)
        game.step(action)
    assert len(earned) == rules.clans and sum(earned.values()) == 0 and max(earned.values()) == 1
    assert sorted(earned, key=lambda c: (-earned[c], c)) == sorted(earned, key=lambda c: (judge.place(c), c))


def test_every_seat_sees_the_start_alike():
    game, first = env(clans=6, render_mode="ansi"), []
    for starter in range(6):
        game.reset(options={"starter": starter})
        first.append(game.last()[0])
    assert all((one[key] == first[0][key]).all() for one in first for key in one)
    assert np.flatnonzero(first[0]["observation"][0]).tolist() == list(range(10))
    assert game.render().splitlines()[4] == "5 5 5 5 . . . . . 1 1 1 1"


def test_bad_rules_and_actions_are_refused():
    for rules in ({"clans": 5}, {"clans": 1}, {"frog": 6}):
        with pytest.raises(BadInput):
            env(**rules)
    (game := env()).reset(seed=1)
    for action in (0, PASS_ACTION, -1, 10**6, None, 1.5):
        with pytest.raises(IllegalMove):
            game.step(action)
    assert not game.unwrapped.match.moves


def test_the_recipes_arrays_are_what_the_environment_shows(speedfrog, tmp_path, monkeypatch):
    speedfrog(
        "tournament", "--name", "t", "--bot", "greedy", "--bot", "easy", "--openings", 1, "--ray", "off"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["training_arrays.py", "data", "t", "out.npz"])
    runpy.run_path(str(ROOT / "docs/examples/training_arrays.py"), run_name="__main__")
    arrays, matches = np.load(tmp_path / "out.npz"), table(tmp_path / "data", "matches")
    rows = zip(arrays["observations"], arrays["actions"], arrays["rewards"], strict=True)
    for stored in matches.itertuples():
        (game := env()).reset(options={"starter": stored.starter})
        promised = {}
        for _ in stored.moves:
            observation, action, promised[game.agent_selection] = next(rows)
            assert (game.last()[0]["observation"] == observation).all()
            game.step(action)
        assert game.rewards == promised
    assert len(matches) == 2 and next(rows, None) is None
