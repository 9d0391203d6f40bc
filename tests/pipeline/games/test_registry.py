"""What holds for every game, and that a third one needs its own module and one line."""

import json
from datetime import date

import pytest
from typer.testing import CliRunner

from engine.game import BotSpec
from pipeline.cli import app
from pipeline.games.registry import GAMES, make_game, plugin
from pipeline.store.store import Store
from tests.helpers.known_puzzle import stock
from tests.helpers.pebbles import PLUGIN
from tests.helpers.tables import table

DAY = date(2027, 1, 1)


@pytest.fixture(autouse=True)
def third_game(monkeypatch):
    monkeypatch.setitem(GAMES, "pebbles", "tests.helpers.pebbles")


@pytest.mark.parametrize("name", [*GAMES, "pebbles"])
@pytest.mark.parametrize("players", [2, 3])
def test_a_game_keeps_the_contract(name, players):
    game = make_game(name, {"players": players})
    assert (game.name, game.seats) == (name, players) and make_game(name, game.options) == game
    bots = [game.bot(BotSpec("greedy"))] * players
    record, again = (game.play(game.opening(1, 0), bots, 2) for _ in range(2))
    assert record.turns == again.turns == game.replay(record).turns
    turns = game.turns(record)
    assert [turn.move for turn in turns] == record.turns.unpacked()
    assert (turns[0].round, turns[0].seat, turns[-1].round) == (1, record.opening.starter, record.rounds)
    assert record.end_reason in plugin(name).end_reasons
    replay = plugin(name).replay(game, record, ["x"] * players)
    assert replay.picture(0) != replay.picture(len(turns)) and len(replay.script()) == len(turns)


def test_a_third_game_passes_through_every_command(tmp_path):
    def run(*arguments, code=0):
        done = CliRunner().invoke(app, [*map(str, arguments), "--data", str(data)], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done.stdout

    data, config = stock(tmp_path / "data", [DAY]), tmp_path / "settings.toml"
    config.write_text('seed = "1"\nray = "off"\ntournaments = []\nbank.count = 0\n[nightly]\ndays = 1\n')
    bots = ["--bot", "greedy", "--bot", "random"]
    run("tournament", "--name", "toy", "--game", "pebbles", "--players", 3, *bots, "--config", config)
    run("nightly", "--date", DAY, "--config", config)

    best = json.loads(run("ratings", "--json").splitlines()[0])
    assert (best["bot"], best["pool"]) == ("greedy", "pebbles 3 players")
    assert json.loads(run("audit", "--json"))["checked"].items() >= {"heaps": 1, "matches": 20}.items()
    shown = run("replay", "toy-0")
    assert "takes 3" in shown and "<>" in shown and "the last pebble is taken" in shown
    run("puzzle", "export", "--out", tmp_path / "public", "--until", DAY)
    exported = json.loads((tmp_path / f"public/{DAY}.json").read_text())
    assert exported["heap"] == table(data, "heaps").heap[0] and exported["par"] == 15
    assert "&lt;ooo" in (data / "report/games.html").read_text()
    assert "Pebbles 3 players" in (data / "report/ratings.html").read_text()

    with Store(data).writing("test") as writer:
        writer.replace(PLUGIN.daily.table, [{"date": DAY, "seed": 1, "heap": 5}], ["date"])
    assert "the heap is not its seed's" in run("audit", code=1)
