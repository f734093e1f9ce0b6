"""The debugger's `who`: the search for the last write to memory or to a register."""

import dataclasses

from ..history.inputs import InputEvent
from ..trace.probed_simulation import ProbedSimulation
from ..trace.triggers import Trigger
from . import stepper
from .breakpoints import Breakpoints


def go_to_last_write(simulation: ProbedSimulation, what: str) -> tuple[str, bool]:
    """Returns what it found, and whether it went there."""
    trigger, holds = Trigger.parse(f"write:{what}", simulation), None
    if (ram := trigger.ram) and ram.cells:
        if len(ram.addresses) == 1 and simulation.cpu("mwr_n"):
            [holds] = simulation.probe.read(ram.addresses.start, 1)
        # The same address in another bank is another byte.
        trigger = dataclasses.replace(trigger, ram=ram._replace(addresses=range(0)))

    search, place, past = (
        Breakpoints(simulation),
        simulation.bookmark(),
        simulation.timeline.position,
    )
    number = search.add_trigger(what, trigger)
    is_found = stepper.backwards(simulation, search).breakpoint is not None
    timeline, found = simulation.timeline, simulation.clocks
    since = timeline.position if is_found else timeline.checkpoints.first.position
    inputs = reversed(list(timeline.inputs.between(since, past)))
    if by_hand := next((each for each in inputs if _changes(simulation, each, trigger)), None):
        simulation.return_to(place)
        return f"it was set by hand, in frame {by_hand.moment.frame}", False
    if not is_found:
        simulation.return_to(place)
        # In a design, other hardware may write too.
        writer = "the CPU has not" if trigger.ram else "nothing has"
        return f"{writer} written {what} since {timeline.beginning}", False
    if simulation.clocks != found:
        simulation.seek(found)
    detail = search.detail(number)
    if holds is not None and holds != simulation.probe.bus_byte():
        simulation.return_to(place)
        return (
            f"cannot tell: {what} holds {holds:02X}, which is not from the CPU's last write, "
            f"of {detail} in clock {found}"
        ), False
    return f"{what}: {detail}", True


def _changes(simulation: ProbedSimulation, change: InputEvent, trigger: Trigger) -> bool:
    """In a design, this goes to the change's moment, to see which bank it was made in."""
    is_named = change.changes(trigger.addresses, trigger.registers)
    if not (is_named and trigger.ram and trigger.ram.cells):
        return is_named
    simulation.seek_frame(change.moment.frame)
    simulation.seek(simulation.probe.frame_start + change.moment.clock)
    reached = frozenset(at for at in trigger.addresses if trigger.ram.is_reached(simulation, at))
    return change.changes(reached, 0)
