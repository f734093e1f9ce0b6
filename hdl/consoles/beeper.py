"""The beeper: a 555 oscillator, gated by Q, whose pitch sags while it sounds."""

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..facts import CLOCK_HZ

# From recordings of real consoles.
START_HZ = 625
SUSTAINED_HZ = 503
HOLD_PERIODS = 12  # 20 ms at the starting pitch

# The control voltage only stretches a 555's high time. At first, high is to low as 11 is to 6.
LOW_CLOCKS = round(CLOCK_HZ / START_HZ * 6 / 17)
HIGH_CLOCKS = round(CLOCK_HZ / START_HZ) - LOW_CLOCKS
FULL_SAG = round(CLOCK_HZ / SUSTAINED_HZ - CLOCK_HZ / START_HZ)

# Each period closes 1/32 of the gap, or 1/16 on the way back: time constants of 60 and 30 ms.
FALL_SHIFT = 5
RECOVERY_SHIFT = 4


class Beeper(wiring.Component):
    """A square wave in whole periods: it starts and stops within 2 ms of Q, and rests low."""

    q: In(1)
    speaker: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        high = Signal()
        remaining = Signal(range(HIGH_CLOCKS + FULL_SAG))
        held = Signal(range(HOLD_PERIODS + 1))
        sag = Signal(range(FULL_SAG + 1))

        m.d.sync += remaining.eq(remaining - 1)
        with m.If(remaining == 0):
            m.d.sync += [high.eq(~high), self.speaker.eq(~high & self.q)]
            with m.If(high):
                m.d.sync += remaining.eq(LOW_CLOCKS - 1)
            with m.Else():
                m.d.sync += remaining.eq(HIGH_CLOCKS - 1 + sag)
                # Both steps round up, so that the sag reaches its ends.
                with m.If(~self.q):
                    m.d.sync += [held.eq(0), sag.eq(sag + (-sag >> RECOVERY_SHIFT))]
                with m.Elif(held != HOLD_PERIODS):
                    m.d.sync += held.eq(held + 1)
                with m.Else():
                    m.d.sync += sag.eq(sag - ((sag - FULL_SAG) >> FALL_SHIFT))
        return m
