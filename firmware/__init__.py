"""The 1802 assembler, our ROMs and the cartridge file formats.

Only the names exported here are public. See docs/api.md and docs/assembler.md.
"""

from .asm.assemble import assemble
from .asm.program import Program
from .cartridge import Cartridge
from .errors import FirmwareError
from .images.load import load_cartridge, load_system_rom

__all__ = [
    "Cartridge",
    "FirmwareError",
    "Program",
    "assemble",
    "load_cartridge",
    "load_system_rom",
]
