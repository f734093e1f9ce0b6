"""check an FPGA board against the simulator, over its USB serial port"""

import argparse
import contextlib
import importlib.metadata
import platform
from typing import TYPE_CHECKING

from studio2.constraints.errors import BoardError
from studio2.files.text import printable
from studio2.firmware import Cartridge, load_system_rom

from .arguments import add_console, add_port, add_syntax, add_system_rom
from .board_link import board_console, connected, loaded_game
from .messages import say

if TYPE_CHECKING:
    from studio2.constraints.link.serial_link import SerialLink


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_port(parser)
    add_console(parser)
    add_system_rom(parser)
    add_syntax(parser)


def main(arguments: argparse.Namespace) -> None:
    from studio2.constraints.link.analyser import AnalyserClient
    from studio2.sim.selftest import Diagnostic

    from .selftest_runner import SelfTest

    board_console(arguments)
    with connected(arguments.port, arguments.console) as link:
        console = link.console
        system_rom = load_system_rom(arguments.system_rom, syntax=arguments.syntax, console=console)
        analyser = AnalyserClient(link)
        if not analyser.has_system_rom(system_rom):
            raise BoardError(
                f"the board on {link.name} has another system ROM; give that with --system-rom, "
                "or program the board again with `studio2 flash`"
            )
        diagnostic, (_, game) = Diagnostic(system_rom, console), loaded_game(link)
        self_test = SelfTest(analyser, diagnostic)
        try:
            link.load(diagnostic.cartridge)
            self_test.run()
        except KeyboardInterrupt:
            with contextlib.suppress(BoardError):
                _restore(link, game)
            raise
        version = importlib.metadata.version("studio2")
        print(printable(f"studio2 {version} self-test of {link.name}, from {platform.system()}"))
        print(*self_test.summary(), sep="\n", flush=True)
        _restore(link, game)
    if self_test.faults:
        raise BoardError(
            f"the self-test failed in: {', '.join(self_test.faults)}; "
            "see the checklist in docs/boards.md"
        )


def _restore(link: "SerialLink", game: Cartridge | None) -> None:
    if game:
        link.load(game)
    else:
        say("The board keeps the self-test until you load a cartridge or switch it off.")
