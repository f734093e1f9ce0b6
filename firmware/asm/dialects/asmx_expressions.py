"""asmx's expressions and data: 32-bit arithmetic, as in C, but with its own precedence."""

import operator
import re
from abc import ABC
from typing import ClassVar

from ..expression import ASMX_BINARY, UNARY
from ..opcodes import REGISTERS
from .base import DialectAssembler, Operators

WORD = re.compile(r"\w[\w$]*", re.ASCII)
_PREFIXED = re.compile(r"%[ \t]*(\w+)|\$([0-9A-Fa-f][\w$]*)", re.ASCII)
_BYTE_OF = re.compile(r"([HL])\(", re.IGNORECASE)
_DEFINED = re.compile(r"\.\.(UN)?DEF\b", re.IGNORECASE)
_LOCAL = re.compile(r"\.[ \t]*(\w[\w$]*)", re.ASCII)
_SIGN = re.compile(r"[-+~!<>(\[$*.]")
_CHARACTERS = re.compile(r"'([^'\\]*(?:\\.[^'\\]*){0,1024})'")
# One letter in single quotes is a number, and so may start a sum.
_STRING = re.compile(
    r""""([^"\\]*(?:(?:\\.|"")[^"\\]*){0,1024})"|'(?!.')([^'\\]*(?:(?:\\.|'')[^'\\]*){0,1024})\'"""
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_BASES = {"B": 2, "O": 8, "D": 10, "H": 16}


def _shift_count(count: int) -> int:
    if not 0 <= count < 32:
        raise ValueError
    return count


class AsmxExpressions(DialectAssembler, ABC):
    OPERATOR = re.compile(r"<[<=]?|>[>=]?|==?|!=|&&?|\|\|?|[-+*/%^]")
    BINARY: ClassVar[Operators] = {
        **ASMX_BINARY,
        "=": ASMX_BINARY["=="],
        "&&": (1, lambda a, b: a & b != 0),
        "||": (1, lambda a, b: a | b != 0),
        "<<": (1, lambda value, count: value << _shift_count(count)),
        ">>": (1, lambda value, count: operator.rshift(value, _shift_count(count))),
    }

    scope = ""  #: The label that owns names that start with a dot.

    def wrap_integer(self, value: int) -> int:
        return (value + (1 << 31)) % (1 << 32) - (1 << 31)

    def byte(self, value: int) -> int:
        if not -128 <= value <= 255:
            self.warn(f"{value} does not fit a byte, so only its low byte is used")
        return value & 0xFF

    def register(self) -> int:
        """A register's name means that register, whatever else has the name."""
        word = self.peek(WORD)
        if word and word[0].upper() in REGISTERS:
            self.take(WORD)
            return REGISTERS[word[0].upper()]
        return self.expression()

    def operand(self, depth: int) -> int:
        if part := self.take(_BYTE_OF):
            return self.bracketed("(", depth) >> 8 * (part[1].upper() == "H") & 0xFF
        if word := self.take(WORD):
            return self._word(word[0].upper())
        if digits := self.take(_PREFIXED):
            return self.number(digits[1], 2) if digits[1] else self.number(digits[2], 16)
        if characters := self.take(_CHARACTERS):
            return self.wrap_integer(int.from_bytes(self._bytes(characters[1], "'")[-4:], "big"))
        if test := self.take(_DEFINED):
            raise self.syntax_error(
                f"{test[0]} gives asmx's two passes different answers; test a constant"
            )
        if local := self.take(_LOCAL):
            return self.look_up(f"{self.scope}.{local[1]}".upper())
        if not (sign := self.take(_SIGN)):
            raise self.syntax_error("a value is missing here")
        if sign[0] in "([":
            return self.bracketed(sign[0], depth)
        if sign[0] in UNARY:
            return self.wrap_integer(UNARY[sign[0]](self.operand(self.nested_depth(depth))))
        return self.address

    def _word(self, word: str) -> int:
        if word.startswith("0X"):
            return self.number(word[2:], 16)
        if word[0].isdigit():
            base = _BASES.get(word[-1])
            return self.number(word[:-1], base) if base else self.number(word, 10)
        if not self.is_defined(word) and re.fullmatch("[0-9A-F]+H", word):
            return self.number(word[:-1], 16)
        return self.look_up(word)

    def _bytes(self, text: str, quote: str) -> bytes:
        def replacement(match: re.Match[str]) -> str:
            return chr(int(match[1], 16)) if match[1] else _ESCAPES.get(match[2], match[2] or quote)

        escape = rf"\\x([0-9A-Fa-f]{{2}})|\\(.)|{quote}{quote}"
        return re.sub(escape, replacement, self.check_ascii(text)).encode("latin-1")

    def check_ascii(self, text: str) -> str:
        if not text.isascii():
            raise self.syntax_error("strings are ASCII; give other characters as numbers")
        return text

    def encode_item(self, size: int, value: int) -> bytes:
        return (self.byte(value) if size == 1 else value % (1 << 8 * size)).to_bytes(size, "big")

    def data(self, size: int, *, reverse: bool = False) -> bytes:
        """A list of values and strings. A string is padded with zeros to a whole item."""
        found = b""
        while True:
            if string := self.take(_STRING):
                text = self._bytes(string[0][1:-1], string[0][0])
                found += text + bytes(-len(text) % size)
            else:
                found += self.encode_item(size, self.expression())[:: -1 if reverse else 1]
            if not self.take_comma():
                return found
