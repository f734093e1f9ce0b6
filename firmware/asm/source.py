"""Source lines, their tokens, and the faults found in them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import FirmwareError
from ..files.reading import read_limited
from ..files.text import text_lines

MAX_FILE_BYTES = 4 << 20
MAX_LINE_TOKENS = 1000
MAX_FAULTS = 50
_LONGEST_MESSAGE = 300


class Token(NamedTuple):
    kind: str  # name, number, string or sign
    text: str
    column: int

    @property
    def key(self) -> str:
        """Names are the same in either case."""
        return self.text.upper()


@dataclass(frozen=True, eq=False)
class Line:
    path: Path
    number: int
    text: str
    #: For a line of a macro's body: the line, outside any macro, that led to it.
    caller: "Line | None" = None


class Fault(Exception):
    """A mistake in the line being worked on."""

    def __init__(self, message: str, token: Token | None = None) -> None:
        super().__init__(message)
        self.column = token.column if token else 1


class FatalFault(Fault):
    """A limit was passed, so nothing after this line is worth reading."""


class Report:
    """Collects faults, so that one run shows them all."""

    def __init__(self) -> None:
        self.errors: dict[str, None] = {}
        self.warnings: list[str] = []

    def error(self, line: Line, fault: Fault) -> None:
        self.errors[_describe(line, "error", fault)] = None
        if isinstance(fault, FatalFault) or len(self.errors) >= MAX_FAULTS:
            self.raise_errors()

    def warn(self, line: Line, fault: Fault) -> None:
        if len(self.warnings) < MAX_FAULTS:
            self.warnings.append(_describe(line, "warning", fault))

    def raise_errors(self) -> None:
        if self.errors:
            raise FirmwareError("\n".join(self.errors))


def _describe(line: Line, severity: str, fault: Fault) -> str:
    # Messages quote the source, which may hold anything.
    text = "".join(letter if letter.isprintable() else "?" for letter in str(fault))
    if len(text) > _LONGEST_MESSAGE:
        text = f"{text[: _LONGEST_MESSAGE // 2]}...{text[-_LONGEST_MESSAGE // 2 :]}"
    if line.caller:
        place = f"{line.caller.path}:{line.caller.number}:1"
        return f"{place}: {severity}: {text} (in the macro at {line.path}:{line.number})"
    return f"{line.path}:{line.number}:{fault.column}: {severity}: {text}"


def read_lines(path: Path) -> list[Line]:
    texts = text_lines(read_limited(path, MAX_FILE_BYTES, "source file"))
    if any("\0" in text for text in texts):
        raise FirmwareError(f"{path} is not text; give the path of an assembly source")
    return [Line(path, number, text) for number, text in enumerate(texts, 1)]


_TOKEN = re.compile(
    r"""\s*(?:
        (?P<comment>;|$)
      | (?P<number>[0-9]\w*|[$#][0-9A-Fa-f]\w*)
      | (?P<name>\.?[A-Za-z_][A-Za-z0-9_.]*)
      | (?P<string>"(?:[^"]|"")*"|'(?:[^']|'')*')
      | (?P<sign><<|>>|<=|>=|==|!=|[-+*/%&|^~!<>=(),:$])
      | (?P<stray>.)
    )""",
    re.VERBOSE,
)


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup
        assert kind is not None
        token = Token(kind, match[kind], match.start(kind) + 1)
        if kind == "comment":
            break
        if kind == "stray" and token.text in "\"'":
            raise Fault(f"this string never ends; close it with {token.text}", token)
        if kind == "stray":
            raise Fault(f"unexpected {token.text!r}; a comment starts with ';'", token)
        if len(tokens) == MAX_LINE_TOKENS:
            raise Fault(f"a line has at most {MAX_LINE_TOKENS} tokens; split it", token)
        tokens.append(token)
    return tokens


def unquote(token: Token) -> str:
    quote = token.text[0]
    return token.text[1:-1].replace(quote * 2, quote)


def split_operands(tokens: list[Token]) -> list[list[Token]]:
    operands: list[list[Token]] = [[]] if tokens else []
    for token in tokens:
        if token.text != ",":
            operands[-1].append(token)
        elif operands[-1] and token is not tokens[-1]:
            operands.append([])
        else:
            raise Fault("an operand is missing beside this comma", token)
    return operands
