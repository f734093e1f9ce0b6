"""The debugger's `who`: the search for the last write to memory or to a register."""

import dataclasses

from ..history.inputs import Input
from ..trace.bench import Bench
from ..trace.triggers import Trigger
from . import stepper
from .breakpoints import Breakpoints


def go_to_last_write(bench: Bench, what: str) -> tuple[str, bool]:
    """Returns what it found, and whether it went there."""
    trigger, holds = Trigger.parse(f"write:{what}", bench), None
    if (ram := trigger.ram) and ram.cells:
        if len(ram.addresses) == 1 and bench.cpu("mwr_n"):
            [holds] = bench.probe.read(ram.addresses.start, 1)
        # The same address in another bank is another byte.
        trigger = dataclasses.replace(trigger, ram=ram._replace(addresses=range(0)))

    search, place, past = Breakpoints(bench), bench.bookmark(), bench.timeline.position
    number = search.add_trigger(what, trigger)
    is_found = stepper.backwards(bench, search).breakpoint is not None
    timeline, found = bench.timeline, bench.clocks
    since = timeline.position if is_found else timeline.checkpoints.first.position
    inputs = reversed(list(timeline.inputs.between(since, past)))
    if by_hand := next((each for each in inputs if _changes(bench, each, trigger)), None):
        bench.return_to(place)
        return f"it was set by hand, in frame {by_hand.moment.frame}", False
    if not is_found:
        bench.return_to(place)
        # In a design, other hardware may write too.
        writer = "the CPU has not" if trigger.ram else "nothing has"
        return f"{writer} written {what} since {timeline.beginning}", False
    if bench.clocks != found:
        bench.seek(found)
    detail = search.detail(number)
    if holds is not None and holds != bench.probe.transferred():
        bench.return_to(place)
        return (
            f"cannot tell: {what} holds {holds:02X}, which is not from the CPU's last write, "
            f"of {detail} in clock {found}"
        ), False
    return f"{what}: {detail}", True


def _changes(bench: Bench, change: Input, trigger: Trigger) -> bool:
    """In a design, this goes to the change's moment, to see which bank it was made in."""
    is_named = change.changes(trigger.addresses, trigger.registers)
    if not (is_named and trigger.ram and trigger.ram.cells):
        return is_named
    bench.seek_frame(change.moment.frame)
    bench.seek(bench.probe.frame_start + change.moment.clock)
    reached = frozenset(at for at in trigger.addresses if trigger.ram.is_reached(bench, at))
    return change.changes(reached, 0)
