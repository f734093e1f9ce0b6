"""A fractional clock divider and a timeout."""

from fractions import Fraction

from amaranth.hdl import Module, Mux, Signal, Value, signed


def fractional_strobe(m: Module, rate: Fraction, name: str) -> Signal:
    """High in exactly `rate` of the clocks, as evenly spaced as can be."""
    pulse = Signal(name=name)
    debt = Signal(signed(rate.denominator.bit_length() + 1), name=f"{name}_debt", init=-1)
    due = ~debt[-1]
    m.d.sync += pulse.eq(due)
    m.d.sync += debt.eq(debt + Mux(due, rate.numerator - rate.denominator, rate.numerator))
    return pulse


def timeout(m: Module, event: Value, clocks: int, name: str) -> Value:
    """High once `event` has been low for `clocks` clocks, and until the first one."""
    silent = Signal(name=name, init=1)
    count = Signal(range(clocks), name=f"{name}_count")
    m.d.sync += count.eq(count + 1)
    with m.If(event):
        m.d.sync += [count.eq(0), silent.eq(0)]
    with m.Elif(count == clocks - 1):
        m.d.sync += silent.eq(1)
    return silent
