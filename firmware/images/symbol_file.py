"""Reads labels for a program that we did not assemble. docs/formats.md has the forms."""

import re
from pathlib import Path

from studio2.files.reading import read_limited
from studio2.files.text import text_lines

from ..errors import FirmwareError

_MAX_BYTES = 4 << 20
_NAME, _VALUE = r"(?P<name>[A-Za-z_.?@][\w.?@$]*)", r"(?:\$|0x)?(?P<value>[0-9A-F]{1,8})H?"
_FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (rf"{_NAME}:?\s*(?:=|\s\.?equ\s|\s)\s*{_VALUE}", rf"{_VALUE}\s+{_NAME}")
]


def read_symbol_file(path: Path) -> dict[str, int]:
    """Each name's address. The whole file has one form, since `ADD 0012` could be either."""
    contents = read_limited(path, _MAX_BYTES, "symbol file", FirmwareError)
    lines = [re.split("[;#]", line)[0].strip() for line in text_lines(contents)]
    forms = _FORMS
    for number, line in enumerate(lines, 1):
        if line and not (forms := [form for form in forms if _address(form, line) is not None]):
            raise FirmwareError(
                f"{path}:{number}: cannot read {line[:40]!r}; "
                "write each label alike, with a hex address up to FFFF, as in `start = 8000`"
            )
    if not any(lines):
        raise FirmwareError(f"{path} has no labels; write one on each line, as in `start = 8000`")
    if len(forms) > 1:
        raise FirmwareError(f"{path} could be read either way round; write `NAME = ADDRESS`")
    matches = filter(None, map(forms[0].fullmatch, lines))
    return {match["name"]: int(match["value"], 16) for match in matches}


def _address(form: re.Pattern[str], line: str) -> int | None:
    match = form.fullmatch(line)
    return int(match["value"], 16) if match and int(match["value"], 16) <= 0xFFFF else None
