"""Assembles a source in one of three syntaxes, and says so if it seems to be in another."""

import contextlib
import os
from pathlib import Path

from studio2.files.text import printable
from studio2.hdl.spec import DEFAULT_CONSOLE

from ..errors import FirmwareError
from ..images.rom_layouts import rom_layout_of
from .encode import encode
from .layout import Layout
from .opcodes import MNEMONICS
from .placing import list_lines, place
from .program import Assembly, Placed, Program
from .source import MAX_FAULTS, Fault, Report, Sources, shortened

SYNTAXES = ("studio2", "asmx", "a18")
_MANY_FAULTS = 5
_LONGEST_CAUSE = 240  # characters, to leave room for the advice
_UNKNOWN_NAME = "error: unknown name"  # which a single missing line can cause everywhere
_OTHERS_WORK, _TRIAL_WORK = 150_000, 30_000  # lines and tokens, in asmx or A18; and on a guess


def assemble(
    source: str | os.PathLike[str],
    *,
    warn_long: bool = False,
    syntax: str | None = None,
    full_memory: bool = False,
    console: str = DEFAULT_CONSOLE,
) -> Program:
    """Assembles a file. Raises `FirmwareError` with a `file:line:column:` line for each fault.

    With `warn_long`, each three-cycle instruction gets a warning. `syntax` may be "asmx" or "a18".
    It must fit the ROM of `console`; but with `full_memory`, it may fill any address.
    """
    if (syntax := syntax or SYNTAXES[0]) not in SYNTAXES:
        raise FirmwareError(f"there is no syntax {syntax!r}; use {', '.join(SYNTAXES)}")
    rom_layout = rom_layout_of(console)
    path, report, sources = Path(source), Report(), _sources(syntax)
    try:
        assembly = _read(path, syntax, report, sources)
        report.raise_errors()
    except FirmwareError:
        if report.errors and not report.is_fatal:
            _suggest_syntax(path, syntax, report, sources)
        raise
    memory = place(assembly, report, None if full_memory else rom_layout)
    report.raise_errors()
    if not memory:
        start = f"ORG ${rom_layout.cartridge_pages[0]:02X}00"
        hint = "" if full_memory else f"; a cartridge's code or data starts at {start}"
        raise FirmwareError(f"{printable(str(source))} puts no bytes in ROM{hint}")

    for item in assembly.placed if warn_long else ():
        if item.mnemonic and MNEMONICS[item.mnemonic][0] >> 4 == 0xC:
            message = f"{item.mnemonic} takes three cycles, and may garble a frame"
            report.warn(item.line, Fault(f"{message}; use short branches", item.token))
    origins = (
        (item.address, item.line.caller or item.line) for item in assembly.placed if item.code
    )
    return Program(
        memory=memory,
        symbols=assembly.symbols,
        labels=assembly.labels,
        sources={address: (line.path, line.number) for address, line in origins},
        files=tuple(sources.paths),
        listing="".join(line for item in assembly.placed for line in list_lines(item)),
        title=assembly.title,
        warnings=tuple(report.warnings),
        assembly=assembly,
    )


def names_in(path: Path) -> dict[str, int]:
    """Of an include file of ours, which fills no byte."""
    return _read(path, SYNTAXES[0], Report(), Sources()).symbols


def source_files(source: Path, syntax: str | None = None) -> list[Path]:
    """The file and all that it includes, as far as can be told if it has errors."""
    sources = _sources(syntax)
    with contextlib.suppress(FirmwareError):
        _read(source, syntax or SYNTAXES[0], Report(), sources)
    return sources.paths


def _sources(syntax: str | None) -> Sources:
    return Sources() if syntax in (None, SYNTAXES[0]) else Sources(_OTHERS_WORK)


def _read(path: Path, syntax: str, report: Report, sources: Sources) -> Assembly:
    if syntax != SYNTAXES[0]:
        from .dialects.a18 import A18  # every start assembles our ROMs, and needs neither
        from .dialects.asmx import Asmx

        return (Asmx if syntax == "asmx" else A18)(report, sources).assemble(path)

    layout, placed = Layout(report, sources), []
    layout.read(path)
    for statement in layout.statements:
        line, address, operation = (
            statement.place.line,
            statement.place.address,
            statement.operation,
        )
        try:
            code = encode(statement, layout.symbols, report)
        except Fault as fault:
            report.error(line, fault)
        else:
            mnemonic = operation if operation in MNEMONICS else ""
            placed.append(
                Placed(line, address, code, operation == "ORG", mnemonic, statement.token)
            )
    if not report.errors:  # or a name may only seem unused
        layout.check_labels()
    return Assembly(placed, layout.symbols.values(), layout.symbols.labels(), layout.title)


def _suggest_syntax(path: Path, syntax: str, report: Report, sources: Sources) -> None:
    """Raises one line in place of many, if the source is simply not in this syntax."""
    from .dialects.guess import written_for

    place, _, cause = next(iter(report.errors)).partition(": error: ")
    first = f"{place}: error: {shortened(cause, _LONGEST_CAUSE)}"
    for other in SYNTAXES if len(report.errors) > 1 else ():
        if other != syntax and _assembles(path, other):
            message = f"{first}; the whole source assembles with --syntax {other}"
            raise FirmwareError(message) from None
    if name := written_for(sources.texts(path), is_likely=len(report.errors) >= _MANY_FAULTS):
        raise FirmwareError(
            f"{place}: error: this looks like a source for {name}, "
            "which we cannot read; assemble it there, and load the result"
        ) from None
    if sum(_UNKNOWN_NAME not in error for error in report.errors) >= MAX_FAULTS // 2:
        raise FirmwareError(
            f"{first}; so many more lines are wrong that it must be for another assembler"
        ) from None


def _assembles(path: Path, syntax: str) -> bool:
    try:
        return any(
            item.code for item in _read(path, syntax, Report(most=1), Sources(_TRIAL_WORK)).placed
        )
    except FirmwareError:
        return False
