"""play in real time, in a window or the terminal"""

import argparse
import os
import shlex
from pathlib import Path

from studio2.firmware import Cartridge
from studio2.sim import Machine
from studio2.sim.engine.design import Design

from .arguments import (
    UsageError,
    add_machine,
    add_terminal,
    output,
    slot,
    system_rom,
)
from .messages import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_machine(parser)
    add_terminal(parser)
    parser.add_argument(
        "--save-keys", metavar="FILE", type=output, help="write a key script that replays the game"
    )
    parser.add_argument(
        "--watch",
        action="store_true",
        help="start afresh whenever the cartridge's files or the design's file are saved",
    )


def main(arguments: argparse.Namespace) -> None:
    from studio2.sim.play.player import choose_screen, play
    from studio2.sim.play.watcher import Watcher

    files = [arguments.cartridge, arguments.design and Design(arguments.design).path]
    watched = [Path(name) for name in files if name and os.path.lexists(name)]
    if arguments.watch and (arguments.save_keys or not watched):
        raise UsageError(
            "--watch needs a cartridge file or a design, and cannot be used with --save-keys"
        )

    def start(cartridge: Cartridge | None) -> Machine:
        return Machine(
            cartridge, system_rom=system_rom(arguments, cartridge), design=arguments.design
        )

    watcher = (
        Watcher(watched, lambda: start(slot(arguments)), arguments.syntax)
        if arguments.watch
        else None
    )
    cartridge = slot(arguments)
    machine = start(cartridge)
    play(
        machine,
        cartridge.title if cartridge else "",
        in_window=choose_screen(terminal=arguments.terminal),
        save_keys=arguments.save_keys,
        watcher=watcher,
    )

    if arguments.save_keys:
        replay = ["studio2", "run", *filter(None, [arguments.cartridge])]
        replay += ["--frames", str(machine.frame), "--keys", str(arguments.save_keys)]
        for flag in ("system-rom", "layout", "design", "syntax"):
            if value := getattr(arguments, flag.replace("-", "_")):
                replay += [f"--{flag}", str(value)]
        say(f"To replay: {shlex.join(replay)}")
