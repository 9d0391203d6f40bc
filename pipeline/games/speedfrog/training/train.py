"""Training a network: generation after generation of self-play and study, and then a test."""

import logging
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Literal, NamedTuple

import numpy as np

from engine import __version__
from engine.game import BotSpec, Budget
from engine.rng import derive
from engine.speedfrog.bots.learn.learner import Learner
from engine.speedfrog.bots.learn.selfplay import SelfPlayGames, self_play
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.nnue import network_file
from engine.speedfrog.bots.nnue.network import seated_for, untrained
from engine.speedfrog.bots.nnue.network_file import SHIPPED, Network, digest, stored, to_bytes
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.rules import Rules
from pipeline.games.speedfrog.training.checkpoint import Checkpoint, read_checkpoint, write_checkpoint
from pipeline.games.speedfrog.training.recipes import RECIPES, Generation
from pipeline.games.speedfrog.training.stored import read_games, write_games
from pipeline.rating.sequential import Judgement, Test
from pipeline.runtime.executor import Executor
from pipeline.runtime.progress import progress
from pipeline.store.files import publish
from pipeline.store.schemas import SELF_PLAY
from pipeline.store.store import Writer
from pipeline.tournament.compare import Comparison, compare
from pipeline.tournament.plan import Plan
from pipeline.tournament.schedule import Schedule

_GAMES_A_TASK = 400
CHECKPOINT_SECONDS = 30
_TEST, _MOST_PAIRS = Test(elo0=0, elo1=20), 2_000
_STRONG, _UNTRAINED = (make_bot(BotSpec(level, Budget(nodes=300))) for level in ("strong", "untrained"))

log = logging.getLogger(__name__)


class Result(NamedTuple):
    network: str
    games: int
    weights: str  # their hash
    outcome: Literal["kept", "dropped", "unchanged"]
    judgement: Judgement | None
    against_shipped: Judgement | None = None  # of a network that was kept, and is not the shipped one


@dataclass(frozen=True)
class Training:
    """`folder` holds the networks that were kept. `effort` scales the number of games."""

    writer: Writer
    executor: Executor
    folder: Path
    seed: str
    effort: float
    together: Collection[str] = ()  # all the networks of this run

    def run(self, name: str) -> Result:
        """Train a network. Keep it if it beats the one in the folder, or else the untrained evaluation."""
        plan = RECIPES[name].generations(self.effort)
        result = self._keep_if_better(name, self._kept(name), self._learn(name, plan), plan)
        self._checkpoint(name).unlink()
        return result

    def _keep_if_better(self, name: str, old: Network | None, new: Network, plan: list[Generation]) -> Result:
        games = len(RECIPES[name].tables) * sum(generation.games for generation in plan)
        result = Result(name, games, digest(to_bytes(new)), "unchanged", None)
        if old is not None and to_bytes(old) == to_bytes(new):
            return result
        judgement = self._test(name, new, old)
        if judgement.verdict != "H1":
            return result._replace(outcome="dropped", judgement=judgement)
        publish(self.folder / f"{name}.npy", lambda stream: np.save(stream, stored(new)))
        # Only for the user's information: the recipes must be able to give the shipped networks again.
        shipped = _shipped(name)
        differs = shipped is not None and to_bytes(shipped) != to_bytes(new)
        against_shipped = self._test(name, new, shipped) if differs else None
        return result._replace(outcome="kept", judgement=judgement, against_shipped=against_shipped)

    def _learn(self, name: str, plan: list[Generation]) -> Network:
        recipe, first = RECIPES[name], self._first_network(name)
        # Compile here and now, or each worker would do it for itself.
        self_play(recipe.tables[0], first, nodes=1, dash=False, games=1, seed=0)
        learner = Learner(first, derive(self.seed, "study", name), recipe.loss, recipe.fine_units)
        training = derive(self.seed, __version__, recipe, plan, digest(to_bytes(first)))
        file, studied, players = self._checkpoint(name), 0, {0: first}
        if checkpoint := read_checkpoint(file, training):
            studied, learner.state, players = checkpoint
            log.info("Training of %s goes on after generation %d of %d.", name, studied, len(plan))
        network, saved = learner.network if checkpoint else first, monotonic()
        with progress(f"Training {name}", len(plan) - studied) as advance, ThreadPoolExecutor(1) as desk:
            recent = {n: self._games(name, n, plan[n], player) for n, player in players.items()}
            for number, generation in enumerate(plan[studied:], start=studied + 1):
                batches = [games for each in recent.values() for games in each]
                study = desk.submit(learner.train_epoch, batches, generation.rate)
                # So that no core waits, the next generation is played meanwhile, with the network as it was.
                if number < len(plan):
                    players[number] = network
                    recent[number] = self._games(name, number, plan[number], network)
                if (oldest := number - recipe.epochs) >= 0:
                    del players[oldest], recent[oldest]
                advance(1, f"off by {study.result():.3f} moves")
                network = learner.network
                if monotonic() - saved >= CHECKPOINT_SECONDS or number == len(plan):
                    write_checkpoint(file, training, Checkpoint(number, learner.state, players))
                    saved = monotonic()
        return network

    def _first_network(self, name: str) -> Network:
        recipe, parent = RECIPES[name], self._parent(name)
        return seated_for(recipe.tables[0].clans, parent) if recipe.seated else parent

    def _parent(self, name: str) -> Network:
        recipe = RECIPES[name]
        network = self._kept(recipe.parent) if recipe.parent else None
        # A run that trains the parent too begins from nothing, and so owes nothing to the shipped networks.
        if network is None and recipe.parent and recipe.parent not in self.together:
            network = _shipped(recipe.parent)
        return untrained(recipe.tables[0]) if network is None else network

    def _checkpoint(self, name: str) -> Path:
        return self.folder / f"{name}.checkpoint"

    def _games(self, name: str, number: int, generation: Generation, network: Network) -> list[SelfPlayGames]:
        """A generation's games. Their file is named after all that decides them, so a rerun finds them."""
        tables, weights = RECIPES[name].tables, to_bytes(network)
        rivals = to_bytes(self._parent(name)) if RECIPES[name].among_parents else b""
        nodes, games, _ = generation
        seed = derive(self.seed, "self-play", name, number)
        mark = derive(seed, __version__, digest(weights + rivals), nodes, games, tables)
        file = self.writer.folder / SELF_PLAY.name / f"{name}-{number:04}-{mark:016x}.parquet"
        if not file.exists():
            tasks = [
                (
                    name,
                    rules,
                    weights,
                    rivals,
                    nodes,
                    min(_GAMES_A_TASK, games - first),
                    derive(seed, table, first),
                )
                for table, rules in enumerate(tables)
                for first in range(0, games, _GAMES_A_TASK)
            ]
            write_games(file, name, number, list(self.executor.map(_play, tasks, ordered=True)))
        return read_games(file)

    def _test(self, name: str, new: Network, old: Network | None) -> Judgement:
        bots = _STRONG.using({name: new}), _UNTRAINED if old is None else _STRONG.using({name: old})
        if RECIPES[name].dash:
            bots = replace(bots[0], method="dash"), replace(bots[1], method="dash")
        game = Speedfrog(RECIPES[name].tables[0])
        schedule = Schedule("round_robin", 2, game.sides, derive(self.seed, "test", name))
        plan = Plan(name, game, (f"new {name}", "untrained" if old is None else "old"), bots, schedule)
        return compare(self.executor, plan, Comparison(_TEST), _MOST_PAIRS).judgement

    def _kept(self, name: str) -> Network | None:
        file = self.folder / f"{name}.npy"
        return network_file.read(file) if file.exists() else None


def _shipped(name: str) -> Network | None:
    return network_file.shipped(name) if (SHIPPED / f"{name}.npz").exists() else None


def _play(task: tuple[str, Rules, bytes, bytes, int, int, int]) -> SelfPlayGames:
    name, rules, weights, rivals, nodes, games, seed = task
    recipe, network = RECIPES[name], network_file.from_bytes(weights)
    others = network_file.from_bytes(rivals) if rivals else None
    return self_play(rules, network, nodes, recipe.dash, games, seed, recipe.exploration, others)
