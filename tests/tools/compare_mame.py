"""Compares every cartridge in a folder with MAME, instruction by instruction and frame by frame.

From the checkout: .venv/bin/python -m tests.tools.compare_mame FOLDER [--system-rom FILE]
"""

import argparse
import random
import sys
from pathlib import Path

from studio2.firmware import FirmwareError, load_cartridge, load_system_rom
from studio2.sim import Machine
from tests.hdl.mame import mame
from tests.hdl.mame.instructions import first_difference
from tests.installed import find


def random_keys(frames):
    """Keys that start most games, then presses at random."""
    chance = random.Random(0)
    starts = [f"{key}@{20 + 15 * n}" for n, key in enumerate(["A1", "A0", "B0", "B1"])]
    presses = [f"{chance.choice('AB')}{chance.randrange(10)}@{n}" for n in range(80, frames, 12)]
    return ",".join(starts + presses)


def compare(program, system_rom, cartridge, frames):
    """Whether the two agree, and a sentence on it."""
    keys = random_keys(frames)
    theirs, trace = mame.run(program, system_rom, cartridge, frames, keys=keys, trace=True)
    machine, ours = Machine(cartridge, system_rom=system_rom), []
    difference = first_difference(machine, trace, keys, lambda: ours.append(machine.picture))
    wrong = [n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]

    notes = [difference or f"{len(trace):,} instructions agree"]
    notes.append(f"{len(ours) - len(wrong)} of {len(ours)} pictures agree")
    return not (difference or wrong), "; ".join(notes)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds .st2 files")
    parser.add_argument("--system-rom", type=Path, help="in place of ours")
    parser.add_argument("--frames", type=int, default=300, help="for each cartridge")
    arguments = parser.parse_args()
    program = find("mame") or sys.exit("MAME is not installed")
    paths = sorted(arguments.folder.rglob("*.[sS][tT]2"))
    if not paths:
        sys.exit(f"there is no .st2 file in {arguments.folder}")
    try:
        system_rom = load_system_rom(arguments.system_rom)
    except FirmwareError as error:
        sys.exit(str(error))

    results, seen = [], []
    for path in paths:
        try:
            cartridge = load_cartridge(path)
        except FirmwareError as error:
            print(f"skipped  {error}", flush=True)
            continue
        if cartridge.pages in seen:
            continue
        seen.append(cartridge.pages)
        agrees, sentence = compare(program, system_rom, cartridge, arguments.frames)
        results.append(agrees)
        print(f"{'same' if agrees else 'DIFFERS':8} {path.name}: {sentence}", flush=True)
    print(f"{sum(results)} of {len(results)} agree")
    sys.exit(not (results and all(results)))


if __name__ == "__main__":
    main()
