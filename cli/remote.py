"""play on an FPGA board, and load cartridges into it, over its USB serial port"""

import argparse
import contextlib

from studio2.firmware import load_cartridge
from studio2.firmware.images.load import GAMES

from .arguments import UsageError, add_cartridge, add_terminal, cartridge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cartridge(parser, None, "the one that is there")
    parser.add_argument(
        "--port", metavar="P", required=True, help="the serial port, such as /dev/ttyUSB1 or COM4"
    )
    add_terminal(parser)


def main(arguments: argparse.Namespace) -> None:
    from studio2.constraints.link import Link
    from studio2.sim.play.player import choose_screen, play
    from studio2.sim.play.remote import Remote

    new = cartridge(arguments) if arguments.cartridge else None
    if new and new.system_rom:
        raise UsageError(
            f"{arguments.cartridge} brings its own system ROM, which a cable cannot load; "
            "use `studio2 flash`"
        )
    with contextlib.closing(Link(arguments.port)) as board:
        in_window = choose_screen(terminal=arguments.terminal)  # before the board is changed
        if new:
            board.load(new)
        known = [new] if new else map(load_cartridge, GAMES)
        title = next((game.title for game in known if board.holds(game)), "")
        play(Remote(board), title, in_window=in_window, save_keys=None)
