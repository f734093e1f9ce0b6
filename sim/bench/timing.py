"""Time in a bench, for the kit and for the command that reports on it. It needs no cocotb."""

from studio2.hdl.spec import CYCLE_CLOCKS, STUDIO2, MachineSpec

#: Names a file, to which each bench adds the time of its clock 0, and its period.
STARTS_VARIABLE = "STUDIO2_BENCH_STARTS"


def period(spec: MachineSpec = STUDIO2) -> int:
    """Of a console's clock, in nanoseconds."""
    return round(1e9 / spec.clock_hz)


def moment(clock: int) -> str:
    """The CPU's first cycle has nine clocks."""
    return f"clock {clock} (machine cycle {max(0, clock - 1) // CYCLE_CLOCKS})"
