"""A built-in bot on the clock. It takes its turns as an outside one does, so that the same clock runs."""

import time
from dataclasses import dataclass, replace

from engine.game import Budget, Fault
from engine.speedfrog.bots.levels import BuiltInBot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from pipeline.ccp.clock import Clock
from pipeline.ccp.own_moves import OwnMoves
from pipeline.ccp.player import Conduct
from pipeline.ccp.protocol import share_of_clock
from pipeline.inputs.time_control import TimeControl


@dataclass(frozen=True)
class ClockedBot:
    bot: BuiltInBot
    control: TimeControl

    @property
    def identity(self) -> str:
        stand_in = Budget(movetime=1)
        return replace(self.bot, budget=stand_in).identity.replace(str(stand_in), f"tc={self.control}")


class ClockedPlayer:
    def __init__(self, bot: BuiltInBot, clock: Clock, seed: int) -> None:
        self._bot, self._clock, self._seed = bot, clock, seed
        self._own_moves = OwnMoves()
        self.conduct = Conduct()
        self.cpu_seconds = 0.0

    def choose(self, position: Position, ply: int) -> Move:
        clock, clan = self._clock, position.to_move
        budget = share_of_clock(1000 * clock.left[clan], 1000 * clock.increment, clock.moves_to_go[clan])
        bot = replace(self._bot, budget=budget)
        began, worked = time.monotonic(), time.thread_time()
        round = ply // position.rules.clans + 1
        move = choose(bot, position, self._seed, round, self._own_moves.before(position))
        self._own_moves.add(position, move)
        self.cpu_seconds += time.thread_time() - worked
        try:
            clock.charge(clan, time.monotonic() - began)
        except Fault as fault:  # it plans to keep half of its time, so only the machine can be at fault
            self.conduct = Conduct(fault.cause, starved_moves=1)
            raise
        return move
