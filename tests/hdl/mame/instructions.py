"""The gateware's instructions, in the form that `mame.run` traces them."""

from operator import itemgetter

from studio2.hdl.chips.cdp1802 import State
from studio2.hdl.facts import KEYS
from studio2.sim import KeyScript

from .mame import FRAME_CLOCKS, Fetch


def fetches(machine, keys):
    """Runs `machine` for ever, and yields the CPU's state after each fetch.

    Keys change when MAME changes them: as line 0 starts, 19 clocks before our frame does.
    """
    model, script = machine._model, KeyScript(keys)
    names = ["clock", "state", "opcode", "d", "df", "x", "p", "ie", "q"]
    names += [f"r{number:x}" for number in range(16)]
    pick = itemgetter(*(model.description.signals[f"cpu.{name}"].offset for name in names))
    model.observe()
    clock, state, *_ = pick(model.words)
    while True:
        if machine.clocks % FRAME_CLOCKS == 1:
            machine.release(*KEYS)
            machine.press(*script.keys_at(machine.clocks // FRAME_CLOCKS))
        fetching = state == State.FETCH.value
        machine.run_clocks(8 - clock)
        model.observe()
        clock, state, opcode, d, df, x, p, ie, q, *r = pick(model.words)
        if fetching and state == State.EXECUTE.value:
            yield Fetch(r[p] - 1 & 0xFFFF, opcode, d, df, x, p, ie, q, tuple(r))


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
