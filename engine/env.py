"""Speedfrog as a PettingZoo environment. It needs the extra `pettingzoo`."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from engine.errors import BadInput, unknown
from engine.speedfrog.arrays import (
    ACTIONS,
    action_mask,
    move_of_action,
    observation,
    observation_shape,
    rewards,
)
from engine.speedfrog.board import PADS, centre
from engine.speedfrog.match import Match
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules


def env(render_mode: str | None = None, **rules: Any) -> Any:
    """An environment under these rules, which are those of `Rules`."""
    for rule in rules.keys() - vars(Rules()).keys():
        raise unknown("rule", rule, vars(Rules()))
    return OrderEnforcingWrapper(SpeedfrogEnv(Rules(**rules), render_mode))


class SpeedfrogEnv(AECEnv):  # type: ignore[misc]
    """Each clan is an agent. All are rewarded and leave at the end, even those that were home earlier."""

    metadata: ClassVar = {"name": "speedfrog_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, rules: Rules, render_mode: str | None = None) -> None:
        if rules.clans < 2:
            raise BadInput("a game needs rivals: choose 2, 3, 4 or 6 clans")
        if render_mode not in (None, "ansi"):
            raise unknown("render mode", str(render_mode), ["ansi"])
        self.rules, self.render_mode = rules, render_mode
        self.possible_agents = [f"player_{clan}" for clan in range(rules.clans)]
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, observation_shape(rules), np.float32),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._random = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The starter is drawn by lot, unless `options` names a `starter`."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        starter = (options or {}).get("starter", int(self._random.integers(self.rules.clans)))
        self.match = Match(Position.start(self.rules, starter))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)  # the round limit is a rule, and has a winner
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[starter]

    def observe(self, agent: str) -> dict[str, Any]:
        clan = self.possible_agents.index(agent)
        return {"observation": observation(self.match, clan), "action_mask": action_mask(self.match, clan)}

    def step(self, action: int | None) -> None:
        """An illegal action raises `IllegalMove`, and changes nothing."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.match.play(move_of_action(self.rules, self.match.to_move, action))
        if outcome := self.match.outcome:
            earned = rewards(self.rules, outcome.places)
            for agent, place, reward in zip(self.agents, outcome.places, earned, strict=True):
                self.rewards[agent], self.infos[agent] = reward, {"place": place}
                self.terminations[agent] = True
            self._accumulate_rewards()
        self.agent_selection = self.possible_agents[self.match.to_move]

    def render(self) -> str | None:
        """The pond as text, with each frog as its clan's number."""
        if self.render_mode is None:
            return None
        frogs = {pad: str(clan) for clan, pads in enumerate(self.match.position.clans) for pad in pads}
        rows: dict[float, str] = {}
        for pad in PADS:
            x, y = centre(pad)
            rows[y] = rows.get(y, "").ljust(round(2 * x) + 12) + frogs.get(pad, ".")
        return "\n".join(rows.values())

    def close(self) -> None:
        pass
