"""Puts each line's bytes in memory, and checks that they fit the console's ROM space."""

from collections.abc import Iterator

from studio2.hdl.spec import PAGE_SIZE, RomLayout

from ..rom_layouts import address_ranges
from .program import AssembledLine, Assembly
from .source import Diagnostics, Line, SourceError

_ADDRESSES = 0x10000
_LISTED_BYTES = 4  # to a line
_OTHER_MACHINE = "; for another machine, use `studio2 asm --full-memory`"


def build_memory(
    assembly: Assembly, report: Diagnostics, console: RomLayout | None
) -> dict[int, int]:
    """With no `console`, any address may be filled."""
    if console is None:
        pages, rom_layout = set(range(_ADDRESSES // PAGE_SIZE)), "memory ends at FFFF"
    elif any(item.code and item.address == 0 for item in assembly.placed):
        pages = set(console.system_pages)
        rom_layout = f"a system ROM has {address_ranges(console.system_pages)}{_OTHER_MACHINE}"
    else:
        pages = set(console.cartridge_pages)
        rom_layout = f"a cartridge has {address_ranges(console.cartridge_pages)}"

    memory: dict[int, int] = {}
    owners: dict[int, tuple[Line, bool]] = {}  # the line, and whether it is only padding
    started_in_rom, reported = False, set[tuple[bool, bool]]()  # one message of a kind to an ORG
    for item in assembly.placed:
        line, is_padding = item.line, assembly.may_overlap and _is_padding(item)
        if item.is_origin:
            started_in_rom, reported = False, set()
        for address, byte in enumerate(_within_memory(item), item.address):
            owner, old = owners.get(address), memory.get(address)
            if address >> 8 in pages:
                memory[address], owners[address] = byte, (line.caller or line, is_padding)
                started_in_rom = True
                if owner is None:
                    continue
            if owner:
                is_harmless = owner[1] or (assembly.may_overlap and old == byte)
            else:  # other assemblers' sources reserve RAM with zeros
                is_harmless = not (started_in_rom or item.mnemonic or byte)
            if (kind := (owner is None, is_harmless)) in reported:
                continue
            reported.add(kind)
            if owner:
                message = f"{address:04X} is already filled by {owner[0].path}:{owner[0].number}"
                message += "; shorten that code or move this"
            elif started_in_rom:
                message = f"the ROM is full at {address:04X}: {rom_layout}"
            elif is_harmless:
                message = f"the zeros from {address:04X} only reserve room: {rom_layout}"
            else:
                message = f"{address:04X} is not in ROM, so move this or use DS: {rom_layout}"
            (report.warn if is_harmless else report.error)(line, SourceError(message))
    return memory


def _is_padding(item: AssembledLine) -> bool:
    size = len(item.code)
    return not item.mnemonic and size > 2 and item.code in (bytes(size), b"\xff" * size)


def _within_memory(item: AssembledLine) -> bytes:
    """And one byte beyond it, to complain of."""
    return item.code[: max(0, _ADDRESSES - item.address) + 1]


def listing_lines(item: AssembledLine) -> Iterator[str]:
    line, code = item.line, _within_memory(item)
    text = f"{line.number:5}{'+' if line.caller else ' '} {line.text}"
    for offset in range(0, len(code) or 1, _LISTED_BYTES):
        part = code[offset : offset + _LISTED_BYTES]
        left = f"{item.address + offset:04X}  {part.hex(' ').upper()}" if part else ""
        yield f"{left:18}{'' if offset else text}".rstrip() + "\n"
