"""The gateware's instructions, in the form that `mame.run` traces them."""

from studio2.hdl.chips.cdp1802 import State
from studio2.hdl.facts import KEYS
from studio2.sim import KeyScript

from .mame import FRAME_CLOCKS, Fetch


def fetches(machine, keys):
    """Runs `machine` for ever, and yields the CPU's state after each fetch.

    Keys change when MAME changes them: as line 0 starts, 19 clocks before our frame does.
    """
    find, script = machine._model.find, KeyScript(keys)
    clock, state, r = find("cpu clock"), find("cpu state"), find("cpu r")
    flags = [find(f"cpu {name}") for name in ("opcode", "d", "df", "x", "p", "ie", "q")]
    p = flags[4]
    while True:
        if machine.clocks % FRAME_CLOCKS == 1:
            machine.release(*KEYS)
            machine.press(*script.keys_at(machine.clocks // FRAME_CLOCKS))
        fetching = state[0] == State.FETCH.value
        machine.run_clocks(8 - clock[0])
        if fetching and state[0] == State.EXECUTE.value:
            yield Fetch(r[p[0]] - 1 & 0xFFFF, *(flag[0] for flag in flags), tuple(r))


def first_difference(machine, theirs, keys="", each_frame=lambda: None):
    """Says where `machine` first departs from MAME's trace; None if it never does."""
    frame = 0
    for number, (their, our) in enumerate(zip(theirs, fetches(machine, keys), strict=False)):
        if machine.frame != frame:
            frame = machine.frame
            each_frame()
        if their != our:
            ours, mames = _by_name(our), _by_name(their)
            faults = [f"{k} is {v:X}, not {mames[k]:X}" for k, v in ours.items() if v != mames[k]]
            return f"instruction {number}, frame {frame}: {'; '.join(faults)}"
    return None


def _by_name(fetch):
    values = fetch._asdict()
    registers = {f"r{number:X}": value for number, value in enumerate(values.pop("r"))}
    return values | registers
