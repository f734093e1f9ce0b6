"""Feeds the readers damaged files. Each must load, or refuse with a plain message.

From the checkout:
.venv/bin/python -m tests.tools.fuzz TARGET [--seconds N] [--seed S]
"""

import argparse
import dataclasses
import functools
import itertools
import os
import random
import tempfile
import time
import warnings
import zlib
from pathlib import Path

from studio2.firmware import Cartridge, FirmwareError, assemble, load_cartridge, load_system_rom
from studio2.firmware.asm.disassemble import disassemble
from studio2.firmware.cartridge import paginate
from studio2.firmware.errors import FirmwareWarning
from studio2.firmware.images.formats import write_image
from studio2.firmware.images.symbol_table import SymbolTable
from studio2.sim import KeyScript, Machine, SimulationError
from studio2.sim.config import config_of_state
from studio2.sim.history.state_file import read_state
from studio2.sim.play.card import BUILTIN_CARDS, Card
from studio2.sim.play.keymap import KeyMap
from studio2.sim.simulation import Simulation
from studio2.sim.trace.probed_simulation import ProbedSimulation
from tests.firmware.asm.random_sources import SOURCES
from tests.firmware.images.test_cartridge_files import FORMS
from tests.installed import ROOT

WORDS = """macro endm if else endif end org ds align db dw equ = include title assert pixels "a" '
" , : ; ( ) $ * % / << >> < > - ~ ! . .a m r0 ldn br lbr out low a.1 $FFFF 0 -1 4294967295 0FFh
99999999999 %2 "input.asm" "." @ # A1 CLEAR é
set rorg seg hex fcc high not text blk load page endi ## \\1 #define byte ٣ ²""".split()  # noqa: SIM905
WORDS += [*"\0\x1a\r\n\t\ufeff\u2028"]


def read_cartridge(path):
    try:
        load_system_rom(path)
    except FirmwareError:
        cartridge = load_cartridge(path)
        again = path.with_name("again.asm")
        again.write_text(source := disassemble(cartridge), "utf-8")
        program = assemble(again, full_memory="--full-memory" in source.partition("\n")[0])
        assert paginate(program.memory) == cartridge.pages


def read_source(path, syntax=None):
    program = assemble(path, warn_long=True, syntax=syntax)
    program.listing.encode()
    for suffix in (".bin", ".hex", ".st2"):
        write_image(paginate(program.memory), program.title, suffix)


def read_keys(path):
    script = KeyScript.read(path)
    assert str(KeyScript(str(script))) == str(script)


def read_saved_state(path):
    """With its checksum mended, or nothing would get past that."""
    body = path.read_bytes()[:-4]
    state = read_state(body + zlib.crc32(body).to_bytes(4, "little"))
    if state.moment.frame < 100 and max(state.roms.pages, default=0) < 16:  # or it takes a while
        bench = ProbedSimulation.of(
            Simulation.from_state(config_of_state(state), state, progress=lambda *_: None),
            SymbolTable(),
        )
        bench.seek(bench.clocks - 100_000)
        bench.run_frames(5)


def states():
    machine = Machine(Cartridge({4: bytes([0x14, 0]) * 128}), keys="A1@3,B2@90")
    machine.run_frames(66)
    machine.write_ram(0x0900, b"ab")
    machine.set_input("keys_b", 5)
    whole = read_state(machine.save_state())
    return [dataclasses.replace(whole, cache=whole.cache[:count]).encode() for count in (0, 1, 2)]


def sources():
    own = " title 't'\nm macro a,b\n.x: ldi a\n br .x\n if b\n m a+1,b-1\n endif\n endm\n"
    own += "k = <(go+2)\ngo: m k,3\n db 'a''b',%101\n pixels \"#.#\"\n align 4\n dw $\n assert k\n"
    system = ROOT / "firmware/system"
    parts = (system / "ram.inc", ROOT / "firmware/lib/console.inc", system / "sprites.asm")
    sprites = b"".join(map(Path.read_bytes, parts)).replace(b"variables.inc", b"bytecode.inc")
    return [own.encode()] * 5 + [sprites, (ROOT / "examples/bounce.asm").read_bytes()]


TARGETS = {
    "cartridge": (read_cartridge, "input.bin", lambda: list(FORMS.values())),
    "assembler": (read_source, "input.asm", sources),
    **{
        syntax: (
            functools.partial(read_source, syntax=syntax),
            "input.asm",
            lambda make=make: [make(seed).encode() for seed in range(20)],
        )
        for syntax, make in SOURCES.items()
    },
    "keys": (
        read_keys,
        "input",
        lambda: [b"# a\nA1@40:10, b0 @ 90\r\nCLEAR@5,,\n", "A1@3".encode("utf-16")],
    ),
    "card": (
        Card.read,
        "input",
        lambda: [path.read_bytes() for path in sorted(BUILTIN_CARDS.iterdir())],
    ),
    "key-map": (
        KeyMap.read,
        "input",
        lambda: [b'layout = "azerty"\n[keyboard]\ni = "up"\n";" = "B0"\n[gamepad]\nx = "CLEAR"\n'],
    ),
    "state": (read_saved_state, "input", states),
}


def damage(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 3, 10])):
        # Headers are at the start, and a zip's at the end.
        at = chance.choice(
            [chance.randint(0, len(data)), chance.randint(0, 130), -chance.randint(1, 130)]
        )
        length = chance.choice([1, 1, 2, 4, 30, 5000])
        piece = data[at:][:length]
        data[at : at + length or None] = chance.choice(
            [
                b"",
                chance.randbytes(len(piece)),
                bytes([chance.choice([0, 1, 255])]) * len(piece),
                piece * chance.choice([2, 40]),
                f" {chance.choice(WORDS)} ".encode() + piece,
                chance.choice(WORDS).encode() * chance.choice([1, 1, 300]),
            ]
        )
    return bytes(data[:300_000])


def fuzz(target, seed, folder):
    """Yields, for each input in turn, whether it was accepted."""
    read, name, make_samples = TARGETS[target]
    chance, samples, path = random.Random(seed), make_samples(), folder / name
    while True:
        path.write_bytes(damage(chance.choice(samples), chance))
        try:
            read(path)
        except (FirmwareError, SimulationError) as error:
            # The folder's name is the machine's, and may have any length.
            lines = str(error).replace(f"{folder}{os.sep}", "").split("\n")
            assert len(lines) <= (50 if name.endswith(".asm") else 1), error
            assert all(line.isprintable() and len(line) < 360 for line in lines), repr(lines)[:900]
            yield False
        else:
            yield True


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", FirmwareWarning)
    folder = Path(tempfile.mkdtemp(prefix="fuzz-"))
    print(f"the input that fails will be left in {folder}", flush=True)
    now = start = time.monotonic()
    accepted, slowest = 0, 0
    for count, good in zip(itertools.count(1), fuzz(arguments.target, arguments.seed, folder)):
        slowest, now, accepted = (
            max(slowest, time.monotonic() - now),
            time.monotonic(),
            accepted + good,
        )
        if now > start + arguments.seconds:
            print(f"{count:,} inputs, {accepted:,} accepted; the slowest took {slowest:.1f} s")
            return


if __name__ == "__main__":
    main()
