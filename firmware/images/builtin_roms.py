"""Our own ROMs, assembled when they are wanted."""

import functools
from pathlib import Path

from studio2.hdl.spec import DEFAULT_CONSOLE, ROM_LAYOUTS

from ..asm.assemble import assemble, names_in
from ..asm.program import Program
from ..asm.source import OUR_INCLUDES
from ..errors import FirmwareError
from .cartridge import paginate
from .formats import write_raw
from .rom_layouts import rom_layout_of

GAMES = ("blackjack", "blackjack-paddle")
EMPTY_SLOT = "none"
SYSTEM_SOURCES = {
    name: each.system_source for name, each in ROM_LAYOUTS.items() if each.system_source
}


def builtin_program(name: str, console: str = DEFAULT_CONSOLE) -> Program:
    """One of our own programs: `system`, or a game. Only the first differs between consoles."""
    if name != "system":
        return _assembled(name, "main.asm")
    if console not in SYSTEM_SOURCES:
        raise FirmwareError(
            f"the {rom_layout_of(console).title} needs its own system ROM of 2048 bytes, which we "
            "cannot supply; give a copy with --system-rom FILE"
        )
    return _assembled(name, SYSTEM_SOURCES[console])


@functools.cache
def _assembled(folder: str, file: str) -> Program:
    return assemble(Path(__file__).parent.parent / folder / file)


@functools.cache
def bytecode_names() -> dict[str, int]:
    return names_in(OUR_INCLUDES / "bytecode.inc")


def builtin_system_rom(console: str) -> bytes:
    return write_raw(paginate(builtin_program("system", console).memory))
