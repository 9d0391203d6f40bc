import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from engine.speedfrog.bots.learn.learner import Learner, Loss
from engine.speedfrog.bots.learn.selfplay import Exploration, self_play
from engine.speedfrog.bots.nnue import network, network_file
from engine.speedfrog.bots.nnue.network_file import NAMES, SHIPPED, digest, to_bytes
from engine.speedfrog.rules import Rules
from pipeline.errors import RunFailed
from pipeline.games.speedfrog.training import train
from pipeline.games.speedfrog.training.recipes import RECIPES, Generation
from pipeline.games.speedfrog.training.stored import read_games, write_games
from pipeline.runtime.executor import Executor
from pipeline.store.store import Store
from tests.helpers import oracle

TINY = ["train", "--network", "quick", "--effort", "0.002", "--json"]
# Hashes of each network's shipped weights, of its recipe's plan, and of the weights from a miniature of it.
# They change together or not at all: if one moves alone, the recipe no longer gives the shipped weights.
PINNED = {
    "duel": ("da524f28", "148444fc", "60e3270c"),
    "big": ("4691a8fc", "0a33322b", "7f773a3b"),
    "sprint": ("e87e1f76", "03535bf9", "e026eb5d"),
    "crowd": ("9a5425c9", "edcb89c6", "a419957d"),
    "crowd3": ("fbb936d6", "e5782093", "02d5ab02"),
    "crowd4": ("1ee9f23e", "1cc4ba2e", "432214e8"),
    "crowd6": ("7f97d9c0", "314433fc", "07599c9b"),
    "quick": ("bd5603ad", "094beaac", "87c187df"),
    "single": ("d122528d", "24c1f788", "d2685d7a"),
}


def test_every_shipped_network_has_a_recipe():
    assert {file.stem for file in SHIPPED.iterdir()} == set(PINNED) == set(RECIPES) == set(NAMES)


def test_stored_games_are_legal_and_played_to_the_end(tmp_path):
    duel = network_file.shipped("duel")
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


def test_among_rivals_each_clan_in_turn_plays_with_the_network():
    rules, trained = Rules(3), network_file.shipped("crowd")
    games = self_play(rules, trained, 1, False, 30, 0, Exploration((1,), (0,)), network.untrained(rules))
    moves = [np.bincount(games.turns[first:end, 0]) for first, end in pairwise(games.ends)]
    assert sum(each.argmin() == number % 3 for number, each in enumerate(moves)) >= 27


@pytest.mark.parametrize("name", PINNED)
def test_each_recipe_is_the_one_that_made_the_shipped_weights(name):
    recipe = RECIPES[name]
    plan = (
        [tuple(rules.stored().values()) for rules in recipe.tables],
        [tuple(each) for each in recipe.generations(1)],
    )
    net = network_file.shipped(recipe.parent) if recipe.parent else network.untrained(recipe.tables[0])
    playing = recipe.exploration, net if recipe.among_parents else None
    net = network.seated_for(recipe.tables[0].clans, net) if recipe.seated else net
    learner = Learner(net, 0, recipe.loss, recipe.fine_units)
    for nodes, _, rate in recipe.generations(0.001):  # one for each stage
        tables = enumerate(recipe.tables)
        games = [self_play(rules, net, nodes, recipe.dash, 16, n, *playing) for n, rules in tables]
        learner.train_epoch(games, rate)
        net = learner.network
    hashed = to_bytes(network_file.shipped(name)), repr(plan).encode(), to_bytes(net)
    assert tuple(map(digest, hashed)) == PINNED[name]


def test_playing_and_learning_give_the_same_weights_on_every_machine():
    start = network.untrained(Rules())
    games = [
        self_play(Rules(), start, nodes, dash, 60, 0) for nodes, dash in ((1, False), (40, False), (50, True))
    ]
    learner = Learner(start, 0, Loss(0.15))
    for _ in range(3):
        learner.train_epoch(games, 0.002)
    assert digest(to_bytes(learner.network)) == "4dc8fd64"


def test_training_repeats_and_drops_what_loses(speedfrog, tmp_path):
    kept = tmp_path / "data/weights/quick.npy"
    (first,) = speedfrog(*TINY, "--ray", "off", code=1).rows  # too short to beat the untrained evaluation
    assert (first["outcome"], first["verdict"]) == ("dropped", "H0") and not any(kept.parent.iterdir())
    assert first["weights"] == "e36e990e"  # pins the command's own part: its seeds and its order of work
    assert len(pd.read_parquet(tmp_path / "data/self_play")) == first["games"]

    (again,) = speedfrog(*TINY, "--workers", 2, "--data", "other", code=1).rows
    assert again == first


@pytest.mark.parametrize("name", ["quick", "crowd3"])  # they keep four generations, and one
def test_a_stopped_training_goes_on_from_its_checkpoint_to_the_same_weights(
    tmp_path, monkeypatch, caplog, name
):
    plan, study, epochs = [Generation(1, 16, 0.001)] * 7, Learner.train_epoch, []

    def learn(seed="", stop_at=None):
        def counted(*args):
            if len(epochs) == stop_at:
                raise RunFailed("stopped")
            epochs.append(None)
            return study(*args)

        epochs.clear()
        monkeypatch.setattr(Learner, "train_epoch", counted)
        with Store(tmp_path / "data").writing("train") as writer, Executor("off", 1) as executor:
            return to_bytes(train.Training(writer, executor, tmp_path, seed, 1)._learn(name, plan)), len(
                epochs
            )

    monkeypatch.setattr(train, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setitem(RECIPES, name, replace(RECIPES[name], tables=RECIPES[name].tables[:1]))
    whole, _ = learn()
    assert learn() == (whole, 0)
    (file := tmp_path / f"{name}.checkpoint").write_bytes(file.read_bytes()[:-1000])
    with pytest.raises(RunFailed):
        learn(stop_at=5)
    assert "is damaged" in caplog.text
    shutil.rmtree(tmp_path / "data/self_play")
    assert learn() == (whole, 2)
    assert learn("another seed")[1] == 7 and "other settings" in caplog.text


@pytest.mark.parametrize("name", ["big", "crowd"])
def test_a_missing_parent_is_the_shipped_one_unless_it_is_trained_too(tmp_path, name):
    def first(*together):
        return to_bytes(train.Training(None, None, tmp_path, "", 1, together)._first_network(name))

    assert first(name) == to_bytes(network_file.shipped("duel"))
    assert first(*RECIPES) == to_bytes(network.untrained(RECIPES[name].tables[0]))
    np.save(tmp_path / "duel.npy", network_file.stored(own := network_file.shipped("sprint")))
    assert first(name) == first(*RECIPES) == to_bytes(own)


def test_a_winner_is_kept_and_can_be_played(speedfrog, tmp_path):
    folder, backward = tmp_path / "My Nets", network.untrained(Rules(frogs=6)).copy()
    backward["linear"] *= -1
    folder.mkdir()
    np.save(folder / "quick.npy", network_file.stored(backward))
    (first,) = speedfrog(*TINY, "--ray", "off", "--out", folder).rows
    assert (first["outcome"], first["verdict"]) == ("kept", "H1") and first["against_shipped"]["elo_high"] < 0
    assert digest(np.load(folder / "quick.npy").tobytes()) == first["weights"]

    games = {file: file.stat().st_mtime_ns for file in (tmp_path / "data/self_play").iterdir()}
    (again,) = speedfrog(*TINY, "--ray", "off", "--out", folder).rows
    assert (again["outcome"], again["weights"]) == ("unchanged", first["weights"])
    assert games == {file: file.stat().st_mtime_ns for file in (tmp_path / "data/self_play").iterdir()}

    match = ["--frogs", 6, "--nodes", 20, "--elo1", 100, "--ray", "off", "--json"]
    (verdict,) = speedfrog("compare", "strong", "strong:weights=My Nets", *match).rows
    assert verdict["verdict"] == "H1"


def test_the_learner_learns_how_long_games_take():
    rules = Rules(frogs=6)
    learner = Learner(network.untrained(rules), 0, Loss(0.15))
    seen, unseen = ([self_play(rules, network_file.shipped("quick"), 1, False, 800, n)] for n in (0, 1))
    before = learner.train_epoch(unseen, rate=0)
    for _ in range(4):
        learner.train_epoch(seen, 0.003)
    assert learner.train_epoch(unseen, rate=0) < 0.8 * before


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
