"""Integer expressions, with C's operators and precedence."""

import contextlib
import operator
import re
from collections.abc import Callable

from .source import SourceError, Token, unquote

MAX_NESTING = 32
_VALUE_BITS = 32

_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "|": (1, operator.or_),
    "^": (2, operator.xor),
    "&": (3, operator.and_),
    "==": (4, operator.eq),
    "!=": (4, operator.ne),
    "<": (5, operator.lt),
    "<=": (5, operator.le),
    ">": (5, operator.gt),
    ">=": (5, operator.ge),
    "<<": (6, lambda value, count: value << min(count, _VALUE_BITS + 1)),
    ">>": (6, operator.rshift),
    "+": (7, operator.add),
    "-": (7, operator.sub),
    "*": (8, operator.mul),
    "/": (8, operator.floordiv),
    "%": (8, operator.mod),
}


def _divide_as_c(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


#: The same signs as asmx reads them: the bitwise ones share the lowest level, left to right.
ASMX_BINARY = _BINARY | {
    **{sign: (1, _BINARY[sign][1]) for sign in ("|", "^", "&", "<<", ">>")},
    **{sign: (5, _BINARY[sign][1]) for sign in ("==", "!=")},
    "/": (8, _divide_as_c),
    "%": (8, lambda a, b: a - b * _divide_as_c(a, b)),
}


def _low(value: int) -> int:
    return value & 0xFF


def _high(value: int) -> int:
    return value >> 8 & 0xFF


UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "!": operator.not_,
    "<": _low,
    ">": _high,
}
_FUNCTIONS = {"LOW": _low, "A.0": _low, "HIGH": _high, "A.1": _high}

_NUMBERS = [
    (re.compile(pattern, re.ASCII), base)
    for pattern, base in [
        (r"(\d+)", 10),
        (r"(?:\$|#|0X)([\dA-F]+)", 16),
        (r"([\dA-F]+)H", 16),
        (r"(?:%|0B)([01]+)", 2),
        (r"([01]+)B", 2),
    ]
]


def evaluate(
    tokens: list[Token],
    here: int,
    look_up: Callable[[Token], int],
    warn: Callable[[SourceError], object],
) -> int:
    """The value of `tokens`, in which `$` and `*` stand for the address `here`."""
    parser = _ExpressionParser(tokens, here, look_up, "")
    value = parser.expression(0, 0)
    if extra := parser.peek():
        raise SourceError(f"unexpected {extra.text!r}; is an operator or a ';' missing?", extra)
    for other in parser.ambiguous_in:
        with contextlib.suppress(SourceError):
            if (
                dialect_value := _ExpressionParser(tokens, here, look_up, other).expression(0, 0)
            ) != value:
                advice = "add brackets, or assemble with --syntax"
                warn(
                    SourceError(
                        f"this is {value}, but {dialect_value} in {other}; {advice}", tokens[0]
                    )
                )
    return value


def _starts_operand(token: Token) -> bool:
    return token.text == "(" or token.kind in ("name", "number")


def _parse_number(token: Token) -> int:
    for pattern, base in _NUMBERS:
        if match := pattern.fullmatch(token.key):
            digits = match[1].lstrip("0")[: _VALUE_BITS + 1]
            return _check_overflow(int(digits or "0", base), token)
    raise SourceError(
        f"{token.text[:40]} is not a number; write 255, $FF, 0FFh or %11111111", token
    )


def _check_overflow(value: int, token: Token) -> int:
    if value.bit_length() > _VALUE_BITS:
        raise SourceError(f"values have at most {_VALUE_BITS} bits", token)
    return int(value)


class _ExpressionParser:
    def __init__(
        self, tokens: list[Token], here: int, look_up: Callable[[Token], int], dialect: str
    ) -> None:
        """`dialect` is empty, or the assembler whose precedence to follow."""
        self._tokens, self._here, self._look_up = tokens, here, look_up
        self._position, self._as_in = 0, dialect
        self._binary = ASMX_BINARY if dialect == "asmx" else _BINARY
        self.ambiguous_in: dict[str, None] = {}  #: The assemblers that might read it otherwise.

    def peek(self) -> Token | None:
        return self._tokens[self._position] if self._position < len(self._tokens) else None

    def _take(self, wanted: str) -> Token:
        token = self.peek()
        if token is None:
            raise SourceError(f"{wanted} is missing at the end", self._tokens[-1])
        self._position += 1
        return token

    def expression(self, tighter_than: int, depth: int) -> int:
        value = self._term(depth)
        while (sign := self.peek()) and self._binary.get(sign.text, (0,))[0] > tighter_than:
            self._position += 1
            precedence, apply = self._binary[sign.text]
            if sign.text not in "+-*":
                self.ambiguous_in["asmx"] = None
            right = self.expression(precedence, depth)
            try:
                value = _check_overflow(apply(value, right), sign)
            except (ZeroDivisionError, ValueError):
                raise SourceError(f"cannot work out {value} {sign.text} {right}", sign) from None
        return value

    def _byte_of(self, function: Token, is_bracketed: bool, depth: int) -> int:
        """A18's HIGH and LOW take all that follows them, brackets or no."""
        if self._as_in == "A18":
            return _FUNCTIONS[function.key](self.expression(0, depth + 1))
        value = self._term(depth + (not is_bracketed))
        if (sign := self.peek()) and sign.text in _BINARY and function.key.isalpha():
            if not is_bracketed:
                raise SourceError(
                    f"assemblers differ on what {function.key} takes; add brackets", sign
                )
            self.ambiguous_in["A18"] = None
        return _FUNCTIONS[function.key](value)

    def _term(self, depth: int) -> int:
        token = self._take("a value")
        following = self.peek()
        if depth > MAX_NESTING:
            raise SourceError(f"expressions nest at most {MAX_NESTING} deep; name a part", token)
        if token.kind == "number":
            return _parse_number(token)
        if token.text == "%" and following and following.kind == "number":
            return _parse_number(token._replace(text="%" + self._take("a value").text))
        if token.kind == "string":
            if len(text := unquote(token)) != 1 or not text.isascii():
                raise SourceError("only one ASCII character can stand for a number", token)
            return ord(text)
        if token.key in _FUNCTIONS and following and _starts_operand(following):
            return self._byte_of(token, following.text == "(", depth)
        if token.kind == "name":
            return self._look_up(token)
        if token.text in ("$", "*"):
            return self._here
        if token.text in UNARY:
            return int(UNARY[token.text](self._term(depth + 1)))
        if token.text == "(":
            value = self.expression(0, depth + 1)
            if (closing := self._take("a ')'")).text != ")":
                raise SourceError(f"expected ')', not {closing.text!r}", closing)
            return value
        raise SourceError(f"expected a value, not {token.text!r}", token)
