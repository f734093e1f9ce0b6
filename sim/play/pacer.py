"""How a machine's frames fit real time."""

import math
from fractions import Fraction

from studio2.hdl.spec import FRAME_RATE, MachineSpec

_TELEVISION_RATES = (45, 65)  # frames a second


class Pacer:
    """A tick is one update of the screen. It is one frame, if the machine's rate is a TV's."""

    def __init__(self, spec: MachineSpec) -> None:
        rate, (slowest, fastest) = Fraction(spec.clock_hz, spec.frame_clocks), _TELEVISION_RATES
        tick_rate = rate if slowest <= rate <= fastest else Fraction(FRAME_RATE)
        self.tick_seconds, self.frames_per_tick = float(1 / tick_rate), rate / tick_rate
        self._frames_owed = Fraction(0)

    def frames_for(self, ticks: int) -> int:
        """How many frames begin in the next ticks."""
        self._frames_owed += ticks * self.frames_per_tick
        frames = math.ceil(self._frames_owed)
        self._frames_owed -= frames
        return frames
