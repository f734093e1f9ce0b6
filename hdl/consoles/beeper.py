"""The beeper: a 555 oscillator, gated by Q, whose pitch sags while it sounds."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..spec import CLOCK_HZ

# The MiSTer core's authors measured these in recordings of RCA's demonstration console of 1976
# and of a retail one: github.com/MiSTer-devel/StudioII_MiSTer, docs/beeper-status.md at 597af1d.
# We have read their figures, not heard the recordings. Other consoles were up to 7% higher.
START_HZ = 625
SUSTAINED_HZ = 503
HOLD_PERIODS = 12  # 20 ms at the starting pitch

# A 555 is high for 0.693 (Ra + Rb) C and low for 0.693 Rb C (TI's datasheet SLFS022I, 8.3.2). That
# MiSTer page quotes Paul Robson's Ra of 400k and Rb of 480k, which give 11 to 6.
# The sag comes from the control pin, whose voltage stretches only the high time.
LOW_CLOCKS = round(CLOCK_HZ / START_HZ * 6 / 17)
HIGH_CLOCKS = round(CLOCK_HZ / START_HZ) - LOW_CLOCKS
FULL_SAG = round(CLOCK_HZ / SUSTAINED_HZ - CLOCK_HZ / START_HZ)

# Each period closes 1/32 of the gap, or 1/16 on the way back: time constants of 60 and 30 ms.
# No source gives these. The first is fitted to a fall that settles in about 210 ms. The second is
# an estimate: MAME's nl_studio2.cpp has 10 uF on the control pin, against the 555's own 3.3k or so.
FALL_SHIFT = 5
RECOVERY_SHIFT = 4


class Beeper(wiring.Component):
    """A square wave in whole periods: it starts and stops within 2 ms of Q, and rests low.

    A real console fades for about 96 ms after Q falls, which one bit cannot do.
    """

    q: In(1)
    speaker: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        high = Signal()
        remaining = Signal(range(HIGH_CLOCKS + FULL_SAG))
        held = Signal(range(HOLD_PERIODS + 1))
        sag = Signal(range(FULL_SAG + 1))

        # Each step rounds up, so that the sag reaches its ends.
        gap = sag - Mux(self.q, FULL_SAG, 1 - (1 << RECOVERY_SHIFT))
        next_sag = sag - Mux(self.q, gap >> FALL_SHIFT, gap >> RECOVERY_SHIFT)

        # One adder both counts down and starts the next half of the period.
        base = Signal(len(remaining))
        step = Signal(len(remaining))
        m.d.comb += [base.eq(remaining), step.eq(-1)]
        m.d.sync += remaining.eq(base + step)
        with m.If(remaining == 0):
            m.d.sync += [high.eq(~high), self.speaker.eq(~high & self.q)]
            with m.If(high):
                m.d.comb += step.eq(LOW_CLOCKS - 1)
            with m.Else():
                m.d.comb += [base.eq(sag), step.eq(HIGH_CLOCKS - 1)]
                with m.If(~self.q):
                    m.d.sync += [held.eq(0), sag.eq(next_sag)]
                with m.Elif(held != HOLD_PERIODS):
                    m.d.sync += held.eq(held + 1)
                with m.Else():
                    m.d.sync += sag.eq(next_sag)
        return m
