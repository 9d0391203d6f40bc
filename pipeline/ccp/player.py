"""An outside bot in one seat of one game, from the referee's side."""

import time
from contextlib import suppress
from typing import NamedTuple, Self

from engine.errors import BadInput
from engine.game import Fault
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from pipeline.ccp import protocol
from pipeline.ccp.clock import MARGIN, Clock
from pipeline.ccp.outside import OutsideBot
from pipeline.ccp.program import Program
from pipeline.ccp.transcript import REMARK, Transcript

LEAST_TO_START = 30.0  # seconds, however short the timeout for a move
_KEPT_COMPLAINTS = 5


class Conduct(NamedTuple):
    """What the referee noted of a player, beside its moves."""

    fault_detail: str | None = None
    late_moves: int = 0
    info: list[protocol.Info] | None = None
    starved_moves: int = 0  # it missed its time while it was waiting for a core


class OutsidePlayer:
    """Its program starts when it is first needed, and ends with the `with` block.

    Each game has a new process, so that no game depends on which ones the worker played before.
    """

    def __init__(
        self, bot: OutsideBot, clock: Clock | None = None, transcript: Transcript | None = None, seat: int = 0
    ) -> None:
        self._bot, self._transcript, self._label = bot, transcript, f"{bot.name}({seat})"
        self._clock = (clock or Clock(bot.control, bot.rules.clans)) if bot.control else None
        self._program: Program | None = None
        self._waiting_for = ""
        self.complaints: list[str] = []  # its `error` lines since the last request
        self.conduct = Conduct()
        self.cpu_seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.leave()

    def greet(self, *also: str) -> list[str]:
        """Start the program, and tell it the rules and its options. Returns its answers."""
        self._program = Program(self._bot.command, self._bot.folder, self._note)
        # Some bots never say `ccpok`, so only `readyok` is waited for.
        options = protocol.option_lines(self._bot.rules, self._bot.options)
        return self.tell("ccp", *options, *also)

    def tell(self, *lines: str) -> list[str]:
        """Say these lines, and wait until it is ready."""
        return self._ask([*lines, "isready"], "readyok", max(self._bot.limits.timeout, LEAST_TO_START))

    def choose(self, position: Position, ply: int, patience: float | None = None) -> Move | None:
        """Its legal move, or None if it came late. Raises `Fault`. `patience` replaces its timeout."""
        asked = protocol.position_line(position, ply)
        try:
            if self._program is None:
                self.greet()
            return self._move(position, ply, asked, patience or self._bot.limits.timeout)
        except Fault as fault:
            detail = self.explained(fault, asked)
            self.conduct = self.conduct._replace(fault_detail=detail)
            self._note(REMARK, f"{fault.kind}: {fault.cause}")
            raise

    def explained(self, fault: Fault, asked: str = "") -> str:
        """A fault's cause on the first line, and then all else that is known of it."""
        lines = [fault.cause, *[f"It was asked: {asked}"] * bool(asked)]
        lines += [f"It said: {line}" for line in self.complaints]
        if self._program and (errors := self._program.errors()):
            lines += ["Its error output:", errors]
        return "\n".join(lines)

    def leave(self, patience: float = 0.2) -> bool:
        """Ask the program to quit, and then make sure. True if asking was enough."""
        program, self._program = self._program, None
        if program is None:
            return True
        with suppress(Fault):
            program.say("quit")
        return program.stop(0 if self._waiting_for else patience)

    def _move(self, position: Position, ply: int, asked: str, timeout: float) -> Move | None:
        assert self._program
        budget, clock, clan = self._bot.budget, self._clock, position.to_move
        if clock:
            go, in_time = protocol.clock_line(clock, clan), clock.left[clan] + MARGIN
        else:
            go = protocol.go_line(budget)
            in_time = budget.movetime / 1000 + MARGIN if budget.movetime else timeout
        worked, waited, began = self._program.cpu_seconds(), self._program.waited(), time.monotonic()
        try:
            # Also on the clock it gets the grace, so that the fault can say how long it took.
            *said, answer = self._ask(
                [asked, go], "bestmove", in_time + self._bot.limits.grace * self._bot.timed
            )
        finally:
            seconds = time.monotonic() - began
            if seconds > in_time and self._program.waited() - waited > seconds - in_time:
                self.conduct = self.conduct._replace(starved_moves=self.conduct.starved_moves + 1)
            if worked is not None and (after := self._program.cpu_seconds()) is not None:
                self.cpu_seconds += after - worked
        if info := protocol.parse_info(said, ply):
            self.conduct = self.conduct._replace(info=[*(self.conduct.info or ()), info])
        if clock:
            clock.charge(clan, seconds)
        elif budget.movetime and seconds > in_time:
            self.conduct = self.conduct._replace(late_moves=self.conduct.late_moves + 1)
            self._note(REMARK, f"late: it took {seconds:.3f} s, so its turn is a pass")
            return None
        try:
            position.judge(move := protocol.parse_bestmove(answer))
        except BadInput as error:
            raise Fault("illegal_move", f"it answered {answer[:200]!r}, but {error}") from None
        return move

    def _ask(self, lines: list[str], word: str, seconds: float) -> list[str]:
        """Say the lines. Returns its answers, up to the first that starts with `word`."""
        assert self._program
        self.complaints, self._waiting_for = [], word
        self._program.say(*lines)
        deadline, heard = time.monotonic() + seconds, []
        while (line := self._program.hear(deadline)) is not None:
            heard.append(line)
            verb = (line.split(maxsplit=1) or [""])[0]
            if verb == word:
                self._waiting_for = ""
                return heard
            if verb.rstrip(":") == "error":
                self.complaints = [*self.complaints, line[:500]][-_KEPT_COMPLAINTS:]
        raise Fault("timeout", f"it gave no {word} within {seconds:.3g} s of {lines[-1]!r}")

    def _note(self, mark: str, text: str) -> None:
        if self._transcript:
            self._transcript.add(self._label, mark, text)
