"""The language of William Colley's A18, version 2.5.

Some things that it refuses are accepted, as later versions do. docs/assembler.md lists them.
"""

import operator
import re
from collections.abc import Iterator
from typing import ClassVar

from ..opcodes import MNEMONICS, REGISTERS
from ..source import FatalSourceError, Line
from .base import DialectAssembler, Operators

_LETTER = r"@-~!#$%&.:?"
_NAME = re.compile(rf"[{_LETTER}][{_LETTER}0-9]*")
_NUMBER = re.compile(rf"[0-9][{_LETTER}0-9]*")
_STRING = re.compile(r""""([^"]*)"|'([^']*)'""")
_ESCAPED_STRING = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""")
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|(.))")
_ESCAPES = dict(zip("abefnrtv", b"\a\b\x1b\f\n\r\t\v", strict=True))
_SIGN = re.compile(r"[-+(]")
_BASES = {"B": 2, "O": 8, "Q": 8, "D": 10, "H": 16}
_PREFIXED = re.compile(r"\$[0-9A-F]+|@[0-7]+|%[01]+", re.IGNORECASE)
_PREFIXES = {"$": 16, "@": 8, "%": 2}
_DIRECTIVES = """BLK BYTE CALL CPU DB DS DW EJCT ELSE END ENDI EQU IF INCL LOAD ORG PAGE RETN SET
TEXT TITL WORD""".split()  # noqa: SIM905
_CALL, _RETURN = b"\xd4", b"\xd5"  # SEP R4 and SEP R5: RCA's standard call and return
_LEVEL_OF_NOT, _LEVEL_OF_SIGNS = 3, 9
_MAX_IF_DEPTH = 32


def _shift_count(count: int) -> int:
    if count > 15:
        raise ValueError
    return count


_COMPARISONS = {
    operator.eq: "= EQ",
    operator.ne: "<> >< NE",
    operator.lt: "< LT",
    operator.le: "<= =< LE",
    operator.gt: "> GT",
    operator.ge: ">= => GE",
}


class A18(DialectAssembler):
    OPERATOR = re.compile(
        rf"<[=>]?|>[=<]?|=[<>]?|[-+*/]|(?:AND|X?OR|MOD|SH[LR]|EQ|NE|[LG][TE])(?![{_LETTER}0-9])",
        re.IGNORECASE | re.ASCII,
    )
    BARE_DIRECTIVES = ("ELSE", "PAGE", "RETN")
    BINARY: ClassVar[Operators] = {
        "OR": (1, operator.or_),
        "XOR": (1, operator.xor),
        "AND": (2, operator.and_),
        **{name: (4, test) for test, names in _COMPARISONS.items() for name in names.split()},
        "+": (5, operator.add),
        "-": (5, operator.sub),
        "*": (6, operator.mul),
        "/": (6, operator.floordiv),
        "MOD": (6, operator.mod),
        "SHL": (6, lambda value, count: value << _shift_count(count)),
        "SHR": (6, lambda value, count: value >> _shift_count(count)),
    }

    _is_version_3 = False  # the source uses something that only that has

    def start_pass(self) -> None:
        #: For each open IF, its line and whether it is on; None inside one that is off.
        self._conditions: list[tuple[Line, bool | None]] = []
        self._backslashes: list[Line] = []

    def unclosed_blocks(self) -> Iterator[tuple[Line, str]]:
        yield from ((line, "this IF has no ENDI") for line, _ in self._conditions)
        for line in self._backslashes if self._is_version_3 else ():
            yield line, "a backslash in TEXT is an escape in A18 3.0, but not in 2.5; use DB"

    def wrap_integer(self, value: int) -> int:
        return value & 0xFFFF

    def byte(self, value: int) -> int:
        if 0xFF < value < 0xFF80:
            self.value_error(f"{value} is out of range for a byte: -128 to 255")
        return value & 0xFF

    def operand(self, depth: int) -> int:
        if number := self.take(_NUMBER):
            base = _BASES.get(number[0][-1].upper())
            return self.number(number[0][:-1], base) if base else self.number(number[0], 10)
        if (text := self._string()) is not None:
            return int.from_bytes(text[:2], "big")
        if sign := self.take(_SIGN):
            if sign[0] == "(":
                return self.bracketed("(", depth)
            value = self.expression(_LEVEL_OF_SIGNS, self.nested_depth(depth))
            return self.wrap_integer(-value) if sign[0] == "-" else value
        if not (name := self.take(_NAME)):
            raise self.syntax_error("a value is missing here")
        match name[0].upper():
            case "$":
                return self.wrap_integer(self.address)
            case "NOT":
                return self.wrap_integer(~self.expression(_LEVEL_OF_NOT, self.nested_depth(depth)))
            case "HIGH":
                return self.expression(0, self.nested_depth(depth)) >> 8
            case "LOW":
                return self.expression(0, self.nested_depth(depth)) & 0xFF
        return self._name_value(name[0])

    def _symbol_key(self, name: str) -> str | None:
        return next((key for key in (name, f"{name}:") if self.is_defined(key)), None)

    def _name_value(self, name: str) -> int:
        """The later versions' forms are all names in 2.5, so a name that is defined comes first."""
        if key := self._symbol_key(name):
            return self.wrap_integer(self.look_up(key))  # a label may stand just past FFFF
        if name.upper() in REGISTERS:
            return REGISTERS[name.upper()]
        if _PREFIXED.fullmatch(name):
            self._is_version_3 |= self.is_last_pass  # until then, it may be a name further down
            return self.number(name[1:], _PREFIXES[name[0]])
        if name.endswith((".0", ".1")) and (key := self._symbol_key(name[:-2])):
            return self.look_up(key) >> 8 * int(name[-1]) & 0xFF
        return self.look_up(name)

    def is_operation(self, word: str) -> bool:
        return word in MNEMONICS or word in _DIRECTIVES

    def statement(self) -> None:
        is_on = not self._conditions or self._conditions[-1][1]
        label = "" if self.text[0] in " \t;\f" else self._word("a label")
        operation = "" if self.at_end_of_line() else self._word("an instruction").upper()
        if label and (is_on or label.upper() == "ELSE"):
            self.check_label(label, label, operation)
        if operation in ("IF", "ELSE", "ENDI"):
            if label:
                raise self.syntax_error(f"{operation} takes no label")
            self._conditional(operation, bool(is_on))
        elif is_on:
            self._dispatch(operation, label)
        else:
            return
        self.expect_end_of_line()

    def _word(self, kind: str) -> str:
        if not (word := self.take(_NAME)):
            raise self.syntax_error(f"expected {kind}; a comment starts with ';'")
        return word[0]

    def _string(self) -> bytes | None:
        if not (string := self.take(_STRING)):
            return None
        if not string[0].isascii():
            raise self.syntax_error("strings are ASCII; give other characters as numbers")
        return (string[1] or string[2] or "").encode()

    def _conditional(self, operation: str, is_on: bool) -> None:
        if operation == "IF":
            if len(self._conditions) >= _MAX_IF_DEPTH:
                raise FatalSourceError(f"IFs nest at most {_MAX_IF_DEPTH} deep")
            self._conditions.append((self.line, None))
            if is_on:
                self._conditions[-1] = (self.line, self.known_value() != 0)
            else:
                self.at = len(self.text)
        elif not self._conditions:
            raise self.syntax_error(f"{operation} has no IF before it")
        else:
            line, state = self._conditions.pop()
            if operation == "ELSE":
                self._conditions.append((line, None if state is None else not state))

    def _dispatch(self, operation: str, label: str) -> None:
        name = label.removesuffix(":")
        if operation in ("EQU", "SET"):
            if not label:
                raise self.syntax_error(f"{operation} needs a name before it")
            self.define(label, name, self.known_value(), variable=operation == "SET")
            return
        # These two give their label the new address.
        if operation == "ORG":
            self.set_address(self.known_value(), is_origin=True)
        elif operation == "PAGE":
            self.set_address(self.wrap_integer(self.address + -self.address % 256))
        if label:
            self.define(label, name)
        if operation in MNEMONICS:
            self.instruction(operation, self.expression)
        elif operation not in ("", "ORG", "PAGE"):
            self._directive(operation)

    def _directive(self, operation: str) -> None:
        self._is_version_3 |= operation in ("DB", "DW", "DS", "CALL", "RETN")
        match operation:
            case "BYTE":
                self.emit(bytes(map(self.byte, self._value_list())))
            case "DB":
                self._bytes_and_text()
            case "CALL":
                self.emit(_CALL + self.expression().to_bytes(2, "big"))
            case "RETN":
                self.emit(_RETURN)
            case "WORD" | "DW":
                self.emit(b"".join(value.to_bytes(2, "big") for value in self._value_list()))
            case "TEXT":
                while (text := self._string()) is not None:
                    if b"\\" in text:
                        self._backslashes.append(self.line)
                    self.emit(text)
                    self.take_comma()
            case "BLK" | "DS":
                self.set_address(self.wrap_integer(self.address + self.known_value()))
            case "LOAD":
                self._load_directive()
            case "CPU":
                if self.known_value() != 1802:
                    raise FatalSourceError("only the 1802's instructions are known; use CPU 1802")
            case "INCL":
                if (name := self._string()) is None:
                    raise self.syntax_error("put the file's name in quotes")
                self.include(name.decode())
            case "TITL":
                self.title = (self._string() or b"").decode()
            case "EJCT" | "END":
                if not self.at_end_of_line():
                    self.expression()
                if operation == "END":
                    self.end(of_every_file=True)
            case _:
                raise self.syntax_error(f"{operation} is no instruction or directive of A18's")

    def _value_list(self) -> Iterator[int]:
        """A value that is left out before a comma is 0."""
        while True:
            if self.take_comma():
                yield 0
                continue
            yield self.expression()
            if not self.take_comma():
                return

    def _bytes_and_text(self) -> None:
        while True:
            if self.take_comma():
                self.emit(b"\0")
                continue
            if string := self.take(_ESCAPED_STRING):
                self.emit(self._unescaped(string[0][1:-1]))
            else:
                self.emit(bytes([self.byte(self.expression())]))
            if not self.take_comma():
                return

    def _unescaped(self, text: str) -> bytes:
        def character(escape: re.Match[str]) -> str:
            octal, digits, letter = escape.groups()
            value = (
                _ESCAPES.get(letter, ord(letter))
                if letter
                else int(octal or digits, 8 if octal else 16)
            )
            if value > 0xFF or letter == "x":
                raise self.syntax_error(f"{escape[0][:20]} is not a byte; give it as a number")
            return chr(value)

        if not text.isascii():
            raise self.syntax_error("strings are ASCII; give other characters as numbers")
        return _ESCAPE.sub(character, text).encode("latin-1")

    def _load_directive(self) -> None:
        register = self.expression()
        if not self.take_comma():
            raise self.syntax_error("LOAD takes a register, a comma and a value")
        high, low = divmod(self.expression(), 256)
        if register > 15:
            self.value_error(f"{register} is out of range for a register: 0 to 15")
        ldi, phi, plo = (MNEMONICS[name][0] for name in ("LDI", "PHI", "PLO"))
        self.emit(bytes([ldi, high, phi | register & 15, ldi, low, plo | register & 15]))
