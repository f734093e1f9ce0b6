"""A run's labels, found without a compiled model."""

from amaranth.hdl import Const

from studio2.firmware.images.symbol_table import SymbolTable
from studio2.hdl.spec import PAGE_SIZE

from ..config import RunConfig
from ..export.design import VerilogDesign
from ..memory_contents import loaded_memories


def bench_symbols(config: RunConfig) -> SymbolTable:
    """Those of the ROMs that it is given, its design's `program`, its sources and --symbols."""
    roms = config.roms

    def read_page(address: int, length: int) -> bytes:
        system = (roms.system_rom or b"")[address : address + length]
        return roms.pages.get(address // PAGE_SIZE, system).ljust(length, b"\0")

    program = config.design.program
    own = program if program and not _replaces_program(config) else None
    return config.symbol_sources.table(read_page, config.console, own)


def _replaces_program(config: RunConfig) -> bool:
    """Whether any row that the design gives its memories has made way for another."""
    assert isinstance(config.design, VerilogDesign)
    structure = config.design.structure
    for name, rows in loaded_memories(structure, config).items():
        memory = structure.memories[name]
        for row, loaded in rows.items():
            own = Const.cast(Const(memory.init[row], memory.shape))
            if own.value and Const(loaded, own.shape()).value != own.value:
                return True
    return False
