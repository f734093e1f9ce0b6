"""Disassembles a cartridge by following its bytecode, and the machine code that this calls."""

import itertools
from collections.abc import Iterator, Mapping

from studio2.hdl.spec import PAGE_SIZE

from ..cartridge import CARTRIDGE_START, Cartridge
from ..errors import FirmwareError
from . import bytecode, disassemble
from .assemble import bytecode_names
from .instruction import Instruction

_DATA_BYTES = 4  # to a line
_SEP_R4 = b"\xd4"
_BYTECODE_ENDS, _BYTECODE_SKIPS = ("goto", "return", "db"), ("when", "when_same")
_MACHINE_ENDS = ("br", "lbr", "skp", "lskp", "sep", "ret", "dis", "db")

_CodeAddress = tuple[int, bool]  # an address, and whether it holds bytecode


def disassemble_bytecode(cartridge: Cartridge, console: str) -> str:
    """Source that assembles to the same pages. All that is not reached is shown as data."""
    first = CARTRIDGE_START // PAGE_SIZE
    if first not in cartridge.pages or min(cartridge.pages) < first:
        raise FirmwareError(
            "only a cartridge that the system ROM starts at 0400 has bytecode; leave out --bytecode"
        )
    memory = {
        page * PAGE_SIZE + offset: byte
        for page, contents in sorted(cartridge.pages.items())
        for offset, byte in enumerate(contents)
    }
    found: dict[int, Instruction] = {}
    taken: set[int] = set()
    _mark_reachable(memory, (CARTRIDGE_START, True), found, taken)
    found |= _data_rows(memory, taken, {each.target for each in found.values()})
    names = bytecode.entry_points(bytecode_names())
    return disassemble.format_source(cartridge, console, dict(sorted(found.items())), names)


def _mark_reachable(
    memory: Mapping[int, int], start: _CodeAddress, found: dict[int, Instruction], taken: set[int]
) -> None:
    """Bytecode that follows a `native` is left out if that machine code is not seen to return."""
    waiting, after_calls = [start], list[tuple[int, int]]()
    while waiting:
        address, is_bytecode = waiting.pop()
        if address in memory and address not in taken:
            instruction = _decode(memory, address, is_bytecode)
            span = range(address, address + len(instruction.code))
            if taken.isdisjoint(span):
                found[address] = instruction
                taken.update(span)
                waiting += _successors(address, instruction, is_bytecode)
                if instruction.mnemonic == "native":
                    after_calls.append((instruction.target or 0, span.stop))
        while after_calls and not waiting:
            routine, after = after_calls.pop()
            waiting += [(after, True)] * _can_return(memory, routine)


def _decode(memory: Mapping[int, int], address: int, is_bytecode: bool) -> Instruction:
    addresses = itertools.takewhile(memory.__contains__, range(address, address + 3))
    code = bytes(memory[each] for each in addresses)
    return (bytecode.decode if is_bytecode else disassemble.decode)(address, code)


def _successors(
    address: int, instruction: Instruction, is_bytecode: bool
) -> Iterator[_CodeAddress]:
    """The likeliest comes last."""
    name, after = instruction.mnemonic, address + len(instruction.code)
    if instruction.target is not None and name != "point":
        yield instruction.target, is_bytecode and name != "native"
    if name in _BYTECODE_SKIPS or name.startswith("ls"):
        yield after + 2, is_bytecode
    if name == "skp":
        yield after + 1, False
    if name != "native" and name not in (_BYTECODE_ENDS if is_bytecode else _MACHINE_ENDS):
        yield after, is_bytecode


def _can_return(memory: Mapping[int, int], routine: int) -> bool:
    """Whether it can reach SEP R4 with R4 as it found it. The system ROM's routines all do."""
    waiting, seen = [routine], set[int]()
    while waiting:
        if (address := waiting.pop()) in memory and address not in seen:
            seen.add(address)
            instruction = _decode(memory, address, False)
            if instruction.code == _SEP_R4:
                return True
            if instruction.text() not in ("plo r4", "phi r4"):
                waiting += (place for place, _ in _successors(address, instruction, False))
    return routine not in memory


def _data_rows(
    memory: Mapping[int, int], taken: set[int], labelled: set[int | None]
) -> dict[int, Instruction]:
    rows: dict[int, bytearray] = {}
    start = -_DATA_BYTES
    for address in sorted(memory.keys() - taken):
        is_next = address - start == len(rows.get(start, b"")) < _DATA_BYTES
        start = start if is_next and address not in labelled else address
        rows.setdefault(start, bytearray()).append(memory[address])
    return {
        address: Instruction(bytes(row), "db", ", ".join(f"${byte:02X}" for byte in row))
        for address, row in rows.items()
    }
