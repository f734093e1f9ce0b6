"""Our own ROMs, assembled when they are wanted."""

import functools
from pathlib import Path

from studio2.hdl.spec import DEFAULT_CONSOLE, ROM_LAYOUTS

from ..asm.program import Program
from ..cartridge import paginate
from ..errors import FirmwareError
from ..rom_layouts import rom_layout_of
from .assembly_cache import assemble_cached
from .formats import write_raw

GAMES = ("blackjack", "blackjack-paddle")
EMPTY_SLOT = "none"
SYSTEM_SOURCES = {
    name: each.system_source for name, each in ROM_LAYOUTS.items() if each.system_source
}


def builtin_program(name: str, console: str = DEFAULT_CONSOLE) -> Program:
    """One of our own programs: `system`, or a game. Only the first differs between consoles."""
    if name != "system":
        return _assemble_builtin(name, "main.asm")
    if console not in SYSTEM_SOURCES:
        raise FirmwareError(
            f"the {rom_layout_of(console).title} needs its own system ROM of 2048 bytes, which we "
            "cannot supply; give a copy with --system-rom FILE"
        )
    return _assemble_builtin(name, SYSTEM_SOURCES[console])


@functools.cache
def _assemble_builtin(folder: str, file: str) -> Program:
    return assemble_cached(Path(__file__).parent.parent / folder / file)


def builtin_system_rom(console: str) -> bytes:
    return write_raw(paginate(builtin_program("system", console).memory))
