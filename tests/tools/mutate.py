"""Would the tests notice? Plants faults in both chips, one at a time, and plays the long vectors.

From the checkout: .venv/bin/python -m tests.tools.mutate [--faults N] [--seed S]
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.hdl.chips.compiled import CompiledChip
from tests.hdl.chips.suites import SUITES
from tests.hdl.formal.rules import yosys

SHARES = {"cdp1802": 0.75, "cdp1861": 0.25}
TARGET = 0.95

# The decoder becomes gates, so that faults can land inside its table. A fault on a register's
# output loses its initial value, so `zinit` makes them all zero.
PREPARE = [
    *(
        "read_rtlil chip.il",
        "proc",
        "flatten",
        "memory_collect",
        "memory_map t:$mem_v2 r:WR_PORTS=0 %i",
    ),
    *(
        "opt -full -nodffe -nosdff",
        "zinit -all",
        "opt_clean",
        "rename -enumerate",
        "write_rtlil clean.il",
    ),
]


def plan(design, folder, count, seed):
    """Yosys commands that each invert, stick or cross one bit of one cell."""
    (folder / "chip.il").write_text(design)
    # A fault on a clock pin is no logic fault, and CXXRTL would not follow it.
    yosys(folder, *PREPARE, f"mutate -list {2 * count} -seed {seed} -o faults.ys")
    faults = (folder / "faults.ys").read_text().splitlines()
    return [fault for fault in faults if not re.search(r"-port \w*CLK", fault)][:count]


def survivors(suite, faults, folder):
    """Builds one chip with all the faults on a selector, and returns those that pass every run."""
    switched = [f"{fault} -ctrl fault 16 {number}" for number, fault in enumerate(faults, 1)]
    yosys(folder, "read_rtlil clean.il", *switched, "write_cxxrtl -g0 chip.h")
    chip = CompiledChip.with_faults(folder)

    def passes(vectors, number):
        try:
            chip.check(vectors, number)
        except AssertionError:
            return False
        return True

    alive = dict(enumerate(faults, 1))
    for vectors in suite.runs():
        chip.check(vectors)  # with no fault selected, it must pass
        alive = {number: fault for number, fault in alive.items() if passes(vectors, number)}
    return list(alive.values())


def verdict(fault, folder):
    """Asks ABC whether any inputs, from power-on, make an output differ."""
    script = [
        *("read_rtlil clean.il", fault, "rename chip faulty", "read_rtlil clean.il"),
        *("miter -equiv -flatten chip faulty miter", "hierarchy -top miter", "memory_map"),
        *("opt -keepdc -nodffe -nosdff", "techmap", "dffunmap", "setundef -zero -init"),
        "abc -g AND -dff -script +strash;scorr;dprove,-T,20;write_status,status",
    ]
    try:
        yosys(folder, *script, quietly=True)
    except subprocess.CalledProcessError:  # hard cases overflow the WebAssembly stack
        return "undecided"
    words = {"snl_UNSAT": "changes nothing", "snl_SAT": "MISSED"}
    return words.get((folder / "status").read_text().split()[0], "undecided")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--faults", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    planted = missed = 0
    for name, suite in SUITES.items():
        with tempfile.TemporaryDirectory() as temporary:
            folder, count = Path(temporary), round(arguments.faults * SHARES[name])
            faults = plan(suite.design(), folder, count, arguments.seed)
            alive = survivors(suite, faults, folder)
            print(f"{name}: {len(faults) - len(alive)} of {len(faults)} caught", flush=True)
            for fault in alive:
                print(f"  {verdict(fault, folder)}: {fault}", flush=True)
        planted, missed = planted + len(faults), missed + len(alive)
    print(f"{planted - missed} of {planted} caught: {1 - missed / planted:.1%}")
    sys.exit(1 - missed / planted < TARGET)


if __name__ == "__main__":
    main()
