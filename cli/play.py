"""play in real time, in a window or the terminal"""

import argparse
import functools
import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from studio2.firmware.files.writing import OutputError
from studio2.firmware.images.roms import Roms
from studio2.sim import Machine, SimulationError
from studio2.sim.engine.design import Design

from .arguments import (
    UsageError,
    add_keys,
    add_load_state,
    add_machine,
    add_player,
    add_save_state,
    output,
    player_style,
)
from .machines import names_of, started_machine
from .messages import say

if TYPE_CHECKING:
    from studio2.sim.play.controls import Controls
    from studio2.sim.play.travel import NameFinder, Travel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_machine(parser)
    add_player(parser)
    add_keys(parser)
    add_load_state(parser)
    add_save_state(parser)
    parser.add_argument(
        "--save-keys", metavar="FILE", type=output, help="write a key script that replays the game"
    )
    parser.add_argument(
        "--watch",
        action="store_true",
        help="start afresh whenever the cartridge's files or the design's file are saved",
    )


def main(arguments: argparse.Namespace) -> None:
    from studio2.sim.play.choosing import controls_for
    from studio2.sim.play.keymap import KeyMap
    from studio2.sim.play.player import play
    from studio2.sim.play.travel import Travel
    from studio2.sim.play.watcher import Watcher

    files = [arguments.cartridge, arguments.design and Design(arguments.design).path]
    watched = [Path(name) for name in files if name and os.path.lexists(name)]
    if arguments.watch and (arguments.save_keys or arguments.load_state):
        raise UsageError("--watch starts afresh each time; leave out --save-keys and --load-state")
    if arguments.watch and not watched:
        raise UsageError("--watch needs a cartridge file or a design; name one that exists")

    start = functools.partial(started_machine, arguments, arguments.keys)
    watcher = Watcher(watched, start, arguments.syntax) if arguments.watch else None
    travel = Travel(machine := start(), functools.partial(names_of, arguments))
    named_roms = None if arguments.load_state else machine._roms
    controls = controls_for(machine._roms, arguments.cartridge, arguments.card)
    keymap, style = KeyMap.read(arguments.key_map), player_style(arguments)

    def open_file(path: Path) -> "tuple[Machine, Controls, NameFinder]":
        from studio2.sim.play import opening

        return opening.open_file(path, machine, arguments.system_rom)

    try:
        play(
            machine,
            controls,
            style=style,
            keymap=keymap,
            open_file=open_file,
            travel=travel,
            save_keys=arguments.save_keys,
            save_state=arguments.save_state,
            watcher=watcher,
        )
    finally:
        _keep(travel)
    if arguments.save_keys:
        say(_replay_advice(arguments, travel, named_roms))


def _keep(travel: "Travel") -> None:
    try:
        if path := travel.autosave.save():
            say(f"Your game is kept: resume it with F6 next time, or load {path}")
    except (OutputError, SimulationError) as error:
        say(f"studio2: warning: the game is not kept: {error}")


def _replay_advice(arguments: argparse.Namespace, travel: "Travel", named: Roms | None) -> str:
    from studio2.sim.play.travel import NOT_ONLY_KEYS

    if not travel.script()[1]:
        return f"studio2: warning: {NOT_ONLY_KEYS}"
    if not (named and named.are(travel.machine._roms)):
        return f"{arguments.save_keys} replays this game from power-on, given the same ROMs."
    replay = ["studio2", "run", *filter(None, [arguments.cartridge])]
    replay += ["--frames", str(travel.machine.frame), "--keys", str(arguments.save_keys)]
    for flag in ("system-rom", "layout", "design", "syntax", "console"):
        if value := getattr(arguments, flag.replace("-", "_")):
            replay += [f"--{flag}", str(value)]
    replay += [] if arguments.slot is None else ["--slot", f"{arguments.slot:02X}"]
    return f"To replay: {shlex.join(replay)}"
