"""turn a cartridge into source that assembles to the same bytes"""

import argparse
import re
import sys
from pathlib import Path

from studio2.files.reading import read_limited
from studio2.files.writing import write_file
from studio2.firmware.asm.disassemble import disassemble, disassemble_at
from studio2.firmware.asm.disassemble_bytecode import disassemble_bytecode
from studio2.firmware.images.archive import is_zip
from studio2.firmware.images.formats import is_hex, is_st2
from studio2.firmware.images.reading import is_source

from .arguments import UsageError, add_cartridge, cartridge, console, output

_ADDRESSES = 0x10000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cartridge(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=output,
        help="the source file to write (default: standard output)",
    )
    parser.add_argument(
        "--bytecode",
        action="store_true",
        help="follow the bytecode from 0400, and the machine code that it calls; the rest is data",
    )
    parser.add_argument(
        "--origin",
        metavar="ADDRESS",
        type=_address,
        help="take the file as raw machine code for this hex address, and not as a cartridge",
    )


def _address(text: str) -> int:
    if not (digits := re.fullmatch(r"(?:\$|0x)?([0-9a-f]{1,4})h?", text, re.IGNORECASE)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a hex address, as in 0000 or 8000")
    return int(digits[1], 16)


def _disassemble_raw(arguments: argparse.Namespace) -> str:
    if arguments.bytecode or arguments.layout or arguments.slot is not None:
        raise UsageError("--bytecode, --layout and --slot are for a cartridge; leave out --origin")
    path = Path(arguments.cartridge)
    code = read_limited(path, _ADDRESSES, "raw program")
    if is_source(path) or is_st2(code) or is_hex(code) or is_zip(code):
        raise UsageError(f"--origin is for a raw binary, and {path} is not one; leave it out")
    if not 0 < len(code) <= (room := _ADDRESSES - arguments.origin):
        raise UsageError(f"{path} has {len(code)} bytes; from that origin, 1 to {room} fit")
    return disassemble_at(code, arguments.origin)


def _disassemble_cartridge(arguments: argparse.Namespace) -> str:
    slot = cartridge(arguments)
    if not slot.pages:
        raise UsageError("an empty slot has no code; name a cartridge")
    return (disassemble_bytecode if arguments.bytecode else disassemble)(slot, console(arguments))


def main(arguments: argparse.Namespace) -> None:
    source = (_disassemble_cartridge if arguments.origin is None else _disassemble_raw)(
        arguments
    ).encode()
    if arguments.output:
        write_file(arguments.output, source)
    else:
        sys.stdout.buffer.write(source)
