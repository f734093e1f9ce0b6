"""What the commands for a board share."""

import argparse
import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from studio2.constraints.errors import BoardError
from studio2.firmware import Cartridge, load_cartridge
from studio2.firmware.images.builtin_roms import GAMES
from studio2.firmware.images.console_detection import check_cartridge
from studio2.firmware.images.load import open_cartridge
from studio2.firmware.rom_layouts import rom_layout_of
from studio2.hdl.board.link.protocol import CONSOLE_BY_REPORT
from studio2.hdl.spec import CONSOLES

from .arguments import UsageError, cartridge, check_slot, console, reading

if TYPE_CHECKING:
    from studio2.constraints.link.serial_link import SerialLink


def board_console(arguments: argparse.Namespace) -> str:
    """The one that `--console` names, if a board can hold it."""
    if (name := console(arguments)) not in CONSOLE_BY_REPORT.values():
        raise UsageError(
            f"the {CONSOLES[name].title} runs only in simulation, not on a board; "
            "use `studio2 play` or `studio2 run`"
        )
    return name


@contextlib.contextmanager
def connected(port: str, expected: str | None) -> Iterator["SerialLink"]:
    """Without `expected`, the board may hold either console."""
    from studio2.constraints.link.serial_link import SerialLink

    with contextlib.closing(SerialLink(port)) as link:
        if expected not in (None, link.console):
            raise BoardError(
                f"the board on {port} holds a {CONSOLES[link.console].title}; use --console "
                f"{link.console}, or program it again with `studio2 flash --console {expected}`"
            )
        yield link


def cartridge_to_send(arguments: argparse.Namespace) -> Cartridge | None:
    """It is read before the board names its console, so `send_cartridge` checks that it suits."""
    name, held = arguments.cartridge, board_console(arguments)
    check_slot(arguments, "as CART")
    if not name:
        return None
    found = open_cartridge(name, console=held, **reading(arguments))
    new = found if isinstance(found, Cartridge) else cartridge(arguments)  # which asks for --slot
    rom_layout = rom_layout_of(held)
    if new.system_rom or set(new.pages) & set(rom_layout.replaceable_pages):
        raise UsageError(
            f"{name} brings its own system ROM, which a cable cannot load; use `studio2 flash`"
        )
    if rom_layout.cartridge_pages[0] in new.pages and set(new.pages) & set(rom_layout.far_pages):
        raise UsageError(
            f"{name} has pages above 0FFF, which a cable cannot load; use `studio2 flash`"
        )
    return new


def send_cartridge(link: "SerialLink", new: Cartridge, name: str) -> None:
    check_cartridge(new, name, link.console)
    link.load(new)


def loaded_game(link: "SerialLink") -> tuple[str, Cartridge] | tuple[None, None]:
    """The game of ours that the board holds, with its name."""
    games = ((name, load_cartridge(name)) for name in GAMES)
    return next((game for game in games if link.holds(game[1])), (None, None))
