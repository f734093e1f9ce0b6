"""Reads a file for any memory: raw bytes, Intel HEX, Asm/02's .prg or a source."""

from collections.abc import Mapping
from pathlib import Path

from studio2.files.reading import read_limited

from ..asm.assemble import assemble
from ..asm.program import Program
from ..errors import FirmwareError, prefix_errors, warn
from . import formats
from .reading import is_source

_MAX_BYTES = 16 << 20  # as in the largest memory
_HEX_SUFFIXES = (".hex", ".ihx", ".ihex", ".mcs")

#: Raw bytes, the byte at each address, or a program that has those and its labels.
MemoryImage = bytes | Mapping[int, int] | Program


def read_memory_image(path: Path, syntax: str | None = None) -> MemoryImage:
    if is_source(path):
        program = assemble(path, syntax=syntax, full_memory=True)
        for warning in program.warnings:
            warn(warning)
        return program
    contents = read_limited(path, _MAX_BYTES, "memory image", FirmwareError)
    with prefix_errors(path):
        if not contents:
            raise FirmwareError("it is empty; copy it again")
        if formats.is_hex(contents):
            return formats.read_hex(contents)
        if formats.is_prg(contents):
            return formats.read_prg(contents)
        if formats.is_s_records(contents):
            raise FirmwareError("it holds Motorola S-records; assemble it to Intel HEX instead")
        if path.suffix.lower() in (".lst", ".sym"):
            raise FirmwareError("it is a listing or symbol file; give it with --symbols")
        if path.suffix.lower() in _HEX_SUFFIXES:
            raise FirmwareError("it is not Intel HEX; copy it again, or rename a raw file to .bin")
        if formats.is_st2(contents):
            raise FirmwareError("it is a .st2 cartridge; name it as the cartridge instead")
    return contents
