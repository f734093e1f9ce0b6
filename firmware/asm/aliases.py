"""Which of a source's names stand for a register or a bytecode variable, in any syntax.

To the assembler these are only numbers. The debugger must not take them for addresses.
"""

import re
from collections.abc import Iterator

from .bytecode import VARIABLES
from .opcodes import MNEMONICS, REGISTERS, OperandKind
from .program import Assembly

_DEFINITION = re.compile(
    r"\s*(?:#define\s+(\w+)\s+|([\w.]+)(?::?\s*=\s*|:?\s+\.?(?:equ|set)\s+))\(?([\w.]+)\)?\s*(?:;|$)",
    re.IGNORECASE,
)
_ONLY_OPERAND = re.compile(r"[^;]*\s([\w.]+)\s*(?:;|$)")
_MAX_LINE_LENGTH = 200  # that is looked at
_VALUES = {**REGISTERS, **VARIABLES}


def find_aliases(assembly: Assembly) -> dict[str, str]:
    """Each such name in capitals, with R0 to RF or V0 to VF."""
    values = {name.upper(): value for name, value in assembly.symbols.items()}
    # A source may define these itself, and a variable as only its number.
    found = {
        name: _canonical_name(name)
        for name, usual in _VALUES.items()
        if values.get(name, usual) in (usual, usual & 15)
    }
    followers: dict[str, list[str]] = {}
    for name, other in _alias_pairs(assembly):
        followers.setdefault(other, []).append(name)
    waiting = list(found)
    while waiting:
        other = waiting.pop()
        for name in followers.pop(other, ()):
            if name not in found and values.get(name) == values.get(other, _VALUES.get(other)):
                found[name] = found[other]
                waiting.append(name)
    return {name: meaning for name, meaning in found.items() if name in values}


def _canonical_name(name: str) -> str:
    return f"R{REGISTERS[name]:X}" if name in REGISTERS else name


def _alias_pairs(assembly: Assembly) -> Iterator[tuple[str, str]]:
    """A name that is defined as another, or is used as a register."""
    labels = {name.upper(): address for address, name in assembly.labels.items()}
    scopes = {address: name for name, address in labels.items() if "." not in name}
    scope = ""
    for item in assembly.placed:
        text, scope = item.line.text[:_MAX_LINE_LENGTH].upper(), scopes.get(item.address, scope)
        if not item.code and (match := _DEFINITION.match(text)):
            name, other = match[1] or match[2], match[3]
        elif (
            item.code
            and MNEMONICS.get(item.mnemonic, (0, None))[1] is OperandKind.REGISTER
            and (match := _ONLY_OPERAND.match(text))
        ):
            name, other = match[1], f"R{item.code[0] & 15:X}"
        else:
            continue
        if name not in labels:
            yield scope * name.startswith(".") + name, scope * other.startswith(".") + other
