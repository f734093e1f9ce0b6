"""Time in a bench, for the kit and for the command that reports on it. It needs no cocotb."""

from studio2.hdl.spec import CONSOLES, CYCLE_CLOCKS

PS_PER_NS = 1000
_CONSOLE_RATES = {each.clock_hz for each in CONSOLES.values()}


def period_ps(clock_hz: int) -> int:
    """The consoles' periods are whole nanoseconds, as the manual gives them."""
    if clock_hz in _CONSOLE_RATES:
        return round(1e9 / clock_hz) * PS_PER_NS
    return round(1e12 / clock_hz)


def describe_clock(clock: int) -> str:
    """The CPU's first cycle has nine clocks."""
    return f"clock {clock} (machine cycle {max(0, clock - 1) // CYCLE_CLOCKS})"
