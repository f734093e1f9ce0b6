"""run without a window, at full speed, and print the last picture"""

import argparse
import sys
from pathlib import Path

from studio2.hdl.facts import FRAME_RATE
from studio2.sim import Machine
from studio2.sim.output.recorders import RECORDERS, record

from .arguments import (
    UsageError,
    add_cartridge,
    add_keys,
    add_system_rom,
    cartridge,
    check_outputs,
    count,
    key_script,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cartridge(parser)
    add_system_rom(parser)
    parser.add_argument(
        "--frames", metavar="N", type=count, required=True, help="how many; 60 to a second"
    )
    add_keys(parser)
    for flag, metavar, what in (
        ("--screenshot", "F.png", "the last picture"),
        ("--record", "F.gif", "the whole run as an animation"),
        ("--wav", "F", "the sound"),
        ("--dump-ram", "F", "0800-09FF at the end"),
        ("--raw-video", "F", "1024 bytes a frame: 128 lines of 64 pixels, leftmost in bit 7"),
    ):
        parser.add_argument(flag, metavar=metavar, type=Path, help=f"write {what}")


def main(arguments: argparse.Namespace) -> None:
    outputs = {kind: path for kind in RECORDERS if (path := getattr(arguments, kind))}
    for kind, suffix in (("screenshot", ".png"), ("record", ".gif")):
        if kind in outputs and outputs[kind].suffix.lower() not in (suffix, ""):
            raise UsageError(f"--{kind} writes a {suffix} file; rename {outputs[kind]}")
    check_outputs(outputs.values(), [arguments.cartridge, arguments.system_rom, arguments.keys])
    keys = key_script(arguments.keys)
    machine = Machine(cartridge(arguments), system_rom=arguments.system_rom, keys=keys)

    seconds = record(machine, arguments.frames, outputs)
    try:
        print(machine.picture)
    except UnicodeEncodeError:
        print(*machine.picture.rows(), sep="\n")
    speed = arguments.frames / FRAME_RATE / seconds
    print(f"{arguments.frames} frames in {seconds:.2f} s: {speed:.1f}x real time", file=sys.stderr)
