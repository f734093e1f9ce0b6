"""play in real time, in a window or the terminal"""

import argparse
import os
import shlex
import sys
from pathlib import Path

from studio2.sim import Machine

from .arguments import (
    UsageError,
    add_cartridge,
    add_system_rom,
    add_terminal,
    cartridge,
    check_outputs,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cartridge(parser)
    add_system_rom(parser)
    add_terminal(parser)
    parser.add_argument(
        "--save-keys", metavar="FILE", type=Path, help="write a key script that replays the game"
    )
    parser.add_argument(
        "--watch",
        action="store_true",
        help="load the cartridge afresh whenever its files are saved",
    )


def main(arguments: argparse.Namespace) -> None:
    from studio2.sim.play.player import play
    from studio2.sim.play.watcher import Watcher

    check_outputs([arguments.save_keys], [arguments.cartridge, arguments.system_rom])
    if arguments.watch and (arguments.save_keys or not os.path.lexists(arguments.cartridge)):
        raise UsageError("--watch needs a cartridge file, and cannot be used with --save-keys")

    def reload() -> Machine:
        return Machine(cartridge(arguments), system_rom=arguments.system_rom)

    watcher = Watcher(Path(arguments.cartridge), reload) if arguments.watch else None
    slot = cartridge(arguments)
    machine = Machine(slot, system_rom=arguments.system_rom)
    play(
        machine,
        slot.title,
        terminal=arguments.terminal,
        save_keys=arguments.save_keys,
        watcher=watcher,
    )

    if arguments.save_keys:
        replay = ["studio2", "run", arguments.cartridge, "--frames", str(machine.frame)]
        replay += ["--keys", str(arguments.save_keys)]
        if arguments.system_rom:
            replay += ["--system-rom", str(arguments.system_rom)]
        if arguments.layout:
            replay += ["--layout", arguments.layout]
        print(f"To replay: {shlex.join(replay)}", file=sys.stderr)
