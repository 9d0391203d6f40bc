"""The players' clocks in one game."""

from engine.game import Fault
from pipeline.inputs.time_control import TimeControl

MARGIN = 0.1  # seconds beyond its time that still count as in time: pipes and schedulers take some


class Clock:
    def __init__(self, control: TimeControl, clans: int) -> None:
        self.increment = control.increment
        self.left = [control.seconds] * clans
        self.moves_to_go = [control.moves] * clans  # until more time is added; 0 if it never is
        self._control = control

    def charge(self, clan: int, seconds: float) -> None:
        """Take a move's time off, and add the increment. Raises `Fault` if the time has run out."""
        left = self.left[clan]
        if seconds > left + MARGIN:
            raise Fault("timeout", f"its clock ran out: it took {seconds:.2f} s, with {left:.2f} s left")
        # Time within the margin is charged too, or a bot could use the margin on every move.
        self.left[clan] = left - seconds + self.increment
        if self._control.moves:
            self.moves_to_go[clan] -= 1
            if not self.moves_to_go[clan]:
                self.moves_to_go[clan] = self._control.moves
                self.left[clan] += self._control.seconds
