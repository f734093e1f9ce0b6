"""Reads the names in a symbol list or an assembler's listing. docs/formats.md has the forms."""

import re
from pathlib import Path

from studio2.files.reading import read_limited
from studio2.files.text import text_lines

from ..asm.opcodes import REGISTERS
from ..errors import FirmwareError, prefix_errors, warn
from .formats import is_hex, is_prg
from .symbol_table import ProgramSymbols

_MAX_BYTES, _MAX_LINES, _MAX_LINE_LENGTH = 4 << 20, 100_000, 400
_NAME = r"(?P<name>[A-Za-z_.?@][\w.?@$]*)"
_VALUE = r"(?:\$|0x)?(?P<value>[0-9A-F]{1,8})H?"
_NAME_FIRST, _VALUE_FIRST, _NOT_AN_ADDRESS = (
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_NAME}:?(?:\s*=\s*|\s+(?:\.?equ\s+)?){_VALUE}",
        rf"{_VALUE}\s+{_NAME}",
        rf"(?:-[0-9A-F]{{3,8}}|[1-9A-F][0-9A-F]{{4,7}}) {_NAME}",  # from `studio2 asm --symbols`
    )
)


def read_symbol_file(path: Path) -> ProgramSymbols:
    from .listings import read_listing  # its patterns would slow every start

    contents = read_limited(path, _MAX_BYTES, "symbol file", FirmwareError)
    lines = text_lines(contents)
    with prefix_errors(path):
        if is_hex(contents) or is_prg(contents):
            raise FirmwareError("it is a program, with no names; give its listing or symbol table")
        if len(lines) > _MAX_LINES:
            raise FirmwareError(f"it has over {_MAX_LINES:,} lines; give only the symbol table")
        lines = [line[:_MAX_LINE_LENGTH].replace("\xa0", " ").rstrip() for line in lines]
        if any("\0" in line for line in lines):
            raise FirmwareError("it is not text; give a listing or a symbol table")
        listed = read_listing(lines)
    symbols = listed or ProgramSymbols(_read_list(path, lines), {})
    # A18 lists the registers, and other sources define them. They are not addresses.
    labels, constants = (
        {name: value for name, value in names.items() if REGISTERS.get(name.upper()) != value}
        for names in (symbols.labels, symbols.constants)
    )
    if not (labels or constants):
        raise FirmwareError(f"{path} has no labels; write one on each line, as in `start = 8000`")
    if symbols.warning:
        warn(f"{path}: {symbols.warning}")
    return ProgramSymbols(labels, constants)


def _read_list(path: Path, lines: list[str]) -> dict[str, int]:
    """Each name's address. The whole file has one form, since `ADD 0012` could be either."""
    lines = [re.split("[;#]", line)[0].strip() for line in lines]
    forms = [_NAME_FIRST, _VALUE_FIRST]
    for number, line in enumerate(lines, 1):
        if line and not (forms := [form for form in forms if _has_form(line, form)]):
            raise FirmwareError(
                f"{path}:{number}: cannot read {line[:40]!r}; give an assembler's listing, or "
                "write each label alike, with a hex address up to FFFF, as in `start = 8000`"
            )
    if len(forms) > 1 and any(lines):
        raise FirmwareError(f"{path} could be read either way round; write `NAME = ADDRESS`")
    return dict(filter(None, (_entry(line, forms[0]) for line in lines)))


def _has_form(line: str, form: re.Pattern[str]) -> bool:
    return bool(_entry(line, form) or (form is _VALUE_FIRST and _NOT_AN_ADDRESS.fullmatch(line)))


def _entry(line: str, form: re.Pattern[str]) -> tuple[str, int] | None:
    if (match := form.fullmatch(line)) and (address := int(match["value"], 16)) <= 0xFFFF:
        return match["name"], address
    return None
