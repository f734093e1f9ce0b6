"""Tells a raw cartridge from other bytes by how it begins, since nothing else in the file says.

The system ROM runs bytecode from 0400. A cartridge is refused only for what comes before its first
jump or test, so never for bytes that might be data.
"""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from studio2.hdl.spec import PAGE_SIZE

from ..asm import bytecode
from ..asm.assemble import bytecode_names
from ..cartridge import CARTRIDGE_START, ERASED

_RAM = range(0x0800, 0x0A00)
_MAX_JUMPS = 8
_SKIPS = ("when", "when_same")
# LDN, INC, DEC and PLO of a register that a reset leaves unknown.
_USELESS_AFTER_RESET = {row | n for row in (0x00, 0x10, 0x20, 0xA0) for n in range(1, 16)}
_INPUTS = bytes(range(0x69, 0x70))  # which a system ROM may begin with, to turn the display on


class _EntryCode(NamedTuple):
    error: str | None = None
    target: int | None = None  #: Of the first jump.
    successors: tuple[int, ...] = ()  #: Where more bytecode must be.


def startup_error(pages: Mapping[int, bytes], size: int) -> str | None:
    """Any reason why the system ROM could not start a raw file of `size` bytes."""
    return _scan_entry_code(_memory(pages, size)).error


def looks_like_cartridge(image: bytes, pages: Mapping[int, bytes]) -> bool:
    """Whether its first jump, as bytecode, is one that machine code would hardly spell by chance.

    That is one to an entry point; or one into the file, if no processor could begin so.
    """
    memory = _memory(pages, len(image))
    if (target := _scan_entry_code(memory).target) is None:
        return False
    if target in memory:
        is_senseless = not _USELESS_AFTER_RESET.isdisjoint(image.lstrip(_INPUTS)[:1])
        return is_senseless and memory[target] not in (0, ERASED) and _stays_valid(memory)
    return target in bytecode.entry_points(bytecode_names())


def _stays_valid(memory: Mapping[int, int]) -> bool:
    """Any bytes may pass for a few instructions, but not past several jumps."""
    starts = [CARTRIDGE_START]
    for start in islice(starts, _MAX_JUMPS):
        if (entry := _scan_entry_code(memory, start)).error:
            return False
        starts += [each for each in entry.successors if each in memory and each not in starts]
    return True


def _memory(pages: Mapping[int, bytes], size: int) -> dict[int, int]:
    """Without the padding after the file's last byte."""
    last = max(pages) * PAGE_SIZE + (size - 1) % PAGE_SIZE
    return {
        address: byte
        for page, contents in pages.items()
        for address, byte in enumerate(contents, page * PAGE_SIZE)
        if address <= last
    }


def _scan_entry_code(memory: Mapping[int, int], start: int = CARTRIDGE_START) -> _EntryCode:
    address = start
    while address in memory:
        code = bytes([memory[address], memory.get(address + 1, ERASED)])
        instruction = bytecode.decode(address, code)
        name, target = instruction.mnemonic, instruction.target
        if name == "return" and start != CARTRIDGE_START:
            return _EntryCode()
        if name == "return" or (name == "db" and code[0] >> 4 != 0xE):
            shown = instruction.code.hex(" ").upper()
            return _EntryCode(f"{shown} at {address:04X} is no bytecode that a game can start with")
        if name in _SKIPS:
            return _EntryCode()
        if target is not None and name != "point":
            if target in memory or target < CARTRIDGE_START or target in _RAM:
                after = address + len(instruction.code)
                successors = {"native": (), "goto": (target,), "gosub": (target,)}
                return _EntryCode(None, target, successors.get(name, (target, after)))
            return _EntryCode(f"as bytecode it would jump to {target:04X}, where it has nothing")
        address += len(instruction.code)
    return _EntryCode("as bytecode it would run off its end")
