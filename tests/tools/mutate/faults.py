"""Faults that each invert, stick or cross one bit of one cell, from Yosys's `mutate`."""

import random
import re

from tests.hdl.formal.rules import yosys
from tests.hdl.parts.gates import SELECTOR, SELECTOR_BITS, GateSimulator

# A fault on a clock pin is no logic fault, and these pins of a read port are not there to break.
_NOT_LOGIC = re.compile(r"-port (\w*CLK|clk|RD_[AS]RST|RD_EN(?!.* -wire ))")
# The 1802's decoder becomes gates, so that faults can land inside its table. A fault on a
# register's output loses its initial value, so `zinit` makes them all zero.
_PREPARE = (
    *("memory_collect", "memory_map t:$mem_v2 r:WR_PORTS=0 %i r:SIZE<=256 %i"),
    *("opt -full -nodffe -nosdff", "zinit -all", "opt_clean", "rename -enumerate"),
)


def choose_faults(design, folder, count, seed, module=None, *, spread=False):
    """Leaves the sound design in clean.il, and returns a Yosys command for each fault.

    With a `module`, the faults are only in its own cells, and on the ports of its submodules.
    """
    (folder / "chip.il").write_text(design)
    script = ["read_rtlil chip.il", "proc", *([] if module else ["flatten"]), *_PREPARE]
    # Yosys spreads its choice over the wires, but never ends if it runs out of them.
    wanted = 2 * count if spread else 1_000_000
    choose = f"mutate -list {wanted} -seed {seed} -o faults.ys {module or ''}"
    yosys(folder, *script, "write_rtlil clean.il", choose, quietly=True)
    faults = (folder / "faults.ys").read_text().splitlines()
    faults = [fault for fault in faults if not _NOT_LOGIC.search(fault)]
    return faults[:count] if spread else random.Random(seed).sample(faults, min(count, len(faults)))


def plant(faults, folder):
    """The design with these faults in lanes 1 and up. Lane 0 is sound."""
    lanes = enumerate(faults, 1)
    switched = (f"{fault} -ctrl {SELECTOR} {SELECTOR_BITS} {lane}" for lane, fault in lanes)
    return GateSimulator(folder, "read_rtlil clean.il", *switched)
