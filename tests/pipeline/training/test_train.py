from itertools import pairwise

import pandas as pd
import pytest

from engine.speedfrog.bots import network
from engine.speedfrog.bots.learning import Learner
from engine.speedfrog.bots.levels import SHIPPED_WEIGHTS, digest
from engine.speedfrog.bots.selfplay import self_play
from engine.speedfrog.rules import Rules
from pipeline.training.recipes import RECIPES
from pipeline.training.stored import read_games, write_games
from tests import oracle

TINY = ["train", "--network", "quick", "--effort", "0.02", "--json"]


def test_every_shipped_network_has_a_recipe():
    assert {file.stem for file in SHIPPED_WEIGHTS.iterdir()} == set(RECIPES)


def test_stored_games_are_legal_and_played_to_the_end(tmp_path):
    duel = network.shipped("duel")
    batches = [self_play(rules, duel, 12, False, 5, 0) for rules in (Rules(), Rules(goal_lock="landing"))]
    write_games(tmp_path / "0.parquet", "duel", 0, batches)
    all_home = 0
    for played, stored in zip(batches, read_games(tmp_path / "0.parquet"), strict=True):
        assert (stored.rules, stored.turns.tolist()) == (played.rules, played.turns.tolist())
        for first, end in pairwise(stored.ends):
            game = oracle.Game(stored.rules)
            for clan, origin, destination, _ in stored.turns[first:end].tolist():
                assert (origin, destination) in game.moves(clan) or not game.moves(clan)
                game.clans[clan] ^= {origin} ^ {destination}
            all_home += game.home(0) and game.home(1)
    assert all_home >= 8  # a game may be blocked


def test_playing_and_studying_give_the_same_weights_on_every_machine():
    """If the hash changes, the recipes no longer give the shipped weights."""
    start = network.untrained(Rules())
    games = [
        self_play(Rules(), start, nodes, dash, 60, 0) for nodes, dash in ((1, False), (40, False), (50, True))
    ]
    learner = Learner(start, 0)
    for _ in range(3):
        learner.study(games, 0.002)
    assert digest(learner.network.tobytes()) == "b829f5b4"


def test_training_repeats_and_drops_what_loses(speedfrog, tmp_path):
    kept = tmp_path / "data/weights/quick.npy"
    (first,) = speedfrog(*TINY, "--ray", "off", code=1).rows  # too short to beat the untrained evaluation
    assert (first["outcome"], first["verdict"]) == ("dropped", "H0") and not kept.exists()
    assert len(pd.read_parquet(tmp_path / "data/self_play")) == first["games"]

    (again,) = speedfrog(*TINY, "--workers", 2, "--data", "other", code=1).rows
    assert again == first


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--network", "dual"], "did you mean 'duel'"),
        (["--effort", "nan"], "effort"),
        (["--out", "."], "not a network"),
    ],
)
def test_bad_input(speedfrog, tmp_path, args, cause):
    (tmp_path / "duel.npy").write_text("weights")
    assert cause in speedfrog("train", "--ray", "off", *args, code=2).stderr
