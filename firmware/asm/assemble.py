"""Runs both passes and checks that the result fits the console's ROM space."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from ..errors import FirmwareError
from ..images.cartridge import CARTRIDGE_PAGES, SYSTEM_PAGES
from .encode import encode
from .layout import Layout, Statement
from .opcodes import MNEMONICS
from .program import Program
from .source import Fault, Line, Report

_LISTED_BYTES = 4  # to a line


def assemble(source: str | os.PathLike[str], *, warn_long: bool = False) -> Program:
    """Assembles a file. Raises `FirmwareError` with a `file:line:column:` line for each fault.

    With `warn_long`, each three-cycle instruction gets a warning.
    """
    report = Report()
    layout = Layout(report)
    layout.read(Path(source))

    encoded = []
    for statement in layout.statements:
        try:
            encoded.append((statement, encode(statement, layout.symbols)))
        except Fault as fault:
            report.error(statement.place.line, fault)
        if warn_long and MNEMONICS.get(statement.operation, [0])[0] >> 4 == 0xC:
            message = f"{statement.operation} takes three cycles, and may garble a frame"
            report.warn(
                statement.place.line, Fault(f"{message}; use short branches", statement.token)
            )
    memory = _place(encoded, report)
    report.raise_errors()
    if not memory:
        raise FirmwareError(
            f"{source} puts no bytes in ROM; a cartridge's code or data starts at ORG $0400"
        )
    return Program(
        memory=memory,
        symbols=layout.symbols.values(),
        labels=layout.symbols.labels(),
        sources={s.place.address: _origin(s.place.line) for s, code in encoded if code},
        files=tuple(dict.fromkeys(layout.files)),
        listing="".join(line for item in encoded for line in _list(*item)),
        title=layout.title,
        warnings=tuple(report.warnings),
    )


def source_files(source: Path) -> list[Path]:
    """The file and all that it includes, as far as can be told if it has errors."""
    layout = Layout(Report())
    with contextlib.suppress(FirmwareError):
        layout.read(source)
    return list(dict.fromkeys(layout.files))


def _origin(line: Line) -> tuple[Path, int]:
    line = line.caller or line
    return line.path, line.number


def _place(encoded: list[tuple[Statement, bytes]], report: Report) -> dict[int, int]:
    is_system = any(code and statement.place.address == 0 for statement, code in encoded)
    pages = SYSTEM_PAGES if is_system else CARTRIDGE_PAGES
    space = "a system ROM has 0000-07FF" if is_system else "a cartridge has 0400-07FF and 0A00-0FFF"

    memory: dict[int, int] = {}
    owners: dict[int, Line] = {}
    # One message for each stretch between ORGs. A stretch that runs out of ROM is an error; one
    # that starts outside it only reserves RAM, as sources for other assemblers do.
    started_in_rom = reported = False
    for statement, code in encoded:
        line = statement.place.line
        if statement.operation == "ORG":
            started_in_rom = reported = False
        for address, byte in enumerate(code, statement.place.address):
            if address >> 8 in pages and address not in memory:
                memory[address], owners[address] = byte, line.caller or line
                started_in_rom = True
            elif not reported:
                reported = True
                if owner := owners.get(address):
                    message = f"{address:04X} is already filled by {owner.path}:{owner.number}"
                    report.error(line, Fault(f"{message}; shorten that code or move this"))
                elif started_in_rom:
                    report.error(line, Fault(f"the ROM is full at {address:04X}: {space}"))
                else:
                    report.warn(line, Fault(f"the bytes from {address:04X} are left out: {space}"))
    return memory


def _list(statement: Statement, code: bytes) -> Iterator[str]:
    line, address = statement.place.line, statement.place.address
    text = f"{line.number:5}{'+' if line.caller else ' '} {line.text}"
    for offset in range(0, len(code) or 1, _LISTED_BYTES):
        part = code[offset : offset + _LISTED_BYTES]
        left = f"{address + offset:04X}  {part.hex(' ').upper()}" if part else ""
        yield f"{left:18}{'' if offset else text}".rstrip() + "\n"
