"""What a run's ROMs and loads put in a design's memories, for tools that work in Amaranth."""

from collections import defaultdict
from typing import Any

from amaranth.hdl import Const, Shape

from studio2.hdl.consoles.cartridge import PageEntry, page_table
from studio2.hdl.spec import OPEN_BUS, PAGE_SIZE, SLOT_PAGES

from .config import RunConfig
from .engine.translate.design_info import DesignStructure


def loaded_memories(info: DesignStructure, config: RunConfig) -> dict[str, dict[int, int]]:
    """Each row that may differ from its memory's `init`, by the memory's name."""
    names = {id(memory): name for name, memory in info.memories.items()}
    changed, roms = defaultdict[str, dict[int, int]](dict), config.roms
    if roms.system_rom is not None and info.memory_map:
        rom = info.memory_map.rom
        changed[names[id(rom.data)]] |= enumerate(
            roms.system_rom.ljust(rom.depth, bytes([OPEN_BUS]))
        )
    if roms.cartridge is not None and info.slot:
        image = b"".join(roms.pages.get(page, bytes(PAGE_SIZE)) for page in range(SLOT_PAGES))
        changed[names[id(info.slot.rom.data)]] |= enumerate(image)
        entries = (_bits(entry, PageEntry) for entry in page_table(roms.pages))
        changed[names[id(info.slot.pages.data)]] |= enumerate(entries)
    for name, offset, data in config.loads:
        memory, rows = info.memories[name], changed[name]
        row_bytes = Shape.cast(memory.shape).width // 8
        for place, byte in enumerate(data, offset):
            row, shift = place // row_bytes, 8 * (place % row_bytes)
            before = rows[row] if row in rows else _bits(memory.init[row], memory.shape)
            rows[row] = before & ~(0xFF << shift) | byte << shift
    return changed


def _bits(value: Any, shape: Any) -> int:
    constant = Const.cast(Const(value, shape))
    return constant.value & (1 << len(constant)) - 1
