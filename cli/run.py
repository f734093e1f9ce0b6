"""run without a window, at full speed, and print the last picture or the outputs"""

import argparse
import sys

from studio2.firmware.files.writing import descriptor_of
from studio2.hdl.facts import CLOCK_HZ, FRAME_RATE
from studio2.sim import Machine
from studio2.sim.machine import output_ports
from studio2.sim.output.recorders import RECORDERS, record

from .arguments import (
    UsageError,
    add_keys,
    add_machine,
    count,
    key_script,
    output,
    slot,
    system_rom,
)
from .messages import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_machine(parser)
    length = parser.add_mutually_exclusive_group(required=True).add_argument
    length("--frames", metavar="N", type=count, help=f"how many; {FRAME_RATE} to a second")
    length("--clocks", metavar="N", type=count, help=f"how many; {CLOCK_HZ} to a second")
    add_keys(parser)
    for flag, metavar, what in (
        ("--screenshot", "F.png", "the last picture"),
        ("--record", "F.gif", "the whole run as an animation"),
        ("--wav", "F", "the sound"),
        ("--dump-ram", "F", "the RAM at the end"),
        ("--raw-video", "F", "1024 bytes a frame: 128 lines of 64 pixels, leftmost in bit 7"),
    ):
        parser.add_argument(flag, metavar=metavar, type=output, help=f"write {what}")


def _summary(machine: Machine) -> str:
    ports = output_ports(machine)
    if "video" not in ports:
        return "\n".join(f"{name} = {value}" for name, value in ports.items())
    try:
        "▀▄█".encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return "\n".join(machine.picture.rows())
    return str(machine.picture)


def main(arguments: argparse.Namespace) -> None:
    outputs = {kind: path for kind in RECORDERS if (path := getattr(arguments, kind))}
    for kind, suffix in (("screenshot", ".png"), ("record", ".gif")):
        if kind in outputs and outputs[kind].suffix.lower() not in (suffix, ""):
            raise UsageError(f"--{kind} writes a {suffix} file; rename {outputs[kind]}")
    keys = key_script(arguments.keys)
    cartridge = slot(arguments)
    image = system_rom(arguments, cartridge)
    machine = Machine(cartridge, system_rom=image, keys=keys, design=arguments.design)

    seconds = record(machine, outputs, frames=arguments.frames, clocks=arguments.clocks)
    if 1 not in map(descriptor_of, outputs.values()):
        print(_summary(machine))
    length = f"{arguments.frames} frames" if arguments.frames else f"{arguments.clocks} clocks"
    speed = machine.clocks / CLOCK_HZ / seconds
    say(f"{length} in {seconds:.2f} s: {speed:.1f}x real time")
