"""The gateware's instructions and pictures, in the form that `mame.run` gives MAME's."""

import itertools
from operator import itemgetter

from studio2.hdl.chips.cdp1802 import State
from studio2.hdl.spec import KEYS
from studio2.sim import KeyScript, Picture

from .mame import DRIVERS, Fetch

# MAME dims only the blue background. A black dot, or a red or green background, looks like another.
_LOOK_ALIKES = bytes.maketrans(bytes([8, 1, 4]), bytes([0, 9, 12]))


def fetches(machine, keys):
    """Runs `machine` for ever, and yields the CPU's state after each fetch.

    Keys change when MAME changes them: as its line 0 starts.
    """
    model, script = machine.simulation.model, KeyScript(keys)
    driver = DRIVERS[machine.simulation.spec.name]
    names = ["clock", "state", "opcode", "d", "df", "x", "p", "ie", "q"]
    names += [f"r{number:x}" for number in range(16)]
    pick = itemgetter(*(model.compiled.signals[f"cpu.{name}"].offset for name in names))
    model.observe()
    clock, state, *_ = pick(model.words)
    while True:
        frame, clock_in_frame = divmod(machine.clocks, driver.frame_clocks)
        if clock_in_frame == driver.key_clock:
            machine.release(*KEYS)
            machine.press(*script.keys_at(frame))
        fetching = state == State.FETCH.value
        machine.run_clocks(8 - clock)
        model.observe()
        clock, state, opcode, d, df, x, p, ie, q, *r = pick(model.words)
        if fetching and state == State.EXECUTE.value:
            yield Fetch(r[p] - 1 & 0xFFFF, opcode, d, df, x, p, ie, q, tuple(r))


def pictures(machine, keys):
    """Likewise, it yields each picture, as far as MAME can show it."""
    script, console = KeyScript(keys), machine.simulation.spec.name
    driver = DRIVERS[console]
    for number in itertools.count(1):
        end = number * driver.frame_clocks
        machine.run_clocks(end - driver.frame_clocks // 2 - machine.clocks)
        is_on = machine.signal("display.enabled")
        machine.run_clocks(end + driver.key_clock - machine.clocks)
        machine.release(*KEYS)
        machine.press(*script.keys_at(number))
        machine.run_frames(number - machine.frame)
        picture = machine.picture
        if console == "studio3":
            # With the display off MAME is black. The datasheet stops only the interrupt and DMA.
            is_black = not is_on and max(picture.data) < 8
            picture = Picture(
                picture.data.translate(bytes(256) if is_black else _LOOK_ALIKES), picture.raster
            )
        yield picture


def first_difference(machine, theirs, keys=""):
    """Says where `machine` first departs from MAME's trace; None if it never does."""
    for number, (their, our) in enumerate(zip(theirs, fetches(machine, keys), strict=False)):
        if their != our:
            ours, mames = _by_name(our), _by_name(their)
            faults = [f"{k} is {v:X}, not {mames[k]:X}" for k, v in ours.items() if v != mames[k]]
            return f"instruction {number}, frame {machine.frame}: {'; '.join(faults)}"
    return None


def _by_name(fetch):
    values = fetch._asdict()
    registers = {f"r{number:X}": value for number, value in enumerate(values.pop("r"))}
    return values | registers
