"""play on an FPGA board, and load cartridges into it, over its USB serial port"""

import argparse

from studio2.firmware.images.roms import Roms

from .arguments import add_cartridge, add_player, add_port, player_style
from .board_link import cartridge_to_send, connected, loaded_game, send_cartridge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cartridge(parser, None, "the one that is there")
    add_port(parser)
    add_player(parser)


def main(arguments: argparse.Namespace) -> None:
    from studio2.sim.play.game_controls import controls_for
    from studio2.sim.play.keymap import KeyMap
    from studio2.sim.play.player import play
    from studio2.sim.play.remote import Remote

    new, keymap = cartridge_to_send(arguments), KeyMap.read(arguments.key_map)
    with connected(arguments.port, arguments.console) as board:
        # All that can fail comes before the board is changed.
        style, roms = player_style(arguments), Roms(new or loaded_game(board)[1], None)
        machine = Remote(board)
        controls = controls_for(machine.spec, roms, arguments.cartridge, arguments.card)
        if new:
            send_cartridge(board, new, arguments.cartridge)
        play(machine, controls, style=style, keymap=keymap)
